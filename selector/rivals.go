package selector

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/score"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// rival is another place that a checkpoint may have, and the score there, which is NaN if there is none.
type rival struct {
	decision   *tie.Decision
	hypothesis *tie.Hypothesis
	place      tie.Place
	value      float64
}

// addRivals scores the rows of a family under each reading that still stands, and keeps the scores that differ.
func (s *scorer) addRivals(f *join.Family, rows []*row, d *tie.Decision, source *Source) {
	// The likeliest few say all that a person can weigh.
	const mostRivals = 6
	under := func(d *tie.Decision, h *tie.Hypothesis, places []tie.Place, axis *training.Axis) []rival {
		scorer, found := score.New(axis, s.rule, s.Smoothing, stepsOn(axis, h, places)), make([]rival, len(rows))
		for i, r := range rows {
			found[i] = rival{d, h, places[r.member], math.NaN()}
			if _, _, result, ok := s.scoreAt(h, found[i].place, axis, scorer); ok && found[i].place.Miss == tie.NoMiss && result.Gap == score.NoGap {
				found[i].value = result.Value
			}
		}
		return found
	}
	add := func(found []rival) {
		for i, r := range rows {
			if r.differs(found[i].value) {
				r.rivals = append(r.rivals, found[i])
			}
		}
	}
	for _, h := range d.Rivals[:min(len(d.Rivals), mostRivals)] {
		add(under(d, h, d.PlacesBy(h), source.Axis()))
	}
	s.addOtherBranches(rows, d, source.Axis())
	for _, other := range f.Decisions {
		theirs := s.sourceIn(s.logOf(f, other), f)
		if other == d || theirs == nil || d.Proven() || other.Doubt != tie.NoDoubt && d.Doubt == tie.NoDoubt {
			continue
		}
		// A second log of the same training agrees under one of its readings.
		agrees := slices.ContainsFunc(append([]*tie.Hypothesis{other.Best}, other.Rivals...), func(h *tie.Hypothesis) bool {
			return slices.EqualFunc(rows, under(other, h, other.PlacesBy(h), theirs.Axis()), func(r *row, found rival) bool {
				return r.reason != nil || math.IsNaN(found.value) || series.RoundsTo(r.Value, found.value) || series.RoundsTo(found.value, r.Value)
			})
		})
		if !agrees {
			add(under(other, other.Best, other.Places, theirs.Axis()))
		}
	}
}

func (s *scorer) addOtherBranches(rows []*row, d *tie.Decision, axis *training.Axis) {
	var scorer *score.Scorer
	for _, r := range rows {
		place := d.Places[r.member]
		for _, branch := range place.Others {
			if scorer == nil {
				scorer = score.New(axis, s.rule, s.Smoothing, stepsOn(axis, d.Best, d.Places))
			}
			other := tie.Place{Step: place.Step, Branch: branch}
			if _, _, result, ok := s.scoreAt(d.Best, other, axis, scorer); ok && result.Gap == score.NoGap && r.differs(result.Value) {
				r.rivals = append(r.rivals, rival{d, d.Best, other, result.Value})
			}
		}
	}
}

// differs reports whether a rival's score, or lack of one, is another than the row's.
func (r *row) differs(value float64) bool {
	if r.reason != nil {
		return !math.IsNaN(value)
	}
	return !(math.Abs(value-r.Value) <= 1e-6*math.Abs(r.Value))
}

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
		r.Guess = m.guessed || r.doubt != tie.NoDoubt || r.open != nil || len(r.rivals) > 0 || r.challenger != nil
	}
}

// doubtLeader makes a guess of the first of a group's ranked rows where files without a score may well beat it.
func (m measure) doubtLeader(ranked, unscored []*row) {
	var beyond, promising []*row
	for _, r := range unscored {
		switch gap, _ := r.reason.(explain.Gap); {
		case gap.Gap == score.PastTheEnd:
			beyond = append(beyond, r)
		case gap.Gap == score.NotLogged && m.rule == Exact:
			if near := score.New(gap.Axis, Exact, 0, nil).Closest(gap.Step, -1); near.Gap == score.NoGap && m.mode.Better(near.Value, ranked[0].Value) {
				promising = append(promising, r)
			}
		}
	}
	switch {
	case len(beyond) > 1:
		// The newest file of a live run is often ahead of the log, but two are not.
		ranked[0].mayBeBeatenBy(beyond[len(beyond)-1])
	case len(promising) > 0 && len(unscored) > 2*len(ranked):
		// The few files on evaluations are there by chance.
		ranked[0].mayBeBeatenBy(promising[0])
	}
}
