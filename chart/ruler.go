package chart

import (
	"math"
	"sort"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Axis is what x counts.
type Axis string

// The axes. One that a log cannot give falls back to steps.
const (
	Step     Axis = "step"
	Epoch    Axis = "epoch"
	Relative Axis = "relative"
	Wall     Axis = "wall"
)

var axisNames = map[Axis]string{Step: "step", Epoch: "epoch", Relative: "relative time", Wall: "wall time"}

// ruler converts between a line's points and x.
type ruler struct {
	axis Axis
	// origin is the wall time at which relative time is 0.
	origin float64
	// steps and epochs pair up the ends of epochs. They are empty where the steps are epochs already.
	steps, epochs []float64
}

func newRuler(axis Axis, training *selector.Training, source *selector.Source) (ruler, bool) {
	line := source.Curve().Line()
	switch axis {
	case Relative, Wall:
		r := ruler{axis: axis}
		if axis == Relative {
			r.origin, _ = source.Run.Span()
		}
		return r, line.First().Time > 0 && line.Last().Time >= line.First().Time && series.Finite(line.Last().Time)
	case Epoch:
		if epochs := training.Epochs(); epochs != nil && training.SharesSteps(source, epochs) {
			return epochRuler(epochs.Curve().Line())
		}
		return ruler{axis: Epoch}, source.PerEpoch && line.Spacing() == 1 || source.Run.StepsAreEpochs
	default:
		return ruler{axis: Step}, true
	}
}

// epochRuler puts each epoch's number at its last step, and spreads the steps between.
func epochRuler(epochs series.Points) (ruler, bool) {
	const most = 2000
	r := ruler{axis: Epoch}
	for i := 0; i < epochs.Len(); {
		epoch := epochs.At(i).Value
		end := max(i+1, epochs.Search(func(p series.Point) bool { return p.Value > epoch }))
		if last := epochs.At(end - 1); series.Finite(last.Value) && (len(r.steps) == 0 || float64(last.Step) > r.steps[len(r.steps)-1] && last.Value > r.epochs[len(r.epochs)-1]) {
			r.steps, r.epochs = append(r.steps, float64(last.Step)), append(r.epochs, last.Value)
		}
		i = max(end, i+epochs.Len()/most)
	}
	return r, len(r.steps) > 1
}

// interpolate maps v from one rising list to another, and goes straight on past their ends.
func interpolate(v float64, from, to []float64) float64 {
	if len(from) == 0 {
		return v
	}
	i := min(max(sort.SearchFloat64s(from, v), 1), len(from)-1)
	return to[i-1] + (v-from[i-1])/(from[i]-from[i-1])*(to[i]-to[i-1])
}

func (r ruler) byTime() bool { return r.axis == Relative || r.axis == Wall }

func (r ruler) x(p series.Point) float64 {
	if r.byTime() {
		return p.Time - r.origin
	}
	return interpolate(float64(p.Step), r.steps, r.epochs)
}

// xAtStep returns the x of a step that may have no point of its own.
func (r ruler) xAtStep(line series.Points, step int64) float64 {
	if r.byTime() {
		return r.x(line.At(max(line.Through(step)-1, 0)))
	}
	return r.x(series.Point{Step: step})
}

// columns cuts a scale into pixel columns.
func (r ruler) columns(view Scale, width int) series.Columns {
	columns := series.Columns{Edges: make([]float64, width+1), ByTime: r.byTime()}
	for i := range columns.Edges {
		x := view.at(float64(i) / float64(width))
		if columns.Edges[i] = x + r.origin; !r.byTime() {
			columns.Edges[i] = interpolate(x, r.epochs, r.steps)
		}
	}
	return columns
}

// nearest returns the index of the point nearest to x, the last where several share its step.
func (r ruler) nearest(line series.Points, x float64) int {
	i := min(line.Search(func(point series.Point) bool { return r.x(point) >= x }), line.Len()-1)
	if i > 0 && math.Abs(r.x(line.At(i-1))-x) < math.Abs(r.x(line.At(i))-x) {
		i--
	}
	return line.Through(line.At(i).Step) - 1
}
