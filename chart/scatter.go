package chart

import "math"

// Scatter is the figure of the results against one hyperparameter.
type Scatter struct {
	Sweep
	Name string
	LogY bool
}

// Draw works out the chart.
func (f Scatter) Draw(view View) *Chart {
	trials := f.finished()
	c, d := f.start("by "+f.Name, trials, view, f.LogY), newDimension(trials, f.Name)
	c.setX(extent{d.Range[0], d.Range[1]}, view, d.Log)
	d.Scale = c.X
	c.X.tickAcross(view.width(), d.ladder())
	for i, trial := range trials {
		c.addMarker(Marker{Look: trialLook(Dot, i+1, len(trials)), X: d.positions[trial.Settings[f.Name]], Y: trial.Result})
	}
	return c
}

// Probe describes the nearest run.
func (f Scatter) Probe(view View, x, y float64) Tooltip {
	trials := f.finished()
	c, d := f.Draw(view), newDimension(trials, f.Name)
	return f.nearest(trials, []string{f.Name}, func(i int) float64 {
		across := c.X.share(d.positions[trials[i].Settings[f.Name]]) - c.X.share(x)
		return math.Hypot(across*float64(view.width()), (c.Y.share(trials[i].Result)-c.Y.share(y))*float64(view.height()))
	})
}
