package chart

import "math"

// Scale is an axis as it is drawn. Its range rises, and is positive where it is logarithmic.
type Scale struct {
	Range [2]float64 `json:"range"`
	Log   bool       `json:"log"`
	Ticks []Tick     `json:"ticks"`
}

const (
	// A scale stays within these sizes, so that no sum, product or ratio on it overflows.
	largest, smallest = 1e150, 1e-150
	// Ends that differ by less than this share are one number. Smoothing a constant leaves such differences.
	sameValue = 1e-9
	// samePosition is finer, since a second is a billionth of a wall time.
	samePosition = 1e-12
)

// extent is the lowest and highest of some numbers.
type extent struct{ low, high float64 }

func noExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

// include passes over NaN.
func (e *extent) include(v float64) {
	if v < e.low {
		e.low = v
	}
	if v > e.high {
		e.high = v
	}
}

func (e extent) empty() bool { return !(e.low <= e.high) }

func (e extent) flat(tolerance float64) bool {
	return e.high-e.low <= max(tolerance*max(math.Abs(e.low), math.Abs(e.high)), smallest*tolerance)
}

// scale widens an extent by a share of itself, and makes a range out of a single value or of none.
func (e extent) scale(margin, tolerance float64, log bool) Scale {
	if e.empty() {
		e = extent{1, 10}
	}
	floor := -largest
	if log {
		floor = smallest
	}
	e = extent{min(max(e.low, floor), largest), min(max(e.high, floor), largest)}
	s := Scale{Range: [2]float64{e.low, e.high}, Log: log, Ticks: []Tick{}}
	switch {
	case !e.flat(tolerance):
		s.Range = [2]float64{s.at(-margin), s.at(1 + margin)}
	case log:
		s.Range = [2]float64{e.low / 2, e.high * 2}
	case math.Abs(e.low) < smallest:
		s.Range = [2]float64{-1, 1}
	default:
		s.Range = [2]float64{e.low - math.Abs(e.low)/10, e.high + math.Abs(e.low)/10}
	}
	return s
}

func (s Scale) warp(v float64) float64 {
	if s.Log {
		return math.Log(v)
	}
	return v
}

// share says how far along the scale a value is: 0 at its start and 1 at its end.
func (s Scale) share(v float64) float64 {
	low := s.warp(s.Range[0])
	return (s.warp(v) - low) / (s.warp(s.Range[1]) - low)
}

// at is the inverse of share.
func (s Scale) at(share float64) float64 {
	low := s.warp(s.Range[0])
	v := low + share*(s.warp(s.Range[1])-low)
	if s.Log {
		return math.Exp(v)
	}
	return v
}

func (s Scale) holds(v float64) bool { return v >= s.Range[0] && v <= s.Range[1] }

// setX shows the part of an extent that the view has zoomed to. A zoom that reaches past an end is moved back inside.
func (c *Chart) setX(all extent, view View, log bool) {
	const margin = 0.015
	if c.X = all.scale(margin, samePosition, log); view.Zoom == nil {
		return
	}
	from, to := c.X.share(view.Zoom[0]), c.X.share(view.Zoom[1])
	if !(from < to && to-from < 1) {
		return
	}
	zoom := extent{view.Zoom[0], view.Zoom[1]}
	if shift := max(-from, 0) + min(1-to, 0); shift != 0 {
		zoom = extent{c.X.at(from + shift), c.X.at(to + shift)}
	}
	if !zoom.flat(samePosition) {
		c.X.Range, c.Zoomed = [2]float64{zoom.low, zoom.high}, true
	}
}
