// Package series holds logged scalars: their storage, their runs, their restarts,
// and the smoothing and thinning that charts need. No point is ever dropped from storage.
package series

import (
	"iter"
	"math"
	"slices"
	"sort"
)

// Point is one logged value.
type Point struct {
	Step int64
	// Time is the wall time in seconds, or 0 where the log has none.
	Time  float64
	Value float64
}

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Points is a read-only sequence stored in blocks, so that slicing and joining copy no points.
type Points struct {
	blocks [][]Point
	// ends[i] is the number of points in blocks[:i+1]. No block is empty.
	ends []int
}

// PointsOf wraps blocks without copying them.
func PointsOf(blocks ...[]Point) Points { return pointsOwning(slices.Clone(blocks)) }

// pointsOwning is PointsOf for a list that nobody else holds.
func pointsOwning(blocks [][]Point) Points {
	p := Points{blocks[:0], make([]int, 0, len(blocks))}
	for _, block := range blocks {
		if len(block) > 0 {
			p.ends = append(p.ends, p.Len()+len(block))
			p.blocks = append(p.blocks, block)
		}
	}
	return p
}

// Concat joins sequences.
func Concat(parts ...Points) Points {
	var last Points
	count := 0
	for _, part := range parts {
		if part.Len() > 0 {
			last, count = part, count+len(part.blocks)
		}
	}
	if count == len(last.blocks) {
		return last
	}
	blocks := make([][]Point, 0, count)
	for _, part := range parts {
		blocks = append(blocks, part.blocks...)
	}
	return pointsOwning(blocks)
}

// Len returns the number of points.
func (p Points) Len() int {
	if len(p.ends) == 0 {
		return 0
	}
	return p.ends[len(p.ends)-1]
}

// Blocks exposes the storage for tight loops. Callers must not change it.
func (p Points) Blocks() [][]Point { return p.blocks }

// At returns point i.
func (p Points) At(i int) Point {
	b, offset := p.locate(i)
	return p.blocks[b][offset]
}

// First returns the first point of a sequence that is not empty.
func (p Points) First() Point { return p.blocks[0][0] }

// Last returns the last point of a sequence that is not empty.
func (p Points) Last() Point {
	block := p.blocks[len(p.blocks)-1]
	return block[len(block)-1]
}

func (p Points) locate(i int) (block, offset int) {
	if i < p.ends[0] {
		return 0, i
	}
	block, _ = slices.BinarySearch(p.ends, i+1)
	return block, i - p.ends[block] + len(p.blocks[block])
}

// Slice returns points from (inclusive) to to (exclusive).
func (p Points) Slice(from, to int) Points {
	if from >= to {
		return Points{}
	}
	if from == 0 && to == p.Len() {
		return p
	}
	first, start := p.locate(from)
	last, end := p.locate(to - 1)
	blocks := slices.Clone(p.blocks[first : last+1])
	blocks[len(blocks)-1] = blocks[len(blocks)-1][:end+1]
	blocks[0] = blocks[0][start:]
	return pointsOwning(blocks)
}

// All yields every point in order.
func (p Points) All() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, block := range p.blocks {
			for _, point := range block {
				if !yield(point) {
					return
				}
			}
		}
	}
}

// Standing yields the last point logged at each step.
func (p Points) Standing() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		if p.Len() == 0 {
			return
		}
		held := p.First()
		for _, block := range p.blocks {
			for _, point := range block {
				if point.Step != held.Step && !yield(held) {
					return
				}
				held = point
			}
		}
		yield(held)
	}
}

// Mean averages the points that stand, and says how many they are. It is NaN if there are none.
func (p Points) Mean(finiteOnly bool) (mean float64, count int) {
	if p.Len() == 0 {
		return math.NaN(), 0
	}
	sum, step, value := 0.0, p.First().Step, 0.0
	for _, block := range p.blocks {
		for i := range block {
			if next := block[i].Step; next != step {
				if step = next; !finiteOnly || Finite(value) {
					sum, count = sum+value, count+1
				}
			}
			value = block[i].Value
		}
	}
	if !finiteOnly || Finite(value) {
		sum, count = sum+value, count+1
	}
	return sum / float64(count), count
}

// Superseded reports whether the point after blocks[b][i] has the same step, and so stands in its place.
func Superseded(blocks [][]Point, b, i int) bool {
	block := blocks[b]
	if i+1 < len(block) {
		return block[i+1].Step == block[i].Step
	}
	return b+1 < len(blocks) && blocks[b+1][0].Step == block[i].Step
}

// Search returns the index of the first point for which reached holds, which must stay true from there on.
func (p Points) Search(reached func(Point) bool) int {
	b := sort.Search(len(p.blocks), func(i int) bool { return reached(p.blocks[i][len(p.blocks[i])-1]) })
	if b == len(p.blocks) {
		return p.Len()
	}
	block := p.blocks[b]
	return p.ends[b] - len(block) + sort.Search(len(block), func(i int) bool { return reached(block[i]) })
}

// The methods below need steps that never decrease, as in a Branch.

// Before returns how many points have a step below step.
func (p Points) Before(step int64) int {
	if step == math.MinInt64 {
		return 0
	}
	return p.Through(step - 1)
}

// Through returns how many points have a step up to and including step.
func (p Points) Through(step int64) int {
	b := sort.Search(len(p.blocks), func(i int) bool { return p.blocks[i][len(p.blocks[i])-1].Step > step })
	if b == len(p.blocks) {
		return p.Len()
	}
	block := p.blocks[b]
	before, last := p.ends[b]-len(block), len(block)-1
	if block[0].Step > step {
		return before
	}
	// Steps are mostly evenly spaced, so one look where the step should be saves a search through cold memory.
	guess := 1 + int(float64(last)*(float64(uint64(step-block[0].Step))+0.5)/float64(uint64(block[last].Step-block[0].Step)))
	if guess <= last && block[guess-1].Step <= step && block[guess].Step > step {
		return before + guess
	}
	return before + sort.Search(len(block), func(i int) bool { return block[i].Step > step })
}

// AtOrBefore returns the last point logged up to step.
func (p Points) AtOrBefore(step int64) (Point, bool) {
	if n := p.Through(step); n > 0 {
		return p.At(n - 1), true
	}
	return Point{}, false
}

// AtStep returns the last point logged at exactly step.
func (p Points) AtStep(step int64) (Point, bool) {
	point, ok := p.AtOrBefore(step)
	return point, ok && point.Step == step
}

// Spacing returns the usual distance between logged steps, or 0 if there is only one step.
func (p Points) Spacing() int64 {
	const samples = 101
	gaps := make([]int64, 0, 2*samples)
	i, stride := 0, max(1, p.Len()/samples)
	for _, block := range p.blocks {
		for ; i < len(block); i += stride {
			step := block[i].Step
			if i+1 < len(block) && block[i+1].Step > step {
				gaps = append(gaps, block[i+1].Step-step)
			} else if next := p.Through(step); next < p.Len() {
				gaps = append(gaps, p.At(next).Step-step)
			}
		}
		i -= len(block)
	}
	if len(gaps) == 0 {
		return 0
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}
