package series

import (
	"math"
	"sort"
)

// Thinned is a line reduced for drawing.
type Thinned struct {
	// Raw and Smooth hold the lowest and highest point of each pixel column, in order. Smooth is nil without smoothing.
	Raw, Smooth []Point
	// Gaps holds one NaN or infinite point for each column that has any.
	Gaps []Point
}

// Columns cuts an x range into pixel columns.
type Columns struct {
	// Edges rise. Column i is from Edges[i] up to Edges[i+1].
	Edges []float64
	// ByTime says that the edges are wall times, not steps.
	ByTime bool
}

// Key returns what the edges are compared with.
func (c Columns) Key(p Point) float64 {
	if c.ByTime {
		return p.Time
	}
	return float64(p.Step)
}

// before returns how many points lie before an edge. It looks near a guess first, which saves a search through cold memory.
func (c Columns) before(points []Point, edge, guess int) int {
	from, to := 0, len(points)
	if near := guess + 1; near < to && c.Key(points[near]) >= c.Edges[edge] {
		if to = near; guess > 1 && c.Key(points[guess-2]) < c.Edges[edge] {
			from = guess - 1
		}
	}
	return from + sort.Search(to-from, func(i int) bool { return c.Key(points[from+i]) >= c.Edges[edge] })
}

// Thin keeps the extremes of each column, so that no spike is lost, and one point beyond each end, so that the line reaches the edges.
// The moving average runs over every point, whatever is in view.
func Thin(points Points, columns Columns, weight float64) Thinned {
	edges := columns.Edges
	from := max(0, points.Search(func(p Point) bool { return columns.Key(p) >= edges[0] })-1)
	to := min(points.Len(), points.Search(func(p Point) bool { return columns.Key(p) > edges[len(edges)-1] })+1)
	t := thinner{smoothing: weight > 0, smoother: WarmUp(points, from, weight)}
	room := min(to-from, 2*len(edges)+4)
	if t.Raw = make([]Point, 0, max(room, 0)); t.smoothing {
		t.Smooth = make([]Point, 0, max(room, 0))
	}
	t.reset()
	edge, usual := 0, 0
	for _, block := range points.Slice(from, to-1).Blocks() {
		for len(block) > 0 {
			n := len(block)
			if edge < len(edges) {
				n = columns.before(block, edge, usual)
				usual = n
			}
			t.scan(block[:n])
			if block = block[n:]; len(block) > 0 {
				t.flush()
				for edge < len(edges) && columns.Key(block[0]) >= edges[edge] {
					edge++
				}
			}
		}
	}
	// The last point is a column of its own, so that a flat line ends where its run does.
	if t.flush(); from < to {
		t.scan([]Point{points.At(to - 1)})
		t.flush()
	}
	return t.Thinned
}

// WarmUp returns a smoother that has seen enough of the points before index for older ones not to matter.
func WarmUp(points Points, index int, weight float64) Smoother {
	smoother := NewSmoother(weight)
	if weight > 0 {
		for point := range points.Slice(max(0, index-int(40/(1-weight))), index).All() {
			smoother.Next(point.Value)
		}
	}
	return smoother
}

// SmoothedAt returns the moving average at point i.
func SmoothedAt(points Points, i int, weight float64) float64 {
	smoother := WarmUp(points, i, weight)
	return smoother.Next(points.At(i).Value)
}

type extremes struct{ low, high Point }

func (e *extremes) include(p Point) {
	if p.Value < e.low.Value {
		e.low = p
	}
	if p.Value > e.high.Value {
		e.high = p
	}
}

func (e *extremes) appendTo(line []Point) []Point {
	switch {
	case e.low.Value > e.high.Value:
		return line
	case e.low == e.high:
		return append(line, e.low)
	case e.low.Step <= e.high.Step:
		return append(line, e.low, e.high)
	}
	return append(line, e.high, e.low)
}

type thinner struct {
	Thinned
	smoothing   bool
	smoother    Smoother
	raw, smooth extremes
	gap         bool
}

func (t *thinner) reset() {
	empty := extremes{Point{Value: math.Inf(1)}, Point{Value: math.Inf(-1)}}
	t.raw, t.smooth, t.gap = empty, empty, false
}

func (t *thinner) flush() {
	t.Raw, t.Smooth = t.raw.appendTo(t.Raw), t.smooth.appendTo(t.Smooth)
	t.reset()
}

// scan takes in points of one column. Nearly all lie within the extremes so far, and are passed over in a loop without calls.
func (t *thinner) scan(points []Point) {
	for len(points) > 0 {
		if points = points[t.skipOrdinary(points):]; len(points) == 0 {
			return
		}
		point := points[0]
		switch points = points[1:]; {
		case Finite(point.Value):
			if t.raw.include(point); t.smoothing {
				point.Value = t.smoother.Next(point.Value)
				t.smooth.include(point)
			}
		case !t.gap:
			t.Gaps, t.gap = append(t.Gaps, point), true
		}
	}
}

// skipOrdinary consumes points up to the first that is a new extreme or not a number, and returns how many.
func (t *thinner) skipOrdinary(points []Point) int {
	low, high := t.raw.low.Value, t.raw.high.Value
	if !t.smoothing {
		for i := range points {
			if v := points[i].Value; !(v >= low && v <= high) {
				return i
			}
		}
		return len(points)
	}
	if !t.smoother.settled() {
		return 0
	}
	smoothLow, smoothHigh := t.smooth.low.Value, t.smooth.high.Value
	weight, average := t.smoother.weight, t.smoother.average
	for i := range points {
		v := points[i].Value
		next := blend(weight, average, v)
		if !(v >= low && v <= high && next >= smoothLow && next <= smoothHigh) {
			t.smoother.average = average
			return i
		}
		average = next
	}
	t.smoother.average = average
	return len(points)
}
