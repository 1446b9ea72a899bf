package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Run is a training to draw.
type Run struct {
	*selector.Training
	Label  string
	Colour int
	// Group, if set, joins runs into one line of their mean and spread.
	Group string
}

// Curves is the figure of one scalar tag in several runs.
type Curves struct {
	Tag  string
	Runs []Run
	Axis Axis
	// Smoothing applies to dense curves only, unless Forced.
	Smoothing    float64
	Forced       bool
	LogX, LogY   bool
	KeepOutliers bool
	// Overlay adds the training curve to a validation curve.
	Overlay bool
	// Ranking, if set, puts its checkpoints on the curve, which is then whatever each run is ranked by.
	Ranking *selector.Ranking
	// ID identifies an entry for a marker.
	ID func(*selector.Entry) string
	// Golden is the outcome of a golden check of the tag, or nil.
	Golden *golden.Outcome
}

// Dense reports whether a curve gains from smoothing. An average over few points only lags, and hides which evaluation was best.
func Dense(source *selector.Source) bool {
	const fewest, fewestHeldOut = 100, 2000
	return source.Len() >= fewestHeldOut || source.Len() >= fewest && !source.Split.HeldOut()
}

// Sources returns what a run puts on the chart: the tag's own series and its overlay. Either may be nil.
func (f Curves) Sources(run Run) (own, overlay *selector.Source) {
	if own = run.Find(f.Tag); own == nil || own.Name != f.Tag && f.Ranking == nil {
		return nil, nil
	}
	if f.Overlay {
		overlay = run.Counterpart(own)
	}
	return own, overlay
}

// Draw works out the chart.
func (f Curves) Draw(view View) *Chart {
	p := f.plan()
	c := newChart("by " + axisNames[p.Axis])
	if p.lacking != "" {
		c.notef("%s has no %s for this tag, so x is the step.", p.lacking, axisNames[p.asked])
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
	runs := c.Legend
	c.Legend = []Key{}
	c.addKey(Overlay, strings.Join(overlaid, " or "))
	c.addKey(Abandoned, "abandoned at a restart")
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
