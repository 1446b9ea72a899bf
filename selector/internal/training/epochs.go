package training

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

// Epochs returns the training's epoch tag, if that is logged on the same axis.
func (a *Axis) Epochs() *Source {
	if epochs := a.Training.epochs; epochs != nil && a.SharesSteps(epochs.Axis()) {
		return epochs
	}
	return nil
}

// endOfEpoch returns the last step of the axis within an epoch, from the latest branch that has one.
func (a *Axis) endOfEpoch(epoch float64) (int64, bool) {
	source := a.Epochs()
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
		line := a.Curve.Line()
		fractional := to < epochs.Len() && epochs.At(to).Value < epoch+0.999 || from > 0 && epochs.At(from-1).Value > epoch-0.999
		if a.Curve.Has(epochs.At(to-1).Step) && a.Source.Split.HeldOut() || fractional {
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

func (a *Axis) lastBetween(low, high int64) (int64, bool) {
	for _, branch := range slices.Backward(a.Curve.Branches) {
		if point, ok := branch.Own.AtOrBefore(high); ok && point.Step >= low {
			return point.Step, true
		}
	}
	return 0, false
}

// InEpoch reports whether the log allows that a step lies in an epoch.
func (a *Axis) InEpoch(step, epoch int64) bool {
	source := a.Epochs()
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
