// Package chart works out everything that a chart shows: its lines, thinned to the pixel, its ranges and its markers.
// The view only draws the result.
package chart

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Run is a training to draw.
type Run struct {
	*selector.Training
	Colour int
	// Group, if set, joins runs into one line of their mean and spread.
	Group string
}

// Request describes a chart.
type Request struct {
	Tag  string
	Runs []Run
	// Width is in pixels.
	Width int
	// Zoom is the range of x, or nil for all of it.
	Zoom *[2]float64
	Axis Axis
	// Smoothing applies to dense curves only, unless Forced.
	Smoothing    float64
	Forced       bool
	LogX, LogY   bool
	KeepOutliers bool
	// Ranking, if set, puts its checkpoints on the curve.
	Ranking *selector.Ranking
	// Name names an entry for a marker.
	Name func(*selector.Entry) string
	// Band is the range that a golden check passes.
	Band []golden.Range
}

// Chart is what to draw.
type Chart struct {
	Axis      Axis       `json:"axis"`
	X         [2]float64 `json:"x"`
	Y         [2]float64 `json:"y"`
	LogX      bool       `json:"logX"`
	LogY      bool       `json:"logY"`
	Smoothing float64    `json:"smoothing"`
	// Lines are in drawing order. Their points are in Data, as x and y in turn.
	Lines    []Line     `json:"lines"`
	Data     []float64  `json:"-"`
	Markers  []Marker   `json:"markers"`
	Restarts []float64  `json:"restarts"`
	Outliers []Outlier  `json:"outliers"`
	Legend   []KeyEntry `json:"legend"`
}

// Style is how a line is drawn.
type Style string

// The styles, from the back to the front. A band is a closed outline.
const (
	Golden    Style = "golden"
	Spread    Style = "spread"
	Abandoned Style = "abandoned"
	Raw       Style = "raw"
	Main      Style = "main"
)

var drawingOrder = []Style{Golden, Spread, Abandoned, Raw, Main}

// Line is Count points of Data, from the point at From.
type Line struct {
	Style  Style `json:"style"`
	Colour int   `json:"colour"`
	// Dashed marks the training curve where it shares a chart with the validation curve.
	Dashed bool `json:"dashed"`
	From   int  `json:"from"`
	Count  int  `json:"count"`
}

// KeyEntry names a line.
type KeyEntry struct {
	Label  string `json:"label"`
	Colour int    `json:"colour"`
	Dashed bool   `json:"dashed"`
}

// track is one series on a chart.
type track struct {
	Run
	source *selector.Source
	scale  scale
	dashed bool
	weight float64
}

// plan is a request with its series found.
type plan struct {
	Request
	tracks []track
	// byRun is filled on first use.
	byRun map[*series.Run]*track
}

func newPlan(request Request) *plan {
	p := &plan{Request: request}
	p.Width = min(max(p.Width, 16), 8192)
	for _, run := range request.Runs {
		source := run.Find(request.Tag)
		if source == nil {
			continue
		}
		p.tracks = append(p.tracks, track{Run: run, source: source})
		if twin := run.Counterpart(source); twin != nil && request.Ranking == nil {
			p.tracks = append(p.tracks, track{Run: run, source: twin, dashed: true})
		}
	}
	for i := range p.tracks {
		t := &p.tracks[i]
		var ok bool
		if t.scale, ok = newScale(p.Axis, t.Training, t.source); !ok {
			request.Axis = Step
			return newPlan(request)
		}
		// A moving average over few points only lags, and hides which evaluation was best.
		if count := t.source.Len(); p.Forced || count >= 100 && (count >= 2000 || !t.source.Split.HeldOut()) {
			t.weight = p.Smoothing
		}
	}
	return p
}

func (p *plan) label(t track) string {
	name := t.Name
	if t.Group != "" {
		name = t.Group
	}
	switch shared := slices.ContainsFunc(p.tracks, func(other track) bool { return other.dashed }); {
	case name == "." || shared && len(p.Runs) == 1:
		return t.source.Name
	case shared:
		return name + " · " + t.source.Name
	}
	return name
}

// Draw works out a chart.
func Draw(request Request) *Chart {
	p := newPlan(request)
	c := &Chart{
		Axis: Step, LogX: p.LogX && p.Axis != Wall, LogY: p.LogY,
		Lines: []Line{}, Markers: []Marker{}, Restarts: []float64{}, Outliers: []Outlier{}, Legend: []KeyEntry{},
	}
	if len(p.tracks) > 0 {
		c.Axis = p.tracks[0].scale.axis
	}
	c.X = p.rangeOfX(c.LogX)
	// Many lines share the same pixels, so each can do with fewer.
	width := max(p.Width/(1+len(p.tracks)/12), min(p.Width, 48))
	groups := p.groups()
	for _, group := range groups {
		t := group[0]
		c.Smoothing = max(c.Smoothing, t.weight)
		if len(c.Legend) <= maxLegend {
			c.Legend = append(c.Legend, KeyEntry{p.label(t), t.Colour, t.dashed})
		}
		if len(group) > 1 {
			c.addSpread(group, t.scale.columns(c.X, width/2, c.LogX))
		} else {
			c.addTrack(t, t.scale.columns(c.X, width, c.LogX))
		}
	}
	if len(c.Legend) > maxLegend {
		c.Legend = c.Legend[:0]
	}
	c.addBand(p)
	c.addMarkers(p)
	slices.SortStableFunc(c.Lines, func(a, b Line) int { return slices.Index(drawingOrder, a.Style) - slices.Index(drawingOrder, b.Style) })
	c.fitY(p.KeepOutliers)
	return c
}

