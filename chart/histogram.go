package chart

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/series"
)

// Histograms is one tag's histograms in one run.
type Histograms struct {
	// Unit is what the steps count.
	Unit string
	// Steps rise. Read returns the histograms at some of their indexes, with nil for one that cannot be read.
	Steps []int64
	Read  func(indexes []int) ([]series.Histogram, error)
	// Checkpoints are markers with their steps as X, the most important first.
	Checkpoints []Marker
	Colour      int
	Notes       []string
}

// slice is a histogram that has been read.
type slice struct {
	step int64
	series.Histogram
}

// budget is how many histograms a chart reads. Each takes a browser a millisecond, so only an enlarged chart gets many.
func budget(view View) int {
	const card, enlarged, tall = 32, 96, 400
	if view.Height > tall {
		return enlarged
	}
	return card
}

// read takes at most some histograms from a range of steps: those of the best checkpoints, and others evenly spaced.
func (f Histograms) read(c *Chart, steps extent, most int) []slice {
	c.Notes = append(c.Notes, f.Notes...)
	from, to := f.nearest(steps.low), f.nearest(steps.high)
	var indexes []int
	for _, m := range f.Checkpoints {
		if m.Number > 0 && m.X >= steps.low && m.X <= steps.high && len(indexes) < most/4 {
			indexes = append(indexes, f.nearest(m.X))
		}
	}
	total, spaced := to-from+1, most-len(indexes)
	if total <= most {
		spaced = total
	}
	for i := range spaced {
		indexes = append(indexes, from+i*(total-1)/max(spaced-1, 1))
	}
	slices.Sort(indexes)
	if indexes = slices.Compact(indexes); len(indexes) < total {
		c.notef("%d of %s are drawn.", len(indexes), human.Count(total, f.Unit))
	}
	histograms, err := f.Read(indexes)
	if err != nil {
		c.notef("Not available: %v.", err)
	}
	var read []slice
	for i, h := range histograms {
		if len(h) > 0 {
			read = append(read, slice{f.Steps[indexes[i]], h})
		} else if err == nil {
			c.notef("Histograms that are empty, or not finite, are left out.")
		}
	}
	return read
}

func (f Histograms) nearest(step float64) int {
	i, _ := slices.BinarySearchFunc(f.Steps, step, func(s int64, step float64) int { return int(math.Copysign(1, float64(s)-step)) })
	if i == len(f.Steps) || i > 0 && step-float64(f.Steps[i-1]) < float64(f.Steps[i])-step {
		i--
	}
	return i
}

func (f Histograms) allSteps() extent {
	return extent{float64(f.Steps[0]), float64(f.Steps[len(f.Steps)-1])}
}

// mark places the checkpoints that lie within a range of steps.
func (f Histograms) mark(c *Chart, steps extent, place func(step float64) (x, y float64)) {
	const most = 100
	inView := slices.DeleteFunc(slices.Clone(f.Checkpoints), func(m Marker) bool { return m.X < steps.low || m.X > steps.high })
	if len(inView) > most {
		c.notef("The best %d of %s are marked.", most, human.Count(len(inView), "checkpoint"))
	}
	for _, m := range slices.Backward(inView[:min(len(inView), most)]) {
		m.X, m.Y = place(m.X)
		c.addMarker(m)
	}
}

// levels are TensorBoard's shares: the ends, the median, and a half, one and one and a half standard deviations of a normal distribution.
var levels = [...]struct {
	share float64
	name  string
}{{0, "Minimum"}, {0.0668, "7%"}, {0.1587, "16%"}, {0.3085, "31%"}, {0.5, "Median"}, {0.6915, "69%"}, {0.8413, "84%"}, {0.9332, "93%"}, {1, "Maximum"}}

// Distribution is the figure of a histogram's quantiles over the steps.
type Distribution struct{ Histograms }

// Draw works out the chart.
func (f Distribution) Draw(view View) *Chart {
	c := newChart("by " + f.Unit)
	c.setX(f.allSteps(), view, false)
	c.X.tickAcross(view.width(), Step.ladder(c.X))
	inView := extent{c.X.Range[0], c.X.Range[1]}
	read := f.read(c, inView, budget(view))
	if len(read) == 1 {
		// A lone histogram would have bands without width.
		inView = extent{c.X.at(0.45), c.X.at(0.55)}
		read = append(read, read[0])
	}
	var steps, medians []float64
	for i, s := range read {
		steps, medians = append(steps, float64(s.step)), append(medians, s.Quantile(0.5))
		if read[0].step == read[len(read)-1].step {
			steps[i] += (float64(i) - 0.5) * (inView.high - inView.low)
		}
	}
	for band := range len(levels) / 2 {
		for i, s := range read {
			c.addPoint(steps[i], s.Quantile(levels[len(levels)-1-band].share))
		}
		for i, s := range slices.Backward(read) {
			c.addPoint(steps[i], s.Quantile(levels[band].share))
		}
		c.closeLine(Look{Style: Spread, Colour: f.Colour})
	}
	for i, step := range steps {
		c.addPoint(step, medians[i])
	}
	c.closeLine(Look{Style: Main, Colour: f.Colour})
	if len(read) > 0 {
		f.mark(c, inView, func(step float64) (float64, float64) { return step, interpolate(step, steps, medians) })
	}
	c.fitY(view, false, true)
	c.addKey(Main, "median")
	c.addKey(Spread, "middle 38, 68, 87 and 100%")
	return c
}

