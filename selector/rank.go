package selector

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/order"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// ranker holds the state of one call to Rank.
type ranker struct {
	*Catalog
	options Options
	Ranking
	// families are those that were kept.
	families []*family
	fits     map[*family]*fit
	// explained records which rules already have a sentence.
	explained map[string]bool
}

// Rank answers a question.
func (c *Catalog) Rank(options Options) Ranking {
	r := &ranker{Catalog: c, options: options, fits: map[*family]*fit{}, explained: map[string]bool{}}
	r.keep()
	r.fitAll()
	r.chooseMetric()
	if slices.ContainsFunc(r.families, r.competes) {
		r.rankCheckpoints()
	} else {
		r.rankSteps()
	}
	r.listOthers()
	r.addNotes()
	return r.Ranking
}

// competes reports whether a family's names hold anything to rank by.
func (r *ranker) competes(f *family) bool {
	return f.role == weightsRole && (f.counts() || len(f.values) > 0 || r.fits[f] != nil)
}

// keep applies the filter on runs. It comes after the join, so that no checkpoint moves to another model's log.
func (r *ranker) keep() {
	kept := func(name string) bool {
		return len(r.options.Runs) == 0 || slices.ContainsFunc(r.options.Runs, func(folder string) bool { return series.Within(name, folder) })
	}
	narrowed := map[*Training]*Training{}
	narrow := func(t *Training) *Training {
		if _, known := narrowed[t]; !known {
			narrowed[t] = t.only(func(run *series.Run) bool { return kept(run.Name()) })
		}
		return narrowed[t]
	}
	for _, t := range r.Catalog.Trainings {
		if narrow(t) != nil {
			r.Ranking.Trainings = append(r.Ranking.Trainings, narrow(t))
		}
	}
	for _, f := range r.Catalog.families {
		if len(r.options.Runs) == 0 {
			r.families = append(r.families, f)
			continue
		}
		copied := *f
		rivals := slices.DeleteFunc(slices.Clone(f.rivals), func(t *Training) bool { return narrow(t) == nil })
		switch {
		case len(rivals) == 1:
			// Keeping one run is how the user settles which of several logs is meant.
			copied.assignment = assignment{training: narrow(rivals[0])}
			copied.adopt()
		case f.training != nil && narrow(f.training) != nil:
			copied.training = narrow(f.training)
		case f.training != nil || !kept(f.members[0].Path) && len(rivals) == 0:
			continue
		}
		r.families = append(r.families, &copied)
	}
}

// only returns the training with just the runs that pass, or nil if they hold nothing.
func (t *Training) only(passes func(*series.Run) bool) *Training {
	runs := slices.DeleteFunc(slices.Clone(t.Runs), func(run *series.Run) bool { return !passes(run) })
	if len(runs) == len(t.Runs) {
		return t
	}
	if t.parts != nil {
		var parts []*Training
		for _, part := range t.parts {
			if part = part.only(passes); part != nil {
				parts = append(parts, part)
			}
		}
		if parts == nil {
			return nil
		}
		return merge(parts)
	}
	var sources []*Source
	for _, source := range t.Sources {
		if passes(source.Run) {
			sources = append(sources, new(*source))
		}
	}
	if sources == nil {
		return nil
	}
	narrowed := &Training{Name: t.Name, Runs: runs, start: t.start}
	narrowed.setSources(sources, false)
	return narrowed
}

