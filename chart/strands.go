package chart

import (
	"github.com/podium-ml/podium/series"
)

// addStrands thins each line the more, the more lines of its style share the same pixels.
func (c *Chart) addStrands(strands []*strand, view View) {
	const linesToHalve, fewestColumns = 12, 48
	lines := map[Style]int{}
	for _, s := range strands {
		lines[s.Style] += len(s.own) + len(s.overlay)
	}
	for _, s := range strands {
		c.addStrand(s, max(view.width()/(1+lines[s.Style]/linesToHalve), min(view.width(), fewestColumns)))
		c.Smoothing = max(c.Smoothing, s.own[0].weight)
	}
}

func (c *Chart) addStrand(s *strand, width int) {
	overlay := s.Look
	overlay.Style = Overlay
	if len(s.own) > 1 {
		c.addMean(s.own, s.Look, width/2)
		if len(s.overlay) > 0 {
			c.addMean(s.overlay, overlay, width/2)
		}
		return
	}
	c.addTrack(s.own[0], s.Look, width)
	for _, t := range s.overlay {
		c.addTrack(t, overlay, width)
	}
	for _, x := range s.own[0].restarts() {
		if s.Style == Main && c.X.holds(x) {
			c.Restarts = append(c.Restarts, x)
		}
	}
}

// addTrack draws an overlay as its one line, and leaves the rest of that curve to its own chart.
func (c *Chart) addTrack(t *track, look Look, width int) {
	add := func(style Style, points []series.Point) {
		for _, point := range points {
			c.addPoint(t.ruler.x(point), point.Value)
		}
		c.closeLine(Look{Style: style, Colour: look.Colour, Owner: look.Owner})
	}
	columns := t.ruler.columns(c.X, width)
	thinned := series.Thin(t.line(), columns, t.weight)
	if t.weight > 0 {
		add(look.Style, thinned.Smooth)
	} else {
		add(look.Style, thinned.Raw)
	}
	if look.Style == Overlay {
		return
	}
	if t.weight > 0 && look.Style == Main {
		add(Raw, thinned.Raw)
	}
	for _, stretch := range t.abandoned() {
		add(Abandoned, series.Thin(stretch, columns, 0).Raw)
	}
	for _, point := range thinned.Gaps {
		c.addOutlier(t.ruler.x(point), NotANumber, look.Colour)
	}
}
