package chart

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// The styles of markers.
const (
	Ranked   Style = "ranked"
	Unscored Style = "unscored"
	Unsaved  Style = "unsaved"
	Failing  Style = "failing"
	Dot      Style = "dot"
)

// Marker is a point that stands for something, mostly a checkpoint. A ranked one sits at its score.
type Marker struct {
	Look
	// ID is "" for what cannot be ticked.
	ID string  `json:"id"`
	X  float64 `json:"x"`
	Y  float64 `json:"y"`
	// Number is the rank to write in it, or 0 for a plain dot.
	Number int    `json:"number"`
	Chosen bool   `json:"chosen"`
	Label  string `json:"label"`

	rank int
}

// numbered is the last rank that is written in its marker, ticked or not.
const numbered = 10

// EntryName is the short name of a checkpoint, or of a ranked step: the name that its file would have, if that is known.
func EntryName(e *selector.Entry) string {
	if e.Checkpoint != nil {
		return path.Base(e.Checkpoint.Path)
	}
	return cmp.Or(e.Name, "Step "+human.Comma(*e.Step))
}

// EntryMarker returns the marker of a checkpoint or a ranked step, without its position.
func EntryMarker(e *selector.Entry, id string, colour int) Marker {
	name := EntryName(e)
	m := Marker{Look: Look{Style: Ranked, Colour: colour}, ID: id, Chosen: e.Chosen, rank: e.Rank}
	if e.Rank == 0 {
		m.Style, m.Label = Unscored, name+": "+e.Reason
		return m
	}
	if m.Label = fmt.Sprintf("#%d %s: %.6g", e.Rank, name, e.Value); e.Chosen || e.Rank <= numbered {
		m.Number = e.Rank
	}
	return m
}

// pin is an entry of the ranking, and where it is on the chart.
type pin struct {
	*selector.Entry
	strand *strand
	x      float64
	// id is nil for the best step that has no file.
	id func(*selector.Entry) string
}

// pins returns the entries that lie on the curve, the most important first.
func (p *plan) pins() []pin {
	if p.Ranking == nil {
		return nil
	}
	byTraining := map[*selector.Training]*strand{}
	for _, s := range p.strands {
		byTraining[s.own[0].Training] = s
	}
	pins := make([]pin, 0, len(p.Ranking.Entries)+len(p.Ranking.Unscored)+1)
	add := func(e *selector.Entry, id func(*selector.Entry) string) {
		if e == nil || e.Source == nil || e.Step == nil {
			return
		}
		s := byTraining[e.Training]
		if s == nil {
			s = partAt(e, byTraining)
		}
		if s != nil {
			pins = append(pins, pin{e, s, s.own[0].ruler.xAtStep(s.own[0].line(), *e.Step), id})
		}
	}
	add(p.Ranking.Unsaved, nil)
	for _, chosen := range []bool{true, false} {
		for _, list := range [][]selector.Entry{p.Ranking.Entries, p.Ranking.Unscored} {
			for i := range list {
				if list[i].Chosen == chosen {
					add(&list[i], p.ID)
				}
			}
		}
	}
	return pins
}

// partAt returns the line of an entry whose training went through several logs, or nil if none of them is drawn.
func partAt(e *selector.Entry, byTraining map[*selector.Training]*strand) *strand {
	for _, part := range slices.Backward(e.Training.Parts()) {
		if s := byTraining[part]; s != nil && s.own[0].line().First().Step <= *e.Step {
			return s
		}
	}
	return nil
}

func (c *Chart) addMarkers(pins []pin, view View) {
	// Past mostPlain markers, those that share a few pixels are drawn once.
	const mostNumbered, mostPlain, cellWidth = 60, 300, 4
	taken, hidden := map[int]bool{}, 0
	for _, pin := range pins {
		if !c.X.holds(pin.x) {
			continue
		}
		cell := int(c.X.share(pin.x) * float64(view.width()) / cellWidth)
		if len(c.Markers) >= mostPlain && taken[cell] {
			hidden++
			continue
		}
		taken[cell] = true
		m := pin.marker()
		if len(c.Markers) >= mostNumbered {
			m.Number = 0
		}
		c.addMarker(m)
	}
	if slices.Reverse(c.Markers); hidden > 0 {
		c.notef("%s of %s checkpoints are marked, since the rest would overlap; zoom in for more.", human.Comma(int64(len(c.Markers))), human.Comma(int64(len(c.Markers)+hidden)))
	}
}

func (p pin) marker() Marker {
	if p.id == nil {
		label := fmt.Sprintf("Step %s: %.6g, the best step, has no file", human.Comma(*p.Step), p.Value)
		return Marker{Look: Look{Style: Unsaved, Colour: neutral}, X: p.x, Y: p.Value, Label: label}
	}
	m := EntryMarker(p.Entry, p.id(p.Entry), p.strand.Colour)
	if m.X, m.Y, m.Owner = p.x, p.Value, p.strand.Owner; p.Rank == 0 {
		m.Y = valueNear(p.strand.own[0].line(), *p.Step)
	}
	return m
}

// uncrowd takes the number from a marker that a more important one would half cover, unless it is ticked.
func (c *Chart) uncrowd(view View) {
	const diameter = 14
	var kept []Marker
	for i := len(c.Markers) - 1; i >= 0; i-- {
		m := &c.Markers[i]
		covers := func(other Marker) bool {
			across, up := c.X.share(m.X)-c.X.share(other.X), c.Y.share(m.Y)-c.Y.share(other.Y)
			return math.Hypot(across*float64(view.width()), up*float64(view.height())) < diameter
		}
		if m.Number > 0 && (m.Chosen || !slices.ContainsFunc(kept, covers)) {
			kept = append(kept, *m)
		} else {
			m.Number = 0
		}
	}
}

// pointOutside turns the markers that y leaves out into arrows, since a circle at the edge would claim a value that the
// checkpoint does not have. Of the arrows that would lie on top of each other, only the most important is kept.
func (c *Chart) pointOutside() {
	type spot struct {
		style Style
		x     float64
	}
	taken, kept := map[spot]bool{}, make([]Marker, 0, len(c.Markers))
	for _, m := range slices.Backward(c.Markers) {
		if m.Y > c.Y.Range[1] {
			m.Style = Above
		} else if m.Y < c.Y.Range[0] {
			m.Style = Below
		}
		if at := (spot{m.Style, m.X}); c.Y.holds(m.Y) || m.Chosen || !taken[at] {
			taken[at], kept = true, append(kept, m)
		}
	}
	slices.Reverse(kept)
	c.Markers = kept
}

func (c *Chart) addMarker(m Marker) {
	if c.X.holds(m.X) && series.Finite(m.Y) {
		c.Markers = append(c.Markers, m)
	}
}

// valueNear returns the height of the line at a step, going by the finite points on either side.
func valueNear(line series.Points, step int64) float64 {
	const reach = 1000
	at := line.Through(step)
	var steps, values []float64
	for _, direction := range []int{-1, 1} {
		for i, tried := at+min(direction, 0), 0; i >= 0 && i < line.Len() && tried < reach; i, tried = i+direction, tried+1 {
			if point := line.At(i); series.Finite(point.Value) {
				steps, values = append(steps, float64(point.Step)), append(values, point.Value)
				break
			}
		}
	}
	switch len(values) {
	case 0:
		return math.NaN()
	case 1:
		return values[0]
	}
	return interpolate(float64(step), steps, values)
}
