package chart

import (
	"cmp"
	"slices"
)

// fewRuns is how many lines the eye can follow on one chart.
const fewRuns = 8

// favour brings the runs with the best checkpoints to the front, where there are too many to tell apart.
func (p *plan) favour(pins []pin) {
	if len(p.strands) <= fewRuns || len(pins) == 0 {
		return
	}
	for _, s := range p.strands {
		s.Style = Behind
	}
	var leaders []*strand
	for _, pin := range pins {
		if pin.strand.Style == Behind && (pin.Chosen || pin.Rank > 0 && pin.Rank <= numbered) && len(leaders) < fewRuns {
			pin.strand.Style, leaders = Main, append(leaders, pin.strand)
		}
	}
	p.strands = slices.Concat(leaders, slices.DeleteFunc(p.strands, func(s *strand) bool { return s.Style == Main }))
}

// scoreLines returns the ranked checkpoints of each run, where a crowd of dense curves would be one blur that hides how
// the runs compare. It is nil where the curves can be drawn, or were asked for.
func (p *plan) scoreLines(pins []pin, view View) map[*strand][]pin {
	if len(p.strands) <= fewRuns || view.Whole || p.Forced || p.Golden != nil || !Dense(p.strands[0].own[0].source) {
		return nil
	}
	lines, count := map[*strand][]pin{}, 0
	for _, pin := range pins {
		if pin.Rank > 0 && pin.Checkpoint != nil {
			lines[pin.strand], count = append(lines[pin.strand], pin), count+1
		}
	}
	// With one checkpoint a run, there would be no lines.
	if count <= len(lines) {
		return nil
	}
	return lines
}

// addScoreLines draws a run that has no ranked checkpoint as its curve.
func (c *Chart) addScoreLines(strands []*strand, scores map[*strand][]pin, view View) {
	var unranked []*strand
	for _, s := range strands {
		pins := scores[s]
		if pins == nil {
			unranked = append(unranked, s)
		}
		slices.SortStableFunc(pins, func(a, b pin) int { return cmp.Compare(a.x, b.x) })
		for _, pin := range pins {
			c.addPoint(pin.x, pin.Value)
		}
		c.closeLine(s.Look)
	}
	c.addStrands(unranked, view)
	c.Focused = true
	c.notef("The lines join each run's scores; Whole curve draws every point.")
}
