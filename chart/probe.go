package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/series"
)

// Reading is one run's point nearest to the cursor, formatted.
type Reading struct {
	KeyEntry
	Step  int64  `json:"step"`
	Value string `json:"value"`
	// Smoothed and Elapsed are "" where they do not apply.
	Smoothed string `json:"smoothed"`
	Elapsed  string `json:"elapsed"`

	value float64
}

// Probe returns each run's point nearest to x, the highest value first.
func Probe(request Request, x float64) []Reading {
	p := newPlan(request)
	readings := make([]Reading, len(p.tracks))
	for n, t := range p.tracks {
		line := t.source.Curve().Line()
		i := min(line.Search(func(point series.Point) bool { return t.scale.x(point) >= x }), line.Len()-1)
		if i > 0 && math.Abs(t.scale.x(line.At(i-1))-x) < math.Abs(t.scale.x(line.At(i))-x) {
			i--
		}
		i = line.Through(line.At(i).Step) - 1
		point := line.At(i)
		t.Group = ""
		readings[n] = Reading{KeyEntry: KeyEntry{p.label(t), t.Colour, t.dashed}, Step: point.Step, Value: human.Number(point.Value), value: point.Value}
		if t.weight > 0 {
			readings[n].Smoothed = human.Number(series.SmoothedAt(line, i, t.weight))
		}
		if start := line.First().Time; start > 0 {
			readings[n].Elapsed = human.Duration(point.Time - start)
		}
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.value, a.value) })
	return readings
}
