package chart

import (
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// MarkerKind is what a marker stands for.
type MarkerKind string

// The kinds of marker.
const (
	Ranked   MarkerKind = "ranked"
	Unscored MarkerKind = "unscored"
	Unsaved  MarkerKind = "unsaved"
)

// Marker is a checkpoint on the curve. An unscored one sits on the line; a ranked one at its score.
type Marker struct {
	// ID is "" for the unsaved step, which cannot be ticked.
	ID     string     `json:"id"`
	Kind   MarkerKind `json:"kind"`
	X      float64    `json:"x"`
	Y      float64    `json:"y"`
	Colour int        `json:"colour"`
	// Number is the rank to write in it, or 0 for a plain dot.
	Number int    `json:"number"`
	Chosen bool   `json:"chosen"`
	Label  string `json:"label"`
}

// markable returns the entries that have a place on the curve, the most important first.
func (p *plan) markable() []*selector.Entry {
	var entries []*selector.Entry
	if p.Ranking == nil {
		return nil
	}
	if p.Ranking.Unsaved != nil {
		entries = append(entries, p.Ranking.Unsaved)
	}
	for _, chosen := range []bool{true, false} {
		for _, list := range [][]selector.Entry{p.Ranking.Entries, p.Ranking.Unscored} {
			for i := range list {
				if e := &list[i]; e.Chosen == chosen && e.Source != nil && e.Step != nil {
					entries = append(entries, e)
				}
			}
		}
	}
	return entries
}

// trackOf returns the line that an entry belongs on, or nil if its run is hidden.
func (p *plan) trackOf(e *selector.Entry) *track {
	if p.byRun == nil {
		p.byRun = map[*series.Run]*track{}
		for i := range p.tracks {
			p.byRun[p.tracks[i].source.Run] = &p.tracks[i]
		}
	}
	for _, part := range slices.Backward(e.Training.Parts()) {
		if source := part.Find(p.Tag); source != nil && p.byRun[source.Run] != nil && (len(e.Training.Parts()) == 1 || source.Curve().Line().First().Step <= *e.Step) {
			return p.byRun[source.Run]
		}
	}
	return nil
}

func (c *Chart) addMarkers(p *plan) {
	// The best ranks carry their numbers. Past mostPlain, plain dots that share a few pixels are drawn once.
	const numbered, mostNumbered, mostPlain = 10, 60, 300
	taken := map[int]bool{}
	for _, e := range p.markable() {
		t := p.trackOf(e)
		if t == nil {
			continue
		}
		line := t.source.Curve().Line()
		m := Marker{Kind: Ranked, X: t.scale.xAtStep(line, *e.Step), Y: e.Value, Colour: t.Colour, Chosen: e.Chosen}
		if !(m.X >= c.X[0] && m.X <= c.X[1]) {
			continue
		}
		cell := int(c.shareOfX(m.X) * float64(p.Width) / 4)
		if len(c.Markers) > mostPlain && taken[cell] {
			continue
		}
		taken[cell] = true
		name := fmt.Sprintf("Step %d", *e.Step)
		if e.Checkpoint != nil {
			name = path.Base(e.Checkpoint.Path)
		}
		switch {
		case e == p.Ranking.Unsaved:
			m.Kind, m.Label = Unsaved, fmt.Sprintf("%s: %.6g, the best step, has no file", name, e.Value)
		case e.Rank == 0:
			m.ID, m.Kind, m.Y, m.Label = p.Name(e), Unscored, valueNear(line, *e.Step), name+": "+e.Reason
		default:
			m.ID, m.Label = p.Name(e), fmt.Sprintf("#%d %s: %.6g", e.Rank, name, e.Value)
			if (e.Chosen || e.Rank <= numbered) && len(c.Markers) < mostNumbered {
				m.Number = e.Rank
			}
		}
		if series.Finite(m.Y) && (m.Y > 0 || !c.LogY) {
			c.Markers = append(c.Markers, m)
		}
	}
	slices.Reverse(c.Markers)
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
