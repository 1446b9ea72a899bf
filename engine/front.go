package engine

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

// FrontPoint is an entry by two metrics.
type FrontPoint struct {
	Entry *selector.Entry
	X, Y  float64
	// Unbeaten says that no other entry is as good by both and better by one.
	Unbeaten bool
}

// Front returns the ranked entries that have a value of both metrics, the best by the first metric first.
func (r *Result) Front(x, y string) []FrontPoint {
	var points []FrontPoint
	for i := range r.Entries {
		e := &r.Entries[i]
		valueX, okX := r.Value(e, x)
		if valueY, okY := r.Value(e, y); okX && okY {
			points = append(points, FrontPoint{Entry: e, X: valueX, Y: valueY})
		}
	}
	byX, byY := betterFirst(r.ModeOf(x)), betterFirst(r.ModeOf(y))
	slices.SortStableFunc(points, func(a, b FrontPoint) int { return cmp.Or(byX(a.X, b.X), byY(a.Y, b.Y)) })
	var last *FrontPoint
	for i := range points {
		if p := &points[i]; last == nil || byY(p.Y, last.Y) < 0 || p.X == last.X && p.Y == last.Y {
			p.Unbeaten, last = true, p
		}
	}
	return points
}

func betterFirst(mode metric.Mode) func(a, b float64) int {
	if mode == metric.Max {
		return func(a, b float64) int { return cmp.Compare(b, a) }
	}
	return cmp.Compare[float64]
}
