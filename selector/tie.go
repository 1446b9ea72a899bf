package selector

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// Unit is what a number in a name counts.
type Unit string

// The units.
const (
	Step  Unit = "step"
	Epoch Unit = "epoch"
)

// Via is how a number leads to a logged step.
type Via int

// The ways from a number n, after its shift and scale, to a step.
const (
	// Direct takes n as the step.
	Direct Via = iota
	// EpochTag takes the last point logged while the epoch tag was n.
	EpochTag
	// Count takes the n-th logged point, from 1.
	Count
	// TrainCount takes the step of the n-th point of the training loss that is logged once an epoch.
	TrainCount
	// NextLogged takes the first point at or after n.
	NextLogged
	// Samples multiplies n by the batch size, which is the spacing of the log.
	Samples
)

// Tie is a rule from a number in a name to a logged step: Via((number + Shift) × Scale) + Offset.
type Tie struct {
	Number Unit
	Via    Via
	Shift  int64
	// Scale is 1 where it is 0.
	Scale  float64
	Offset int64

	// slot is which number of the name is meant.
	slot int
}

// String describes the rule in a few words.
func (t Tie) String() string {
	n := "the " + cmp.Or(string(t.Number), "number") + " in its name"
	n += signed(t.Shift)
	switch {
	case t.Scale > 1:
		n += fmt.Sprintf(" × %.4g", t.Scale)
	case t.Scale > 0 && t.Scale < 1:
		n += fmt.Sprintf(" ÷ %.4g", 1/t.Scale)
	}
	switch t.Via {
	case EpochTag:
		return "the end of " + n
	case Count:
		return "the n-th logged point, where n is " + n
	case TrainCount:
		return "the end of the n-th epoch in the training log, where n is " + n
	case NextLogged:
		return "the first logged step at or after " + n
	case Samples:
		return n + " × the batch size"
	default:
		return n + signed(t.Offset)
	}
}

func signed(n int64) string {
	if n == 0 {
		return ""
	}
	return strings.NewReplacer("+", " + ", "-", " − ").Replace(fmt.Sprintf("%+d", n))
}

// axis is a series that names are tied to, with what is needed to find steps on it.
type axis struct {
	source   *Source
	training *Training
	// curve has no closing evaluation.
	curve   *series.Curve
	spacing int64
	// counted is the steps in order, for Count. It is filled on first use.
	counted []int64
}

type axisKey struct {
	source *Source
	closes bool
}

// axis returns the axis of one of the training's sources. The trainer may be nil.
func (t *Training) axis(source *Source, trainer *Trainer) *axis {
	key := axisKey{source, trainer != nil && trainer.ClosingEvaluation}
	if t.axes == nil {
		t.axes = map[axisKey]*axis{}
	}
	if t.axes[key] == nil {
		curve := withoutClosingEvaluation(t, source, key.closes)
		t.axes[key] = &axis{source: source, training: t, curve: curve, spacing: curve.Line().Spacing()}
	}
	return t.axes[key]
}

// withoutClosingEvaluation drops a last score that belongs to reloaded best weights, not to the last step.
func withoutClosingEvaluation(training *Training, source *Source, closes bool) *series.Curve {
	curve := source.Curve()
	line := curve.Line()
	last := line.Last()
	if first := line.Before(last.Step); first < line.Len()-1 {
		if closes && !source.Decoy || repeatsAnExtreme(line.Slice(0, first), last.Value) {
			return curve.WithoutLast(line.Len() - 1 - first)
		}
	} else if closes && line.Len() > 1 && line.At(line.Len()-2).Step == last.Step-1 && !source.Loss {
		// Ultralytics logs it one epoch past the end, where no loss was logged.
		if loss := training.trainingLoss(); loss != nil && loss.Run == source.Run && loss.Curve().LastStep() == last.Step-1 {
			return curve.WithoutLast(1)
		}
	}
	return curve
}

