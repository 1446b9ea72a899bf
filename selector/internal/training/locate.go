package training

import (
	"math"

	"github.com/podium-ml/podium/selector/internal/trainer"
)

// justPast is by which fraction of the spacing a save may overshoot the summary that it goes with.
const justPast = 50

// Locate returns the step that a tie gives a number.
func (a *Axis) Locate(t trainer.Tie, number int64) (int64, bool) {
	n := number + t.Shift
	if t.Scale != 0 {
		scaled := float64(n) * t.Scale
		if n = int64(math.Round(scaled)); t.Scale < 1 && math.Abs(scaled-float64(n)) > 0.01 {
			return 0, false
		}
	}
	switch line := a.Curve.Line(); t.Via {
	case trainer.EpochTag:
		return a.endOfEpoch(float64(n))
	case trainer.Count:
		return a.nth(n)
	case trainer.TrainCount:
		if loss := a.Training.Counterpart(a.Source); loss != nil && loss.Len() <= a.Source.Len() {
			return loss.Axis().nth(n)
		}
		return a.nth(n)
	case trainer.NextLogged:
		if point, ok := line.AtOrBefore(n); ok && justPast*(n-point.Step) < a.Spacing {
			return point.Step, true
		}
		// A save long before the first summary is from a start that was interrupted.
		if next := line.Before(n); next < line.Len() && line.At(next).Step-n <= a.Spacing && (next > 0 || 2*n >= line.First().Step) {
			return line.At(next).Step, true
		}
		return n, true
	case trainer.Samples:
		return n * max(a.Spacing, 1), true
	case trainer.OrNext:
		if !a.Curve.Has(n) && a.Curve.Has(n+1) && a.Source.IsEvaluation() {
			return n + 1, true
		}
		return n, true
	default:
		return n + t.Offset, true
	}
}

func (a *Axis) nth(n int64) (int64, bool) {
	if steps := a.Steps(); n >= 1 && n <= int64(len(steps)) {
		return steps[n-1], true
	}
	return 0, false
}
