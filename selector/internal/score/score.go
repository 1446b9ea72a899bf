// Package score turns logged points into the score of a checkpoint whose step is known.
package score

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// Result is a score, or why there is none.
type Result struct {
	Value float64
	// Raw is the last single value behind a mean or a smoothed score; Points is how many went into a mean.
	Raw    *float64
	Points int
	// At is the last point that counted.
	At  training.Occurrence
	Gap Gap
}

// Gap is why a step has no score.
type Gap int

// The gaps.
const (
	NoGap Gap = iota
	NotLogged
	PastTheEnd
	// EmptyWindow says that nothing was logged since the previous checkpoint.
	EmptyWindow
	NotFinite
)

// Scorer scores the checkpoints of one model on one axis.
type Scorer struct {
	axis   *training.Axis
	rule   trainer.Scoring
	weight float64
	// saves are the distinct steps with a checkpoint, in order; interval is the usual gap between them, or 0.
	saves    []int64
	interval int64
	// smoothing remembers where the moving average of each branch has got to.
	smoothing map[int]*smoothingCursor
}

type smoothingCursor struct {
	series.Smoother
	done  int
	value float64
}

// New returns a scorer. weight is for the smoothed rule; saves are the steps of the regular checkpoints.
func New(axis *training.Axis, rule trainer.Scoring, weight float64, saves []int64) *Scorer {
	s := &Scorer{axis: axis, rule: rule, weight: weight, saves: slices.Compact(slices.Sorted(slices.Values(saves))), smoothing: map[int]*smoothingCursor{}}
	if len(s.saves) > 1 {
		gaps := make([]int64, len(s.saves)-1)
		for i := range gaps {
			gaps[i] = s.saves[i+1] - s.saves[i]
		}
		slices.Sort(gaps)
		s.interval = gaps[len(gaps)/2]
	}
	return s
}

// Score scores a step on a branch or, if that is negative, on the latest that has it.
func (s *Scorer) Score(step int64, branch int) Result {
	var result Result
	if s.rule == trainer.Exact {
		result = s.exact(step, branch)
	} else {
		result = s.window(step, branch)
	}
	return finite(result)
}

func finite(result Result) Result {
	if result.Gap == NoGap && !series.Finite(result.Value) {
		result.Gap = NotFinite
	}
	return result
}

// Closest takes the point nearest to a step, on either side, for when no checkpoint lies on one.
func (s *Scorer) Closest(step int64, branch int) Result {
	if branch < 0 {
		branch = s.branchFor(step)
	}
	if branch < 0 || !s.axis.Reaches(step) {
		return s.missing(step)
	}
	line := s.axis.Curve.Branches[branch].Line
	at := min(line.Before(step), line.Len()-1)
	if at > 0 && step-line.At(at-1).Step <= line.At(at).Step-step {
		at--
	}
	return finite(Result{Value: line.At(at).Value, At: training.Occurrence{Branch: branch, Point: line.At(at)}})
}

func (s *Scorer) missing(step int64) Result {
	if step > s.axis.Curve.LastStep()+s.axis.Spacing {
		return Result{Gap: PastTheEnd}
	}
	return Result{Gap: NotLogged}
}

func (s *Scorer) exact(step int64, branch int) Result {
	if branch < 0 {
		points := s.axis.At(step)
		if len(points) == 0 {
			return s.missing(step)
		}
		branch = points[len(points)-1].Branch
	}
	point, ok := s.axis.Curve.Branches[branch].Own.AtStep(step)
	if !ok {
		return s.missing(step)
	}
	return Result{Value: point.Value, At: training.Occurrence{Branch: branch, Point: point}}
}

// branchFor returns the latest branch that trained up to a step, or -1.
func (s *Scorer) branchFor(step int64) int {
	if points := s.axis.Passing(step); len(points) > 0 {
		return points[len(points)-1].Branch
	}
	if s.axis.Reaches(step) || s.rule == trainer.Nearest {
		return s.axis.Curve.Current
	}
	return -1
}

func (s *Scorer) window(step int64, branch int) Result {
	if branch < 0 {
		branch = s.branchFor(step)
	}
	if branch < 0 {
		return s.missing(step)
	}
	line := s.axis.Curve.Branches[branch].Line
	start, end := s.windowStart(line, step), line.Through(step)
	if start >= end {
		return Result{Gap: EmptyWindow}
	}
	last := line.At(end - 1)
	result := Result{Value: last.Value, At: training.Occurrence{Branch: branch, Point: last}}
	switch s.rule {
	case trainer.Mean:
		result.Value, result.Points = line.Slice(start, end).Mean(false)
	case trainer.Smoothed:
		result.Value = s.smoothedThrough(branch, line, end)
	default:
		return result
	}
	if series.Finite(last.Value) {
		result.Raw = &last.Value
	}
	return result
}

// windowStart returns the index of the first point that can count for the checkpoint at step.
func (s *Scorer) windowStart(line series.Points, step int64) int {
	// A lone save has no interval, and gets this share of its training.
	const loneShare = 10
	interval := s.interval
	if interval == 0 {
		interval = max(step/loneShare, s.axis.Spacing, 1)
	}
	if s.rule != trainer.Mean {
		return line.Before(step - max(interval, s.axis.Spacing))
	}
	edge := step - interval
	if i, regular := slices.BinarySearch(s.saves, step); i > 0 && regular {
		return line.Through(max(edge, s.saves[i-1]))
	}
	if edge < 0 || edge == 0 && interval > 1 {
		return 0
	}
	return line.Through(edge)
}

// smoothedThrough goes on from where the last call stopped, so that checkpoints in order cost one pass together.
func (s *Scorer) smoothedThrough(branch int, line series.Points, end int) float64 {
	if s.smoothing[branch] == nil || s.smoothing[branch].done > end {
		s.smoothing[branch] = &smoothingCursor{Smoother: series.NewSmoother(s.weight)}
	}
	cursor := s.smoothing[branch]
	for _, block := range line.Slice(cursor.done, end).Blocks() {
		for i := range block {
			cursor.value = cursor.Next(block[i].Value)
		}
	}
	cursor.done = end
	return cursor.value
}

// Saves returns the distinct steps of the regular checkpoints, in order.
func (s *Scorer) Saves() []int64 { return s.saves }
