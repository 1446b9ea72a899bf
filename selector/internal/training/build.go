package training

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/series"
)

// build makes a training of sources. Of several with one tag, split and line, the first stands, or all are chained.
func build(name string, runs []*series.Run, sources []*Source, chain bool) *Training {
	t := &Training{Name: name, Runs: runs, byName: make(map[string]*Source, len(sources)), means: map[string]*Source{}}
	for _, run := range runs {
		if start, end := run.Span(); start > 0 {
			t.Start, t.End = min(cmp.Or(t.Start, start), start), max(t.End, end)
		}
	}
	slices.SortStableFunc(sources, compareKeys)
	for _, source := range sources {
		switch last := len(t.Sources) - 1; {
		case last < 0 || compareKeys(t.Sources[last], source) != 0:
			t.add(source)
		case chain:
			t.Sources[last].Series = append(t.Sources[last].Series, source.Series...)
			t.Sources[last].logs = append(t.Sources[last].logs, source.logs...)
		case !source.IsCopy() && source.Len() > 2*t.Sources[last].Len():
			// The more precise log has only a stump of it.
			t.Sources[last].Run, t.Sources[last].Series = source.Run, source.Series
		}
	}
	all := trainer.All()
	for i := range all {
		if t.WrittenBy(&all[i]) {
			t.Trainer = &all[i]
			break
		}
	}
	t.addBlend()
	t.rankJudges()
	return t
}

func compareKeys(a, b *Source) int {
	return cmp.Or(strings.Compare(a.Tag, b.Tag), cmp.Compare(a.Split, b.Split), strings.Compare(a.line, b.line))
}

func (t *Training) add(source *Source) {
	if source.Name = source.Tag; t.byName[source.Name] != nil {
		source.Name = path.Base(source.Run.Name()) + "/" + source.Tag
	}
	if t.byName[source.Name] == nil {
		source.training, t.byName[source.Name] = t, source
		t.Sources = append(t.Sources, source)
	}
}

// Merge joins logs that may be legs of one training, or trainings that wrote to one folder. They are given in order.
func Merge(parts []*Training) *Training {
	if len(parts) == 1 {
		return parts[0]
	}
	name := parts[0].Name
	var runs []*series.Run
	var sources []*Source
	for _, part := range parts {
		name, runs = commonFolder(name, part.Name), append(runs, part.Runs...)
		for _, s := range part.Sources {
			if s.terms == nil {
				sources = append(sources, &Source{Tag: s.Tag, Run: s.Run, Meaning: s.Meaning, Series: slices.Clip(s.Series), line: s.line, logs: []*Training{part}})
			}
		}
	}
	merged := build(name, runs, sources, true)
	merged.parts = parts
	return merged
}

// Only returns the training with just the runs that pass, or nil if they hold nothing. It shares its sources.
func (t *Training) Only(passes func(*series.Run) bool) *Training {
	if !slices.ContainsFunc(t.Runs, func(run *series.Run) bool { return len(run.Series) > 0 && !passes(run) }) {
		return t
	}
	fails := func(s *Source) bool {
		return !passes(s.Run) && !slices.ContainsFunc(s.logs, func(part *Training) bool { return slices.ContainsFunc(part.Runs, passes) })
	}
	narrowed := *t
	narrowed.Runs = slices.DeleteFunc(slices.Clone(t.Runs), func(run *series.Run) bool { return !passes(run) })
	narrowed.Sources, narrowed.judges = slices.DeleteFunc(slices.Clone(t.Sources), fails), slices.DeleteFunc(slices.Clone(t.judges), fails)
	narrowed.byName, narrowed.means = map[string]*Source{}, map[string]*Source{}
	for _, s := range slices.Backward(narrowed.Sources) {
		narrowed.byName[s.Tag], narrowed.byName[s.Name] = s, s
	}
	if narrowed.byQuantity = byQuantity(narrowed.judges); len(narrowed.Sources) == 0 {
		return nil
	}
	return &narrowed
}

func commonFolder(a, b string) string {
	return path.Join(append([]string{"."}, strings.Split(a, "/")[:series.SharedDepth(a, b)]...)...)
}

// addBlend adds the measure that the trainer works out from its tags.
func (t *Training) addBlend() {
	if t.Trainer == nil {
		return
	}
	for _, blend := range t.Trainer.Blends {
		if t.byName[blend.Name] != nil || slices.ContainsFunc(blend.Terms, func(part trainer.Term) bool { return t.byName[part.Tag] == nil }) {
			continue
		}
		var terms []term
		for _, part := range blend.Terms {
			terms = append(terms, term{t.byName[part.Tag], part.Weight})
		}
		source := t.derive(blend.Name, terms)
		source.Quantity = blend.Name
		t.add(source)
		slices.SortStableFunc(t.Sources, compareKeys)
	}
}
