package tie

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Decision is where a family lies on one training.
type Decision struct {
	*Case
	Best *Hypothesis
	// Rivals are the other hypotheses that stand, the likeliest first.
	Rivals []*Hypothesis
	// Why holds the findings on Best.
	Why   []Finding
	Doubt Doubt
	// Places says where Best puts each member.
	Places []Place

	// bits adds up Why by tier.
	bits [tiers]float64
	// bound are the scores of the checkpoints that Best finds in the log.
	bound []Binding
	// fits are the skews under which the files' times agree with Best.
	fits []timeFit
}

type weighed struct {
	*Hypothesis
	why   []Finding
	bits  [tiers]float64
	total float64
}

// at returns the bits that a tier goes by. Times can be disturbed, so they never overrule a value that matches.
func (w *weighed) at(tier Tier) float64 {
	if tier == Times {
		return w.bits[Times] + w.bits[Logged]
	}
	return w.bits[tier]
}

// Decide answers a question. It returns nil where no hypothesis stands.
func Decide(q Question) *Decision {
	c, ok := newCase(q)
	if !ok {
		return nil
	}
	var standing []*weighed
	for _, h := range c.hypotheses() {
		if w, vetoed := c.weigh(h); !vetoed {
			standing = append(standing, w)
		}
	}
	if len(standing) == 0 {
		return nil
	}
	for tier := range Habit {
		lead := slices.MaxFunc(standing, func(a, b *weighed) int { return cmp.Compare(a.at(tier), b.at(tier)) }).at(tier)
		standing = slices.DeleteFunc(standing, func(w *weighed) bool { return lead-w.at(tier) >= decisive })
	}
	slices.SortStableFunc(standing, func(a, b *weighed) int { return cmp.Compare(b.total, a.total) })
	d := &Decision{Case: c, Best: standing[0].Hypothesis, Why: standing[0].why, bits: standing[0].bits}
	for _, rival := range standing[1:] {
		if !rival.agreesWith(d.Best) {
			d.Rivals = append(d.Rivals, rival.Hypothesis)
		}
	}
	d.Doubt = d.doubt()
	d.bound, d.fits = d.boundBy(d.Best), d.timeFits(d.Best)
	d.Places = d.PlacesBy(d.Best)
	return d
}

func (c *Case) weigh(h *Hypothesis) (w *weighed, vetoed bool) {
	w = &weighed{Hypothesis: h}
	for _, e := range allEvidence {
		finding := e.weigh(c, h)
		if finding.Veto && (e.tier == Corrected || !c.Correction.changesTie()) {
			return nil, true
		}
		if finding.Bits != 0 || finding.Doubt != NoDoubt || finding.Confirms {
			finding.Tier = e.tier
			w.why, w.total = append(w.why, finding), w.total+finding.Bits
			w.bits[e.tier] += finding.Bits
		}
	}
	slices.SortStableFunc(w.why, func(a, b Finding) int { return cmp.Compare(a.Tier, b.Tier) })
	return w, false
}

func (d *Decision) doubt() Doubt {
	confirmed := d.Proven() || slices.ContainsFunc(d.Why, func(f Finding) bool { return f.Confirms })
	for _, f := range d.Why {
		if f.Doubt != NoDoubt && !d.Proven() && (!confirmed || f.Doubt.IsAboutTheLog()) {
			return f.Doubt
		}
	}
	return NoDoubt
}

// Proven reports whether the files themselves, by their contents, values or times, show that they are from this log.
func (d *Decision) Proven() bool {
	return d.Correction.Log != "" || slices.ContainsFunc(d.Why, Finding.proves)
}

// SinglesOut is Proven, by evidence that tells these files from those of other runs which want the same log.
func (d *Decision) SinglesOut() bool {
	return d.Correction.Log != "" || slices.ContainsFunc(d.Why, func(f Finding) bool { return f.proves() && !f.Anonymous })
}

func (f Finding) proves() bool {
	return f.Bits >= decisive && !f.Generic && (f.Tier == Own || f.Tier == Times || f.Tier == Logged)
}

// Refuted reports whether what the files say of themselves is not in this log.
func (d *Decision) Refuted() bool {
	return !d.Correction.changesTie() && d.Correction.Log == "" && d.Contradicted()
}

// Contradicted is Refuted, whatever the user has said.
func (d *Decision) Contradicted() bool { return d.bits[Own]+d.bits[Times]+d.bits[Logged] <= -decisive }

// SoleLog returns the one log, of several that were merged, which the files are shown to be from, or nil.
func (d *Decision) SoleLog() *training.Training {
	var sole *training.Training
	for _, place := range d.Places {
		if place.Branch < 0 {
			continue
		}
		branch, log := d.Best.Axis.Curve.Branches[place.Branch], d.Best.Axis.LogOf(place.Branch, place.Step)
		if len(place.Others) > 0 || sole != nil && log != sole || log != d.Best.Axis.LogOf(place.Branch, branch.Line.First().Step) || branch.Line.Len() > branch.Own.Len() {
			return nil
		}
		sole = log
	}
	if !d.Proven() || sole == d.Training || len(d.Rivals) > 0 {
		return nil
	}
	return sole
}

