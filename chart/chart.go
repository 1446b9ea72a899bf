// Package chart works out everything that a chart shows: its ranges and ticks, its lines thinned to the pixel,
// its markers, its legend and its tooltips. The view only draws the result.
package chart

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/series"
)

// Figure is a chart's description: Curves, Distribution, Ridges, Scatter or Parallel.
type Figure interface {
	Draw(view View) *Chart
	// Probe returns the tooltip at a position, given in the units of the chart's scales.
	Probe(view View, x, y float64) Tooltip
}

// View is the room that a chart has, and the part of it that is looked at.
type View struct {
	// Width and Height are in pixels.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Zoom is the range of x, or nil for all of it.
	Zoom *[2]float64 `json:"zoom"`
	// Whole asks for all of a curve that would otherwise be cut down to its best checkpoints.
	Whole bool `json:"whole"`
}

// The labels of the axes take about this much of a view.
const marginX, marginY = 60, 40

func (v View) width() int  { return min(max(v.Width-marginX, 16), 8192) }
func (v View) height() int { return min(max(v.Height-marginY, 16), 8192) }

// Chart is what to draw.
type Chart struct {
	// Caption follows the title, and says what x is.
	Caption string `json:"caption"`
	X       Scale  `json:"x"`
	Y       Scale  `json:"y"`
	// Zoomed says that X is less than all there is; Focused that the chart shows the best checkpoints rather than the whole curve.
	Zoomed    bool    `json:"zoomed"`
	Focused   bool    `json:"focused"`
	Smoothing float64 `json:"smoothing"`
	// Lines are in drawing order. Their points are in Data, as x and y in turn.
	Lines    []Line    `json:"lines"`
	Data     []float64 `json:"-"`
	Rails    []Rail    `json:"rails"`
	Markers  []Marker  `json:"markers"`
	Restarts []float64 `json:"restarts"`
	Outliers []Outlier `json:"outliers"`
	Legend   []Key     `json:"legend"`
	// Notes say what the chart leaves out, or does otherwise than it was asked.
	Notes []string `json:"notes"`
}

func newChart(caption string) *Chart {
	return &Chart{
		Caption: caption, Lines: []Line{}, Rails: []Rail{}, Markers: []Marker{},
		Restarts: []float64{}, Outliers: []Outlier{}, Legend: []Key{}, Notes: []string{},
	}
}

// Style is the look of a line, a marker or an outlier, and of its key in the legend.
type Style string

// The styles of lines, from the back to the front. Golden, Spread and Ridge are closed outlines.
const (
	Golden    Style = "golden"
	Spread    Style = "spread"
	Raw       Style = "raw"
	Behind    Style = "behind"
	Abandoned Style = "abandoned"
	Overlay   Style = "overlay"
	Ridge     Style = "ridge"
	Partial   Style = "partial"
	Main      Style = "main"
)

var drawingOrder = []Style{Golden, Spread, Raw, Behind, Abandoned, Overlay, Ridge, Partial, Main}

// Look is how something is drawn.
type Look struct {
	Style Style `json:"style"`
	// Colour is a run's, or neutral.
	Colour int `json:"colour"`
	// Heat, if above 0, replaces the colour by one on a ramp that ends at 1 for the best.
	Heat float64 `json:"heat,omitempty"`
	// Owner, if above 0, is shared by the lines and keys that light up together.
	Owner int `json:"owner,omitempty"`
}

const neutral = -1

// Line is Count points of Data, from the point at From.
type Line struct {
	Look
	From  int `json:"from"`
	Count int `json:"count"`
}

// Key names a look.
type Key struct {
	Look
	Name Name `json:"name"`
}

// Tooltip is a table of what is under the cursor.
type Tooltip struct {
	Title string `json:"title"`
	// Columns head the cells of the rows.
	Columns []string  `json:"columns"`
	Rows    []Reading `json:"rows"`
	// More says how many rows were left out.
	More string `json:"more"`
	// Lit is the owner of the line nearest to the cursor, or 0.
	Lit int `json:"lit"`
}

// Reading is a row of a tooltip.
type Reading struct {
	Key
	Cells []string `json:"cells"`
}

func newTooltip(title string, columns ...string) Tooltip {
	return Tooltip{Title: title, Columns: append([]string{}, columns...), Rows: []Reading{}}
}

func (t *Tooltip) add(name string, cells ...string) {
	t.Rows = append(t.Rows, Reading{Key{Look{Colour: neutral}, plainName(name)}, cells})
}

func (c *Chart) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

// nameScales says which axes are logarithmic, since that setting holds across tabs.
func (c *Chart) nameScales() {
	if c.X.Log {
		c.Caption += ", log x"
	}
	if c.Y.Log {
		c.Caption += ", log y"
	}
}

// addKey explains a style, if anything on the chart has it.
func (c *Chart) addKey(style Style, meaning string) {
	if slices.ContainsFunc(c.Lines, func(l Line) bool { return l.Style == style }) ||
		slices.ContainsFunc(c.Markers, func(m Marker) bool { return m.Style == style }) ||
		slices.ContainsFunc(c.Outliers, func(o Outlier) bool { return o.Style == style }) {
		c.Legend = append(c.Legend, Key{Look{Style: style, Colour: neutral}, plainName(meaning)})
	}
}

// addPoint continues the open line.
func (c *Chart) addPoint(x, y float64) {
	if series.Finite(x) && series.Finite(y) && (x > 0 || !c.X.Log) {
		c.Data = append(c.Data, x, y)
	}
}

// closeLine makes a line of the points that were added since the last one.
func (c *Chart) closeLine(look Look) {
	from := 0
	if last := len(c.Lines) - 1; last >= 0 {
		from = c.Lines[last].From + c.Lines[last].Count
	}
	if count := len(c.Data)/2 - from; count > 0 {
		c.Lines = append(c.Lines, Line{look, from, count})
	}
}

// sortLines comes after the last line is closed.
func (c *Chart) sortLines() {
	slices.SortStableFunc(c.Lines, func(a, b Line) int {
		return cmp.Compare(slices.Index(drawingOrder, a.Style), slices.Index(drawingOrder, b.Style))
	})
}

// Points returns a line's x and y in turn.
func (c *Chart) Points(line Line) []float64 { return c.Data[2*line.From : 2*(line.From+line.Count)] }