func repeatsAnExtreme(points series.Points, value float64) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for point := range points.All() {
		if series.Finite(point.Value) {
			low, high = min(low, point.Value), max(high, point.Value)
		}
	}
	return math.Abs(value-low) <= 1e-6*math.Abs(value) || math.Abs(value-high) <= 1e-6*math.Abs(value)
}

// locate returns the step on the axis that a tie gives a number.
func (a *axis) locate(t Tie, number int64) (int64, bool) {
	n := number + t.Shift
	if t.Scale != 0 {
		scaled := float64(n) * t.Scale
		if n = int64(math.Round(scaled)); t.Scale < 1 && math.Abs(scaled-float64(n)) > 1e-6 {
			return 0, false
		}
	}
	switch line := a.curve.Line(); t.Via {
	case EpochTag:
		return a.endOfEpoch(float64(n))
	case Count:
		return a.nth(n)
	case TrainCount:
		if loss := a.training.byName["train/"+a.source.Tag]; loss != nil {
			return a.training.axis(loss, nil).nth(n)
		}
		return a.nth(n)
	case NextLogged:
		// A save long before the first summary is from a start that was interrupted.
		if next := line.Before(n); next < line.Len() && line.At(next).Step-n <= a.spacing && (next > 0 || 2*n >= line.First().Step) {
			return line.At(next).Step, true
		}
		return n, true
	case Samples:
		return n * max(a.spacing, 1), true
	default:
		return n + t.Offset, true
	}
}

// steps returns the logged steps in order, less an evaluation before any training.
func (a *axis) steps() []int64 {
	if a.counted == nil {
		for point := range a.curve.Line().Standing() {
			a.counted = append(a.counted, point.Step)
		}
		if len(a.counted) > 1 && a.counted[0] == 0 && a.spacing > 1 {
			a.counted = a.counted[1:]
		}
	}
	return a.counted
}

func (a *axis) nth(n int64) (int64, bool) {
	if steps := a.steps(); n >= 1 && n <= int64(len(steps)) {
		return steps[n-1], true
	}
	return 0, false
}

// endOfEpoch returns the last step of the axis within an epoch, from the latest branch that has one.
func (a *axis) endOfEpoch(epoch float64) (int64, bool) {
	source := a.training.Epochs()
	if source == nil {
		return 0, false
	}
	for _, branch := range slices.Backward(source.Curve().Branches) {
		epochs := branch.Line
		from := epochs.Search(func(p series.Point) bool { return p.Value > epoch-1e-6 })
		to := epochs.Search(func(p series.Point) bool { return p.Value > epoch+1e-6 })
		if from >= to || to <= epochs.Len()-branch.Own.Len() {
			continue
		}
		low, high := epochs.At(from).Step, int64(math.MaxInt64)
		if to < epochs.Len() {
			high = epochs.At(to).Step - 1
		}
		// The epoch may be logged after its metrics, or as a fraction that reaches n when epoch n is done.
		line := a.curve.Line()
		fractional := to < epochs.Len() && epochs.At(to).Value < epoch+0.999 || from > 0 && epochs.At(from-1).Value > epoch-0.999
		if a.curve.Has(epochs.At(to-1).Step) && a.source.Split.HeldOut() || fractional {
			return epochs.At(to - 1).Step, true
		}
		if line.First().Step < epochs.First().Step && line.Last().Step < epochs.Last().Step {
			if low, high = math.MinInt64, epochs.At(to-1).Step; from > 0 {
				low = epochs.At(from-1).Step + 1
			}
		}
		if last, ok := a.lastBetween(low, high); ok {
			return last, true
		}
		return epochs.At(to - 1).Step, true
	}
	return 0, false
}

func (a *axis) lastBetween(low, high int64) (int64, bool) {
	for _, branch := range slices.Backward(a.curve.Branches) {
		if point, ok := branch.Own.AtOrBefore(high); ok && point.Step >= low {
			return point.Step, true
		}
	}
	return 0, false
}

