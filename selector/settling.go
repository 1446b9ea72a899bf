package selector

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// spellings returns the corrections that may stand for a hypothesis about a family, the shortest first.
func spellings(h *tie.Hypothesis, family string) []Override {
	for name, via := range landmarks {
		if h.Tie.Via == via {
			return []Override{{Family: family, At: name}}
		}
	}
	plain := Override{Family: family, Offset: new(h.Tie.Shift + h.Tie.Offset), Scale: h.Tie.Scale}
	withUnit := plain
	if withUnit.Unit = Epoch; h.Tie.Via == trainer.Direct {
		withUnit.Unit = Step
	}
	withNumber := withUnit
	withNumber.Number = max(int(h.Counter)+1, 0)
	return []Override{plain, withUnit, withNumber}
}

// trying returns the decision that a correction leads to, if that puts a row on a hypothesis's axis at a step, or nil.
func (t *table) trying(o Override, r *row, h *tie.Hypothesis, step int64) *tie.Decision {
	if !o.correction().Fits(r.family.Family) {
		return nil
	}
	f := t.join.Corrected(r.family, o.correction(), t.logs)
	i := slices.IndexFunc(f.Decisions, func(d *tie.Decision) bool { return d.Best.Axis == h.Axis })
	if f.Role != discover.Competing || i < 0 || f.Decisions[i].Places[r.member].Step != step {
		return nil
	}
	return f.Decisions[i]
}

// adopting returns a correction that has been tried, and does put a row where a rival does.
func (t *table) adopting(r *row, reading rival) (Override, bool) {
	h, best := reading.hypothesis, r.decision.Best
	if reading.decision != r.decision || h == best {
		log := h.Axis.LogOf(max(reading.place.Branch, 0), reading.place.Step).Name
		return Override{Family: r.family.ID(), Log: log}, log != best.Axis.LogOf(max(r.decision.Places[r.member].Branch, 0), reading.place.Step).Name
	}
	for _, o := range spellings(h, r.family.ID()) {
		if t.trying(o, r, h, reading.place.Step) != nil {
			return o, true
		}
	}
	return Override{}, false
}

// confirming returns a correction that has been tried, and leaves a row sure where it is, or nil.
// The leader's needs no family, and so settles a whole sweep that counts alike.
func (t *table) confirming(r *row, leads bool) *Override {
	best, place, family := r.decision.Best, r.decision.Places[r.member], r.family.ID()
	candidates := spellings(best, family)
	if r.doubt.IsAboutTheLog() || slices.ContainsFunc(r.rivals, func(other rival) bool { return other.decision != r.decision || other.hypothesis == best }) {
		candidates = slices.Insert(candidates, 0, Override{Family: family})
		for i := range candidates {
			candidates[i].Log = best.Axis.LogOf(place.Branch, place.Step).Name
		}
	}
	for _, o := range candidates {
		d := t.trying(o, r, best, place.Step)
		if d == nil || len(d.Rivals) > 0 || d.Doubt != tie.NoDoubt || d.Places[r.member].Branch != place.Branch || len(d.Places[r.member].Others) > 0 {
			continue
		}
		if leads && o.Log == "" {
			o.Family = ""
		}
		return &o
	}
	return nil
}
