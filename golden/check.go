package golden

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

// Tolerance passes a value within Absolute + Relative × |expected|, in either direction.
type Tolerance struct{ Absolute, Relative float64 }

func (t Tolerance) around(expected float64) float64 {
	return t.Absolute + t.Relative*math.Abs(expected)
}

// rule is how Megatron-LM checks a tag.
type rule struct {
	exact, approximate bool
	// list and keyed are the tolerances of the two forms of file.
	list, keyed Tolerance
	// timing leaves out the warm-up.
	timing bool
}

var rules = map[string]rule{
	"lm loss":             {exact: true, approximate: true, list: Tolerance{0.05, 1e-5}, keyed: Tolerance{0, 0.05}},
	"num-zeros":           {exact: true, keyed: Tolerance{0, 0.2}},
	"mem-allocated-bytes": {approximate: true, list: Tolerance{3e6, 1e-5}, keyed: Tolerance{0, 0.05}},
	"iteration-time":      {approximate: true, list: Tolerance{0.3, 1e-5}, keyed: Tolerance{0, 0.05}, timing: true},
}

// Options choose the check. The zero value is Megatron-LM's approximate one.
type Options struct {
	Exact bool
	// Tags replaces the usual tags.
	Tags []string
	// Tolerance replaces the usual thresholds, and holds for every point.
	Tolerance *Tolerance
}

// Verdict is the outcome of a check.
type Verdict struct {
	Passed bool `json:"passed"`
	// Problem says why a check that compared nothing fails.
	Problem string    `json:"problem,omitempty"`
	Tags    []Outcome `json:"tags"`
}

// Outcome is the result for one tag.
type Outcome struct {
	Tag      string      `json:"tag"`
	Passed   bool        `json:"passed"`
	Compared int         `json:"compared"`
	Failing  int         `json:"failing"`
	First    *Difference `json:"first,omitempty"`
	Worst    *Difference `json:"worst,omitempty"`
	Summary  string      `json:"summary"`
	// Band is the range that passes, at each step compared.
	Band []Range `json:"-"`
}

// Difference is a point that fails. A value that is missing or not finite is null.
type Difference struct {
	Step     int64    `json:"step"`
	Expected *float64 `json:"expected"`
	Actual   *float64 `json:"actual"`
}

// Range is the values that pass at a step.
type Range struct {
	Step      int64
	Low, High float64
}

// pair is an expected value and the logged one, which is +Inf if missing.
type pair struct {
	step             int64
	expected, actual float64
}

// Check compares a run's points, in file order, with a golden file.
func Check(file File, run map[string]series.Points, options Options) Verdict {
	tags := options.Tags
	if len(tags) == 0 {
		tags = slices.DeleteFunc(slices.Sorted(maps.Keys(file)), func(tag string) bool {
			return options.Exact && !rules[tag].exact || !options.Exact && !rules[tag].approximate
		})
	}
	verdict := Verdict{Passed: true, Tags: []Outcome{}}
	compared := 0
	for _, tag := range tags {
		outcome := Outcome{Tag: tag}
		switch {
		case file[tag] == nil:
			outcome.Summary = "is not in the golden file"
		case run[tag].Len() == 0:
			outcome.Summary = "is missing from the log"
		default:
			outcome.check(file[tag], run[tag], options)
		}
		verdict.Tags, verdict.Passed, compared = append(verdict.Tags, outcome), verdict.Passed && outcome.Passed, compared+outcome.Compared
	}
	if compared == 0 {
		verdict.Passed, verdict.Problem = false, "nothing was compared: the golden file and the log share no value of a tag that this check has a rule for"
	}
	return verdict
}

