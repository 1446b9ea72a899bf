package chart

import (
	"slices"

	"github.com/podium-ml/podium/internal/human"
)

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
	// A zoom is of one card alone, and so is its axis.
	if c.fitY(view, false, true); !c.Zoomed && len(f.Beside) > 0 {
		values := f.valuesBeside(budget(view))
		values.includeAll(read)
		c.Y = values.scale(marginOfY, sameValue, false)
		c.Y.tickUp(view.height(), c.Y.numbers(0))
	}
	c.addKey(Main, "median")
	c.addKey(Spread, "middle 38, 68, 87 and 100%")
	return c
}

// Probe gives the quantiles of the histogram nearest to x.
func (f Distribution) Probe(_ View, x, _ float64) Tooltip {
	step := float64(f.Steps[Nearest(f.Steps, x)])
	tooltip := newTooltip("At " + f.Unit + " " + human.Comma(int64(step)))
	for _, s := range f.read(newChart(""), extent{step, step}, 1) {
		for _, level := range slices.Backward(levels[:]) {
			tooltip.add(level.name, human.Number(s.Quantile(level.share)))
		}
	}
	return tooltip
}