// Probe gives the quantiles of the histogram nearest to x.
func (f Distribution) Probe(_ View, x, _ float64) Tooltip {
	step := float64(f.Steps[f.nearest(x)])
	tooltip := newTooltip("At " + f.Unit + " " + human.Comma(int64(step)))
	for _, s := range f.read(newChart(""), extent{step, step}, 1) {
		for _, level := range slices.Backward(levels[:]) {
			tooltip.add(level.name, human.Number(s.Quantile(level.share)))
		}
	}
	return tooltip
}

// Ridges is the figure of histograms one behind the other, the latest in front. Its x is the value, and its y minus the step.
type Ridges struct{ Histograms }

// bins is TensorBoard's number. They are the same for every step, so that heights compare.
const bins = 30

// layout returns a chart with its x set, the histograms, and the range of values that the bins divide.
func (f Ridges) layout(view View) (*Chart, []slice, Scale) {
	c := newChart("by value and " + f.Unit)
	read, values := f.read(c, f.allSteps(), budget(view)*3/4), noExtent()
	for _, s := range read {
		values.include(s.Quantile(0))
		values.include(s.Quantile(1))
	}
	binned := values.scale(0, sameValue, false)
	// The markers have a strip of their own on the right.
	const strip = 0.12
	if c.setX(extent{binned.Range[0], binned.at(1 + strip)}, view, false); c.Zoomed {
		binned.Range = [2]float64{c.X.Range[0], c.X.at(1 - strip)}
	}
	return c, read, binned
}

func (s slice) bin(binned Scale, i int) (from, to, count float64) {
	from, to = binned.at(float64(i)/bins), binned.at(float64(i+1)/bins)
	end := to
	if i == bins-1 {
		end = math.Nextafter(binned.Range[1], math.Inf(1))
	}
	return from, to, s.Below(end) - s.Below(from)
}

// Draw works out the chart.
func (f Ridges) Draw(view View) *Chart {
	c, read, binned := f.layout(view)
	c.X.tickAcross(view.width(), c.X.numbers(0))
	steps := f.allSteps()
	counts, tallest := make([][bins]float64, len(read)), smallest
	for n, s := range read {
		for i := range bins {
			_, _, counts[n][i] = s.bin(binned, i)
			tallest = max(tallest, counts[n][i])
		}
	}
	// The tallest ridge takes up to two fifths of the chart.
	rise := max((steps.high-steps.low)*2/3, 1)
	for n, s := range read {
		c.addPoint(binned.Range[0], -float64(s.step))
		for i, count := range counts[n] {
			c.addPoint(binned.at((float64(i)+0.5)/bins), rise*count/tallest-float64(s.step))
		}
		c.addPoint(binned.Range[1], -float64(s.step))
		c.closeLine(Look{Style: Ridge, Colour: f.Colour, Owner: n + 1})
	}
	heights := extent{-steps.high, -steps.low}
	for _, y := range c.heights(c.Lines, false) {
		heights.include(y)
	}
	c.Y = heights.scale(0.02, samePlace, false)
	if down := (Scale{Range: [2]float64{steps.low, steps.high}}); steps.low < steps.high {
		down.tickUp(view.height()*3/5, Step.ladder(down))
		for _, tick := range slices.Backward(down.Ticks) {
			c.Y.Ticks = append(c.Y.Ticks, Tick{-tick.At, tick.Label})
		}
	} else {
		c.Y.Ticks = []Tick{{-steps.low, human.Comma(f.Steps[0])}}
	}
	f.mark(c, steps, func(step float64) (float64, float64) { return c.X.at(0.98), -step })
	// The ridges lie close, so only ticked checkpoints keep their numbers, and those stand side by side.
	for i, ticked := len(c.Markers)-1, 0; i >= 0; i-- {
		if m := &c.Markers[i]; m.Chosen {
			m.X, ticked = c.X.at(0.935-0.04*float64(ticked%3)), ticked+1
		} else {
			m.Number = 0
		}
	}
	c.addKey(Ranked, "in the ranking")
	return c
}

// Probe gives the bin at x of the ridge whose foot is nearest to y.
func (f Ridges) Probe(view View, x, y float64) Tooltip {
	_, read, binned := f.layout(view)
	if len(read) == 0 {
		return newTooltip("")
	}
	n := 0
	for n+1 < len(read) && -y > (float64(read[n].step)+float64(read[n+1].step))/2 {
		n++
	}
	from, to, count := read[n].bin(binned, int(min(max(binned.share(x)*bins, 0), bins-1)))
	tooltip := newTooltip("At " + f.Unit + " " + human.Comma(read[n].step))
	tooltip.Lit = n + 1
	tooltip.add("From", human.Number(from))
	tooltip.add("To", human.Number(to))
	// A bin takes a share of each logged bucket that it cuts, but values come whole.
	tooltip.add("Count", human.Number(math.Round(count)))
	tooltip.add("Of", human.Number(read[n].Below(math.Inf(1))))
	return tooltip
}
