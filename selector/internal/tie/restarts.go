package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// settleRestarts chooses among the points that are left for each file. A later branch stands, and it is sure where
// it must have saved over the earlier one's file.
func (p *placer) settleRestarts(places []Place, candidates [][]training.Occurrence) {
	var saver *saver
	for i, points := range candidates {
		later := places[i].passedOver
		if (len(points) > 1 || later != nil) && saver == nil {
			saver = p.newSaver()
		}
		switch {
		case later != nil:
			// Where the time and the schedule disagree, neither is sure.
			if !p.Counts() || saver.scheduled && !saver.improving && p.Versions[p.Accounts[i].Name.Full] == 0 {
				points = slices.Insert(points, 0, *later)
			}
		case len(points) > 1 && places[i].Lag == nil:
			points = saver.mayHaveSaved(points)
		}
		if len(points) == 0 {
			continue
		}
		places[i].Branch = points[len(points)-1].Branch
		for _, o := range slices.Backward(points[:len(points)-1]) {
			places[i].Others = append(places[i].Others, o.Branch)
		}
	}
}

// saver is what the set of files shows of when the trainer saved.
type saver struct {
	*placer
	// scheduled says that the files are evenly spaced up to the end of the log.
	scheduled bool
	// improving says that each file is at a step where some branch improved; sole is the one branch that has all, or -1.
	improving bool
	sole      int
}

func (p *placer) newSaver() *saver {
	s := &saver{placer: p, sole: -1}
	axis := p.h.Axis
	steps := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(p.saves), func(step int64) bool { return !axis.Reaches(step) }))))
	end := axis.Curve.Line().Last().Step
	regular := steps
	if len(steps) > 2 && steps[len(steps)-1] == end {
		// A last save at the end of training may come early.
		regular = steps[:len(steps)-1]
	}
	numbers := numberingOfSteps(regular)
	s.scheduled = len(steps) > 0 && steps[len(steps)-1] == end && (len(steps) == 1 || numbers.regular) || numbers.regular && numbers.count > 2 && numbers.high+numbers.gap > end
	if !isPointwise(axis) || p.anchor() != axis {
		return s
	}
	s.improving = !slices.ContainsFunc(steps, func(step int64) bool {
		return !slices.ContainsFunc(axis.At(step), s.improves)
	})
	for b := range axis.Curve.Branches {
		if len(steps) > 2 && !numbers.regular && slices.Equal(axis.RecordsOf(b, p.Mode), steps) {
			s.sole = b
		}
	}
	return s
}

// improves reports whether a point beat those before it, in its line or since the restart: the record may have been reset.
func (s *saver) improves(o training.Occurrence) bool {
	own := s.h.Axis.Curve.Branches[o.Branch].Own
	best := training.BestPoints(own.Slice(0, own.Before(o.Step)), s.Mode, 0, 1)
	return series.Finite(o.Value) && (len(best) == 0 || s.Mode.Better(o.Value, best[0].Value))
}

// beatsAll reports whether a point is a record even for a trainer that remembered the branches which it abandoned.
func (s *saver) beatsAll(o training.Occurrence) bool {
	branches := s.h.Axis.Curve.Branches
	for b := range o.Branch {
		if branches[b].Training == branches[o.Branch].Training && !s.Mode.Better(o.Value, s.h.Axis.BestOf(b, s.Mode).Value) {
			return false
		}
	}
	return s.improves(o)
}

// mayHaveSaved returns the points that may be the file's, the likeliest last.
func (s *saver) mayHaveSaved(points []training.Occurrence) []training.Occurrence {
	latest, axis := points[len(points)-1], s.h.Axis
	if i := slices.IndexFunc(points, func(o training.Occurrence) bool { return o.Branch == s.sole }); i >= 0 && s.beatsAll(points[i]) && !slices.ContainsFunc(points[i+1:], s.improves) {
		return points[i : i+1]
	}
	if s.improving && !s.scheduled {
		slices.SortStableFunc(points, func(a, b training.Occurrence) int { return training.FalseFirst(s.improves(a), s.improves(b)) })
		return points
	}
	if !s.scheduled || s.improving && !s.beatsAll(latest) {
		return points
	}
	// A training in another folder that started afresh may have saved its files somewhere else.
	home := axis.LogOf(latest.Branch, latest.Step)
	return slices.DeleteFunc(points, func(o training.Occurrence) bool {
		resumed := axis.Curve.Branches[o.Branch].Training == axis.Curve.Branches[latest.Branch].Training
		return o.Branch != latest.Branch && (resumed || axis.LogOf(o.Branch, o.Step) == home)
	})
}
