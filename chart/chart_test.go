package chart_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

var view = chart.View{Width: 560, Height: 240}

type tags = map[string][]float64

// logged makes a run in which each tag has the values at steps 1, 2, 3 and so on, ten seconds apart.
func logged(dir string, curves tags) *series.Run {
	log := &series.Log{}
	for tag, values := range curves {
		column := log.Column(tag)
		for i, value := range values {
			column.Add(series.Point{Step: int64(i + 1), Time: 1000 + 10*float64(i), Value: value})
		}
	}
	return series.NewRun(series.Origin{Dir: dir}, series.File{Logs: []*series.Log{log}})
}

// stepped is logged for steps and values in turn, without times.
func stepped(dir string, curves tags) *series.Run {
	log := &series.Log{}
	for tag, numbers := range curves {
		for pair := range slices.Chunk(numbers, 2) {
			log.Column(tag).Add(series.Point{Step: int64(pair[0]), Value: pair[1]})
		}
	}
	return series.NewRun(series.Origin{Dir: dir}, series.File{Logs: []*series.Log{log}})
}

func curvesOf(tag string, catalog *selector.Catalog) chart.Curves {
	f := chart.Curves{Tag: tag}
	for i, training := range catalog.Trainings {
		f.Runs = append(f.Runs, chart.Run{Training: training, Label: training.Name, Colour: i})
	}
	return f
}

func curves(tag string, runs ...*series.Run) chart.Curves {
	return curvesOf(tag, selector.NewCatalog("", nil, runs))
}

func grouped(tag string, runs ...*series.Run) chart.Curves {
	f := curves(tag, runs...)
	for i := range f.Runs {
		f.Runs[i].Group = "all"
	}
	return f
}

func ranked(paths []string, top int, runs ...*series.Run) chart.Curves {
	catalog := selector.NewCatalog("", paths, runs)
	f := curvesOf("val_loss", catalog)
	f.Ranking, f.ID = new(catalog.Rank(selector.Options{Metric: "val_loss", Top: top})), func(e *selector.Entry) string { return e.Checkpoint.Path }
	return f
}

func line(c *chart.Chart, style chart.Style) []float64 {
	for _, l := range c.Lines {
		if l.Style == style {
			return c.Points(l)
		}
	}
	return nil
}

func legend(c *chart.Chart) string {
	var keys []string
	for _, key := range c.Legend {
		keys = append(keys, key.Name.String())
	}
	return strings.Join(keys, "; ")
}

func outliers(c *chart.Chart) (text string) {
	for _, o := range c.Outliers {
		text += fmt.Sprintf("%s@%.0f ", o.Style, o.X)
	}
	return strings.TrimSpace(text)
}

func table(t chart.Tooltip) string {
	text := t.Title + fmt.Sprint(t.Columns)
	for _, row := range t.Rows {
		text += fmt.Sprintf(" %s%v", row.Name, row.Cells)
	}
	return text
}

func TestOneSpikeInFiveMillionPointsIsVisibleAndZoomingShowsEveryPoint(t *testing.T) {
	values := make([]float64, 5_000_000)
	for i := range values {
		values[i] = float64(i % 7)
	}
	values[3_333_332], values[99] = 1000.5, math.NaN()
	f := curves("loss", logged(".", tags{"loss": values}))
	c := f.Draw(view)
	if testkit.Same(t, outliers(c), "nan@100 above@3333333"); !slices.Contains(line(c, chart.Main), 1000.5) || len(c.Data) > 4*502 || c.Y.Range[1] > 10 {
		t.Errorf("%d numbers, y over %v", len(c.Data), c.Y.Range)
	}
	zoomed := view
	zoomed.Zoom, f.KeepOutliers = &[2]float64{3_333_300, 3_333_400}, true
	if c = f.Draw(zoomed); len(c.Data)/2 != 103 || c.Y.Range[1] < 1000.5 {
		t.Errorf("zoomed in: %d points, y over %v", len(c.Data)/2, c.Y.Range)
	}
}

