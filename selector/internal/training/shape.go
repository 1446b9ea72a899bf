package training

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// fewestToTell is how many points it takes for a curve to have a shape.
const fewestToTell = 4

// looksHeldOut reports whether a curve is measured far more seldom than the densest metric of its log.
func (s *Source) looksHeldOut(densest int) bool {
	const rarer = 4
	return !s.Loss && s.Split == metric.Unstated && !s.Decoy && s.Len() >= fewestToTell && rarer*s.Len() <= densest && wavers(s.Curve().Line())
}

// Unexplained returns a measure of unknown meaning that is logged as often as a plain loss of epochs, or nil.
// It may be an evaluation, and the loss only the training's.
func (s *Source) Unexplained() *Source {
	if !s.Loss || s.Split.HeldOut() || !s.Run.StepsAreEpochs && !s.PerEpoch {
		return nil
	}
	i := slices.IndexFunc(s.training.judges, func(other *Source) bool {
		return other.Mode == "" && other.Split == metric.Unstated && !other.Decoy && !other.Part && other.Len() == s.Len() && wavers(other.Curve().Line())
	})
	if i < 0 {
		return nil
	}
	return s.training.judges[i]
}

// looksLikeAScore reports whether a curve is a share that goes up.
func (s *Source) looksLikeAScore() bool {
	if !s.IsEvaluation() || s.Len() < fewestToTell {
		return false
	}
	line := s.Curve().Line()
	for point := range line.All() {
		if point.Value < 0 || point.Value > 1 {
			return false
		}
	}
	return wavers(line) && trend(line) == metric.Max
}

// wavers reports whether a curve goes both up and down, as a measurement does and a schedule does not.
func wavers(line series.Points) bool {
	up, down := false, false
	for i := 1; i < line.Len() && (!up || !down); i++ {
		change := line.At(i).Value - line.At(i-1).Value
		up, down = up || change > 0, down || change < 0
	}
	return up && down
}

// fallsThroughout reports whether the whole second half of a curve lies below its first few points.
func fallsThroughout(line series.Points) bool {
	if line.Len() < 2*fewestToTell {
		return false
	}
	start := BestPoints(line.Slice(0, fewestToTell), metric.Min, 0, 1)
	later := BestPoints(line.Slice(line.Len()/2, line.Len()), metric.Max, 0, 1)
	return len(start) > 0 && len(later) > 0 && later[0].Value < start[0].Value
}

// isCounter reports whether a curve of unknown meaning only goes up by whole numbers.
func (s *Source) isCounter() bool {
	// A look at the last point spares most curves the search for restarts.
	last := s.Series[len(s.Series)-1].Raw.Last().Value
	if s.Mode != "" || s.Len() < fewestToTell || last != math.Trunc(last) {
		return false
	}
	previous := math.Inf(-1)
	for point := range s.Curve().Line().All() {
		if point.Value <= previous || point.Value != math.Trunc(point.Value) {
			return false
		}
		previous = point.Value
	}
	return true
}

// isWhole reports whether a curve has only whole numbers.
func (s *Source) isWhole() bool {
	for point := range s.Curve().Line().All() {
		if point.Value != math.Trunc(point.Value) {
			return false
		}
	}
	return true
}

// isFlat reports whether a curve never changes, so that it tells no checkpoint from another.
func (s *Source) isFlat() bool {
	const fewest = 3
	first := s.Series[0].Raw.First().Value
	for _, part := range s.Series {
		for point := range part.Raw.All() {
			if point.Value != first {
				return false
			}
		}
	}
	return s.Len() >= fewest
}

// trend takes a first point that lies beyond all others for the worst, and otherwise compares the first quarter of a
// curve with the last.
func trend(points series.Points) metric.Mode {
	if points.Len() > fewestToTell {
		for _, mode := range []metric.Mode{metric.Min, metric.Max} {
			if extreme := BestPoints(points, mode, 0, 1); len(extreme) > 0 && extreme[0].Step == points.First().Step {
				return mode.Opposite()
			}
		}
	}
	quarter := max(1, points.Len()/4)
	early, _ := points.Slice(0, quarter).Mean(true)
	late, _ := points.Slice(points.Len()-quarter, points.Len()).Mean(true)
	if late > early {
		return metric.Max
	}
	return metric.Min
}
