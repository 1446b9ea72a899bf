package selector

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/series"
)

// Rule is how logged points become a checkpoint's score.
type Rule string

// The scoring rules. None uses a point logged after the checkpoint's step.
const (
	// Exact takes the value at the checkpoint's own step.
	Exact Rule = "exact"
	// Mean averages the points since the previous checkpoint, over one usual save interval at most.
	Mean Rule = "mean"
	// Smoothed takes TensorBoard's moving average at the step.
	Smoothed Rule = "smoothed"
	// Nearest takes the last point at or before the step, within one save or logging interval.
	Nearest Rule = "nearest"
)

// Rules lists the scoring rules.
func Rules() []Rule { return []Rule{Exact, Mean, Smoothed, Nearest} }

// placed is a checkpoint on its way to a score.
type placed struct {
	Entry
	// axis is the metric's; step is the checkpoint's place on it.
	axis *axis
	step int64
	// own, if set, is the point that evidence in the checkpoint singled out among those at the step.
	own *occurrence
	// branch, if not negative, is the branch that such evidence singled out.
	branch int
	// problem says why it has no score.
	problem string
}

// scorer scores the checkpoints of one model on one curve.
type scorer struct {
	axis   *axis
	rule   Rule
	weight float64
	// saves are the distinct steps with a checkpoint, in order; interval is the usual gap between them.
	saves    []int64
	interval int64
	// onSchedule is worked out on first use.
	onSchedule *bool
	// smoothing remembers where the moving average of each branch has got to.
	smoothing map[int]*smoothingCursor
}

type smoothingCursor struct {
	series.Smoother
	done  int
	value float64
}

func (r *ranker) scoreAll(group []*placed) {
	slices.SortStableFunc(group, func(a, b *placed) int { return cmp.Compare(a.step, b.step) })
	s := scorer{rule: r.Score, weight: r.options.Smoothing}
	for _, p := range group {
		s.saves = append(s.saves, p.step)
	}
	s.saves = slices.Compact(s.saves)
	s.interval = usualGap(s.saves)
	for _, p := range group {
		if p.axis != s.axis {
			s.axis, s.smoothing = p.axis, map[int]*smoothingCursor{}
		}
		if s.rule == Exact {
			s.exact(p)
		} else {
			s.window(p)
		}
		if p.problem == "" && !series.Finite(p.Value) {
			p.problem = fmt.Sprintf("%s is %v at step %d", s.axis.source.Tag, p.Value, p.step)
		}
	}
}