func TestSmoothingIsOffForSparseCurvesUnlessAskedFor(t *testing.T) {
	f := curves("val_loss", logged("a", tags{"val_loss": {1, 2, 3}}))
	if f.Smoothing = 0.6; line(f.Draw(view), chart.Raw) != nil {
		t.Error("a sparse curve is smoothed")
	}
	f.Forced = true
	testkit.Same(t, fmt.Sprintf("%.4g %v", line(f.Draw(view), chart.Main), line(f.Draw(view), chart.Raw)), "[1 1 2 1.625 3 2.327] [1 1 2 2 3 3]")
	testkit.Same(t, table(f.Probe(view, 2.2, 0)), "[Smoothed Value Step Time] a[1.62500 2 2 10s]")
}

func TestAxes(t *testing.T) {
	run := logged(".", tags{"loss": {4, 0, 2, 1}, "epoch": {0, 0, 1, 1}})
	for want, change := range map[string]func(*chart.Curves){
		"by epoch [-0.5 4 0 0 0.5 2 1 1] []":                                                    func(f *chart.Curves) { f.Axis = chart.Epoch },
		"by relative time [0 4 10 0 20 2 30 1] []":                                              func(f *chart.Curves) { f.Axis = chart.Relative },
		"by wall time [1000 4 1010 0 1020 2 1030 1] []":                                         func(f *chart.Curves) { f.Axis = chart.Wall },
		"by step, log x, log y [1 4 2 0 3 2 4 1] [Log y has no place for values of 0 or less.]": func(f *chart.Curves) { f.LogX, f.LogY = true, true },
		"by step [1 5] [b has no epoch for this tag, so x is the step.]": func(f *chart.Curves) {
			*f = curves("a", logged("b", tags{"a": {5}}))
			f.Axis = chart.Epoch
		},
		"by step, log x [1 -2] [Log x leaves out step 0. No value is above 0, so y is not logarithmic.]": func(f *chart.Curves) {
			*f = curves("a", stepped("b", tags{"a": {0, -1, 1, -2}}))
			f.LogX, f.LogY = true, true
		},
	} {
		f := curves("loss", run)
		change(&f)
		c := f.Draw(view)
		testkit.Same(t, fmt.Sprint(c.Caption, " ", c.Data, c.Notes), want)
	}
}

func TestTheTrainingOverlayIsNamedAndCanBeLeftOut(t *testing.T) {
	f := curves("val_loss", logged("a", tags{"val_loss": {2, 2}, "train_loss": {1, 1}}))
	testkit.Same(t, fmt.Sprint(legend(f.Draw(view)), f.Draw(view).Data), "a[1 2 2 2]")
	f.Overlay = true
	testkit.Same(t, fmt.Sprint(legend(f.Draw(view)), line(f.Draw(view), chart.Overlay)), "a; train_loss[1 1 2 1]")
}

func TestARunIsDrawnUnderAnotherTagOnlyInTheRankingAndThenSaysSo(t *testing.T) {
	runs := []*series.Run{logged("a", tags{"val_loss": {2, 1}}), logged("b", tags{"val/loss": {4, 3}})}
	testkit.Same(t, legend(curves("val_loss", runs...).Draw(view)), "a")
	testkit.Same(t, legend(ranked([]string{"a/step_2.pt", "b/step_2.pt"}, 1, runs...).Draw(view)), "a; b · val/loss")
}

func TestMeanAndSpreadLineRunsUpByStep(t *testing.T) {
	f := grouped("loss", stepped("a", tags{"loss": {1, 1, 2, 4, 2, 6, 3, 5}}), stepped("b", tags{"loss": {1, 2, 3, 8}}), stepped("c", tags{"loss": {1, 3, 2, 5, 3, 2}}),
		stepped("d", tags{"loss": {4, 9}}))
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprint(line(c, chart.Partial), line(c, chart.Spread)), "[1 2 2 5 3 5 4 9] [1 3 2 5 3 8 4 9 4 9 3 2 2 5 1 1]")
	testkit.Same(t, table(f.Probe(view, 3, 0)), "[Mean SD Mean of Step] all[5 3 3 runs 3]")
}

