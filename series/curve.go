package series

import (
	"cmp"
	"slices"
)

// maxRestarts bounds the branches of a curve. Steps that go back more often are unordered, and get sorted.
const maxRestarts = 1000

// Curve is a series with its restarts resolved.
type Curve struct {
	// Branches are in the order they were logged. There is at least one.
	Branches []Branch
	// Current is the index of the branch that the run ended on.
	Current int
}

// Branch is what was logged between two restarts. Its steps never decrease.
type Branch struct {
	Own Points
	// Line is Own behind the part of earlier branches that it resumed from.
	Line Points
	// From is how many points were logged before Own.
	From int
	// Training counts the times that the steps started again from the beginning.
	Training int
	// Kept is how many of Own, from the start, lie on the current branch's Line. The rest were abandoned.
	Kept int
}

// Line returns the history of the weights that the run ended with. It is never empty.
func (c *Curve) Line() Points { return c.Branches[c.Current].Line }

// Abandoned reports whether a branch's point at or before step is off the current line.
func (c *Curve) Abandoned(branch int, step int64) bool {
	b := c.Branches[branch]
	return b.Own.Through(step) > b.Kept
}

// Has reports whether any branch has a point at step.
func (c *Curve) Has(step int64) bool {
	return slices.ContainsFunc(c.Branches, func(b Branch) bool {
		_, ok := b.Own.AtStep(step)
		return ok
	})
}

// LastStep returns the highest step on any branch.
func (c *Curve) LastStep() int64 {
	last := c.Line().Last().Step
	for _, b := range c.Branches {
		if b.Own.Len() > 0 {
			last = max(last, b.Own.Last().Step)
		}
	}
	return last
}

// WithoutLast returns the curve less the last n points that were logged. It must have more than n.
func (c *Curve) WithoutLast(n int) *Curve {
	trimmed := &Curve{Branches: slices.Clone(c.Branches)}
	last := len(c.Branches) - 1
	b := &trimmed.Branches[last]
	if n >= b.Own.Len() && last > 0 {
		trimmed.Branches = trimmed.Branches[:last]
	} else {
		b.Own, b.Line = b.Own.Slice(0, b.Own.Len()-n), b.Line.Slice(0, b.Line.Len()-n)
	}
	trimmed.settle()
	return trimmed
}

func resolve(raw Points, fileStarts []fileStart, cuts []cut) *Curve {
	restarts, unordered := findRestarts(raw, fileStarts)
	bounds := append(slices.Clone(cuts), restarts...)
	slices.SortStableFunc(bounds, func(a, b cut) int { return cmp.Compare(a.index, b.index) })

	curve := &Curve{Branches: []Branch{{}}}
	from := 0
	extend := func(to int) {
		points := raw.Slice(from, to)
		b := &curve.Branches[len(curve.Branches)-1]
		inherited := b.Line.Slice(0, b.Line.Len()-b.Own.Len())
		if b.Own = Concat(b.Own, points); unordered {
			b.Own = sorted(b.Own)
		}
		if b.Own.Len() > 0 {
			inherited = inherited.Slice(0, inherited.Before(b.Own.First().Step))
		}
		b.Line, from = Concat(inherited, b.Own), to
	}
	for _, bound := range bounds {
		extend(bound.index)
		curve.goBackTo(bound)
	}
	extend(raw.Len())
	curve.settle()
	return curve
}

// goBackTo opens a branch that gives up the points from a cut's step on, if there are any.
func (c *Curve) goBackTo(bound cut) {
	last := c.Branches[len(c.Branches)-1]
	kept := last.Line.Before(bound.step)
	if kept == last.Line.Len() {
		return
	}
	next := Branch{Line: last.Line.Slice(0, kept), From: bound.index, Training: last.Training}
	if kept == 0 {
		next.Training++
	}
	c.Branches = append(c.Branches, next)
}

// settle picks the current branch and works out what it keeps of the others.
func (c *Curve) settle() {
	// A start that died at once, or a lone evaluation at step 0, does not replace a whole training.
	c.Current = len(c.Branches) - 1
	for c.Current > 0 && c.Line().Len() < 2 && c.Branches[c.Current].Own.Len() == c.Line().Len() && c.Branches[c.Current-1].Line.Len() > c.Line().Len() {
		c.Current--
	}
	for c.Line().Len() == 0 {
		c.Current--
	}
	onLine := c.Line().Len()
	for i := c.Current; i >= 0; i-- {
		b := &c.Branches[i]
		inherited := b.Line.Len() - b.Own.Len()
		b.Kept = max(0, onLine-inherited)
		onLine = min(onLine, inherited)
	}
}

// findRestarts returns where the steps go back for good, and whether other points are merely out of order.
func findRestarts(raw Points, fileStarts []fileStart) (restarts []cut, unordered bool) {
	for _, start := range fileStarts {
		if step := raw.At(start.index).Step; step <= raw.At(start.index-1).Step {
			if unordered = unordered || start.alongside; !start.alongside {
				restarts = append(restarts, cut{start.index, step})
			}
		}
	}
	index, stretch, previous := 0, 0, raw.First().Step
	for _, block := range raw.Blocks() {
		for i := range block {
			step := block[i].Step
			if step < previous {
				at := index + i
				switch _, newFile := slices.BinarySearchFunc(fileStarts, at, func(s fileStart, at int) int { return s.index - at }); {
				case newFile:
				case isStraggler(raw, stretch, at):
					unordered = true
				default:
					restarts = append(restarts, cut{at, step})
				}
				if stretch = at; len(restarts) > maxRestarts {
					return nil, true
				}
			}
			previous = step
		}
		index += len(block)
	}
	return restarts, unordered
}

// isStraggler tells a point that a slow worker logged late from a restart:
// its step is new, and the log soon carries on above where it was.
func isStraggler(raw Points, stretch, at int) bool {
	const soon = 8
	if _, repeats := raw.Slice(stretch, at).AtStep(raw.At(at).Step); repeats {
		return false
	}
	high := raw.At(at - 1).Step
	for i := at + 1; i < min(at+soon, raw.Len()); i++ {
		if raw.At(i).Step > high {
			return true
		}
	}
	return at+soon > raw.Len()
}

func sorted(p Points) Points {
	points := slices.AppendSeq(make([]Point, 0, p.Len()), p.All())
	slices.SortStableFunc(points, func(a, b Point) int { return cmp.Compare(a.Step, b.Step) })
	return PointsOf(points)
}

// Map returns the curve with each branch's own points replaced. Steps must keep their order, and some must be left.
func (c *Curve) Map(replace func(Points) Points) *Curve {
	mapped := &Curve{Branches: slices.Clone(c.Branches)}
	var previous Points
	for i := range mapped.Branches {
		b := &mapped.Branches[i]
		var inherited Points
		if count := b.Line.Len() - b.Own.Len(); count > 0 {
			inherited = previous.Slice(0, previous.Through(b.Line.At(count-1).Step))
		}
		b.Own = replace(b.Own)
		b.Line, b.Kept = Concat(inherited, b.Own), 0
		previous = b.Line
	}
	mapped.settle()
	return mapped
}
