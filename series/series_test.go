package series_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/podium-ml/podium/series"
)

// runOf makes a run from files such as "1 2 3 | 2 3". The value of a point is its place in the run; "S2" is a restart marker.
func runOf(text string) *series.Run {
	var files []series.File
	count := 0.0
	for file := range strings.SplitSeq(text, "|") {
		log := &series.Log{}
		for field := range strings.FieldsSeq(file) {
			var step int64
			tag := strings.TrimRight(field, "0123456789")
			if _, _ = fmt.Sscan(field[len(tag):], &step); tag == "S" {
				log.MarkStart(step)
			} else {
				count++
				log.Column(tag).Add(series.Point{Step: step, Time: count, Value: count})
			}
		}
		files = append(files, series.File{Logs: []*series.Log{log}})
	}
	return series.NewRun(series.Origin{Dir: "."}, files...)
}

func describe(points series.Points) string {
	var parts []string
	for point := range points.Standing() {
		parts = append(parts, fmt.Sprintf("%d=%v", point.Step, point.Value))
	}
	return strings.Join(parts, " ")
}

func TestRestartsAreResolved(t *testing.T) {
	for _, c := range []struct {
		name, log, line     string
		branches, trainings int
	}{
		{"plain", "1 2 3", "1=1 2=2 3=3", 1, 1},
		{"a repeated step is no restart", "4 5 5 6", "4=1 5=3 6=4", 1, 1},
		{"resumed", "1 2 3 4 | 3 4 5", "1=1 2=2 3=5 4=6 5=7", 2, 1},
		{"resumed within a file", "1 2 3 4 2 3", "1=1 2=5 3=6", 2, 1},
		{"resumed twice", "1 2 3 4 | 3 4 5 | 2 3", "1=1 2=8 3=9", 3, 1},
		{"trained again, for less long", "1 2 3 4 | 1 2", "1=5 2=6", 2, 2},
		{"a start that died at once", "1 2 3 | 1", "1=1 2=2 3=3", 2, 1},
		{"a marker, and nothing after it", "1 2 3 4 | S3", "1=1 2=2", 2, 1},
		{"a marker that takes nothing back", "S0 1 2 | S3 3", "1=1 2=2 3=3", 1, 1},
		{"workers that log out of order", "10 30 20 40 60 50 70", "10=1 20=3 30=2 40=4 50=6 60=5 70=7", 1, 1},
		{"a tag that was not logged again", "t1 1 t2 2 t3 3 t4 4 | t3", "1=2 2=4", 2, 1},
	} {
		curve := runOf(c.log).Find("").Curve()
		if got := describe(curve.Line()); got != c.line || len(curve.Branches) != c.branches || curve.Branches[curve.Current].Training+1 != c.trainings {
			t.Errorf("%s: got %s in %d branches, want %s in %d", c.name, got, len(curve.Branches), c.line, c.branches)
		}
	}
}

func randomPoints(random *rand.Rand, count int) (series.Points, []series.Point) {
	var builder series.Builder
	plain := make([]series.Point, count)
	for i := range plain {
		plain[i] = series.Point{Step: int64(3 * i), Value: random.NormFloat64()}
		builder.Add(plain[i])
	}
	builder.Trim()
	return builder.Points(), plain
}

func TestPointsBehaveAsASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		points, plain := randomPoints(random, 1+random.IntN(500))
		from := random.IntN(len(plain))
		to := from + random.IntN(len(plain)-from+1)
		if !slices.Equal(slices.Collect(points.Slice(from, to).All()), plain[from:to]) || points.At(from) != plain[from] ||
			points.Before(int64(3*from)) != from || points.Through(int64(3*from)) != from+1 {
			t.Fatalf("differs from a slice at [%d:%d] of %d", from, to, len(plain))
		}
	}
}

func TestAPointTakesAtMost32Bytes(t *testing.T) {
	for _, count := range []int{1, 17, 1025, 100_000} {
		points, _ := randomPoints(rand.New(rand.NewPCG(1, 1)), count)
		room := 0
		for _, block := range points.Blocks() {
			room += 24 * cap(block)
		}
		if room > 32*count {
			t.Errorf("%d points take %d bytes", count, room)
		}
	}
}

func TestSmoothingIsTensorBoards(t *testing.T) {
	smoother := series.NewSmoother(0.6)
	for i, c := range [][2]float64{{1, 1}, {2, 1.625}, {math.Inf(1), math.Inf(1)}, {3, 2.3265306122}} {
		if got := smoother.Next(c[0]); got != c[1] && math.Abs(got-c[1]) > 1e-9 {
			t.Errorf("value %d: got %v, want %v", i, got, c[1])
		}
	}
}

