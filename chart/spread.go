package chart

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

// walker gives a line's height at rising steps. Several values at one step count by their mean.
type walker struct {
	blocks [][]series.Point
	block  []series.Point
	// behind and ahead enclose the step that was last asked for. Their values are NaN past an end.
	behind, ahead series.Point
}

func newWalker(line series.Points, from int64) walker {
	start := line.Before(from)
	if start > 0 {
		start = line.Before(line.At(start - 1).Step)
	}
	return walker{blocks: line.Slice(start, line.Len()).Blocks(), ahead: series.Point{Step: math.MinInt64, Value: math.NaN()}}
}

func (w *walker) advance() {
	w.behind, w.ahead = w.ahead, series.Point{Step: math.MaxInt64, Value: math.NaN()}
	for sum, count := 0.0, 0.0; len(w.block) > 0 || len(w.blocks) > 0; w.block = w.block[1:] {
		if len(w.block) == 0 {
			w.block, w.blocks = w.blocks[0], w.blocks[1:]
		}
		if count > 0 && w.block[0].Step != w.ahead.Step {
			return
		}
		sum, count = sum+w.block[0].Value, count+1
		w.ahead.Step, w.ahead.Value = w.block[0].Step, sum/count
	}
}

// at is NaN before the line begins and after it ends.
func (w *walker) at(step int64) float64 {
	for w.ahead.Step < step {
		w.advance()
	}
	if w.ahead.Step == step {
		return w.ahead.Value
	}
	share := float64(step-w.behind.Step) / float64(w.ahead.Step-w.behind.Step)
	return w.behind.Value + share*(w.ahead.Value-w.behind.Value)
}

// group is runs that are lined up by step.
type group struct {
	// lead is the run with the most points. It lends its x and its smoothing.
	lead *track
	// grid has the steps at which the runs are compared: the lead's, and those of others before and after it.
	grid    series.Points
	tracks  []*track
	walkers []walker
}

func newGroup(tracks []*track) *group {
	g := &group{tracks: tracks, lead: slices.MaxFunc(tracks, func(a, b *track) int { return a.source.Len() - b.source.Len() })}
	if g.grid = g.lead.line(); g.lead.ruler.byTime() {
		return g
	}
	for _, t := range tracks {
		line := t.line()
		g.grid = series.Concat(line.Slice(0, line.Before(g.grid.First().Step)), g.grid, line.Slice(line.Through(g.grid.Last().Step), line.Len()))
	}
	return g
}

// at returns the mean and the sample standard deviation of the runs that have a finite value. Steps must not go back.
func (g *group) at(step int64) (mean, deviation float64, count int) {
	for _, t := range g.tracks[len(g.walkers):] {
		g.walkers = append(g.walkers, newWalker(t.line(), step))
	}
	squares := 0.0
	for i := range g.walkers {
		if value := g.walkers[i].at(step); series.Finite(value) {
			count++
			gap := value - mean
			mean += gap / float64(count)
			squares += gap * (value - mean)
		}
	}
	if count == 0 {
		return math.NaN(), math.NaN(), 0
	}
	return mean, math.Sqrt(squares / float64(max(count-1, 1))), count
}

// column is what the steps within one pixel column reach.
type column struct {
	x          float64
	mean, band extent
	// partial says that some run has no value there.
	partial bool
}

// addMean draws runs as their mean, within a band of one standard deviation.
// Both are taken at each step, and only then smoothed and thinned, since averaging first would shrink the spread.
func (c *Chart) addMean(tracks []*track, look Look, width int) {
	g := newGroup(tracks)
	columns := g.thin(g.lead.ruler.columns(c.X, width))
	if c.addMeanLine(columns, look); look.Style == Overlay {
		return
	}
	for _, column := range columns {
		c.addPoint(column.x, column.band.high)
	}
	for _, column := range slices.Backward(columns) {
		c.addPoint(column.x, column.band.low)
	}
	c.closeLine(Look{Style: Spread, Colour: look.Colour, Owner: look.Owner})
	for _, t := range tracks {
		if len(t.abandoned()) > 0 {
			c.notef("A mean leaves out the branches that restarts abandoned.")
		}
		for _, point := range series.Thin(t.line(), t.ruler.columns(c.X, width), 0).Gaps {
			c.addOutlier(t.ruler.x(point), NotANumber, look.Colour)
		}
	}
}

// addMeanLine changes style where runs are missing, since a mean that loses its worst run looks like an improvement.
// The way from a whole mean to a partial one is itself drawn as partial.
func (c *Chart) addMeanLine(columns []column, look Look) {
	partial := look
	if look.Style != Overlay {
		partial.Style = Partial
	}
	open := look
	for i, column := range columns {
		if column.partial && open != partial {
			if c.closeLine(open); i > 0 {
				c.addPoint(columns[i-1].x, columns[i-1].mean.high)
			}
			open = partial
		} else if !column.partial && open != look {
			c.addPoint(column.x, column.mean.low)
			c.closeLine(open)
			open = look
		}
		if c.addPoint(column.x, column.mean.low); column.mean.high > column.mean.low {
			c.addPoint(column.x, column.mean.high)
		}
	}
	c.closeLine(open)
}

// thin returns the columns that hold steps, with one step beyond each end.
func (g *group) thin(view series.Columns) []column {
	edges := view.Edges
	first := max(0, g.grid.Search(func(p series.Point) bool { return view.Key(p) >= edges[0] })-1)
	end := min(g.grid.Len(), g.grid.Search(func(p series.Point) bool { return view.Key(p) > edges[len(edges)-1] })+1)
	// Older points than these have no weight left in the moving average.
	memory := int(40 * g.lead.weight / (1 - g.lead.weight))
	means, deviations := series.NewSmoother(g.lead.weight), series.NewSmoother(g.lead.weight)
	var columns []column
	firstStep := g.grid.At(first).Step
	for point := range g.grid.Slice(max(0, first-memory), end).Standing() {
		mean, deviation, count := g.at(point.Step)
		if mean, deviation = means.Next(mean), deviations.Next(deviation); count == 0 || point.Step < firstStep {
			continue
		}
		if len(columns) == 0 || len(edges) > 0 && view.Key(point) >= edges[0] {
			columns = append(columns, column{x: g.lead.ruler.x(point), mean: noExtent(), band: noExtent()})
		}
		for len(edges) > 0 && view.Key(point) >= edges[0] {
			edges = edges[1:]
		}
		open := &columns[len(columns)-1]
		open.partial = open.partial || count < len(g.tracks)
		open.mean.include(mean)
		open.band.include(mean - deviation)
		open.band.include(mean + deviation)
	}
	return columns
}
