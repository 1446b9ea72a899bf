package training

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// BestPoints returns the best points that stand, best first. A limit of 0 means all.
func BestPoints(line series.Points, mode metric.Mode, weight float64, limit int) []series.Point {
	sign := 1.0
	if mode == metric.Max {
		sign = -1
	}
	var best []series.Point
	var worst float64
	trim := func() {
		slices.SortStableFunc(best, func(a, b series.Point) int { return cmp.Compare(sign*a.Value, sign*b.Value) })
		if limit > 0 && len(best) >= limit {
			best = best[:limit]
			worst = sign * best[limit-1].Value
		}
	}
	full, smoothed, smoother := false, weight > 0, series.NewSmoother(weight)
	blocks := line.Blocks()
	for b, block := range blocks {
		for i := range block {
			value := block[i].Value
			if smoothed {
				value = smoother.Next(value)
			}
			if full && !(sign*value < worst) || !series.Finite(value) || series.Superseded(blocks, b, i) {
				continue
			}
			if best = append(best, series.Point{Step: block[i].Step, Value: value}); limit > 0 && len(best) >= 2*limit+64 {
				trim()
				full = true
			}
		}
	}
	trim()
	return best
}
