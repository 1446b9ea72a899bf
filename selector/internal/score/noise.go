package score

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// Noise estimates by how much a score at a step could differ by chance.
func Noise(axis *training.Axis, rule trainer.Scoring, weight float64, step int64, points int) float64 {
	noise := noiseNear(axis.Curve.Line(), step)
	switch rule {
	case trainer.Mean:
		return noise / math.Sqrt(float64(max(points, 1)))
	case trainer.Smoothed:
		return noise * math.Sqrt((1-weight)/(1+weight))
	default:
		return noise
	}
}

// noiseNear estimates the standard deviation of points around their trend, from the median third difference.
// A smooth bend has next to none.
func noiseNear(line series.Points, step int64) float64 {
	const reach = 100
	at := line.Before(step)
	var bends []float64
	for i := max(1, at-reach); i < min(line.Len()-2, at+reach); i++ {
		if bend := math.Abs(line.At(i-1).Value - 3*line.At(i).Value + 3*line.At(i+1).Value - line.At(i+2).Value); series.Finite(bend) {
			bends = append(bends, bend)
		}
	}
	if len(bends) < 3 {
		return 0
	}
	slices.Sort(bends)
	return bends[len(bends)/2] / (0.6745 * math.Sqrt(20))
}
