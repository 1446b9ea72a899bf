package golden

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/podium-ml/podium/series"
)

// pair is an expected value and a logged one, which is +Inf if missing.
type pair struct {
	step             int64
	expected, actual float64
	// again marks a later value at a step.
	again bool
	// vanished marks two values that agree only because rounding left nothing of the logged one.
	vanished bool
}

// pairs gives every expected value at least once, and once for each value that was logged at its step.
func (e *Expected) pairs(points series.Points) []pair {
	round := roundFinely
	if e.coarse() {
		round = Round
	}
	var pairs []pair
	add := func(step int64, expected, logged float64, again bool) {
		actual := round(logged)
		pairs = append(pairs, pair{step, expected, actual, again, expected == 0 && actual == 0 && logged != 0})
	}
	if e.ByPosition {
		for _, expected := range e.Values {
			if position := int(expected.Step); position < points.Len() {
				add(points.At(position).Step, expected.Value, points.At(position).Value, false)
			} else {
				add(points.Last().Step+int64(position-points.Len()+1), expected.Value, math.Inf(1), false)
			}
		}
		return pairs
	}
	seen := make([]bool, len(e.Values))
	e.eachLogged(points, func(i int, value float64) {
		add(e.Values[i].Step, e.Values[i].Value, value, seen[i])
		seen[i] = true
	})
	for i, expected := range e.Values {
		if !seen[i] {
			add(expected.Step, expected.Value, math.Inf(1), false)
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.step, b.step) })
	return pairs
}

// eachLogged visits the points at expected steps, each with the index of its step in Values.
func (e *Expected) eachLogged(points series.Points, visit func(i int, value float64)) {
	// No expected step lies strictly between low and high.
	var low, high int64
	for point := range points.All() {
		if low < point.Step && point.Step < high {
			continue
		}
		i := sort.Search(len(e.Values), func(i int) bool { return e.Values[i].Step >= point.Step })
		if low, high = point.Step, math.MaxInt64; i < len(e.Values) {
			if high = e.Values[i].Step; high == point.Step {
				visit(i, point.Value)
			}
		}
	}
}

// restartBeyond returns the step to which a log goes back after the positions that a list covers.
func (e *Expected) restartBeyond(points series.Points) (step int64, found bool) {
	if !e.ByPosition || len(e.Values) == 0 {
		return 0, false
	}
	covered := max(e.End, e.Values[len(e.Values)-1].Step+1)
	previous := int64(math.MinInt64)
	for point := range points.Slice(int(min(covered-1, int64(points.Len()))), points.Len()).All() {
		if point.Step < previous {
			return point.Step, true
		}
		previous = point.Step
	}
	return 0, false
}

// medianOfWindow reduces iteration times to one pair, from steps that are past the warm-up.
func medianOfWindow(pairs []pair) []pair {
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !series.Finite(p.expected) })
	if len(pairs) == 0 {
		return nil
	}
	from, to := int64(30), int64(45)
	if pairs[len(pairs)-1].step <= 25 {
		from, to = 5, 20
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.step < from })
	window := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return p.step > to })
	if len(window) == 0 {
		window = pairs[:min(4, len(pairs))]
	}
	if len(window) == 0 {
		return nil
	}
	median := func(pick func(pair) float64) float64 {
		values := make([]float64, len(window))
		for i, p := range window {
			values[i] = pick(p)
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	return []pair{{step: window[0].step, expected: median(func(p pair) float64 { return p.expected }), actual: median(func(p pair) float64 { return p.actual })}}
}
