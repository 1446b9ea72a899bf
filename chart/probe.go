package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// mostReadings is how many rows of a tooltip fit in a small window.
const mostReadings = 12

// asides are the lines whose readings follow those of the runs themselves.
var asides = []Style{Overlay, Abandoned}

// The cells of a reading. A column that is empty in every row is left out.
const (
	smoothedCell = iota
	valueCell
	deviationCell
	countCell
	stepCell
	timeCell
)

// reading is a row before it is formatted, which only the few that are shown need.
type reading struct {
	Key
	track *track
	// line and index locate the point. runs is above 0 for a mean of several.
	line             series.Points
	index, runs      int
	value, deviation float64
}

// Probe returns each line's point nearest to x, the best first. The line nearest to y is always among them.
func (f Curves) Probe(_ View, x, y float64) Tooltip {
	p := f.plan()
	var readings []reading
	for _, s := range p.strands {
		readings = append(readings, s.readings(x)...)
	}
	if len(readings) == 0 {
		return newTooltip("")
	}
	mode, order := p.tracks[0].source.Mode, "highest"
	if p.Ranking != nil {
		mode = p.Ranking.Mode
	}
	if mode == metric.Min {
		order = "lowest"
	}
	slices.SortStableFunc(readings, func(a, b reading) int {
		if mode == metric.Min {
			a.value, b.value = -a.value, -b.value
		}
		return cmp.Or(cmp.Compare(slices.Index(asides, a.Style), slices.Index(asides, b.Style)), cmp.Compare(b.value, a.value))
	})
	nearest := slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(-math.Abs(a.value-y), -math.Abs(b.value-y)) })
	shown := readings[:min(len(readings), mostReadings)]
	if !slices.ContainsFunc(shown, func(r reading) bool { return r.Look == nearest.Look }) {
		shown[len(shown)-1] = nearest
	}
	tooltip := tabulate(shown)
	if len(p.strands) > 1 {
		tooltip.Lit = nearest.Owner
	}
	if len(shown) < len(readings) {
		tooltip.More = fmt.Sprintf("The %s values and the line at the pointer, of %d", order, len(readings))
	}
	return tooltip
}

func (s *strand) readings(x float64) []reading {
	readings := []reading{read(s.own, s.Key, x)}
	other := func(style Style, remark string) Key {
		key := Key{s.Look, s.Name.With(remark)}
		key.Style = style
		return key
	}
	if t := s.own[0]; len(s.own) == 1 {
		for _, stretch := range t.abandoned() {
			r := readLine(t, stretch, other(Abandoned, "abandoned"), x)
			// A stretch begins with the last point that was kept, and counts only where it is the nearest thing or spans x.
			point, own := stretch.At(r.index), readings[0].line.At(readings[0].index)
			spans := x >= t.ruler.x(stretch.First()) && x <= t.ruler.x(stretch.Last())
			if point != own && (spans || math.Abs(t.ruler.x(point)-x) <= math.Abs(t.ruler.x(own)-x)) {
				readings = append(readings, r)
			}
		}
	}
	if len(s.overlay) > 0 {
		readings = append(readings, read(s.overlay, other(Overlay, s.overlay[0].source.Name), x))
	}
	return readings
}

func read(tracks []*track, key Key, x float64) reading {
	if len(tracks) == 1 {
		return readLine(tracks[0], tracks[0].line(), key, x)
	}
	g := newGroup(tracks)
	r := reading{Key: key, track: g.lead, line: g.grid, index: g.lead.ruler.nearest(g.grid, x)}
	r.value, r.deviation, r.runs = g.at(g.grid.At(r.index).Step)
	return r
}

func readLine(t *track, line series.Points, key Key, x float64) reading {
	index := t.ruler.nearest(line, x)
	step := line.At(index).Step
	w := newWalker(line, step)
	return reading{Key: key, track: t, line: line, index: index, value: w.at(step)}
}

func (r reading) cells() []string {
	point := r.line.At(r.index)
	cells := []string{valueCell: human.Number(r.value), stepCell: human.Comma(point.Step), timeCell: ""}
	if r.runs > 0 {
		cells[deviationCell], cells[countCell] = human.Number(r.deviation), human.Count(r.runs, "run")
		return cells
	}
	if count := r.index + 1 - r.line.Before(point.Step); count > 1 {
		cells[countCell] = human.Count(count, "value")
	}
	if r.track.weight > 0 && r.Style != Abandoned {
		cells[smoothedCell] = human.Number(series.SmoothedAt(r.line, r.index, r.track.weight))
	}
	if start, _ := r.track.source.Run.Span(); start > 0 {
		cells[timeCell] = human.Duration(point.Time - start)
	}
	return cells
}

func tabulate(readings []reading) Tooltip {
	tooltip := newTooltip("", "Smoothed", "Value", "SD", "Mean of", "Step", "Time")
	for _, r := range readings {
		if tooltip.Rows = append(tooltip.Rows, Reading{r.Key, r.cells()}); r.runs > 0 {
			tooltip.Columns[valueCell] = "Mean"
		}
	}
	for i := range slices.Backward(tooltip.Columns) {
		if !slices.ContainsFunc(tooltip.Rows, func(row Reading) bool { return row.Cells[i] != "" }) {
			tooltip.Columns = slices.Delete(tooltip.Columns, i, i+1)
			for n := range tooltip.Rows {
				tooltip.Rows[n].Cells = slices.Delete(tooltip.Rows[n].Cells, i, i+1)
			}
		}
	}
	return tooltip
}
