package selector

import (
	"cmp"
	"slices"
)

// fitAll ties each family to its training's own default metric, which is where conventions hold.
func (r *ranker) fitAll() {
	sure := map[string]Tie{}
	for _, f := range r.families {
		if f.training == nil || f.role == aliasRole {
			continue
		}
		if found := r.fitOf(f); found != nil {
			if r.fits[f] = found; found.doubt == "" && found.tie.Via != Count {
				sure[f.first().skeleton] = found.tie
			}
		}
	}
	// One script wrote a whole sweep, so a rule that is certain in one run settles a toss-up in another.
	for f, found := range r.fits {
		if tie, ok := sure[f.first().skeleton]; ok && len(found.equals) > 0 && (tie == found.tie || slices.Contains(found.equals, tie)) {
			found.tie, found.evidence, found.doubt = tie, "the runs beside it, whose names are alike", ""
		}
	}
	r.dropStrays()
}

// fitOf remembers a rule that is sure on the default metric, since no other metric would change it.
func (r *ranker) fitOf(f *family) *fit {
	plain := r.options.Override == Override{} && len(r.options.Runs) == 0
	if plain && f.settled != nil {
		return f.settled
	}
	anchors := f.training.anchors(f.trainer, r.options.Metric)
	found := newFitter(f, f.training, r.options.Override).bestOf(anchors)
	if plain && found != nil && found.doubt == "" && found.axis.source == anchors[0] && !f.mayBeStray() && found.axis.curve.Has(found.stepOf(f.members[0])) {
		f.settled = found
	}
	return found
}

func (found *fit) stepOf(c *Checkpoint) int64 {
	step, _ := found.axis.locate(found.tie, c.name.numbers[found.tie.slot].whole)
	return step
}

// anchors returns the series to tie names to, in the order to try them. Some may be nil.
func (t *Training) anchors(trainer *Trainer, asked string) []*Source {
	anchors := []*Source{nil, t.Find(asked), t.trainingLoss()}
	if found, ok := t.defaultMetric(trainer); ok {
		anchors[0] = t.Find(found.name)
	}
	return anchors
}

// dropStrays unties a lone file with a bare number, such as data_1.zip, from a log whose own checkpoints are known.
func (r *ranker) dropStrays() {
	models := map[*Training][]string{}
	for f := range r.fits {
		if f.role == weightsRole && !f.mayBeStray() {
			models[f.training] = append(models[f.training], f.model)
		}
	}
	for f, found := range r.fits {
		switch own := models[f.training]; {
		case !f.mayBeStray() || found.agreeing > 0 || found.evidence == userEvidence || slices.Contains(own, f.model):
		case own != nil:
			delete(r.fits, f)
		default:
			found.doubt = cmp.Or(found.doubt, "no sibling shows that the number in the name counts steps")
		}
	}
}

func (f *family) mayBeStray() bool {
	return len(f.members) == 1 && f.counter >= 0 && f.model != "" && (f.convention == nil || f.convention.Likely)
}

// bestOf fits against each anchor in turn until a rule puts some name on the log.
func (t *fitter) bestOf(anchors []*Source) *fit {
	var first *fit
	for _, anchor := range slices.Compact(anchors) {
		if anchor == nil {
			continue
		}
		found, ok := t.fit(anchor)
		if !ok {
			continue
		}
		result := t.try(found.tie, found.axis)
		if result.exact > 0 || result.inside > 0 && (first == nil || !first.axis.sharesSteps(found.axis)) {
			return &found
		}
		first = cmp.Or(first, &found)
	}
	return first
}
