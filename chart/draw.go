package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// Draw works out the chart.
func (f Curves) Draw(view View) *Chart {
	p := f.plan()
	c := newChart("by " + axisNames[p.Axis])
	if p.lacking != "" {
		c.notef("%s has no %s for this tag, so x is the step.", p.lacking, axisNames[p.asked])
	}
	if slices.ContainsFunc(p.tracks, func(t *track) bool { return t.source.Stepless() }) {
		c.notef("Points that were logged with no step are counted from 0.")
	}
	pins := p.pins()
	p.setX(c, view, pins)
	p.favour(pins)
	if scores := p.scoreLines(pins, view); scores != nil {
		c.addScoreLines(p.strands, scores, view)
	} else {
		c.addStrands(p.strands, view)
	}
	for _, s := range p.strands {
		c.Legend = append(c.Legend, s.Key)
	}
	if c.Smoothing > 0 {
		c.Caption += fmt.Sprintf(", smoothed %g", c.Smoothing)
	}
	p.addGolden(c)
	c.addMarkers(pins, view)
	c.sortLines()
	c.fitY(view, p.LogY, p.KeepOutliers)
	c.nameScales()
	p.explainStyles(c)
	return c
}

func (p *plan) setX(c *Chart, view View, pins []pin) {
	all, positive := noExtent(), noExtent()
	include := func(x float64) {
		if all.include(x); x > 0 {
			positive.include(x)
		}
	}
	for _, t := range p.tracks {
		for _, branch := range t.source.Curve().Branches {
			if own := branch.Own; own.Len() > 0 {
				firstPositive := own.Search(func(point series.Point) bool { return t.ruler.x(point) > 0 })
				include(t.ruler.x(own.First()))
				include(t.ruler.x(own.At(min(firstPositive, own.Len()-1))))
				include(t.ruler.x(own.Last()))
			}
		}
	}
	for _, pin := range pins {
		if pin.Rank > 0 {
			include(pin.x)
		}
	}
	log := p.LogX && p.Axis != Wall && !positive.empty()
	switch {
	case p.LogX && !log && !all.empty():
		c.notef("This x has no logarithmic scale.")
	case log && all.low <= 0:
		c.notef("Log x leaves out %s 0.", axisNames[p.Axis])
		all = positive
	}
	c.setX(all, view, log)
	c.X.tickAcross(view.width(), p.Axis.ladder(c.X))
}

func (p *plan) addGolden(c *Chart) {
	if p.Golden == nil || len(p.tracks) == 0 {
		return
	}
	t := p.tracks[0]
	for _, r := range p.Golden.Band {
		c.addPoint(t.ruler.xAtStep(t.line(), r.Step), r.High)
	}
	for _, r := range slices.Backward(p.Golden.Band) {
		c.addPoint(t.ruler.xAtStep(t.line(), r.Step), r.Low)
	}
	c.closeLine(Look{Style: Golden, Colour: neutral})
	if first := p.Golden.First; first != nil && !p.Golden.Passed {
		c.addMarker(Marker{
			Look: Look{Style: Failing, Colour: neutral}, X: t.ruler.xAtStep(t.line(), first.Step), Y: valueNear(t.line(), first.Step),
			Label: fmt.Sprintf("Step %d is the first that fails the check", first.Step),
		})
	}
}

// explainStyles puts what is not a run at the head of the legend, where a crowd of runs cannot push it out of sight.
func (p *plan) explainStyles(c *Chart) {
	var overlaid []string
	for _, s := range p.strands {
		for _, t := range s.overlay {
			name := t.source.Name
			if t.weight > 0 {
				name += fmt.Sprintf(", smoothed %g", t.weight)
			}
			if !slices.Contains(overlaid, name) {
				overlaid = append(overlaid, name)
			}
		}
	}
	if slices.ContainsFunc(c.Lines, func(l Line) bool { return l.Style == Partial }) {
		c.notef("A dotted mean leaves out runs that are NaN there, or have no points.")
	}
	runs := c.Legend
	c.Legend = []Key{}
	c.addKey(Overlay, strings.Join(overlaid, " or "))
	c.addKey(Abandoned, "abandoned at a restart")
	c.addKey(Partial, "mean of only some runs")
	c.addKey(Spread, "± 1 SD")
	c.addKey(Golden, "passes the check")
	c.addKey(Failing, "first failing step")
	c.addKey(Unsaved, "best step, not saved")
	c.addKey(Unscored, "not scored")
	c.addKey(Above, "above the chart")
	c.addKey(Below, "below the chart")
	c.addKey(NotANumber, "NaN or infinite")
	if len(runs) <= fewRuns {
		c.Legend = append(runs, c.Legend...)
	} else {
		c.Legend = append(c.Legend, runs...)
	}
}
