package selector

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/score"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// row is an entry before its findings are put into words.
type row struct {
	Entry
	// family and member are the file whose evidence scored it: its own, or a twin's.
	family *join.Family
	member int
	// decision placed it on a log. Where that gave no score, held is the one that it holds.
	decision *tie.Decision
	held     *inside.Score
	// reason is why it has no rank, or nil. aside says that it is listed as an alias then.
	reason   explain.Reason
	aside    bool
	cautions []explain.Reason
	// doubt, open and rivals are the ways in which it may be a guess.
	doubt  tie.Doubt
	open   explain.Reason
	rivals []rival
	// twinOfBest says that a file called best has the same weights.
	twinOfBest bool
	// challenger may beat it, under a rival reading.
	challenger *row
}

func (r *row) account() *inside.Account { return r.family.Accounts[r.member] }

// presumed reports whether only a word in its name places it.
func (r *row) presumed() bool { return r.decision != nil && r.held == nil && r.decision.ByNameAlone() }

func stepsOn(axis *training.Axis, h *tie.Hypothesis, places []tie.Place) []int64 {
	steps := make([]int64, 0, len(places))
	for _, place := range places {
		if step, _, ok := h.Axis.Carry(place.Step, axis); ok && place.Miss == tie.NoMiss {
			steps = append(steps, step)
		}
	}
	return steps
}

func (s *scorer) scoreAt(h *tie.Hypothesis, place tie.Place, axis *training.Axis, scorer *score.Scorer) (step int64, sure bool, result score.Result, ok bool) {
	if step, sure, ok = h.Axis.Carry(place.Step, axis); !ok {
		return 0, false, score.Result{}, false
	}
	branch := -1
	if place.Branch >= 0 {
		point, _ := h.Axis.Curve.Branches[place.Branch].Own.AtOrBefore(place.Step)
		branch = axis.BranchOf(h.Axis, training.Occurrence{Branch: place.Branch, Point: point})
	}
	if result = scorer.Score(step, branch); s.closest && result.Gap == score.NotLogged {
		result = scorer.Closest(step, branch)
	}
	return step, sure, result, true
}

func (r *row) doubtBecause(reason explain.Plain) {
	if r.cautions = append(r.cautions, reason); r.open == nil {
		r.open = reason
	}
}

// checkBranch adds the cautions about a point that the training did not go on from.
func (r *row) checkBranch(axis *training.Axis, proven bool) {
	curve := axis.Curve
	switch {
	case !curve.Abandoned(r.at.Branch, r.at.Step):
		return
	case curve.Branches[r.at.Branch].Training != curve.Branches[curve.Current].Training:
		if r.decision.Stage == 0 {
			r.cautions = append(r.cautions, explain.OtherTraining)
		}
	default:
		r.cautions = append(r.cautions, explain.Abandoned)
	}
	// A later branch that passed the step without an evaluation may still have saved over the file.
	passed := slices.ContainsFunc(curve.Branches[r.at.Branch+1:], func(b series.Branch) bool {
		_, logged := b.Own.AtStep(*r.Step)
		return b.Own.Len() > 0 && !logged && b.Own.First().Step < *r.Step && b.Own.Last().Step > *r.Step
	})
	if passed && !proven && r.at.Step == *r.Step && r.Points == 0 {
		r.doubtBecause(explain.LoggedTwice)
	}
}

// checkWhole marks a checkpoint that cannot be loaded. Where all of a family are empty, they are stand-ins for the names.
func (r *row) checkWhole(familyHasContent bool, unready map[string]bool) {
	switch a := r.account(); {
	case a.Defect != discover.NoDefect, a.Lacks != "", a.Flaw == weights.Cut, a.Flaw == weights.Dangling,
		a.Flaw == weights.Empty && (familyHasContent || len(r.family.Members) == 1):
		r.Broken = true
	case a.Flaw == weights.Empty:
		r.cautions = append(r.cautions, explain.EmptyFile)
	case a.Flaw == weights.Pointer:
		r.cautions = append(r.cautions, explain.LFSPointer)
	}
	if len(unready) > 0 && slices.ContainsFunc(r.Checkpoint.Files, func(file string) bool { return unready[file] }) {
		r.reason = explain.StillWritten
	}
}

// wasScoredAt reports whether its score is a logged point's, though it may have more digits.
func (r *row) wasScoredAt(source *Source, step int64) bool {
	return r.Source == source && r.Step != nil && r.at.Step == step
}
