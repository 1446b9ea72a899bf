package selector

import (
	"cmp"
	"path"
	"slices"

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
	r.admitTemplate()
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

// admitTemplate lets files that the user's template names compete, even if they look like resume state.
func (r *ranker) admitTemplate() {
	if r.options.Template == "" {
		return
	}
	template := compileTemplate(r.options.Template)
	for i, f := range r.families {
		if _, ok := template.match(f.first()); ok && f.role == stateRole && f.convention != nil && f.convention.State {
			copied := *f
			copied.role = weightsRole
			r.families[i] = &copied
		}
	}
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
	sortEntries(r.Entries, r.compare)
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
		sortEntries(r.Entries, func(a, b *Entry) int { return cmp.Compare(position[a.Group], position[b.Group]) })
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
	sortEntries(r.Unscored, byPath)
	sortEntries(r.Aliases, func(a, b *Entry) int {
		return cmp.Or(compareBool(a.Checkpoint.family.role == stateRole, b.Checkpoint.family.role == stateRole), byPath(a, b))
	})
}

func sortEntries(entries []Entry, compare func(a, b *Entry) int) {
	slices.SortStableFunc(entries, func(a, b Entry) int { return compare(&a, &b) })
}