const maxLegend = 8

func (p *plan) groups() [][]track {
	type key struct {
		group  string
		dashed bool
	}
	var groups [][]track
	index := map[key]int{}
	for _, t := range p.tracks {
		if i, ok := index[key{t.Group, t.dashed}]; ok && t.Group != "" {
			groups[i] = append(groups[i], t)
		} else {
			index[key{t.Group, t.dashed}], groups = len(groups), append(groups, []track{t})
		}
	}
	return groups
}

func (p *plan) rangeOfX(logarithmic bool) [2]float64 {
	if z := p.Zoom; z != nil && z[1]-z[0] > 1e-9*math.Abs(z[1]) && series.Finite(z[1]-z[0]) && (z[0] > 0 || !logarithmic) {
		return *z
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, t := range p.tracks {
		for _, branch := range t.source.Curve().Branches {
			first := 0
			if logarithmic {
				first = branch.Own.Search(func(point series.Point) bool { return t.scale.x(point) > 0 })
			}
			if first < branch.Own.Len() {
				low, high = min(low, t.scale.x(branch.Own.At(first))), max(high, t.scale.x(branch.Own.Last()))
			}
		}
	}
	for _, e := range p.markable() {
		if t := p.trackOf(e); t != nil && e.Rank > 0 {
			high = max(high, t.scale.xAtStep(t.source.Curve().Line(), *e.Step))
		}
	}
	return pad(low, high, 0.015, logarithmic)
}

// pad widens a range by a share of itself, and makes one out of a single value or of none.
func pad(low, high, share float64, logarithmic bool) [2]float64 {
	switch {
	case !(low <= high) || !series.Finite(2*(high-low)):
		return [2]float64{1, 10}
	case logarithmic:
		factor := math.Pow(high/low, share)
		if low == high {
			factor = 2
		}
		return [2]float64{low / factor, high * factor}
	case high-low <= 1e-12*math.Abs(high):
		margin := math.Abs(low) / 10
		if margin == 0 {
			margin = 1
		}
		return [2]float64{low - margin, high + margin}
	}
	return [2]float64{low - share*(high-low), high + share*(high-low)}
}

func (c *Chart) addTrack(t track, columns series.Columns) {
	curve := t.source.Curve()
	for i, branch := range curve.Branches {
		if left := branch.Own.Slice(max(branch.Kept-1, 0), branch.Own.Len()); branch.Kept < branch.Own.Len() {
			c.addLine(Abandoned, t, series.Thin(left, columns, 0).Raw)
		}
		if i > 0 && branch.Own.Len() > 0 {
			c.Restarts = append(c.Restarts, t.scale.x(branch.Own.First()))
		}
	}
	thinned := series.Thin(curve.Line(), columns, t.weight)
	if t.weight > 0 {
		c.addLine(Raw, t, thinned.Raw)
		c.addLine(Main, t, thinned.Smooth)
	} else {
		c.addLine(Main, t, thinned.Raw)
	}
	for _, point := range thinned.Gaps {
		if x := t.scale.x(point); series.Finite(x) {
			c.Outliers = append(c.Outliers, Outlier{X: x, Kind: NotANumber, Colour: t.Colour})
		}
	}
}

func (c *Chart) addLine(style Style, t track, points []series.Point) {
	from := len(c.Data)
	for _, point := range points {
		c.addPoint(t.scale.x(point), point.Value)
	}
	c.closeLine(style, t, from)
}

// addPoint leaves out what a logarithmic scale has no place for.
func (c *Chart) addPoint(x, y float64) {
	if series.Finite(x) && series.Finite(y) && (x > 0 || !c.LogX) && (y > 0 || !c.LogY) {
		c.Data = append(c.Data, x, y)
	}
}

func (c *Chart) closeLine(style Style, t track, from int) {
	if len(c.Data) > from {
		c.Lines = append(c.Lines, Line{style, t.Colour, t.dashed, from / 2, (len(c.Data) - from) / 2})
	}
}

func (c *Chart) addBand(p *plan) {
	if len(p.Band) == 0 || len(p.tracks) == 0 {
		return
	}
	t, from := p.tracks[0], len(c.Data)
	line := t.source.Curve().Line()
	for _, r := range p.Band {
		c.addPoint(t.scale.xAtStep(line, r.Step), r.High)
	}
	for _, r := range slices.Backward(p.Band) {
		c.addPoint(t.scale.xAtStep(line, r.Step), r.Low)
	}
	c.closeLine(Golden, t, from)
}
