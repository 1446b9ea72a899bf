package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/internal/human"
)

// Candidate is a checkpoint with its values of two metrics.
type Candidate struct {
	ID, Name     string
	X, Y         float64
	Rank, Colour int
	Chosen       bool
	// Unbeaten says that no other is as good by both metrics, and better by one.
	Unbeaten bool
}

// TradeOff is the figure of checkpoints by two metrics. A line joins the unbeaten ones.
type TradeOff struct {
	MetricX, MetricY string
	// Candidates are in the order of X, either way.
	Candidates []Candidate
}

// Draw works out the chart.
func (f TradeOff) Draw(view View) *Chart {
	c, across, up := newChart("against "+f.MetricX), noExtent(), noExtent()
	for _, candidate := range f.Candidates {
		across.include(candidate.X)
		up.include(candidate.Y)
	}
	padded := across.scale(marginOfY, sameValue, false)
	c.setX(extent{padded.Range[0], padded.Range[1]}, view, false)
	c.X.tickAcross(view.width(), c.X.numbers(0))
	c.Y = up.scale(marginOfY, sameValue, false)
	c.Y.tickUp(view.height(), c.Y.numbers(0))
	for _, candidate := range f.Candidates {
		if candidate.Unbeaten {
			c.addPoint(candidate.X, candidate.Y)
		}
	}
	c.closeLine(Look{Style: Main, Colour: neutral})
	f.addMarkers(c, view)
	c.addKey(Ranked, "no other beats it on both")
	c.addKey(Unscored, "beaten on both")
	return c
}

// addMarkers draws beaten checkpoints that share a few pixels once, and the unbeaten ones last, on top.
func (f TradeOff) addMarkers(c *Chart, view View) {
	const cellSize = 6
	taken, hidden := map[[2]int]bool{}, 0
	var unbeaten []Marker
	for _, candidate := range f.Candidates {
		m := Marker{Look: Look{Style: Unscored, Colour: candidate.Colour}, ID: candidate.ID, X: candidate.X, Y: candidate.Y, Chosen: candidate.Chosen, Label: candidate.Name}
		cell := [2]int{int(c.X.share(m.X) * float64(view.width()) / cellSize), int(c.Y.share(m.Y) * float64(view.height()) / cellSize)}
		if candidate.Unbeaten || candidate.Chosen {
			m.Number = candidate.Rank
		}
		switch {
		case candidate.Unbeaten:
			m.Style = Ranked
			unbeaten = append(unbeaten, m)
		case taken[cell] && !candidate.Chosen:
			hidden++
		default:
			taken[cell] = true
			c.addMarker(m)
		}
	}
	for _, m := range unbeaten {
		c.addMarker(m)
	}
	if hidden > 0 {
		c.notef("Hidden behind others: %s beaten on both.", human.Count(hidden, "checkpoint"))
	}
}

// Probe describes the nearest checkpoint.
func (f TradeOff) Probe(view View, x, y float64) Tooltip {
	if len(f.Candidates) == 0 {
		return newTooltip("")
	}
	c := f.Draw(view)
	distance := func(to Candidate) float64 {
		return math.Hypot((c.X.share(to.X)-c.X.share(x))*float64(view.width()), (c.Y.share(to.Y)-c.Y.share(y))*float64(view.height()))
	}
	nearest := slices.MinFunc(f.Candidates, func(a, b Candidate) int { return cmp.Compare(distance(a), distance(b)) })
	tooltip := newTooltip(nearest.Name)
	tooltip.add(f.MetricX, human.Number(nearest.X))
	tooltip.add(f.MetricY, human.Number(nearest.Y))
	return tooltip
}
