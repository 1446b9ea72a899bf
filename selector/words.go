package selector

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/tie"
)

// ranking puts a table into words.
func (t *table) ranking() Ranking {
	ranking := Ranking{Metric: t.name, Mode: t.mode, ModeGuessed: t.guessed, Score: t.rule, StepsOnly: t.stepsOnly, Trainings: t.trainings()}
	ranking.Notes, ranking.Unsaved = t.notes(ranking.Trainings)
	ranking.Ties = t.explanations()
	ranking.Entries = make([]Entry, len(t.ranked))
	for i, r := range t.ranked {
		ranking.Entries[i] = r.entry()
	}
	others := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool { return r.reason == nil && !r.Broken })
	slices.SortStableFunc(others, func(a, b *row) int {
		return cmp.Or(int(a.family.Role-b.family.Role), NaturalCompare(a.Checkpoint.Path, b.Checkpoint.Path))
	})
	for _, r := range others {
		if r.aside {
			ranking.Aliases = append(ranking.Aliases, r.entry())
		} else {
			ranking.Unscored = append(ranking.Unscored, r.entry())
		}
	}
	return ranking
}

func (r *row) entry() Entry {
	e, reason := r.Entry, r.reason
	if r.Broken && reason != explain.StillWritten {
		reason = explain.Broken{Account: r.account()}
	}
	if reason != nil {
		e.Reason, e.Value, e.Raw, e.Points = reason.Words(), 0, nil, 0
		if r.presumed() || r.aside && !r.family.Counts() && r.decision == nil {
			e.Step = nil
		}
		return e
	}
	for _, caution := range r.cautions {
		e.Flags = append(e.Flags, caution.Words())
	}
	return e
}

// explanations says where the winner lies, and then one file of each other pattern of names.
func (t *table) explanations() []Explanation {
	const most = 4
	var all []Explanation
	type kind struct {
		skeleton string
		guess    bool
	}
	told := map[kind]bool{}
	tell := func(r *row) {
		if r.family == nil || r.decision == nil && r.held == nil || len(all) == most {
			return
		}
		if k := (kind{r.family.First().Skeleton, r.Guess}); !told[k] && (r.Chosen || t.mayLead(r) || r.family.Counts() && !told[kind{k.skeleton, !k.guess}]) {
			told[k], all = true, append(all, t.explanation(r, len(all) == 0))
		}
	}
	for _, r := range t.ranked {
		tell(r)
	}
	for _, r := range slices.Backward(t.rows) {
		if len(all) == 0 && !r.aside && r.Step != nil {
			tell(r)
		}
	}
	return all
}

// mayLead reports whether another reading of a ranked row would put it first.
func (t *table) mayLead(r *row) bool {
	return r.Rank > 0 && slices.ContainsFunc(r.rivals, func(other rival) bool { return t.mode.Better(other.value, t.ranked[0].Value) })
}

func (t *table) explanation(r *row, leads bool) Explanation {
	a, several := r.account(), len(t.logs) > 1
	e := Explanation{Sure: !r.Guess && r.reason == nil, Family: r.family.ID()}
	for i := range a.Name.Numbers {
		e.Numbers = append(e.Numbers, a.Name.Text(i))
	}
	if r.held != nil {
		e.Sentence = explain.Held(a, r.held)
	} else {
		e.Sentence = explain.Placed(r.decision, r.member, several)
	}
	switch {
	case len(r.rivals) > 0:
		other, own := r.rivals[0], r.decision.Places[r.member]
		winner := t.winnerUnder(r, other)
		restarts := 0
		if axis := other.hypothesis.Axis; other.hypothesis == r.decision.Best && axis.LogOf(other.place.Branch, own.Step) == axis.LogOf(own.Branch, own.Step) {
			restarts = other.place.Branch - own.Branch
		}
		e.Sentence, e.Sure = e.Sentence+explain.Rival(other.hypothesis.Axis, other.place, several, restarts, r.Checkpoint.Path, t.leaderOf(r), winner), false
		if override, ok := t.adopting(r, other); ok && winner != "" {
			e.Rival = &Rival{Winner: winner, Override: override}
		}
	case r.doubt != tie.NoDoubt:
		e.Sentence, e.Sure = e.Sentence+explain.Doubt(r.doubt), false
	case r.open != nil:
		e.Sentence += explain.Flagged(r.open)
	case r.challenger != nil:
		e.Sentence += explain.Challenged(path.Base(r.challenger.Checkpoint.Path), leads)
	}
	if r.decision != nil && r.reason == nil && (len(r.rivals) > 0 || r.doubt != tie.NoDoubt) && t.correction() == (tie.Correction{}) {
		e.Confirmation = t.confirming(r, leads)
	}
	return e
}

// leaderOf returns the checkpoint that leads a row's group, or "".
func (t *table) leaderOf(r *row) string {
	if i := slices.IndexFunc(t.ranked, func(other *row) bool { return other.Group == r.Group && other.Checkpoint != nil }); i >= 0 {
		return t.ranked[i].Checkpoint.Path
	}
	return ""
}

// winnerUnder returns the checkpoint that would lead its group if a row's family lay where a rival puts it, or "".
func (t *table) winnerUnder(of *row, reading rival) string {
	sameReading := func(other rival) bool {
		return other.hypothesis == reading.hypothesis && (reading.hypothesis != of.decision.Best || other.place.Branch == reading.place.Branch)
	}
	var winner *row
	for _, r := range t.rows {
		if r.aside || r.Broken || r.family.Group != of.family.Group && !t.Together {
			continue
		}
		candidate := *r
		if i := slices.IndexFunc(r.rivals, sameReading); i >= 0 {
			candidate.Value, candidate.reason = r.rivals[i].value, nil
		}
		if candidate.reason == nil && !math.IsNaN(candidate.Value) && (winner == nil || t.compare(&candidate, winner) < 0) {
			winner = &candidate
		}
	}
	if winner == nil {
		return ""
	}
	return winner.Checkpoint.Path
}
