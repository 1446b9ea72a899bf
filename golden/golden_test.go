package golden_test

import (
	"errors"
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
		{"num-zeros", `{"1": 10}`, []float64{11}, golden.Options{}, "true"},
		{"num-zeros", `{"1": 10}`, []float64{13}, golden.Options{}, "false"},
		{"mtp_2 loss", `{"1": 10}`, []float64{11}, golden.Options{}, "false"},
		{"total loss", `{"1": 10}`, []float64{10.1}, exact, "false"},
		{"mem-max-allocated-bytes", `{"1": 100}`, []float64{106}, golden.Options{}, "false"},
		{"lm loss", `{"1": 0.00123}`, []float64{0.001234}, exact, "true"},
		{"lm loss", `{"1": 0, "2": 0}`, []float64{1e-7, 4e-6}, golden.Options{}, "false its values are all 0"},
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

func TestTagsThatWereNotCheckedAreNamed(t *testing.T) {
	file, _ := golden.Parse([]byte(`{"lm loss": {"values": [1]}, "num-zeros": {"values": [1]}, "acc": {"values": [1]}}`))
	if verdict := golden.Check(file, runOf("lm loss", 1), golden.Options{}); !verdict.Passed || fmt.Sprint(verdict.Unchecked) != "[acc num-zeros]" {
		t.Errorf("got %+v", verdict)
	}
}

func TestACutFileIsRefusedAsOne(t *testing.T) {
	const text = `{"lm loss": {"start_step": 1, "values": {"1": 10.5, "5": 9.25}}}`
	for end := len(`{"lm loss": {"start_step"`); end < len(text); end++ {
		if _, err := golden.Parse([]byte(text[:end])); err == nil || errors.Is(err, golden.ErrNotGolden) {
			t.Errorf("%s: got %v", text[:end], err)
		}
	}
}

// curve logs count values at steps first, first+every and so on.
func curve(count int, first, every int64, value func(i int) float64) series.Points {
	var points series.Builder
	for i := range count {
		points.Add(series.Point{Step: first + every*int64(i), Value: value(i)})
	}
	return points.Points()
}

func TestARecordedFilePassesItsRunAndFailsAWrongOne(t *testing.T) {
	falling := func(scale float64) func(int) float64 { return func(i int) float64 { return scale / float64(1+i) } }
	nanFrom := func(from int) func(int) float64 {
		return func(i int) float64 { return map[bool]float64{true: math.NaN(), false: falling(1)(i)}[i >= from] }
	}
	short, other, wrong := curve(5, 1, 1, falling(1)), curve(5, 1, 1, falling(2)), curve(5, 1, 1, falling(99))
	for about, runs := range map[string][2]series.Points{
		"steps off the interval": {curve(200, 49, 50, falling(1)), curve(200, 49, 50, nanFrom(1))},
		"the last step":          {curve(5003, 1, 1, falling(1)), curve(5003, 1, 1, nanFrom(5002))},
		"tiny losses":            {curve(9, 1, 1, falling(1e-7)), curve(9, 1, 1, falling(3e-6))},
		"a second fold":          {series.Concat(short, other), series.Concat(short, wrong)},
		"a missing fold":         {series.Concat(short, other), short},
		"an appended run":        {short, series.Concat(short, wrong)},
		"a run after the folds":  {series.Concat(short, other), series.Concat(short, other, wrong)},
	} {
		recorded, err := golden.Record(map[string]series.Points{"loss": runs[0]}, []string{"loss"}, nil)
		text, textErr := recorded.JSON()
		file, parseErr := golden.Parse(text)
		if err := errors.Join(err, textErr, parseErr); err != nil || len(file["loss"].Values) > 2002 {
			t.Fatalf("%s: got %d bytes and %v", about, len(text), err)
		}
		for i, run := range runs {
			verdict := golden.Check(file, map[string]series.Points{"loss": run}, golden.Options{Tags: []string{"loss"}, Exact: i == 0})
			if verdict.Passed != (i == 0) {
				t.Errorf("%s, run %d: %s", about, i, verdict.Tags[0].Summary)
			}
		}
	}
}

func TestARunOfNaNsIsNotRecorded(t *testing.T) {
	if _, err := golden.Record(runOf("lm loss", math.NaN()), nil, nil); err == nil {
		t.Error("it was recorded")
	}
}

func TestOneNaNRefusesTheRecordAndIsNamed(t *testing.T) {
	run := map[string]series.Points{"lm loss": curve(3, 10, 10, func(i int) float64 { return []float64{2, math.NaN(), 1}[i] })}
	if _, err := golden.Record(run, nil, nil); err == nil || !strings.Contains(err.Error(), "lm loss is NaN at step 20") {
		t.Errorf("got %v", err)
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

func TestTheMostPreciseFormatIsChecked(t *testing.T) {
	logs := golden.Gather(func(visit func(string, series.Origin, *series.Log)) {
		for name, format := range map[string]series.Format{"log.csv": series.Table, "runs.db": series.Database, "out.log": series.Printed} {
			log := &series.Log{}
			log.Column(name).Add(series.Point{Step: 1, Value: 2})
			visit(name, series.Origin{Format: format}, log)
		}
	})
	points, _, err := logs.Scalars(golden.LogChoice{Merge: true})
	if err != nil || len(points) != 1 || points["runs.db"].Len() != 1 {
		t.Errorf("got %v, %v; want the database's one point", points, err)
	}
}
