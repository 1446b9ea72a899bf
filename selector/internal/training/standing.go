package training

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// standing returns the curve that scores checkpoints, and whether its values are averages.
func (s *Source) standing() (curve *series.Curve, averaged bool) {
	if curve = s.Curve(); s.Decoy || s.stored || s.terms != nil {
		return curve, false
	}
	if averaged = repeatsSteps(longest(curve)); averaged {
		curve = curve.Map(averageSteps)
	}
	if closing := s.closingPoints(curve); closing > 0 {
		curve = curve.WithoutLast(closing)
	}
	if placeholder, ok := s.placeholder(curve); ok {
		curve = curve.Map(func(own series.Points) series.Points {
			points := slices.Collect(own.All())
			for i := range points {
				if points[i].Value == placeholder {
					points[i].Value = math.NaN()
				}
			}
			return series.PointsOf(points)
		})
	}
	return curve, averaged
}

// repeatsSteps tells batches or processes that share each step from a step that was once logged again.
func repeatsSteps(line series.Points) bool {
	steps := map[int64]bool{}
	for quarter := range 4 {
		step := line.At((2*quarter + 1) * line.Len() / 8).Step
		if steps[step] = true; line.Through(step)-line.Before(step) < 2 {
			return false
		}
	}
	return len(steps) > 1
}

func averageSteps(own series.Points) series.Points {
	var means []series.Point
	count := 0.0
	for point := range own.All() {
		if last := len(means) - 1; last >= 0 && means[last].Step == point.Step {
			count++
			means[last].Value, means[last].Time = means[last].Value+(point.Value-means[last].Value)/count, max(means[last].Time, point.Time)
		} else {
			means, count = append(means, point), 1
		}
	}
	return series.PointsOf(means)
}

// closingPoints counts the last points that evaluate reloaded weights or the test set, and so belong to no step.
func (s *Source) closingPoints(curve *series.Curve) int {
	closes := s.training.Trainer != nil && s.training.Trainer.ClosingEvaluation
	own, loss := curve.Branches[len(curve.Branches)-1].Own, s.training.loss
	if own.Len() == 0 || s == loss || !s.Split.HeldOut() && (!closes || s.Loss) {
		return 0
	}
	last := own.Last()
	earlier := own.Slice(0, own.Before(last.Step))
	atLast := own.Len() - earlier.Len()
	switch {
	case earlier.Len() == 0 && len(curve.Branches) > 1:
		if s.nothingTrainedBefore(curve, closes) {
			return atLast
		}
	case atLast > 1:
		return atLast - 1
	case earlier.Len() > 0 && earlier.Last().Step == last.Step-1:
		// It is logged one step past the end of the training.
		pastTheEnd := loss != nil && loss.Curve().LastStep() == last.Step-1 || closes && earlier.Spacing() > 2
		if pastTheEnd && (closes || repeatsAnExtreme(earlier, last.Value)) {
			return 1
		}
	}
	return 0
}

// nothingTrainedBefore reports whether a last branch of one step is an evaluation alone, not a restart.
func (s *Source) nothingTrainedBefore(curve *series.Curve, closes bool) bool {
	before, last := curve.Branches[len(curve.Branches)-2].Line, curve.Branches[len(curve.Branches)-1].Own.Last()
	switch loss := s.training.loss; {
	case before.Len() < 2:
		return false
	case closes && before.Last().Step == last.Step, repeatsAnExtreme(before, last.Value) && before.Last().Step == last.Step:
		return true
	case loss == nil:
		return false
	case last.Time > 0:
		trained := loss.Series[len(loss.Series)-1].Raw.Last().Time
		return trained > 0 && trained <= before.Last().Time
	default:
		return len(loss.Curve().Branches) < len(curve.Branches)
	}
}

func repeatsAnExtreme(points series.Points, value float64) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for point := range points.All() {
		if series.Finite(point.Value) {
			low, high = min(low, point.Value), max(high, point.Value)
		}
	}
	return nearly(value, low) || nearly(value, high)
}

// nearly allows for a value that went through a float32.
func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Abs(a) }

// placeholder returns the 0 or -1 that a loop logs on epochs with no evaluation, if it does.
func (s *Source) placeholder(curve *series.Curve) (float64, bool) {
	if curve.Line().Len() > mostEvaluations || s.Reward || s.Split == metric.Training || isPositive(curve.Line()) {
		return 0, false
	}
	var zeros, minusOnes int
	var measured []series.Point
	for point := range curve.Line().All() {
		switch {
		case point.Value == 0:
			zeros++
		case point.Value == -1:
			minusOnes++
		case point.Value < 0:
			return 0, false
		default:
			measured = append(measured, point)
		}
	}
	switch {
	case len(measured) == 0:
		return 0, false
	case minusOnes > 0:
		return -1, true
	case zeros == 0:
		return 0, false
	}
	// An error can truly reach 0, and a loss can be rounded to it; but not before it has come near.
	lowest := slices.MinFunc(measured, func(a, b series.Point) int { return cmp.Compare(a.Value, b.Value) })
	first, gap := curve.Line().First(), series.PointsOf(measured).Spacing()
	return 0, first.Value == 0 && s.Mode != metric.Max || gap > curve.Line().Spacing() && zeros >= len(measured)-1 || s.Loss && lowest.Value > nearZeroLoss
}

func isPositive(line series.Points) bool {
	for _, block := range line.Blocks() {
		for i := range block {
			if block[i].Value <= 0 {
				return false
			}
		}
	}
	return true
}

const (
	// mostEvaluations bounds the curves that are taken for evaluations; a longer one is logged for every batch.
	mostEvaluations = 100_000
	// nearZeroLoss is as far from 0 as a loss can be and then be printed as 0.00.
	nearZeroLoss = 0.02
)

// longest returns the line that got furthest, or the latest of them.
func longest(curve *series.Curve) series.Points {
	line := curve.Line()
	for _, b := range slices.Backward(curve.Branches) {
		if b.Line.Len() > 0 && b.Line.Last().Step > line.Last().Step {
			line = b.Line
		}
	}
	return line
}
