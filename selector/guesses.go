package selector

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/score"
	"github.com/podium-ml/podium/selector/internal/tie"
)

// markGuesses says which of the ranked rows of a group, given best first, another reading would move or change.
func (m measure) markGuesses(ranked, unscored []*row) {
	position := func(value float64) int {
		at, _ := slices.BinarySearchFunc(ranked, value, func(r *row, value float64) int {
			if m.mode.Better(value, r.Value) {
				return 1
			}
			return -1
		})
		return at
	}
	// passes[i] is a row that may pass, or fall behind, the rows from i up to reach[i].
	passes, reach := make([]*row, len(ranked)+1), make([]int, len(ranked)+1)
	for own, r := range slices.Concat(ranked, unscored) {
		for _, other := range r.rivals {
			from, to := min(own, len(ranked)), len(ranked)
			if !math.IsNaN(other.value) {
				from, to = min(from, position(other.value)), max(from, position(other.value))
			}
			if to > reach[from] {
				passes[from], reach[from] = r, to
			}
		}
	}
	var mover *row
	until := 0
	for i, r := range ranked {
		if reach[i] > until {
			mover, until = passes[i], reach[i]
		}
		if i < until && mover != r {
			r.challenger = mover
		}
		if m.rival != nil && r.open == nil {
			r.open = explain.OtherMetric{Tag: m.rival.Name}
		}
		r.Guess = m.guessed || r.doubt != tie.NoDoubt || r.open != nil || len(r.rivals) > 0 || r.challenger != nil
	}
}

// doubtLeader makes a guess of the first of a group's ranked rows where files without a score may well beat it,
// or where the run itself kept another as its best.
func (m measure) doubtLeader(ranked, unscored []*row) {
	var beyond, promising, cutOff []*row
	for _, r := range unscored {
		switch gap, _ := r.reason.(explain.Gap); {
		case gap.Axis != nil && gap.Axis.Source.Run.Unfinished && gap.Step > gap.Axis.Curve.LastStep():
			cutOff = append(cutOff, r)
		case gap.Gap == score.PastTheEnd:
			beyond = append(beyond, r)
		case gap.Gap == score.NotLogged && m.rule == Exact:
			if near := score.New(gap.Axis, Exact, 0, nil).Closest(gap.Step, -1); near.Gap == score.NoGap && m.mode.Better(near.Value, ranked[0].Value) {
				promising = append(promising, r)
			}
		}
	}
	kept := slices.IndexFunc(ranked, func(r *row) bool {
		return m.inferred && r.family != nil && r.isCalledBest() && len(r.family.Values) == 0 && r.Training == ranked[0].Training &&
			(!r.presumed() || ranked[0].family != nil && r.account().Differs(ranked[0].account()))
	})
	switch {
	case kept > 0 && ranked[kept].Value != ranked[0].Value && !ranked[0].Guess:
		ranked[0].Guess, ranked[0].open = true, explain.KeptAnother{File: ranked[kept].Checkpoint.Path}
	case len(cutOff) > 0:
		// Its score may be in the record that the log stops in.
		ranked[0].mayBeBeatenBy(cutOff[0])
	case len(beyond) > 1:
		// The newest file of a live run is often ahead of the log, but two are not.
		ranked[0].mayBeBeatenBy(beyond[len(beyond)-1])
	case len(promising) > 0 && len(unscored) > 2*len(ranked):
		// The few files on evaluations are there by chance.
		ranked[0].mayBeBeatenBy(promising[0])
	}
}
