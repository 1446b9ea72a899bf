package golden_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/series"
)

// runOf logs values from step 1.
func runOf(tag string, values ...float64) map[string]series.Points {
	var points series.Builder
	for i, value := range values {
		points.Add(series.Point{Step: int64(i + 1), Value: value})
	}
	return map[string]series.Points{tag: points.Points()}
}

func TestRoundingIsPythons(t *testing.T) {
	// Multiplying by 1e5 would round both of these up.
	for value, want := range map[float64]float64{0.000155: 0.00015, 0.000165: 0.00016} {
		if got := golden.Round(value); got != want {
			t.Errorf("%v: got %v, want %v", value, got, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	exact, nan := golden.Options{Exact: true}, math.NaN()
	for _, c := range []struct {
		tag, values string
		logged      []float64
		options     golden.Options
		want        string
	}{
		{"lm loss", `[10, 8]`, []float64{10.04, 0, 8}, golden.Options{}, "true 2 values agree"},
		{"lm loss", `[10, 8]`, []float64{10.1, 0, 7}, golden.Options{}, "false 2 of 2 values differ, first at step 1 (10.1, expected 10), worst at step 3 (7, expected 8)"},
		{"lm loss", `[10, 8]`, []float64{10}, golden.Options{}, "false 1 of 2 values differ, first at step 3 (no number"},
		{"lm loss", `{"1": 10, "3": 8}`, []float64{10.4, 0, 8}, golden.Options{}, "true"},
		{"lm loss", `{"1": 10, "3": 8}`, []float64{9.4, 0, 8}, golden.Options{}, "false 1 of 2"},
		{"lm loss", `{"1": 10}`, []float64{10.000004}, exact, "true"},
		{"lm loss", `{"1": 10}`, []float64{10.00001}, exact, "false"},
		{"lm loss", `{"1": 10, "9": "nan"}`, []float64{10}, exact, "true 1 values agree"},
		{"lm loss", `{"1": "nan", "2": NaN}`, []float64{nan, nan}, exact, "false 2 of 2"},
		{"lm loss", `{"1": 10}`, nil, exact, "false is missing from the log"},
		{"lm loss", `{}`, []float64{1}, exact, "false 0 values"},
		{"num-zeros", `{"1": 10}`, []float64{11}, exact, "false"},
		{"mem-allocated-bytes", `[5e9]`, []float64{5.002e9}, golden.Options{}, "true"},
		{"iteration-time", `[1, 1, 1, 1]`, []float64{9, 0, 9, 0, 9, 0, 1.2}, golden.Options{}, "true 1 values"},
		{"iteration-time", `{"1": 1, "5": 1, "6": 1, "7": 1}`, []float64{9, 0, 0, 0, 1, 9, 1.01}, golden.Options{}, "true the median agrees"},
		{"iteration-time", `{"5": 1, "6": 1, "7": 1}`, []float64{0, 0, 0, 0, 0.9, 0.9, 1}, golden.Options{}, "false the median differs"},
		{"acc", `{"1": 0.9}`, []float64{0.88}, golden.Options{Tags: []string{"acc"}, Tolerance: &golden.Tolerance{Absolute: 0.01}}, "false"},
		{"acc", `{"1": 0.9}`, []float64{0.88}, golden.Options{Tags: []string{"acc"}, Tolerance: &golden.Tolerance{Relative: 0.03}}, "true"},
	} {
		file, err := golden.Parse(fmt.Appendf(nil, `{%q: {"start_step": 0, "step_interval": 2, "values": %s}, "iteration_timing_avg": 1}`, c.tag, c.values))
		if err != nil {
			t.Fatal(err)
		}
		verdict := golden.Check(file, runOf(c.tag, c.logged...), c.options)
		if got := fmt.Sprint(verdict.Passed, " ", verdict.Tags[0].Summary); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s %s against %v: got %s, want %s", c.tag, c.values, c.logged, got, c.want)
		}
	}
}

func TestACheckThatComparesNothingFails(t *testing.T) {
	file, _ := golden.Parse([]byte(`{"acc": {"values": {"1": 1}}}`))
	if verdict := golden.Check(file, runOf("acc", 1), golden.Options{}); verdict.Passed || verdict.Problem == "" {
		t.Errorf("got %+v", verdict)
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte(`{"lm loss": {"start_step": 0, "end_step": 4, "step_interval": 2, "values": [1, "nan"]}}`))
	f.Add([]byte(`{"iteration-time": {"values": {"1": 1, "-5": NaN}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		old, err := golden.Parse(data)
		if err != nil {
			return
		}
		run := runOf("lm loss", 3, 2, 1)
		golden.Check(old, run, golden.Options{})
		updated, _ := golden.Record(run, nil, old)
		text, err := updated.JSON()
		file, parseErr := golden.Parse(text)
		if err != nil || parseErr != nil || !golden.Check(file, run, golden.Options{Exact: true, Tags: []string{"lm loss"}}).Passed {
			t.Errorf("a run fails against its own golden file: %v, %v\n%s", err, parseErr, text)
		}
	})
}
