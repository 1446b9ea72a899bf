package chart

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/internal/human"
)

// Ridges is the figure of histograms one behind the other, the latest in front. Its x is the value, and its y minus the step.
type Ridges struct{ Histograms }

// bins is TensorBoard's number. They are the same for every step, so that heights compare.
const bins = 30

// The markers stand in three lanes of a gutter on the right, where the axis has no values. Both are in pixels.
const gutter, lane = 56, 16

// layout returns a chart with its x set, the histograms, and the range of values that the bins divide.
func (f Ridges) layout(view View) (*Chart, []slice, Scale) {
	c := newChart("by value and " + f.Unit)
	most := budget(view) * 3 / 4
	read, values := f.read(c, f.allSteps(), most), f.valuesBeside(most)
	values.includeAll(read)
	binned := values.scale(0, sameValue, false)
	strip := min(gutter/float64(view.width()), 0.25)
	if c.setX(extent{binned.Range[0], binned.at(1 / (1 - strip))}, view, false); c.Zoomed {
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
	c.X.Ticks = slices.DeleteFunc(c.X.Ticks, func(tick Tick) bool { return tick.At > binned.Range[1] })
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
	c.Y = heights.scale(0.02, samePosition, false)
	if down := (Scale{Range: [2]float64{steps.low, steps.high}}); steps.low < steps.high {
		down.tickUp(view.height()*3/5, Step.ladder(down))
		for _, tick := range slices.Backward(down.Ticks) {
			c.Y.Ticks = append(c.Y.Ticks, Tick{-tick.At, tick.Label})
		}
	} else {
		c.Y.Ticks = []Tick{{-steps.low, human.Comma(f.Steps[0])}}
	}
	f.markInGutter(c, binned.Range[1], view)
	return c
}

// markInGutter numbers only the ticked checkpoints, since the ridges lie close. One that would cover another steps aside.
func (f Ridges) markInGutter(c *Chart, start float64, view View) {
	inLane := func(n int) float64 { return c.X.Range[1] - (c.X.Range[1]-start)*(float64(n)+0.5)*lane/gutter }
	f.mark(c, f.allSteps(), func(step float64) (float64, float64) { return inLane(0), -step })
	var ticked []Marker
	for i := range slices.Backward(c.Markers) {
		m := &c.Markers[i]
		if !m.Chosen {
			m.Number = 0
			continue
		}
		covered := func(other Marker) bool {
			return other.X == m.X && math.Abs(c.Y.share(other.Y)-c.Y.share(m.Y))*float64(view.height()) < lane
		}
		for n := 1; n < gutter/lane && slices.ContainsFunc(ticked, covered); n++ {
			m.X = inLane(n)
		}
		ticked = append(ticked, *m)
	}
	// Plain dots go behind the numbers.
	slices.SortStableFunc(c.Markers, func(a, b Marker) int { return min(a.Number, 1) - min(b.Number, 1) })
	c.addKey(Ranked, "checkpoint, at its "+f.Unit)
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