func TestAMeanThatLosesADivergedSeedIsNotTakenForAnImprovement(t *testing.T) {
	nan := math.NaN()
	c := grouped("loss", logged("a", tags{"loss": {1, 1, 1, 1}}), logged("b", tags{"loss": {3, 3, nan, nan}})).Draw(view)
	testkit.Same(t, fmt.Sprint(line(c, chart.Main), line(c, chart.Partial), c.Notes),
		"[1 2 2 2] [2 2 3 1 4 1] [A dotted mean leaves out runs that are NaN there, or have no points.]")
}

func TestADenseOverlayMakesNoOutlierOfTheBand(t *testing.T) {
	var runs []*series.Run
	for seed, level := range []float64{1, 2, 3} {
		var train []float64
		for step := range 400 {
			train = append(train, float64(step), 1.5+float64(step%2)/100)
		}
		runs = append(runs, stepped(fmt.Sprint(seed), tags{"val_loss": {100, level, 399, level}, "train_loss": train}))
	}
	f := grouped("val_loss", runs...)
	f.Overlay = true
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprintf("%.2f %v %s", c.Y.Range, len(line(c, chart.Overlay)) > 0, outliers(c)), "[0.84 3.16] true ")
}

func TestTheBandOverDenseSeedsKeepsItsWidth(t *testing.T) {
	random, seeds := rand.New(rand.NewPCG(1, 1)), make([][]float64, 3)
	for range 20_000 {
		for seed, value := range random.Perm(3) {
			seeds[seed] = append(seeds[seed], float64(4+value))
		}
	}
	f := grouped("loss", logged("a", tags{"loss": seeds[0]}), logged("b", tags{"loss": seeds[1]}), logged("c", tags{"loss": seeds[2]}))
	for _, f.Smoothing = range []float64{0, 0.6, 0.99} {
		band := line(f.Draw(view), chart.Spread)
		for i := 1; i < len(band); i += 2 {
			if math.Abs(math.Abs(band[i]-5)-1) > 1e-9 {
				t.Fatalf("smoothed by %v, the band reaches %v", f.Smoothing, band[i])
			}
		}
		if len(band) < 400 || len(band) > 1100 {
			t.Errorf("the band has %d numbers", len(band))
		}
	}
}

func TestCheckpointsAreMarked(t *testing.T) {
	run := stepped(".", tags{"val_loss": {10, 5, 20, 3, 30, 1, 40, 2}})
	var got string
	for _, m := range ranked([]string{"step_10.pt", "step_15.pt", "step_40.pt"}, 1, run).Draw(view).Markers {
		got += fmt.Sprintf(" %s:%v,%v#%d", m.Style, m.X, m.Y, m.Number)
	}
	testkit.Same(t, got, " unscored:15,4#0 ranked:10,5#2 ranked:40,2#1 unsaved:30,1#0")
}

func TestOneRestartIsDrawnOnceAndItsAbandonedBranchCanBeRead(t *testing.T) {
	f := curves("val_loss", stepped("a", tags{
		"val_loss":   {10, 5, 20, 9, 30, 8, 20, 3, 30, 1, 40, 2},
		"train_loss": {10, 1, 15, 1, 20, 1, 25, 1, 30, 1, 15, 1, 20, 1, 25, 1, 30, 1, 35, 1, 40, 1},
	}))
	f.Overlay = true
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprint(c.Restarts, line(c, chart.Abandoned), legend(c)), "[15] [10 5 20 9 30 8]a; train_loss; abandoned at a restart")
	testkit.Same(t, table(f.Probe(view, 29, 0)), "[Value Step] a[1 30] a · train_loss[1 30] a · abandoned[8 30]")
	testkit.Same(t, table(f.Probe(view, 39, 0)), "[Value Step] a[2 40] a · train_loss[1 40]")
	f.Overlay = false
	testkit.Same(t, fmt.Sprint(f.Draw(view).Restarts), "[15]")
}

