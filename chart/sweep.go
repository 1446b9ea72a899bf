package chart

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// Trial is one run of a sweep.
type Trial struct {
	Label    string
	Settings map[string]string
	// Result is its best value, or NaN where it has none.
	Result float64
	// Diverged says that its last value is NaN or infinite.
	Diverged bool
}

// Sweep is runs, and what their results measure.
type Sweep struct {
	Trials []Trial
	Metric string
	Mode   metric.Mode
}

const notSet = "not set"

// finished returns the trials that have a result, the best last, so that it is drawn on top.
func (s Sweep) finished() []Trial {
	trials := slices.DeleteFunc(slices.Clone(s.Trials), func(t Trial) bool { return !series.Finite(t.Result) })
	slices.SortStableFunc(trials, func(a, b Trial) int {
		if s.Mode == metric.Max {
			return cmp.Compare(a.Result, b.Result)
		}
		return cmp.Compare(b.Result, a.Result)
	})
	return trials
}

// start begins a chart with the scale of the results as its y.
func (s Sweep) start(caption string, trials []Trial, view View, log bool) *Chart {
	c, results := newChart("at its best, "+caption), noExtent()
	for _, trial := range trials {
		results.include(trial.Result)
	}
	c.Y = results.scale(marginOfY, sameValue, log && results.low > 0)
	c.Y.tickUp(view.height(), c.Y.numbers(0))
	c.nameScales()
	if log && results.low <= 0 {
		c.notef("Log y has no place for results of 0 or less, so the scale is linear.")
	}
	if diverged := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return !t.Diverged }); len(diverged) > 0 {
		c.notef("%s ended in NaN or infinity.", human.Count(len(diverged), "run"))
	}
	if left := len(s.Trials) - len(trials); left > 0 {
		c.notef("Left out: %s without %s.", human.Count(left, "run"), s.Metric)
	}
	if len(trials) > 1 {
		c.Legend = []Key{{trialLook(Dot, 1, 1), plainName("best")}, {trialLook(Dot, 1, len(trials)), plainName("worst")}}
		c.Legend[0].Owner = len(trials)
	}
	return c
}

// trialLook colours the nth of count finished trials by its rank.
func trialLook(style Style, n, count int) Look {
	return Look{Style: style, Colour: neutral, Heat: float64(n) / float64(count), Owner: n}
}

// nearest returns the tooltip of the trial that is nearest by a measure.
func (s Sweep) nearest(trials []Trial, names []string, distance func(index int) float64) Tooltip {
	if len(trials) == 0 {
		return newTooltip("")
	}
	best := 0
	for i := range trials {
		if distance(i) <= distance(best) {
			best = i
		}
	}
	tooltip := newTooltip(trials[best].Label)
	tooltip.Lit = best + 1
	if tooltip.add("best "+s.Metric, human.Number(trials[best].Result)); trials[best].Diverged {
		tooltip.add("last "+s.Metric, "not finite")
	}
	for _, name := range names {
		tooltip.add(name, cmp.Or(trials[best].Settings[name], notSet))
	}
	return tooltip
}
