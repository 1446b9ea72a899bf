package selector

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/series"
)

// scoreByItself takes a checkpoint's own score, where no log gives it one that is better founded.
func (s *scorer) scoreByItself(r *row, mayBeRecord bool) {
	f, a := r.family, r.account()
	var source *Source
	meaning := s.meaning
	if f.Lineage != nil {
		if source = s.sourceIn(f.Lineage.Training, f); source != nil {
			meaning = source.Meaning
		}
	}
	held, sure := a.Score(meaning), !mayBeRecord
	if r.decision != nil {
		held = cmp.Or(r.decision.OwnScore(a, r.Source), held)
	}
	if (held == nil || held.Record) && f.Lineage != nil {
		if i := slices.IndexFunc(f.Lineage.Earned[a.Checkpoint], func(e inside.Earned) bool { return e.Meaning == meaning }); i >= 0 {
			held, sure = &f.Lineage.Earned[a.Checkpoint][i].Score, f.Lineage.Earned[a.Checkpoint][i].Sure
		}
	}
	if source != nil && len(source.Terms()) > 1 {
		held = sumOf(source, f.Lineage, a)
	}
	switch {
	case held == nil && r.decision == nil:
		r.reason = s.whyUnscored(r, source)
	case held == nil:
	case !series.Finite(held.Value):
		r.reason = explain.NotANumber{Score: held}
	default:
		r.takeOwn(held, source, sure)
	}
}

// sumOf returns a checkpoint's point on a curve that combines several of its scores.
func sumOf(source *Source, lineage *inside.Lineage, a *inside.Account) *inside.Score {
	if point, ok := source.Curve().Line().AtStep(lineage.Steps[a.Checkpoint]); ok && a.Score(source.Terms()[0].Meaning) != nil {
		return &inside.Score{Tag: source.Tag, Meaning: source.Meaning, Value: point.Value}
	}
	return nil
}

func (r *row) takeOwn(held *inside.Score, source *Source, sure bool) {
	strayed := r.decision != nil && r.decision.Places[r.member].Miss != tie.NoMiss
	if r.decision == nil || strayed || r.presumed() {
		r.Training, r.Source, r.Step = nil, source, nil
		if source != nil {
			r.Training = r.family.Lineage.Training
			if step, ok := r.family.Lineage.Steps[r.account().Checkpoint]; ok {
				r.Step = &step
			}
		}
	}
	r.held, r.Value, r.Raw, r.Points, r.at.Branch = held, held.Value, nil, 0, -1
	r.reason, r.doubt, r.open, r.rivals, r.cautions = nil, tie.NoDoubt, nil, nil, nil
	if strayed {
		r.cautions = append(r.cautions, explain.OwnScoreOnly)
	}
	if !sure {
		r.doubtBecause(explain.FirstToHoldRecord)
	}
}

func (s *scorer) whyUnscored(r *row, stored *Source) explain.Reason {
	f := r.family
	if len(f.Decisions) > 0 {
		r.Training = f.Decisions[0].Training
	} else if f.Counts() {
		r.Step = &r.account().Name.Numbers[f.Main()].Whole
	}
	switch {
	case f.Nickname == discover.Blended:
		return explain.Blend
	case stored != nil && len(r.account().Records) > 0:
		return explain.OnlyRecord
	case stored != nil:
		return explain.NoOwnScore
	case len(f.Decisions) > 0:
		return explain.NoMetric{Log: r.Training, Metric: s.name}
	case len(r.account().Scores) > 0 && f.Lineage != nil:
		return explain.NoMetric{Metric: s.name}
	}
	return explain.NoLog{Family: f}
}
