package chart

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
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

// Rail is an upright axis of parallel coordinates. Its ticks lie on the chart's y.
type Rail struct {
	X     float64 `json:"x"`
	Title string  `json:"title"`
	Ticks []Tick  `json:"ticks"`
}

const notSet = "not set"

// dimension places the values of one hyperparameter: as numbers if all are, and otherwise side by side.
type dimension struct {
	Scale
	// places holds each value's place, by its text.
	places map[string]float64
	// named has a tick for each value.
	named   []Tick
	numeric bool
}

func newDimension(trials []Trial, name string) dimension {
	d := dimension{places: map[string]float64{}, numeric: true}
	for _, trial := range trials {
		text := trial.Settings[name]
		if _, seen := d.places[text]; !seen {
			number, err := strconv.ParseFloat(text, 64)
			d.numeric = d.numeric && err == nil && math.Abs(number) < largest
			d.places[text], d.named = number, append(d.named, Tick{number, text})
		}
	}
	slices.SortStableFunc(d.named, func(a, b Tick) int {
		return cmp.Or(cmp.Compare(a.At, b.At), selector.NaturalCompare(a.Label, b.Label))
	})
	all := noExtent()
	for i := range d.named {
		tick := &d.named[i]
		if !d.numeric {
			tick.At, d.places[tick.Label], tick.Label = float64(i), float64(i), cmp.Or(tick.Label, notSet)
		}
		all.include(tick.At)
	}
	if !d.numeric {
		d.Scale = extent{-0.5, all.high + 0.5}.scale(0, sameValue, false)
		return d
	}
	// Rates and sizes are swept by factors.
	const wide = 16
	d.Scale = all.scale(marginOfY, sameValue, all.low > 0 && all.high >= wide*all.low)
	return d
}

// ladder labels the values themselves where they are few, or are no numbers.
func (d dimension) ladder() ladder {
	const few = 6
	if d.numeric && len(d.named) > few {
		return d.numbers(0)
	}
	return func(yield func([]Tick) bool) {
		for stride := len(d.named); stride > 0; stride /= 2 {
			ticks := []Tick{}
			for i := 0; i < len(d.named); i += stride {
				if d.holds(d.named[i].At) {
					ticks = append(ticks, d.named[i])
				}
			}
			if !yield(ticks) {
				return
			}
		}
	}
}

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
		c.addMarker(Marker{Look: trialLook(Dot, i+1, len(trials)), X: d.places[trial.Settings[f.Name]], Y: trial.Result})
	}
	return c
}

// Probe describes the nearest run.
func (f Scatter) Probe(view View, x, y float64) Tooltip {
	trials := f.finished()
	c, d := f.Draw(view), newDimension(trials, f.Name)
	return f.nearest(trials, []string{f.Name}, func(i int) float64 {
		across := c.X.share(d.places[trials[i].Settings[f.Name]]) - c.X.share(x)
		return math.Hypot(across*float64(view.width()), (c.Y.share(trials[i].Result)-c.Y.share(y))*float64(view.height()))
	})
}

// Parallel is the figure in which each run is a line across its hyperparameters to its result.
type Parallel struct {
	Sweep
	// Names are the hyperparameters, the most telling first.
	Names []string
	LogY  bool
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
			c.addPoint(float64(rail), d.share(d.places[trial.Settings[names[rail]]]))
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
