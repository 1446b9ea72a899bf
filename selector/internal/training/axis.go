package training

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// Axis is a source as checkpoints are placed on it.
type Axis struct {
	Source   *Source
	Training *Training
	// Curve has one value a step where several were logged, no placeholders, and no closing evaluation.
	Curve   *series.Curve
	Spacing int64
	// Averaged says that its values are the means of several at each step.
	Averaged bool

	// full is the line that got furthest.
	full series.Points
	// These are worked out on first use.
	steps   []int64
	nan     *int64
	best    map[bestKey]series.Point
	records map[bestKey][]int64
	shares  map[*Axis]bool
}

// Axis returns the source's axis.
func (s *Source) Axis() *Axis {
	if s.axis == nil {
		curve, averaged := s.standing()
		s.axis = &Axis{Source: s, Training: s.training, Curve: curve, Averaged: averaged, full: longest(curve)}
		s.axis.Spacing = s.axis.full.Spacing()
		s.axis.best, s.axis.records, s.axis.shares = map[bestKey]series.Point{}, map[bestKey][]int64{}, map[*Axis]bool{}
	}
	return s.axis
}

// Occurrence is the point that one branch logged at a step.
type Occurrence struct {
	Branch int
	series.Point
}

// At returns the point of each branch that logged a step, oldest first.
func (a *Axis) At(step int64) []Occurrence {
	var found []Occurrence
	for b := range a.Curve.Branches {
		if point, ok := a.Curve.Branches[b].Own.AtStep(step); ok {
			found = append(found, Occurrence{b, point})
		}
	}
	return found
}

// Passing returns, for each branch that trained through a step, its last point up to there. Oldest come first.
func (a *Axis) Passing(step int64) []Occurrence {
	var found []Occurrence
	for b := range a.Curve.Branches {
		own := a.Curve.Branches[b].Own
		if point, ok := own.AtOrBefore(step); ok && step < own.Last().Step+max(a.Spacing, 1) {
			found = append(found, Occurrence{b, point})
		}
	}
	return found
}

// LogOf returns the training, among those that were merged, which logged a branch's point at or before a step.
func (a *Axis) LogOf(branch int, step int64) *Training {
	if branch < 0 {
		return a.Training
	}
	b := a.Curve.Branches[branch]
	index := b.From + max(b.Own.Through(step)-1, 0)
	if a.Averaged && len(a.Source.logs) > 1 {
		raw := a.Source.Curve().Branches[branch]
		index = raw.From + max(raw.Own.Through(step)-1, 0)
	}
	for i, part := range a.Source.logs {
		if index -= a.Source.Series[i].Raw.Len(); index < 0 || i == len(a.Source.logs)-1 {
			return part
		}
	}
	return a.Training
}

// Steps returns the logged steps of the line that got furthest.
func (a *Axis) Steps() []int64 {
	if a.steps == nil {
		for point := range a.full.Standing() {
			a.steps = append(a.steps, point.Step)
		}
	}
	return a.steps
}

// Len returns the number of points on the line that got furthest.
func (a *Axis) Len() int { return a.full.Len() }

// First returns the first point of the line that got furthest.
func (a *Axis) First() series.Point { return a.full.First() }

// Reaches reports whether the log runs up to a step, give or take its own spacing.
func (a *Axis) Reaches(step int64) bool {
	return step >= 0 && step < a.Curve.LastStep()+max(a.Spacing, 1) || step == a.Curve.LastStep()+a.Spacing && a.Spacing > 1 && !a.Source.Split.HeldOut()
}

// Best returns the best point of the last training. Ties go to the earlier.
func (a *Axis) Best(mode metric.Mode) (series.Point, bool) {
	best := a.BestOf(a.Curve.Current, mode)
	return best, series.Finite(best.Value)
}

type bestKey struct {
	branch int
	mode   metric.Mode
}

// BestOf returns the best point on a branch's line. Its value is NaN if there is none.
func (a *Axis) BestOf(branch int, mode metric.Mode) series.Point {
	best, known := a.best[bestKey{branch, mode}]
	if !known {
		best.Value = math.NaN()
		if found := BestPoints(a.Curve.Branches[branch].Line, mode, 0, 1); len(found) > 0 {
			best = found[0]
		}
		a.best[bestKey{branch, mode}] = best
	}
	return best
}

// RecordsOf returns the steps at which a branch's line improved on all that came before.
func (a *Axis) RecordsOf(branch int, mode metric.Mode) []int64 {
	steps, known := a.records[bestKey{branch, mode}]
	if !known {
		var best float64
		for point := range a.Curve.Branches[branch].Line.Standing() {
			if series.Finite(point.Value) && (steps == nil || mode.Better(point.Value, best)) {
				best, steps = point.Value, append(steps, point.Step)
			}
		}
		a.records[bestKey{branch, mode}] = steps
	}
	return steps
}

// FirstNaN returns the step at which the curve first stopped being a number.
func (a *Axis) FirstNaN() (int64, bool) {
	if a.nan == nil {
		a.nan = new(int64(math.MaxInt64))
		for _, block := range a.Source.Curve().Line().Blocks() {
			if i := slices.IndexFunc(block, func(p series.Point) bool { return !series.Finite(p.Value) }); i >= 0 {
				*a.nan = block[i].Step
				break
			}
		}
	}
	return *a.nan, *a.nan != math.MaxInt64
}

// IsOfBatches reports whether its values are means over the batches of a step, on data that is not held out.
func (a *Axis) IsOfBatches() bool { return a.Averaged && !a.Source.Split.HeldOut() }