func TestTheRankingsChartGivesItsHeightToTheLeaders(t *testing.T) {
	values := []float64{9, 5, 3, 2, 1.04, 1.02, 1, 1.01, 1.03, 1.5}
	var paths []string
	for i := range values {
		paths = append(paths, fmt.Sprintf("step_%d.pt", i+1))
	}
	f, whole := ranked(paths, 3, logged(".", tags{"val_loss": values})), view
	whole.Whole = true
	testkit.Same(t, fmt.Sprintf("%.3f %v", f.Draw(view).Y.Range, f.Draw(view).Focused), "[0.990 1.074] true")
	testkit.Same(t, fmt.Sprintf("%.3f %v", f.Draw(whole).Y.Range, f.Draw(whole).Focused), "[0.360 9.640] false")
}

func TestACrowdKeepsEveryKeyAndItsTooltipTheBestRuns(t *testing.T) {
	var runs []*series.Run
	for i := range 30 {
		runs = append(runs, logged(fmt.Sprint("r", i), tags{"loss": {float64(i), float64(i)}}))
	}
	f := curves("loss", runs...)
	tooltip := f.Probe(view, 1, 24.9)
	testkit.Same(t, fmt.Sprint(len(f.Draw(view).Legend), len(tooltip.Rows), tooltip.Rows[0].Name, tooltip.Rows[11].Name, tooltip.Lit), "30 12 r0 r25 26")
	testkit.Same(t, tooltip.More, "The lowest values and the line at the pointer, of 30")
}

func TestAGoldenCheckShowsItsBandAndItsFirstFailure(t *testing.T) {
	f := curves("loss", logged(".", tags{"loss": {3, 7}}))
	f.Golden = &golden.Outcome{First: &golden.Difference{Step: 2}, Band: []golden.Range{{Step: 1, Low: 2, High: 4}, {Step: 2, Low: 1, High: 3}}}
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprint(line(c, chart.Golden), c.Markers[0].Style, c.Markers[0].X, c.Markers[0].Y), "[1 4 2 3 2 1 1 2]failing2 7")
}

func TestNamesKeepWhatTellsThemApart(t *testing.T) {
	names := chart.Names([]string{"finetune_bert-base_lr1e-05_seed1_warmup", "finetune_roberta-large_lr0.0003_seed2_warmup"})
	testkit.Same(t, fmt.Sprint([]chart.Part(names[0])), "[{finetune_ 0} {bert-base_lr 1} {1e-05_seed1 2} {_warmup 0}]")
	names = chart.Names([]string{"resnet50_imagenet_lr1e-4_batch=32", "resnet50_imagenet_lr3e-4_batch=64"})
	testkit.Same(t, fmt.Sprint([]chart.Part(names[0])), "[{resnet50_imagenet_ 0} {lr1e-4 2} {_batch= 1} {32 2}]")
	testkit.Same(t, fmt.Sprint(chart.Names([]string{"é1", "", "ü1"})), "[é1  ü1]")
}

func TestACrowdOfDenseRunsIsDrawnThroughItsScores(t *testing.T) {
	var runs []*series.Run
	var paths []string
	for run := range 9 {
		values := make([]float64, 2000)
		for i := range values {
			values[i] = float64(run + i%7)
		}
		name := fmt.Sprint("r", run)
		runs, paths = append(runs, logged(name, tags{"val_loss": values})), append(paths, name+"/step_1000.pt", name+"/step_2000.pt")
	}
	f, whole := ranked(paths, 1, runs...), view
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprint(line(c, chart.Main), line(c, chart.Behind), c.Focused, c.Notes),
		"[1000 5 2000 4] [1000 10 2000 9] true [The lines join each run's scores; Whole curve draws every point.]")
	whole.Whole = true
	testkit.Same(t, fmt.Sprint(line(f.Draw(whole), chart.Main)[:2], f.Draw(whole).Notes), "[1 0] []")
}

func TestAChartSaysThatItCountsPointsWithNoStep(t *testing.T) {
	c := curves("loss", stepped("a", tags{"loss": {0, 5, 0, 3, 0, 4}})).Draw(view)
	testkit.Same(t, fmt.Sprint(c.Data, c.Notes), "[0 5 1 3 2 4] [Points that were logged with no step are counted from 0.]")
}
