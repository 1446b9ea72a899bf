package chart_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// logged makes a run in which each tag has the values at steps 1, 2, 3 and so on, ten seconds apart.
func logged(dir string, curves map[string][]float64) *series.Run {
	log := &series.Log{}
	for tag, values := range curves {
		column := log.Column(tag)
		for i, value := range values {
			column.Add(series.Point{Step: int64(i + 1), Time: 1000 + 10*float64(i), Value: value})
		}
	}
	return series.NewRun(series.Origin{Dir: dir}, series.File{Logs: []*series.Log{log}})
}

func request(tag string, runs ...*series.Run) chart.Request {
	r := chart.Request{Tag: tag, Width: 500}
	for i, training := range selector.NewCatalog("", nil, runs).Trainings {
		r.Runs = append(r.Runs, chart.Run{Training: training, Colour: i})
	}
	return r
}

func line(c *chart.Chart, style chart.Style) []float64 {
	for _, l := range c.Lines {
		if l.Style == style {
			return c.Data[2*l.From : 2*(l.From+l.Count)]
		}
	}
	return nil
}

func TestOneSpikeInFiveMillionPointsIsVisibleAndZoomingShowsEveryPoint(t *testing.T) {
	values := make([]float64, 5_000_000)
	for i := range values {
		values[i] = float64(i % 7)
	}
	values[3_333_332], values[99] = 1000.5, math.NaN()
	r := request("loss", logged(".", map[string][]float64{"loss": values}))
	c := chart.Draw(r)
	want := []chart.Outlier{{X: 100, Kind: chart.NotANumber}, {X: 3_333_333, Kind: chart.Above}}
	if !slices.Contains(line(c, chart.Main), 1000.5) || len(c.Data) > 4*502 || c.Y[1] > 10 || !slices.Equal(c.Outliers, want) {
		t.Errorf("%d numbers, y to %v, outliers %v", len(c.Data), c.Y[1], c.Outliers)
	}
	r.Zoom, r.KeepOutliers = &[2]float64{3_333_300, 3_333_400}, true
	if c = chart.Draw(r); len(c.Data)/2 != 103 || c.Y[1] < 1000.5 {
		t.Errorf("zoomed in: %d points, y to %v", len(c.Data)/2, c.Y[1])
	}
}

func TestSmoothingIsOffForSparseCurvesUnlessAskedFor(t *testing.T) {
	r := request("val_loss", logged(".", map[string][]float64{"val_loss": {1, 2, 3}}))
	if r.Smoothing = 0.6; line(chart.Draw(r), chart.Raw) != nil {
		t.Error("a sparse curve is smoothed")
	}
	r.Forced = true
	if c := chart.Draw(r); line(c, chart.Main)[3] != 1.625 || line(c, chart.Raw)[3] != 2 || chart.Probe(r, 2.2)[0].Smoothed != "1.62500" {
		t.Errorf("got %v and %+v", c.Data, chart.Probe(r, 2.2))
	}
}

func TestAxes(t *testing.T) {
	run := logged(".", map[string][]float64{"loss": {4, 0, 2, 1}, "epoch": {0, 0, 1, 1}})
	for want, change := range map[string]func(*chart.Request){
		"epoch [-0.5 4 0 0 0.5 2 1 1]":       func(r *chart.Request) { r.Axis = chart.Epoch },
		"relative [0 4 10 0 20 2 30 1]":      func(r *chart.Request) { r.Axis = chart.Relative },
		"wall [1000 4 1010 0 1020 2 1030 1]": func(r *chart.Request) { r.Axis = chart.Wall },
		"step [1 4 3 2 4 1]":                 func(r *chart.Request) { r.LogX, r.LogY = true, true },
		"step [1 5]": func(r *chart.Request) {
			*r = request("a", logged(".", map[string][]float64{"a": {5}}))
			r.Axis = chart.Epoch
		},
	} {
		r := request("loss", run)
		change(&r)
		if c := chart.Draw(r); fmt.Sprint(c.Axis, " ", c.Data) != want || c.X[0] >= c.X[1] || c.Y[0] >= c.Y[1] {
			t.Errorf("got %s %v over %v and %v, want %s", c.Axis, c.Data, c.X, c.Y, want)
		}
	}
}

func TestTrainingAndValidationShareAChart(t *testing.T) {
	c := chart.Draw(request("loss", logged("train", map[string][]float64{"loss": {1, 1}}), logged("validation", map[string][]float64{"loss": {2, 2}})))
	if got := fmt.Sprint(c.Legend, c.Data); got != "[{loss 0 false} {train/loss 0 true}] [1 2 2 2 1 1 2 1]" {
		t.Errorf("got %s", got)
	}
}

func TestMeanAndSpread(t *testing.T) {
	r := request("loss", logged("a", map[string][]float64{"loss": {1, 5}}), logged("b", map[string][]float64{"loss": {2, 5}}), logged("c", map[string][]float64{"loss": {3, 5, 9}}))
	for i := range r.Runs {
		r.Runs[i].Group = "all"
	}
	c := chart.Draw(r)
	if got := fmt.Sprint(line(c, chart.Main), line(c, chart.Spread)); got != "[1 2 2 5 3 9] [1 3 2 5 3 9 3 9 2 5 1 1]" {
		t.Errorf("got %s", got)
	}
}

func TestCheckpointsAndRestartsAreMarked(t *testing.T) {
	log := &series.Log{}
	for _, p := range [][2]float64{{10, 5}, {20, 9}, {30, 9}, {20, 3}, {30, 1}, {40, 2}} {
		log.Column("val_loss").Add(series.Point{Step: int64(p[0]), Value: p[1]})
	}
	catalog := selector.NewCatalog("", []string{"step_10.pt", "step_15.pt", "step_40.pt"}, []*series.Run{series.NewRun(series.Origin{Dir: "."}, series.File{Logs: []*series.Log{log}})})
	c := chart.Draw(chart.Request{
		Tag: "val_loss", Runs: []chart.Run{{Training: catalog.Trainings[0]}}, Ranking: new(catalog.Rank(selector.Options{Top: 1})),
		Name: func(e *selector.Entry) string { return e.Checkpoint.Path },
	})
	got := fmt.Sprint(c.Restarts, line(c, chart.Abandoned))
	for _, m := range c.Markers {
		got += fmt.Sprintf(" %s:%v,%v#%d", m.Kind, m.X, m.Y, m.Number)
	}
	if want := "[20] [10 5 20 9 30 9] unscored:15,4#0 ranked:10,5#2 ranked:40,2#1 unsaved:30,1#0"; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}
