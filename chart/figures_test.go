package chart_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// drifting has 300 values between step and step + 100, at each of count steps.
func drifting(count int64, read *[]int) chart.Histograms {
	f := chart.Histograms{Unit: "step", Read: func(indexes []int) (histograms []series.Histogram, _ error) {
		for _, i := range indexes {
			*read, histograms = append(*read, i), append(histograms, series.Histogram{{Low: float64(i), High: float64(i + 100), Count: 300}})
		}
		return histograms, nil
	}}
	for step := range count {
		f.Steps = append(f.Steps, step)
	}
	return f
}

func TestADistributionIsQuantilesWithTheCheckpointsOnTheMedian(t *testing.T) {
	f := chart.Distribution{Histograms: drifting(2, new([]int))}
	f.Checkpoints = []chart.Marker{{X: 1, Number: 1}}
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprintf("%v %.2f %v %v", c.Points(c.Lines[0]), c.Points(c.Lines[2]), line(c, chart.Main), c.Markers[0].Y),
		"[0 100 1 101 1 1 0 0] [0.00 84.13 1.00 85.13 1.00 16.87 0.00 15.87] [0 50 1 51] 51")
	tooltip := f.Probe(view, 0.8, 0)
	testkit.Same(t, fmt.Sprint(tooltip.Title, tooltip.Rows[0].Cells, tooltip.Rows[4].Name, tooltip.Rows[4].Cells), "At step 1[101] Median [51]")
}

func TestOnlyTheHistogramsInViewAreReadAndTheChartSaysSo(t *testing.T) {
	var read []int
	f := chart.Distribution{Histograms: drifting(10_000, &read)}
	f.Checkpoints = []chart.Marker{{X: 1, Number: 1}}
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprint(c.Notes, len(read), read[:2], read[len(read)-1]), "[32 of 10,000 steps are drawn.] 32 [0 1] 9999")
	zoomed := view
	read, zoomed.Zoom = nil, &[2]float64{500, 503}
	testkit.Same(t, fmt.Sprint(f.Draw(zoomed).Notes, read), "[] [500 501 502 503]")
	f.Read = func([]int) ([]series.Histogram, error) { return nil, errors.New("gone") }
	testkit.Same(t, fmt.Sprint(f.Draw(zoomed).Notes), "[Not available: gone.]")
}

func TestRidgesShareTheirBinsAndLoseNoValue(t *testing.T) {
	f := chart.Ridges{Histograms: drifting(21, new([]int))}
	testkit.Same(t, table(f.Probe(view, 41, -20)), "At step 20[] From[40] To[44] Count[12] Of[300]")
	f.Read = func([]int) ([]series.Histogram, error) {
		return []series.Histogram{{{Low: 0, High: 0, Count: 2}, {Low: 30, High: 30, Count: 7}}}, nil
	}
	testkit.Same(t, table(f.Probe(view, 30, 0)), "At step 0[] From[29] To[30] Count[7] Of[9]")
	testkit.Same(t, table(f.Probe(view, 0, 0)), "At step 0[] From[0] To[1] Count[2] Of[9]")
	f.Read = func([]int) ([]series.Histogram, error) {
		return []series.Histogram{{{Low: 0, High: 30, Count: 100}}}, nil
	}
	testkit.Same(t, table(f.Probe(view, 0, 0)), "At step 0[] From[0] To[1] Count[3] Of[100]")
}

func sweep() chart.Sweep {
	trial := func(label, rate, optimizer string, result float64) chart.Trial {
		return chart.Trial{Label: label, Settings: map[string]string{"lr": rate, "optimizer": optimizer}, Result: result}
	}
	return chart.Sweep{Metric: "loss", Mode: metric.Min, Trials: []chart.Trial{
		trial("a", "1e-05", "sgd", 3), trial("b", "0.0001", "adam", 1), trial("c", "0.001", "", 2), trial("d", "1", "sgd", math.NaN()),
	}}
}

func TestTheScatterTakesRatesByFactorsAndWordsSideBySide(t *testing.T) {
	for name, want := range map[string]string{
		"lr":        "true[1e-05 0.0001 0.001] 1e-05,3 0.001,2 0.0001,1 [Left out: 1 run without loss.]",
		"optimizer": "false[not set adam sgd] 2,3 0,2 1,1 [Left out: 1 run without loss.]",
	} {
		c := chart.Scatter{Sweep: sweep(), Name: name}.Draw(view)
		got := fmt.Sprint(c.X.Log, labels(c.X))
		for _, m := range c.Markers {
			got += fmt.Sprintf(" %v,%v", m.X, m.Y)
		}
		testkit.Same(t, fmt.Sprint(got, " ", c.Notes), want)
	}
	testkit.Same(t, table(chart.Scatter{Sweep: sweep(), Name: "lr"}.Probe(view, 9e-4, 2.2)), "c[] best loss[2] lr[0.001]")
}

func TestParallelCoordinatesEndInTheResultWithTheBestOnTop(t *testing.T) {
	f := chart.Parallel{Sweep: sweep(), Names: []string{"lr", "never set", "optimizer"}}
	c := f.Draw(view)
	testkit.Same(t, fmt.Sprintf("%s %.2f %v", c.Rails[2].Title, c.Points(c.Lines[2]), c.Lines[2].Heat), "loss [0.00 0.50 1.00 0.50 2.00 0.07] 1")
	testkit.Same(t, table(f.Probe(view, 2, 0.9)), "a[] best loss[3] lr[1e-05] optimizer[sgd]")
	testkit.Same(t, f.Draw(chart.View{Width: 200}).Notes[1], "1 of the 2 hyperparameters fit; choose columns to see others.")
}

func TestAnyValuesGiveFiguresThatCanBeDrawn(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		value, s, h := awkward(random), chart.Sweep{}, drifting(1+random.Int64N(4), nil)
		for range random.IntN(12) {
			s.Trials = append(s.Trials, chart.Trial{Settings: map[string]string{"a": fmt.Sprint(value())}, Result: value()})
		}
		var histograms []series.Histogram
		for range h.Steps {
			a, b := value(), value()
			if histograms = append(histograms, nil); series.Finite(a - b) {
				histograms[len(histograms)-1] = series.Histogram{{Low: min(a, b), High: max(a, b), Count: 3}}
			}
		}
		h.Read = func(indexes []int) ([]series.Histogram, error) { return histograms[:len(indexes)], nil }
		h.Checkpoints = []chart.Marker{{X: 0, Number: 1}, {X: 1}}
		for _, f := range []chart.Figure{
			chart.Scatter{Sweep: s, Name: "a", LogY: true}, chart.Parallel{Sweep: s, Names: []string{"a"}[:seed%2]},
			chart.Distribution{Histograms: h}, chart.Ridges{Histograms: h},
		} {
			checkDrawable(t, f.Draw(view))
			f.Probe(view, 1, 1)
		}
	}
}

func TestASweepSaysWhyItsScaleIsNotLogarithmic(t *testing.T) {
	f := chart.Scatter{Sweep: chart.Sweep{Trials: []chart.Trial{{Result: 0}, {Result: 2}}}, Name: "lr", LogY: true}
	testkit.Same(t, fmt.Sprint(f.Draw(view).Notes), "[Log y has no place for results of 0 or less, so the scale is linear.]")
}

func TestHalfwayBetweenTwoHistogramsIsTheEarlier(t *testing.T) {
	testkit.Same(t, chart.Distribution{Histograms: drifting(3, new([]int))}.Probe(view, 0.5, 0).Title, "At step 0")
}
