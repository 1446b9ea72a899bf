package chart

import (
	"math"
	"path"
	"slices"
)

// Parallel is the figure in which each run is a line across its hyperparameters to its result.
type Parallel struct {
	Sweep
	// Names are the hyperparameters, the most telling first.
	Names []string
	LogY  bool
}

// Rail is an upright axis of parallel coordinates. Its ticks lie on the chart's y.
type Rail struct {
	X     float64 `json:"x"`
	Title string  `json:"title"`
	Ticks []Tick  `json:"ticks"`
}

// railWidth is the room that a rail's labels need, in pixels.
const railWidth = 84

// rails returns the hyperparameters that fit, and how many there are. One that is the same in all trials tells nothing.
func (f Parallel) rails(trials []Trial, view View) (fitting []string, varied int) {
	names := slices.DeleteFunc(slices.Clone(f.Names), func(name string) bool {
		return len(trials) > 1 && !slices.ContainsFunc(trials, func(t Trial) bool { return t.Settings[name] != trials[0].Settings[name] })
	})
	return names[:min(len(names), max(view.Width/railWidth-1, 1))], len(names)
}

// Draw works out the chart.
func (f Parallel) Draw(view View) *Chart {
	trials := f.finished()
	names, varied := f.rails(trials, view)
	c := f.start("by hyperparameters", trials, view, f.LogY)
	if len(names) < varied {
		c.notef("%d of the %d hyperparameters fit; choose columns to see others.", len(names), varied)
	}
	results := c.Y
	c.X, c.Y = extent{-0.5, float64(len(names)) + 0.5}.scale(0, sameValue, false), extent{0, 1}.scale(0, sameValue, false)
	addRail := func(title string, s Scale) {
		rail := Rail{X: float64(len(c.Rails)), Title: title, Ticks: []Tick{}}
		for _, tick := range s.Ticks {
			rail.Ticks = append(rail.Ticks, Tick{s.share(tick.At), tick.Label})
		}
		c.Rails = append(c.Rails, rail)
	}
	dimensions := make([]dimension, len(names))
	for i, name := range names {
		dimensions[i] = newDimension(trials, name)
		dimensions[i].tickUp(2*view.height(), dimensions[i].ladder())
		addRail(lastSegment(name, names), dimensions[i].Scale)
	}
	addRail(f.Metric, results)
	for i, trial := range trials {
		for rail, d := range dimensions {
			c.addPoint(float64(rail), d.share(d.positions[trial.Settings[names[rail]]]))
		}
		c.addPoint(float64(len(names)), min(max(results.share(trial.Result), 0), 1))
		c.closeLine(trialLook(Main, i+1, len(trials)))
	}
	return c
}

// Probe describes the run whose line is nearest.
func (f Parallel) Probe(view View, x, y float64) Tooltip {
	c := f.Draw(view)
	x = min(max(x, 0), float64(len(c.Rails)-1))
	left, right := int(x), int(math.Ceil(x))
	trials := f.finished()
	names, _ := f.rails(trials, view)
	return f.nearest(trials, names, func(i int) float64 {
		points := c.Points(c.Lines[i])
		from, to := points[2*left+1], points[2*right+1]
		return math.Abs(from + (x-float64(left))*(to-from) - y)
	})
}

// lastSegment shortens a nested name such as training/learning_rate, unless another ends the same way.
func lastSegment(name string, names []string) string {
	if slices.ContainsFunc(names, func(other string) bool { return other != name && path.Base(other) == path.Base(name) }) {
		return name
	}
	return path.Base(name)
}