// inEpoch reports whether the log allows that a step lies in an epoch.
func (a *axis) inEpoch(step, epoch int64) bool {
	source := a.training.Epochs()
	if source == nil {
		return true
	}
	return slices.ContainsFunc(source.Curve().Branches, func(b series.Branch) bool {
		from, to := b.Line.Before(step), b.Line.Through(step)
		if from == to {
			from, to = from-1, to+1
		}
		return (from < 0 || b.Line.At(from).Value <= float64(epoch)) && (to > b.Line.Len() || b.Line.At(to-1).Value >= float64(epoch))
	})
}

// reaches reports whether the log runs up to a step, give or take its own spacing.
func (a *axis) reaches(step int64) bool {
	return step >= 0 && step <= a.curve.LastStep()+a.spacing
}

// sharesSteps reports whether two series count the same thing on x.
func (a *axis) sharesSteps(b *axis) bool {
	if a.source == b.source || a.source.Run == b.source.Run && a.source.Run.Format >= series.Snapshot {
		return true
	}
	lineA, lineB := a.curve.Line(), b.curve.Line()
	endA, endB := float64(a.curve.LastStep()+1), float64(b.curve.LastStep()+1)
	if endA < 1.6*endB && endB < 1.6*endA {
		return true
	}
	// One may just have stopped early. If so, the other was near the same step at that time.
	if endB < endA {
		a, b, lineA, lineB = b, a, lineB, lineA
	}
	stop := lineA.Last()
	if !interleaved(lineA, lineB) {
		return lineA.Len() == 1 || a.spacing > 1 && stop.Step+2*a.spacing >= lineB.Last().Step || a.spacing >= b.spacing && a.spacing > 1
	}
	at := lineB.Search(func(p series.Point) bool { return p.Time > stop.Time })
	if at == 0 {
		return stop.Step <= lineB.First().Step
	}
	return 1.25*float64(stop.Step+1) >= float64(lineB.At(at-1).Step)
}

// interleaved reports whether two series were logged over the same stretch of wall time.
func interleaved(a, b series.Points) bool {
	return a.First().Time > 0 && b.First().Time > 0 && a.First().Time < b.Last().Time && b.First().Time < a.Last().Time
}

// carry moves a step of a to b, which counts differently: point for point if they pair up, or else by wall time.
func (a *axis) carry(step int64, b *axis) (carried int64, sure, ok bool) {
	lineA, lineB := a.curve.Line(), b.curve.Line()
	if lineA.Len() == lineB.Len() {
		if n := lineA.Through(step); n > 0 && (lineA.At(n-1).Step == step || !b.source.Split.HeldOut()) {
			return lineB.At(n - 1).Step, true, true
		}
	}
	point, found := lineA.AtOrBefore(step)
	if !found || !a.reaches(step) {
		return 0, false, false
	}
	if !interleaved(lineA, lineB) {
		if a.spacing == 1 && lineA.First().Step == 0 {
			return int64(float64(step+1) / float64(lineA.Last().Step+1) * float64(lineB.Last().Step)), false, true
		}
		return int64(float64(step) / float64(max(1, lineA.Last().Step)) * float64(lineB.Last().Step)), false, true
	}
	after := lineB.Search(func(p series.Point) bool { return p.Time > point.Time })
	if !b.source.Split.HeldOut() {
		return lineB.At(max(after-1, 0)).Step, true, after > 0
	}
	// An evaluation belongs to the step only if no other point of a lies nearer to it in time.
	match, next := lineB.At(max(after-1, 0)), lineB.At(min(after, lineB.Len()-1))
	if math.Abs(next.Time-point.Time) < math.Abs(match.Time-point.Time) {
		match = next
	}
	gap := math.Abs(match.Time - point.Time)
	between := lineA.Search(func(p series.Point) bool { return p.Time > match.Time+gap }) -
		lineA.Search(func(p series.Point) bool { return p.Time >= match.Time-gap })
	return match.Step, false, between <= 1
}
