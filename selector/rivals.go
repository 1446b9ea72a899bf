package selector

import (
	"math"
	"slices"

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