// Doubted returns the decision as a guess.
func (d *Decision) Doubted(doubt Doubt) *Decision {
	doubted := *d
	doubted.Doubt = cmp.Or(d.Doubt, doubt)
	return &doubted
}

// ByNameAlone reports whether only a word such as "best" places the file.
func (d *Decision) ByNameAlone() bool { return d.Doubt == NameAlone }

// Among orders the decisions on one family, the likeliest first, and drops those that evidence rules out.
// Several may stay, since one training often leaves logs of several kinds.
func Among(decisions []*Decision) []*Decision {
	decisions = slices.DeleteFunc(slices.Clone(decisions), func(d *Decision) bool { return d == nil || d.Refuted() })
	fits := func(d *Decision) bool { return d.Proven() || d.bits[Numbers] > -decisive }
	if slices.ContainsFunc(decisions, fits) {
		decisions = slices.DeleteFunc(decisions, func(d *Decision) bool { return !fits(d) })
	}
	slices.SortStableFunc(decisions, func(a, b *Decision) int { return b.standing() - a.standing() })
	if len(decisions) > 1 && decisions[0].Proven() {
		own := decisions[0].Training
		decisions = slices.DeleteFunc(decisions, func(d *Decision) bool {
			return !d.Proven() && d.Training.RanApartFrom(own) && !d.Training.MayEvaluate(own)
		})
	}
	return decisions
}

func (d *Decision) standing() int {
	switch {
	case d.Proven() && slices.ContainsFunc(d.bound, func(b Binding) bool { return b.Score.Split.HeldOut() && b.Agreeing > b.Differing }):
		// Another log of the training may have one batch's value under the same name.
		return 3
	case d.Proven():
		return 2
	case d.Doubt == NoDoubt && len(d.Rivals) == 0:
		return 1
	}
	return 0
}

// Explains reports whether a score that the checkpoints hold is one of the log's.
func (d *Decision) Explains(score *inside.Score) bool {
	return slices.ContainsFunc(d.bound, func(b Binding) bool { return b.Score == score.Meaning && b.Agreeing > 0 })
}

// Holds reports whether the checkpoints hold their own values of a series.
func (d *Decision) Holds(source *training.Source) bool {
	return slices.ContainsFunc(d.bound, func(b Binding) bool { return b.Source == source && b.Agreeing > b.Differing })
}

// OwnScore returns the score of a checkpoint that its siblings show to be a series of the log, as the log would
// have it, or nil.
func (d *Decision) OwnScore(a *inside.Account, source *training.Source) *inside.Score {
	i := slices.IndexFunc(d.bound, func(b Binding) bool {
		return b.Source == source && b.Agreeing > 0 && (b.Origin != inside.InName || b.Agreeing > 1 && b.Differing == 0)
	})
	if i < 0 || len(d.Accounts) == 1 || a.Score(d.bound[i].Score) == nil {
		return nil
	}
	score := *a.Score(d.bound[i].Score)
	score.Value *= cmp.Or(d.bound[i].factor, 1)
	return &score
}

// Lands reports whether the log reaches any of the files.
func (d *Decision) Lands() bool { return d.Best.last() != nowhere }

// AtEnd reports whether the file is taken for the last save of its training.
func (d *Decision) AtEnd() bool { return d.Best.Tie.Via == trainer.AtEnd }

// PlacesBy returns where a hypothesis puts each member.
func (d *Decision) PlacesBy(h *Hypothesis) []Place {
	p := &placer{Case: d.Case, h: h}
	if !d.Correction.changesTie() {
		if p.bound, p.fits = d.bound, d.fits; h != d.Best {
			p.bound, p.fits = d.boundBy(h), d.timeFits(h)
		}
		if i := slices.IndexFunc(p.fits, func(fit timeFit) bool { return fit.firm }); i >= 0 {
			p.fits = p.fits[i : i+1]
		}
	}
	for _, a := range d.Accounts {
		p.saves = append(p.saves, d.locate(h, a))
	}
	places := make([]Place, len(d.Accounts))
	candidates := make([][]training.Occurrence, len(d.Accounts))
	stale := len(d.Accounts)
	if len(p.fits) == 0 && !d.Proven() {
		stale = d.firstStale()
	}
	for i, a := range d.Accounts {
		if places[i], candidates[i] = p.place(a, p.saves[i]); d.isMidEpoch(h, a) {
			places[i].Miss, candidates[i] = MidEpoch, nil
		}
		if i >= stale && places[i].Miss == NoMiss {
			candidates[i] = p.asStale(&places[i], candidates[i])
		}
	}
	p.settleRestarts(places, candidates)
	return places
}