// fitAll ties each family to its training's own default metric, which is where conventions hold.
func (r *ranker) fitAll() {
	sure := map[string]Tie{}
	for _, f := range r.families {
		if f.training == nil || f.role == aliasRole {
			continue
		}
		anchors := []*Source{f.training.Find(r.options.Metric), f.training.trainingLoss()}
		if found, ok := f.training.defaultMetric(f.trainer); ok {
			anchors = slices.Insert(anchors, 0, f.training.Find(found.name))
		}
		if found := newFitter(f, f.training, r.options.Override).bestOf(anchors); found != nil {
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

// chooseMetric settles the metric, its direction and the scoring rule.
func (r *ranker) chooseMetric() {
	chosen := choice{name: r.options.Metric}
	if chosen.name == "" {
		chosen = r.defaultMetric()
	}
	r.Metric, r.Mode, r.Score = chosen.name, chosen.mode, Exact
	if training, f := r.example(); training != nil {
		source, trainer, count := training.Find(r.Metric), training.trainer, 0
		if f != nil {
			trainer, count = cmp.Or(f.trainer, trainer), len(f.members)
		}
		r.Metric = source.Name
		r.Mode, r.ModeGuessed = training.direction(source, trainer)
		if found := r.fits[f]; found == nil || found.checked < 0 || found.axis.source != source {
			r.Score = training.defaultRule(source, trainer, count)
		}
	} else if i := slices.IndexFunc(r.families, func(f *family) bool { return f.valueFor(r.Metric) >= 0 }); i >= 0 {
		r.Mode, r.ModeGuessed = r.families[i].valueDirection(r.families[i].valueFor(r.Metric))
	}
	if r.options.Mode != "" {
		r.Mode, r.ModeGuessed = r.options.Mode, false
	}
	r.Mode, r.Score = cmp.Or(r.Mode, metric.Describe(r.Metric).Mode, metric.Min), cmp.Or(r.options.Score, r.Score)
}

// example returns a training that has the metric, with checkpoints if there is one.
func (r *ranker) example() (*Training, *family) {
	for _, f := range r.families {
		if r.competes(f) && f.training.Find(r.Metric) != nil {
			return f.training, f
		}
	}
	for _, t := range r.Ranking.Trainings {
		if t.Find(r.Metric) != nil {
			return t, nil
		}
	}
	return nil, nil
}

// defaultMetric takes the strongest claim, and among equals the one that covers the most checkpoints.
func (r *ranker) defaultMetric() choice {
	votes := map[choice]int{}
	for _, f := range r.families {
		if found, ok := r.familyMetric(f); ok && r.competes(f) {
			found.mode = ""
			votes[found] += len(f.members)
		}
	}
	if len(votes) == 0 {
		for _, t := range r.Ranking.Trainings {
			if found, ok := t.defaultMetric(nil); ok {
				found.mode = ""
				votes[found]++
			}
		}
	}
	if len(votes) == 0 {
		return choice{}
	}
	return slices.MinFunc(slices.Collect(maps.Keys(votes)), func(a, b choice) int {
		return cmp.Or(cmp.Compare(a.strength, b.strength), cmp.Compare(votes[b], votes[a]), strings.Compare(a.name, b.name))
	})
}

func (r *ranker) familyMetric(f *family) (choice, bool) {
	if f.training == nil {
		slot := f.mainValue()
		if slot < 0 || len(r.Ranking.Trainings) > 0 {
			return choice{}, false
		}
		return choice{name: f.valueName(slot)}, true
	}
	if slot := f.mainValue(); slot >= 0 && f.valueLabel(slot) != "" {
		source := newFitter(f, f.training, Override{}).labelled(slot)
		if found := r.fits[f]; source == nil && found != nil && found.agreeing > 0 && found.checked == slot {
			source = found.axis.source
		}
		if source != nil && !source.Decoy {
			return choice{name: source.Name, strength: declared}, true
		}
		if !f.counts() {
			return choice{name: f.valueName(slot), strength: inferred + int(metric.Training)}, true
		}
	}
	return f.training.defaultMetric(f.trainer)
}

func (r *ranker) rankCheckpoints() {
	type curveKey struct {
		training *Training
		group    string
	}
	curves := map[curveKey][]*placed{}
	var all []*placed
	for _, f := range r.families {
		if !r.competes(f) {
			continue
		}
		for _, p := range r.place(f) {
			if all = append(all, p); p.axis != nil && p.problem == "" {
				key := curveKey{f.training, p.Group}
				curves[key] = append(curves[key], p)
			}
		}
	}
	for _, group := range curves {
		r.scoreAll(group)
	}
	r.Entries = make([]Entry, 0, len(all))
	for _, p := range r.withoutDuplicates(all) {
		if len(r.options.Unready) > 0 && slices.ContainsFunc(p.Checkpoint.Files, func(file string) bool { return r.options.Unready[file] }) {
			p.problem = "it is still being written"
		}
		if p.Reason = p.problem; p.problem == "" {
			r.Entries = append(r.Entries, p.Entry)
			continue
		}
		if p.Value, p.Raw = 0, nil; p.axis != nil {
			p.Step = &p.step
		}
		r.Unscored = append(r.Unscored, p.Entry)
	}
	r.order()
}

// withoutDuplicates lists a "best" copy of a numbered checkpoint as an alias, so that one model takes one place.
func (r *ranker) withoutDuplicates(all []*placed) []*placed {
	type key struct {
		training *Training
		group    string
		step     int64
		value    float64
	}
	if !slices.ContainsFunc(r.families, func(f *family) bool { return f.nicknamed && r.competes(f) }) {
		return all
	}
	originals := map[key]*placed{}
	for _, p := range all {
		if p.problem == "" && p.Step != nil && !p.Checkpoint.family.nicknamed {
			originals[key{p.Training, p.Group, *p.Step, p.Value}] = p
		}
	}
	return slices.DeleteFunc(all, func(p *placed) bool {
		if p.problem != "" || p.Step == nil || !p.Checkpoint.family.nicknamed {
			return false
		}
		original := originals[key{p.Training, p.Group, *p.Step, p.Value}]
		if original != nil {
			r.Aliases = append(r.Aliases, Entry{Checkpoint: p.Checkpoint, Reason: "saved at the same step as " + path.Base(original.Checkpoint.Path)})
		}
		return original != nil
	})
}

// order sorts entries best first, group by group, and numbers them.
func (r *ranker) order() {
	order.StableLarge(r.Entries, r.compare)
	position := map[string]int{}
	counts := map[string]int{}
	for i := range r.Entries {
		e := &r.Entries[i]
		if counts[e.Group]++; counts[e.Group] == 1 {
			position[e.Group] = i
		}
		e.Rank = counts[e.Group]
		e.Chosen = r.options.Top == 0 || e.Rank <= r.options.Top
	}
	if len(counts) > 1 {
		order.StableLarge(r.Entries, func(a, b *Entry) int { return cmp.Compare(position[a.Group], position[b.Group]) })
		return
	}
	for i := range r.Entries {
		r.Entries[i].Group = ""
	}
}

// compare puts the better entry first. A tie goes to the earlier.
func (r *ranker) compare(a, b *Entry) int {
	switch {
	case a.Value != b.Value:
		return compareBool(r.Mode.Better(b.Value, a.Value), r.Mode.Better(a.Value, b.Value))
	case a.Step != nil && b.Step != nil:
		return cmp.Compare(*a.Step, *b.Step)
	}
	return 0
}

// listOthers lists the files that take no rank.
func (r *ranker) listOthers() {
	models := map[string]bool{}
	for _, f := range r.families {
		if r.competes(f) {
			models[f.model], models[f.dir+"/"] = true, true
		}
	}
	for _, f := range r.families {
		if r.competes(f) {
			continue
		}
		for _, c := range f.members {
			entry := Entry{Checkpoint: c, Training: f.training, Reason: "its name holds no step or epoch"}
			switch {
			case f.role == stateRole:
				entry.Reason = "resume state, not a model to use"
			case f.role == aliasRole && len(c.name.numbers) > 0:
				entry.Reason = "a copy of the newest weights, or the starting point"
			case f.role == weightsRole && f.model != "" && !models[f.model] && !models[f.dir+"/"]:
				r.Unscored = append(r.Unscored, entry)
				continue
			}
			r.Aliases = append(r.Aliases, entry)
		}
	}
	byPath := func(a, b *Entry) int { return NaturalCompare(a.Checkpoint.Path, b.Checkpoint.Path) }
	order.StableLarge(r.Unscored, byPath)
	order.StableLarge(r.Aliases, func(a, b *Entry) int {
		return cmp.Or(compareBool(a.Checkpoint.family.role == stateRole, b.Checkpoint.family.role == stateRole), byPath(a, b))
	})
}
