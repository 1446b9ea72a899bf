package chart_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/series"
)

func labels(s chart.Scale) string {
	var texts []string
	for _, tick := range s.Ticks {
		texts = append(texts, tick.Label)
	}
	return fmt.Sprint(texts)
}

func TestTicksAreRoundNumbers(t *testing.T) {
	for _, c := range []struct {
		values []float64
		log    bool
		want   string
	}{
		{[]float64{2, 0.9, 0.4, 0.122}, true, "[0.1 0.2 0.5 1 2]"},
		{[]float64{1e-8, 1}, true, "[1e-8 1e-6 1e-4 0.01 1]"},
		{[]float64{0.31, 0.69}, true, "[0.3 0.4 0.5 0.6 0.7]"},
		{[]float64{0, 3e-4}, false, "[0 1e-4 2e-4 3e-4]"},
		{[]float64{-10_000, 25_000}, false, "[-10k 0 10k 20k]"},
		{[]float64{1.0000001, 1.0000004}, false, "[1.0000001 1.0000002 1.0000003 1.0000004]"},
	} {
		f := curves("a", logged(".", tags{"a": c.values}))
		f.LogY = c.log
		testkit.Same(t, labels(f.Draw(view).Y), c.want)
	}
	f := curves("a", logged(".", tags{"a": make([]float64, 1000)}))
	testkit.Same(t, labels(f.Draw(view).X), "[0 200 400 600 800 1000]")
	f.Axis = chart.Relative
	testkit.Same(t, labels(f.Draw(view).X), "[0s 30m 1h 1h30m 2h 2h30m]")
}

func TestAConstantIsAFlatLineInTheMiddleHoweverItIsSmoothed(t *testing.T) {
	f := curves("lr", logged(".", tags{"lr": slices.Repeat([]float64{3e-4}, 500)}))
	for _, f.Smoothing = range []float64{0, 0.6, 0.999} {
		for log, want := range map[bool]string{false: "[0.00027 0.00033]", true: "[0.00015 0.0006]"} {
			f.LogY = log
			c := f.Draw(view)
			testkit.Same(t, fmt.Sprintf("%.6g%s", c.Y.Range, outliers(c)), want)
		}
	}
}

func TestAZoomPastAnEndIsMovedBackInside(t *testing.T) {
	f, zoomed := curves("a", stepped(".", tags{"a": {0, 1, 1000, 2}})), view
	for zoom, want := range map[[2]float64]string{{900, 1100}: "[815 1015] true", {-500, 1500}: "[-15 1015] false", {5, 5}: "[-15 1015] false"} {
		zoomed.Zoom = &zoom
		testkit.Same(t, fmt.Sprintf("%.0f %v", f.Draw(zoomed).X.Range, f.Draw(zoomed).Zoomed), want)
	}
}

// awkward returns a maker of numbers of any size, which may be close together.
func awkward(random *rand.Rand) func() float64 {
	odd := []float64{0, math.NaN(), math.Inf(1), math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64}
	centre := random.NormFloat64() * math.Pow10(random.IntN(1+[]int{8, 40, 600}[random.IntN(3)])*(1-2*random.IntN(2))/2)
	spread, oddity := math.Pow10(2-random.IntN(20)), []int{1, 1, 3, 20}[random.IntN(4)]
	return func() float64 {
		if random.IntN(oddity) == 1 {
			return odd[random.IntN(len(odd))]
		}
		return centre * math.Exp(spread*random.NormFloat64())
	}
}

// checkDrawable fails for a chart that the view could not receive, or whose scales it could not draw.
func checkDrawable(t *testing.T, c *chart.Chart) {
	t.Helper()
	if _, err := json.Marshal([]any{c, c.Data}); err != nil {
		t.Fatal(err)
	}
	for _, s := range []chart.Scale{c.X, c.Y} {
		if !(s.Range[0] < s.Range[1]) || s.Log && s.Range[0] <= 0 || len(s.Ticks) > 200 {
			t.Fatalf("the scale is %+v", s)
		}
		for i, tick := range s.Ticks {
			if tick.At < s.Range[0] || tick.At > s.Range[1] || len(tick.Label) > 24 || i > 0 && (tick.At <= s.Ticks[i-1].At || tick.Label == s.Ticks[i-1].Label) {
				t.Fatalf("tick %d of %+v", i, s)
			}
		}
	}
}

func TestAnyValuesGiveScalesThatCanBeDrawnAndRead(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		value, log := awkward(random), &series.Log{}
		step, stride, pace := random.Int64N(1<<random.IntN(50))-3, 1+random.Int64N(1<<random.IntN(30)), math.Pow10(random.IntN(12)-5)
		for i := range 1 + random.Int64N(40) {
			log.Column("a").Add(series.Point{Step: step + i*stride, Time: 1.7e9 + pace*float64(i), Value: value()})
		}
		runs := []*series.Run{series.NewRun(series.Origin{Dir: "a"}, series.File{Logs: []*series.Log{log}}), logged("b", tags{"a": {value(), value()}})}
		f := grouped("a", runs[:1+random.IntN(2)]...)
		f.Axis = []chart.Axis{chart.Step, chart.Relative, chart.Wall}[random.IntN(3)]
		f.LogX, f.LogY, f.KeepOutliers, f.Forced, f.Smoothing = random.IntN(2) == 0, random.IntN(2) == 0, random.IntN(2) == 0, random.IntN(2) == 0, 0.9
		v := chart.View{Width: random.IntN(2000), Height: random.IntN(1000)}
		if random.IntN(3) == 0 {
			v.Zoom = &[2]float64{float64(step), float64(step) + pace}
		}
		c := f.Draw(v)
		if checkDrawable(t, c); len(c.Y.Ticks) < 2 {
			t.Fatalf("seed %d: y is %+v", seed, c.Y)
		}
		f.Probe(v, c.X.Range[0], c.Y.Range[0])
	}
}
