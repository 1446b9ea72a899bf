package selector

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/join"
)

// choosePicks hands over the best files that take no rank, and a model that is the only one.
func (t *table) choosePicks() {
	models := slices.DeleteFunc(slices.Clone(t.rows), func(r *row) bool {
		_, isTwin := r.reason.(explain.Twin)
		return r.family.Role != discover.Competing || isTwin || r.Broken || r.family.Stray
	})
	picks := t.trainersPicks(models)
	taken := min(len(picks), cmp.Or(t.Top, len(picks)))
	for _, r := range picks[:taken] {
		if taken < len(picks) && r.reason != explain.NameAlone {
			// Nothing but the order of their names chose it.
			r.mayBeBeatenBy(picks[taken])
		}
		if len(t.ranked) > 0 && !t.stepsOnly && (r.reason != explain.NameAlone || t.mode.Better(r.Value, t.ranked[0].Value)) {
			t.ranked[0].mayBeBeatenBy(r)
		}
		if r.pick(explain.TrainersPick); !r.isCalledBest() {
			r.reason = explain.LastIsBest
		}
	}
	if len(picks) > 0 || !t.stepsOnly && len(t.ranked) > 0 || len(models) > 2 {
		return
	}
	// A moving average comes with its model, and is no second one.
	plain := slices.DeleteFunc(slices.Clone(models), func(r *row) bool { return r.family.IsEMA() })
	if len(plain) > 1 || slices.ContainsFunc(models, func(r *row) bool { return r.reason == nil || r.reason == explain.StillWritten }) {
		return
	}
	for _, r := range models {
		if !r.family.Counts() || len(r.family.Decisions) == 0 && r.family.Lack == join.NoLogs {
			r.pick(explain.OnlyModel)
		}
	}
}

// trainersPicks returns the files that only their names speak for, those with a presumed score first.
func (t *table) trainersPicks(models []*row) []*row {
	chosenIn := map[string]bool{}
	for _, r := range t.ranked {
		if r.Chosen && r.family != nil {
			chosenIn[r.family.Dir] = true
		}
	}
	var placed, unplaced []*row
	for _, r := range models {
		switch {
		case r.reason == explain.NameAlone:
			if r.isCalledBest() && t.makesTheTop(r.Value) || len(t.ranked) == 0 || t.mode.Better(r.Value, t.ranked[0].Value) {
				placed = append(placed, r)
			}
		case r.reason == nil || r.reason == explain.StillWritten || !r.isCalledBest():
		case len(chosenIn) == 0 || chosenIn[r.family.Dir]:
			unplaced = append(unplaced, r)
		}
	}
	slices.SortStableFunc(placed, t.compare)
	return append(placed, unplaced...)
}

// isCalledBest reports whether the file is the last best file of its name, or has the same weights as one.
func (r *row) isCalledBest() bool {
	return r.twinOfBest || r.family.Nickname == discover.Best && r.member == len(r.family.Members)-1
}

func (r *row) pick(why explain.Plain) { r.Chosen, r.reason, r.aside = true, why, true }

func (r *row) mayBeBeatenBy(other *row) {
	if !r.Guess {
		r.Guess, r.open = true, explain.MayBeBeaten{By: other.Checkpoint.Path}
	}
}

// makesTheTop reports whether a score would be among the chosen of its group.
func (t *table) makesTheTop(value float64) bool {
	return t.Top == 0 || len(t.ranked) < t.Top || t.stepsOnly || t.mode.Better(value, t.ranked[t.Top-1].Value)
}