// usualGap returns the median distance between saves. One save has none, and gets the last tenth of its training.
func usualGap(saves []int64) int64 {
	if len(saves) == 1 {
		return max(saves[0]/10, 1)
	}
	gaps := make([]int64, len(saves)-1)
	for i := range gaps {
		gaps[i] = saves[i+1] - saves[i]
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

func (s *scorer) exact(p *placed) {
	curve, tag := s.axis.curve, s.axis.source.Tag
	point := p.own
	if point == nil {
		points := occurrences(curve, p.step)
		if p.branch >= 0 {
			points = slices.DeleteFunc(points, func(o occurrence) bool { return o.branch != p.branch })
		}
		if len(points) == 0 {
			p.problem = s.notLogged(p.step)
			return
		}
		point = &points[len(points)-1]
		if first := points[0]; first.Value != point.Value && series.Finite(point.Value) && !s.savedOnSchedule() {
			p.Guess = true
			p.Flags = append(p.Flags, "its step was logged twice and saves are irregular, so the file may be from either time")
		}
		if p.branch < 0 && s.overwritten(point.branch, p.step) {
			p.problem = fmt.Sprintf("training passed step %d again without logging %s there, so the file may have been overwritten", p.step, tag)
			return
		}
	}
	p.Value, p.Step = point.Value, &point.Step
	s.flagAbandoned(p, point.branch)
}

// savedOnSchedule reports whether the saves are evenly spaced up to the end of the log, so that a step passed again was saved again.
func (s *scorer) savedOnSchedule() bool {
	if s.onSchedule == nil {
		// A last save at the end of training may come early.
		end, last, irregular := s.axis.curve.Line().Last().Step, s.saves[len(s.saves)-1], false
		for i := 1; i < len(s.saves); i++ {
			gap := s.saves[i] - s.saves[i-1]
			irregular = irregular || gap != s.interval && (s.saves[i] != end || gap > s.interval)
		}
		s.onSchedule = new(!irregular && (last >= end || last+s.interval > end && len(s.saves) > 2))
	}
	return *s.onSchedule
}

func (s *scorer) notLogged(step int64) string {
	tag := s.axis.source.Tag
	if last := s.axis.curve.LastStep(); step > last+s.axis.spacing {
		return fmt.Sprintf("%s ends at step %d, before step %d", tag, last, step)
	}
	return fmt.Sprintf("%s was not logged at step %d", tag, step)
}

// overwritten reports whether a later branch ran past a step on which it would have saved too.
func (s *scorer) overwritten(branch int, step int64) bool {
	for _, later := range s.axis.curve.Branches[branch+1:] {
		inherited := later.Line.Len() - later.Own.Len()
		if later.Own.Len() == 0 || later.Own.Last().Step < step || later.Line.Through(step) <= inherited && inherited > 0 && later.Line.At(inherited-1).Step >= step {
			continue
		}
		var previous, stride int64
		count := 0
		for _, save := range s.saves {
			if _, logged := later.Own.AtStep(save); logged {
				if count++; count > 1 {
					stride = gcd(stride, save-previous)
				}
				previous = save
			}
		}
		// Saves that fall between the later evaluations would show as files without a value in any branch.
		if count < 2 || (step-previous)%stride == 0 || slices.ContainsFunc(s.saves, func(save int64) bool { return !s.axis.curve.Has(save) && save < later.Own.Last().Step }) {
			return true
		}
	}
	return false
}

func (s *scorer) flagAbandoned(p *placed, branch int) {
	curve := s.axis.curve
	switch p.start = curve.Branches[branch].Training; {
	case !curve.Abandoned(branch, p.step):
	case curve.Branches[branch].Training != curve.Branches[curve.Current].Training:
		p.Flags = append(p.Flags, "from another training in the same log")
	default:
		p.Flags = append(p.Flags, "from a branch that was abandoned at a restart")
	}
}

// branchFor returns the latest branch that trained up to a step, and whether an earlier one may have saved the file instead.
func (s *scorer) branchFor(step int64) (branch int, unsure bool) {
	branches := s.axis.curve.Branches
	fallback := -1
	for b, candidate := range slices.Backward(branches) {
		own := candidate.Own
		if own.Len() == 0 || own.First().Step > step {
			continue
		}
		if own.Last().Step >= step {
			if fallback >= 0 {
				return fallback, true
			}
			return b, false
		}
		if fallback < 0 && own.Last().Step+max(own.Spacing(), s.axis.spacing) >= step {
			fallback = b
		}
	}
	if fallback < 0 && s.rule == Nearest {
		return s.axis.curve.Current, false
	}
	return fallback, false
}

func (s *scorer) window(p *placed) {
	branch, unsure := p.branch, false
	if branch < 0 {
		branch, unsure = s.branchFor(p.step)
	}
	if branch < 0 {
		p.problem = s.notLogged(p.step)
		return
	}
	line := s.axis.curve.Branches[branch].Line
	end := line.Through(p.step)
	start := s.windowStart(line, p.step)
	if start >= end {
		p.problem = fmt.Sprintf("%s was not logged between the previous checkpoint and step %d", s.axis.source.Tag, p.step)
		return
	}
	last := line.At(end - 1)
	p.Step, p.Raw = &p.step, &last.Value
	switch s.rule {
	case Mean:
		p.Value, p.Points = line.Slice(start, end).Mean(false)
	case Smoothed:
		p.Value = s.smoothedThrough(branch, line, end)
	default:
		p.Value, p.Raw = last.Value, nil
	}
	if !series.Finite(last.Value) {
		p.Raw = nil
	}
	if unsure {
		p.Flags = append(p.Flags, "the latest restart stopped just short of this step, so the file may be older")
	}
	s.flagAbandoned(p, branch)
}

// windowStart returns the index of the first point that can count for the checkpoint at step.
func (s *scorer) windowStart(line series.Points, step int64) int {
	if s.rule != Mean {
		return line.Before(step - max(s.interval, s.axis.spacing))
	}
	edge := step - s.interval
	if len(s.saves) == 1 {
		edge = min(edge, step-s.axis.spacing)
	}
	if i, _ := slices.BinarySearch(s.saves, step); i > 0 {
		return line.Through(max(edge, s.saves[i-1]))
	}
	if edge <= 0 {
		return 0
	}
	return line.Through(edge)
}

// smoothedThrough goes on from where the last call stopped, so that all checkpoints together cost one pass.
func (s *scorer) smoothedThrough(branch int, line series.Points, end int) float64 {
	if s.smoothing[branch] == nil {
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
