package selector

import (
	"fmt"
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// maxValueSources bounds the series that an unlabelled value is looked for in.
const maxValueSources = 40

// agrees reports whether a logged value would be written as this number. The sign is ignored, since names negate losses.
func (num *number) agrees(logged float64, percent bool) bool {
	if percent {
		logged *= 100
	}
	return math.Abs(math.Abs(logged)-math.Abs(num.value)) <= 0.5*math.Pow10(-num.decimals)+2e-7*math.Abs(logged)
}

// occurrence is one of the points logged at a step.
type occurrence struct {
	branch int
	series.Point
}

// occurrences returns every point at a step, oldest first.
func occurrences(curve *series.Curve, step int64) []occurrence {
	const most = 64
	var found []occurrence
	for b, branch := range curve.Branches {
		end := branch.Own.Through(step)
		for i := max(branch.Own.Before(step), end-most); i < end; i++ {
			found = append(found, occurrence{b, branch.Own.At(i)})
		}
	}
	return found
}

// valueLabel returns the metric that a family's value is labelled with, by its name or by its trainer.
func (f *family) valueLabel(slot int) string {
	if f.convention != nil && f.convention.Value.Tag != "" {
		return f.convention.Value.Tag
	}
	return f.first().numbers[slot].metricLabel()
}

// labelled returns the series that a value's label names, or nil.
func (t *fitter) labelled(slot int) *Source {
	label := t.family.valueLabel(slot)
	if label == "" || metric.Describe(label).Split == metric.Unstated && !t.family.first().numbers[slot].assigned() {
		return nil
	}
	return t.training.Find(label)
}

// valueSources returns the series in which a name's value may have been logged.
func (t *fitter) valueSources(slot int) []*Source {
	if source := t.labelled(slot); source != nil {
		return []*Source{source}
	}
	sources := slices.DeleteFunc(slices.Clone(t.training.Sources), func(s *Source) bool { return s.Decoy })
	slices.SortStableFunc(sources, compareJudges)
	return sources[:min(len(sources), maxValueSources)]
}

// byValues finds the rule under which the values in the names are the logged ones.
func (t *fitter) byValues() (fit, bool) {
	if !t.counts() {
		return fit{}, false
	}
	var best fit
	for _, slot := range t.values {
		for _, source := range t.valueSources(slot) {
			if found, ok := t.matchValues(slot, t.axis(source)); ok && found.agreeing > best.agreeing {
				best = found
			}
			if best.agreeing == len(t.sample) && best.doubt == "" {
				return best, true
			}
		}
	}
	return best, best.agreeing > 0
}

func (t *fitter) matchValues(slot int, a *axis) (fit, bool) {
	best := fit{axis: a, checked: slot}
	bestLogged, rivalled := 0, false
	conventional := len(t.conventionTies())
	chosen := -1
	for i, tie := range append(t.candidates(), t.countTies(a)...) {
		for _, percent := range []bool{false, true} {
			agreeing, logged := t.countAgreeing(tie, a, slot, percent)
			if agreeing > best.agreeing {
				best.tie, best.percent, best.agreeing, bestLogged, chosen, rivalled = tie, percent, agreeing, logged, i, false
			} else if agreeing > 0 && agreeing == best.agreeing && !t.sameSteps(tie, best.tie, a) {
				rivalled = true
			}
		}
	}
	isConvention := chosen >= 0 && chosen < conventional
	if best.agreeing == 0 || 2*best.agreeing < bestLogged && !isConvention && t.labelled(slot) == nil {
		return fit{}, false
	}
	// A few digits can agree by chance, and should not overrule a convention.
	if weak := best.agreeing < min(3, len(t.sample)) || best.agreeing == 1 && t.family.first().numbers[slot].decimals < 3; weak && !isConvention {
		if conventional > 0 && !t.family.convention.Likely {
			return fit{}, false
		}
		best.doubt = "few names have a value that agrees with the log"
	}
	if rivalled && (!isConvention || t.family.convention.Likely) {
		best.doubt = "the values in the names agree with a neighbouring step too"
	}
	best.checksEpoch = t.checksEpoch(best.tie)
	best.evidence = fmt.Sprintf("the values in the names, which agree with %s", a.source.Tag)
	return best, true
}

func (t *fitter) countAgreeing(tie Tie, a *axis, slot int, percent bool) (agreeing, logged int) {
	for _, c := range t.sample {
		if percent && c.name.numbers[slot].value <= 1 {
			continue
		}
		step, ok := a.locate(tie, c.name.numbers[tie.slot].whole)
		if !ok {
			continue
		}
		points := a.pointsFor(tie, c, step)
		if len(points) > 0 {
			logged++
		}
		if slices.ContainsFunc(points, func(o occurrence) bool { return c.name.numbers[slot].agrees(o.Value, percent) }) {
			agreeing++
		}
	}
	return agreeing, logged
}

// pointsFor returns the points that a name's value may come from: those at its step and,
// where it names only an epoch, the evaluations earlier in that epoch.
func (a *axis) pointsFor(tie Tie, c *Checkpoint, step int64) []occurrence {
	const most = 32
	points := occurrences(a.curve, step)
	if tie.Via != EpochTag || !a.source.Split.HeldOut() {
		return points
	}
	line := a.curve.Line()
	for i := line.Before(step) - 1; i >= 0 && len(points) < most; i-- {
		point := line.At(i)
		if epoch, ok := a.training.Epochs().Curve().Line().AtStep(point.Step); !ok || epoch.Value != float64(c.name.numbers[tie.slot].whole+tie.Shift) {
			break
		}
		points = slices.Insert(points, 0, occurrences(a.curve, point.Step)...)
	}
	return points
}

func (t *fitter) sameSteps(one, other Tie, a *axis) bool {
	return !slices.ContainsFunc(t.sample, func(c *Checkpoint) bool {
		x, _ := a.locate(one, c.name.numbers[one.slot].whole)
		y, _ := a.locate(other, c.name.numbers[other.slot].whole)
		return x != y
	})
}

// doubtUnconfirmedValues handles names whose values were found nowhere in the log.
func (t *fitter) doubtUnconfirmedValues(found *fit) {
	for _, slot := range t.values {
		if source := t.labelled(slot); source != nil && t.axis(source).sharesSteps(found.axis) {
			found.axis, found.checked = t.axis(source), slot
			return
		}
	}
	for _, slot := range t.values {
		num := &t.family.first().numbers[slot]
		if isSetting := len(t.sample) > 1 && countDistinct(t.sample, slot) == 1 || num.label == "" && slot == 0 || num.isSetting(); isSetting {
			continue
		}
		if t.agreesWithBookkeeping(slot, found.tie) {
			continue
		}
		found.doubt = "the values in the names are not in the log, so the files may come from another training"
		if c := t.family.convention; c != nil && !c.Likely && num.metricLabel() == "" && len(t.values) == 1 {
			found.checked = slot
		}
		return
	}
}

// agreesWithBookkeeping reports whether a name's value is a learning rate or the like.
func (t *fitter) agreesWithBookkeeping(slot int, tie Tie) bool {
	return slices.ContainsFunc(t.training.Sources[:min(len(t.training.Sources), 4*maxValueSources)], func(s *Source) bool {
		if !s.Decoy {
			return false
		}
		agreeing, _ := t.countAgreeing(tie, t.axis(s), slot, false)
		return 2*agreeing > len(t.sample)
	})
}
