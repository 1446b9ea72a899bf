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
	// Unchecked are the golden file's other tags.
	Unchecked []string `json:"unchecked"`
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
	// Again says that the log has an earlier value at this step: it is a second fold, or a run that was appended.
	Again bool `json:"again,omitempty"`
}

// Range is the values that pass at a step.
type Range struct {
	Step      int64
	Low, High float64
}

// Check compares a run's points, in file order, with a golden file.
func Check(file File, run map[string]series.Points, options Options) Verdict {
	tags := options.Tags
	if len(tags) == 0 {
		tags = slices.DeleteFunc(slices.Sorted(maps.Keys(file)), func(tag string) bool {
			return !ruleFor(tag).counts(file[tag], options.Exact)
		})
	}
	verdict := Verdict{Passed: true, Tags: []Outcome{}, Unchecked: []string{}}
	for _, tag := range slices.Sorted(maps.Keys(file)) {
		if !slices.Contains(tags, tag) {
			verdict.Unchecked = append(verdict.Unchecked, tag)
		}
	}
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

func (o *Outcome) check(e *Expected, points series.Points, options Options) {
	r, pairs, tolerance, median := ruleFor(o.Tag), e.pairs(points), Tolerance{}, false
	switch {
	case options.Tolerance != nil:
		tolerance = *options.Tolerance
	case options.Exact:
	case r == nil:
		tolerance = fivePercent
	case e.ByPosition && r.timing:
		tolerance, pairs = r.list, pairs[min(3, len(pairs)):]
	case e.ByPosition:
		tolerance = r.list
	case r.timing:
		tolerance, pairs, median = r.keyed, medianOfWindow(pairs), true
	default:
		tolerance = r.keyed
	}
	worst, vanished := -1.0, false
	for _, p := range pairs {
		if vanished = vanished || p.vanished; p.vanished || math.IsInf(p.expected, 1) && math.IsInf(p.actual, 1) {
			continue
		}
		o.Compared++
		room, gap := tolerance.around(p.expected), math.Abs(p.actual-p.expected)
		if series.Finite(p.expected) && !median && (len(o.Band) == 0 || p.step > o.Band[len(o.Band)-1].Step) {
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
	o.summarise(median)
	switch step, again := e.restartBeyond(points); {
	case o.Failing > 0:
	case again:
		o.Summary += fmt.Sprintf(", but after the last of them the log starts again at step %d", step)
	case vanished && o.Compared == 0:
		o.Summary = "its values are all 0 at the golden file's five decimals; record it again with --update"
	default:
		o.Passed = true
	}
}

func (p pair) difference() *Difference {
	finite := func(v float64) *float64 {
		if series.Finite(v) {
			return &v
		}
		return nil
	}
	return &Difference{p.step, finite(p.expected), finite(p.actual), p.again}
}

func (d *Difference) String() string {
	text := func(v *float64) string {
		if v == nil {
			return "no number"
		}
		return fmt.Sprintf("%.10g", *v)
	}
	again := ""
	if d.Again {
		again = "logged again as "
	}
	return fmt.Sprintf("step %d (%s%s, expected %s)", d.Step, again, text(d.Actual), text(d.Expected))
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
