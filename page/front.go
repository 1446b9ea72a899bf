package page

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

// frontPoint is an entry by two metrics.
type frontPoint struct {
	Entry *selector.Entry
	X, Y  float64
	// Unbeaten says that no other entry is as good by both and better by one.
	Unbeaten bool
}

// frontOf returns the ranked entries that have a value of both metrics, the best by the first metric first.
func frontOf(r *engine.Result, x, y string) []frontPoint {
	var points []frontPoint
	for i := range r.Entries {
		e := &r.Entries[i]
		valueX, okX := r.Value(e, x)
		if valueY, okY := r.Value(e, y); okX && okY {
			points = append(points, frontPoint{Entry: e, X: valueX, Y: valueY})
		}
	}
	byX, byY := betterFirst(r.ModeOf(x)), betterFirst(r.ModeOf(y))
	slices.SortStableFunc(points, func(a, b frontPoint) int { return cmp.Or(byX(a.X, b.X), byY(a.Y, b.Y)) })
	var last *frontPoint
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

func (s *Session) front() []frontPoint {
	if versus := s.versus(); versus != "" {
		return frontOf(s.Result, s.Result.Metric, versus)
	}
	return nil
}

func (s *Session) unbeaten() map[*selector.Entry]bool {
	unbeaten := map[*selector.Entry]bool{}
	for _, point := range s.front() {
		if point.Unbeaten {
			unbeaten[point.Entry] = true
		}
	}
	return unbeaten
}

func (s *Session) tradeOff() chart.Figure {
	figure, colours := chart.TradeOff{MetricX: s.Result.Metric, MetricY: s.versus()}, s.colours()
	for _, point := range s.front() {
		e := point.Entry
		figure.Candidates = append(figure.Candidates, chart.Candidate{
			ID: s.Result.ID(e), Name: engine.Label(e), X: point.X, Y: point.Y,
			Rank: e.Rank, Colour: max(s.colourOf(e, colours), 0), Chosen: e.Chosen, Unbeaten: point.Unbeaten,
		})
	}
	return figure
}