func TestThinningKeepsEachColumnsExtremes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		points, plain := randomPoints(random, 3000)
		weight, start := []float64{0, 0.5, 0.99}[random.IntN(3)], float64(random.IntN(6000))
		edges := []float64{start, start + 700, start + 1400, start + 2100}
		thinned := series.Thin(points, series.Columns{Edges: edges}, weight)
		got, smoother := thinned.Raw, series.NewSmoother(weight)
		if weight > 0 {
			got = thinned.Smooth
		}
		for i := range plain {
			plain[i].Value = smoother.Next(plain[i].Value)
		}
		for column := range 3 {
			extremes := func(all []series.Point) (low, high float64) {
				low, high = math.Inf(1), math.Inf(-1)
				for _, p := range all {
					if x := float64(p.Step); x >= edges[column] && x < edges[column+1] {
						low, high = min(low, p.Value), max(high, p.Value)
					}
				}
				return low, high
			}
			low, high := extremes(got)
			if wantLow, wantHigh := extremes(plain); math.Abs(low-wantLow) > 1e-12 || math.Abs(high-wantHigh) > 1e-12 || len(got) > 10 {
				t.Fatalf("weight %v, column %d: got %v to %v, want %v to %v", weight, column, low, high, wantLow, wantHigh)
			}
		}
	}
}

func TestACopyIsLinkedToTheMorePreciseSeries(t *testing.T) {
	of := func(origin series.Origin, tag string, values ...float64) *series.Run {
		log := &series.Log{}
		for step, value := range values {
			log.Column(tag).Add(series.Point{Step: int64(step), Value: value})
		}
		return series.NewRun(origin, series.File{Logs: []*series.Log{log}})
	}
	events := of(series.Origin{Dir: "logs/validation"}, "epoch_loss", 0.512345, 0.412345, 0.312345)
	longer := of(series.Origin{Dir: ".", File: "a.csv", Format: series.Table}, "val_loss", 0.512, 0.412, 0.312, 0.25)
	other := of(series.Origin{Dir: ".", File: "b.csv", Format: series.Table}, "val_loss", 0.512, 0.412, 0.333)
	series.Link([]*series.Run{other, longer, events})
	if longer.Original != events || other.Original != nil {
		t.Errorf("originals are %v and %v", longer.Original, other.Original)
	}
	tracked := of(series.Origin{Dir: "tb"}, "Net/Loss/valid", 0.91234, 0.71234, 0.61234, 0.51234, 0.41234)
	printed := of(series.Origin{File: "out.log", Format: series.Printed}, "Validation loss", 0.912, 0.712, 0.612, 0.512, 0.412)
	if series.Link([]*series.Run{printed, tracked}); printed.Original != tracked {
		t.Errorf("the same curve under another name has the original %v", printed.Original)
	}
	if got := describe(longer.Find("val_loss").Curve().Line()); got != "0=0.512345 1=0.412345 2=0.312345 3=0.25" {
		t.Errorf("got %s", got)
	}
}

func TestAForecastLeavesLittleRoomUnused(t *testing.T) {
	for _, count := range []int{200, 2000, 3333, 50_000} {
		for name, stopsAt := range map[string]float64{"throughout": 1, "only at the start": 0.01} {
			var log series.Log
			column := log.Column("loss")
			for i := range count {
				log.Read = stopsAt * float64(i+1) / float64(count)
				column.Add(series.Point{Step: int64(i)})
			}
			if stopsAt < 1 {
				column.Trim()
			}
			room := 0
			for _, block := range column.Points().Blocks() {
				room += cap(block)
			}
			if most := map[bool]int{true: count + 16, false: count * 5 / 4}[stopsAt == 1]; room > most || column.Points().Last().Step != int64(count-1) {
				t.Errorf("%d points logged %s take room for %d", count, name, room)
			}
		}
	}
}

func TestStepsAreFoundHoweverTheyAreSpaced(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		var builder series.Builder
		steps := []int64{math.MinInt64, math.MaxInt64}[:random.IntN(3)]
		for spread := int64(1) << random.IntN(62); len(steps) < 100; {
			steps = append(steps, random.Int64N(2*spread)-spread)
		}
		slices.Sort(steps)
		for _, step := range steps {
			builder.Add(series.Point{Step: step})
		}
		points := builder.Points()
		for _, step := range slices.Concat(steps, []int64{steps[50] + 1, math.MinInt64, math.MaxInt64}) {
			before, _ := slices.BinarySearch(steps, step)
			through := sort.Search(len(steps), func(i int) bool { return steps[i] > step })
			if points.Before(step) != before || points.Through(step) != through {
				t.Fatalf("step %d in %v: got %d and %d, want %d and %d", step, steps, points.Before(step), points.Through(step), before, through)
			}
		}
	}
}
