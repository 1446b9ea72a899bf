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

// scale converts between a line's points and x.
type scale struct {
	axis Axis
	// origin is the wall time at which relative time is 0.
	origin float64
	// steps and epochs pair up the ends of epochs. They are empty where the steps are epochs already.
	steps, epochs []float64
}

func newScale(axis Axis, training *selector.Training, source *selector.Source) (scale, bool) {
	line := source.Curve().Line()
	switch axis {
	case Relative, Wall:
		s := scale{axis: axis}
		if axis == Relative {
			s.origin, _ = source.Run.Span()
		}
		return s, line.First().Time > 0 && line.Last().Time >= line.First().Time && series.Finite(line.Last().Time)
	case Epoch:
		if epochs := training.Epochs(); epochs != nil && training.SharesSteps(source, epochs) {
			return epochScale(epochs.Curve().Line())
		}
		return scale{axis: Epoch}, source.PerEpoch && line.Spacing() == 1 || source.Run.StepsAreEpochs
	default:
		return scale{axis: Step}, true
	}
}

// epochScale puts each epoch's number at its last step, and spreads the steps between.
func epochScale(epochs series.Points) (scale, bool) {
	const most = 2000
	s := scale{axis: Epoch}
	for i := 0; i < epochs.Len(); {
		epoch := epochs.At(i).Value
		end := max(i+1, epochs.Search(func(p series.Point) bool { return p.Value > epoch }))
		if last := epochs.At(end - 1); series.Finite(last.Value) && (len(s.steps) == 0 || float64(last.Step) > s.steps[len(s.steps)-1] && last.Value > s.epochs[len(s.epochs)-1]) {
			s.steps, s.epochs = append(s.steps, float64(last.Step)), append(s.epochs, last.Value)
		}
		i = max(end, i+epochs.Len()/most)
	}
	return s, len(s.steps) > 1
}

// interpolate maps v from one rising list to another, and goes straight on past their ends.
func interpolate(v float64, from, to []float64) float64 {
	if len(from) == 0 {
		return v
	}
	i := min(max(sort.SearchFloat64s(from, v), 1), len(from)-1)
	return to[i-1] + (v-from[i-1])/(from[i]-from[i-1])*(to[i]-to[i-1])
}

func (s scale) byTime() bool { return s.axis == Relative || s.axis == Wall }

func (s scale) x(p series.Point) float64 {
	if s.byTime() {
		return p.Time - s.origin
	}
	return interpolate(float64(p.Step), s.steps, s.epochs)
}

// xAtStep places a step that may have no point of its own.
func (s scale) xAtStep(line series.Points, step int64) float64 {
	if s.byTime() {
		return s.x(line.At(max(line.Through(step)-1, 0)))
	}
	return s.x(series.Point{Step: step})
}

// columns cuts a range of x into pixel columns.
func (s scale) columns(view [2]float64, width int, logarithmic bool) series.Columns {
	columns := series.Columns{Edges: make([]float64, width+1), ByTime: s.byTime()}
	for i := range columns.Edges {
		share := float64(i) / float64(width)
		x := view[0] + (view[1]-view[0])*share
		if logarithmic {
			x = view[0] * math.Pow(view[1]/view[0], share)
		}
		if columns.Edges[i] = x + s.origin; !s.byTime() {
			columns.Edges[i] = interpolate(x, s.epochs, s.steps)
		}
	}
	return columns
}
