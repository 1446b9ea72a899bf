package chart

import (
	"cmp"
	"math"
	"slices"
)

// The styles of outliers.
const (
	Above      Style = "above"
	Below      Style = "below"
	NotANumber Style = "nan"
)

// Outlier is a mark at the edge, for a point that the range of y leaves out.
type Outlier struct {
	Look
	X float64 `json:"x"`
}

const marginOfY = 0.08

// fitY sets the range of y from what is in view, and marks what falls outside.
func (c *Chart) fitY(view View, log, keepOutliers bool) {
	if log && len(c.heights(c.Lines, true)) == 0 && len(c.heights(c.Lines, false)) > 0 {
		c.notef("No value is above 0, so y is not logarithmic.")
		log = false
	}
	shown := c.bulk(log, keepOutliers)
	for _, m := range c.Markers {
		if (m.Chosen || m.Style == Unsaved || m.Style == Failing) && (m.Y > 0 || !log) {
			shown.include(m.Y)
		}
	}
	c.Y = shown.scale(marginOfY, sameValue, log)
	c.markOutliers()
	if !view.Whole && !keepOutliers {
		c.focus(shown)
	}
	c.Y.tickUp(view.height(), c.Y.numbers(0))
	c.uncrowd(view)
	c.pointOutside()
}

// bulk returns the range of what is in view, less the outliers. A band and an overlay have outliers of their own, or the
// many points of a training curve would make outliers of a whole validation curve.
func (c *Chart) bulk(log, keepOutliers bool) extent {
	kinds := map[Style][]Line{}
	for _, line := range c.Lines {
		kind := Main
		if line.Style == Spread || line.Style == Overlay {
			kind = line.Style
		}
		kinds[kind] = append(kinds[kind], line)
	}
	shown := noExtent()
	for _, lines := range kinds {
		values, usual := c.heights(lines, log), extent{math.Inf(-1), math.Inf(1)}
		if !keepOutliers {
			usual = bulkOf(values, log)
		}
		for _, y := range values {
			if y >= usual.low && y <= usual.high {
				shown.include(y)
			}
		}
	}
	return shown
}

// heights returns the values of some lines that are in view, and that the scale can show.
func (c *Chart) heights(lines []Line, log bool) []float64 {
	var values []float64
	for _, line := range lines {
		for data := c.Points(line); len(data) > 1; data = data[2:] {
			if c.X.holds(data[0]) {
				values = append(values, data[1])
			} else if len(data) > 3 && min(data[0], data[2]) < c.X.Range[0] && max(data[0], data[2]) > c.X.Range[1] {
				// Zoomed in between two points, a line only passes through, and the points on either side count.
				values = append(values, data[1], data[3])
			}
		}
	}
	return slices.DeleteFunc(values, func(y float64) bool { return log && y <= 0 })
}

// bulkOf returns the range outside which a value is an outlier: that of the middle nine tenths, and as much again on each side.
func bulkOf(values []float64, log bool) extent {
	const samples, fewest = 2000, 12
	var sample []float64
	for i := 0; i < len(values); i += 1 + 2*(len(values)/samples/2) {
		sample = append(sample, values[i])
	}
	if slices.Sort(sample); len(sample) >= fewest {
		tail := max(1, len(sample)/20)
		if middle := (extent{sample[tail], sample[len(sample)-1-tail]}); !middle.flat(sameValue) {
			widened := middle.scale(1, sameValue, log)
			return extent{min(widened.Range[0], middle.low), max(widened.Range[1], middle.high)}
		}
	}
	return extent{math.Inf(-1), math.Inf(1)}
}

// focus gives the height to the best checkpoints in view, where they would otherwise lie on top of each other.
func (c *Chart) focus(whole extent) {
	const (
		fewestRivals = 3
		// Rivals that take this share of the height can be told apart as they are.
		roomy = 0.3
		// context is how much is shown beyond the worst rival, as a share of their own range.
		context = 0.6
	)
	ranked := slices.DeleteFunc(slices.Clone(c.Markers), func(m Marker) bool { return m.rank == 0 || c.Y.Log && m.Y <= 0 })
	if len(ranked) < fewestRivals {
		return
	}
	slices.SortStableFunc(ranked, func(a, b Marker) int { return cmp.Compare(a.rank, b.rank) })
	last := ranked[min(max(len(ranked)/2, fewestRivals), numbered)-1]
	rivals := noExtent()
	for _, m := range c.Markers {
		if (m.rank > 0 && (m.rank <= last.rank || m.Chosen) || m.Style == Unsaved) && (m.Y > 0 || !c.Y.Log) {
			rivals.include(m.Y)
		}
	}
	c.includeNoise(&rivals, ranked[0])
	if rivals.flat(sameValue) || c.Y.share(rivals.high)-c.Y.share(rivals.low) > roomy {
		return
	}
	wider := rivals.scale(context, sameValue, c.Y.Log)
	if ranked[0].Y < last.Y {
		rivals.high = max(rivals.high, min(wider.Range[1], whole.high))
	} else {
		rivals.low = min(rivals.low, max(wider.Range[0], whole.low))
	}
	c.Y, c.Focused = rivals.scale(2*marginOfY, sameValue, c.Y.Log), true
}

// includeNoise makes room for a dense line around the best checkpoint, whose score is a mean that hides the noise.
func (c *Chart) includeNoise(shown *extent, best Marker) {
	const reach, dense = 0.02, 8
	var near []float64
	for _, line := range c.Lines {
		for data := c.Points(line); line.Style == Main && line.Owner == best.Owner && len(data) > 1; data = data[2:] {
			if math.Abs(c.X.share(data[0])-c.X.share(best.X)) < reach && (data[1] > 0 || !c.Y.Log) {
				near = append(near, data[1])
			}
		}
	}
	if slices.Sort(near); len(near) >= dense {
		shown.include(near[len(near)/dense])
		shown.include(near[len(near)-1-len(near)/dense])
	}
}

func (c *Chart) addOutlier(x float64, style Style, colour int) {
	if c.X.holds(x) {
		c.Outliers = append(c.Outliers, Outlier{Look{Style: style, Colour: colour}, x})
	}
}

// markOutliers marks the farthest point of each excursion, and at most one of a kind in each hundredth of the width.
func (c *Chart) markOutliers() {
	for _, line := range c.Lines {
		if line.Style != Golden {
			c.markExcursions(line, Above, 1, c.Y.Range[1])
			c.markExcursions(line, Below, -1, c.Y.Range[0])
		}
	}
	seen := map[Outlier]bool{}
	c.Outliers = slices.DeleteFunc(c.Outliers, func(o Outlier) bool {
		key := Outlier{Look{Style: o.Style}, math.Floor(100 * c.X.share(o.X))}
		crowded := seen[key]
		seen[key] = true
		return crowded
	})
	for i := 1; i < len(c.Data) && c.Y.Log; i += 2 {
		if c.Data[i] <= 0 {
			c.notef("Log y has no place for values of 0 or less.")
			return
		}
	}
}

func (c *Chart) markExcursions(line Line, style Style, direction, edge float64) {
	farthest, at := 0.0, 0.0
	for data := c.Points(line); len(data) > 1; data = data[2:] {
		beyond := direction * (data[1] - edge)
		if beyond > farthest && c.X.holds(data[0]) {
			farthest, at = beyond, data[0]
		}
		if farthest > 0 && (beyond <= 0 || len(data) == 2) {
			c.addOutlier(at, style, line.Colour)
			farthest = 0
		}
	}
}