func (e *Expected) pairs(points series.Points) []pair {
	pairs := make([]pair, len(e.Values))
	var logged map[int64]float64
	if !e.ByPosition {
		logged = e.logged(points)
	}
	for i, expected := range e.Values {
		pairs[i] = pair{expected.Step, expected.Value, math.Inf(1)}
		if value, ok := logged[expected.Step]; ok {
			pairs[i].actual = Round(value)
		} else if position := int(expected.Step); e.ByPosition && position < points.Len() {
			pairs[i].step, pairs[i].actual = points.At(position).Step, Round(points.At(position).Value)
		} else if e.ByPosition {
			pairs[i].step = points.Last().Step + int64(position-points.Len()+1)
		}
	}
	return pairs
}

func (o *Outcome) check(e *Expected, points series.Points, options Options) {
	r, known := rules[o.Tag]
	pairs, tolerance, median := e.pairs(points), Tolerance{}, false
	switch {
	case options.Tolerance != nil:
		tolerance = *options.Tolerance
	case options.Exact:
	case !known:
		tolerance = rules["lm loss"].keyed
	case e.ByPosition && r.timing:
		tolerance, pairs = r.list, pairs[min(3, len(pairs)):]
	case e.ByPosition:
		tolerance = r.list
	case r.timing:
		tolerance, pairs, median = r.keyed, medianOfWindow(pairs), true
	default:
		tolerance = r.keyed
	}
	worst := -1.0
	for _, p := range pairs {
		if math.IsInf(p.expected, 1) && math.IsInf(p.actual, 1) {
			continue
		}
		o.Compared++
		room, gap := tolerance.around(p.expected), math.Abs(p.actual-p.expected)
		if series.Finite(p.expected) && !median {
			o.Band = append(o.Band, Range{p.step, p.expected - room, p.expected + room})
		}
		if series.Finite(gap) && gap <= room {
			continue
		}
		if o.Failing++; o.First == nil {
			o.First = p.difference()
		}
		excess := gap - room
		if !series.Finite(excess) {
			excess = math.MaxFloat64
		}
		if excess > worst {
			worst, o.Worst = excess, p.difference()
		}
	}
	o.Passed = o.Failing == 0
	o.summarise(median)
}

// medianOfWindow reduces iteration times to one pair, from steps that are past the warm-up.
func medianOfWindow(pairs []pair) []pair {
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !series.Finite(p.expected) })
	if len(pairs) == 0 {
		return nil
	}
	from, to := int64(30), int64(45)
	if pairs[len(pairs)-1].step <= 25 {
		from, to = 5, 20
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.step < from })
	window := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return p.step > to })
	if len(window) == 0 {
		window = pairs[:min(4, len(pairs))]
	}
	if len(window) == 0 {
		return nil
	}
	median := func(pick func(pair) float64) float64 {
		values := make([]float64, len(window))
		for i, p := range window {
			values[i] = pick(p)
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	return []pair{{window[0].step, median(func(p pair) float64 { return p.expected }), median(func(p pair) float64 { return p.actual })}}
}

func (p pair) difference() *Difference {
	finite := func(v float64) *float64 {
		if series.Finite(v) {
			return &v
		}
		return nil
	}
	return &Difference{p.step, finite(p.expected), finite(p.actual)}
}

func (d *Difference) String() string {
	text := func(v *float64) string {
		if v == nil {
			return "no number"
		}
		return fmt.Sprintf("%.10g", *v)
	}
	return fmt.Sprintf("step %d (%s, expected %s)", d.Step, text(d.Actual), text(d.Expected))
}

func (o *Outcome) summarise(median bool) {
	switch {
	case median && o.Failing > 0:
		o.Summary = fmt.Sprintf("the median differs, in the window from %s", o.First)
	case median && o.Compared > 0:
		o.Summary = "the median agrees"
	case o.Failing == 0:
		o.Summary = fmt.Sprintf("%d values agree", o.Compared)
	default:
		o.Summary = fmt.Sprintf("%d of %d values differ, first at %s, worst at %s", o.Failing, o.Compared, o.First, o.Worst)
	}
}
