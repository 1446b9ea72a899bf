// Package training turns runs into trainings: it joins splits and copies, resolves what a curve's points
// stand for, and says which metric judges a model.
package training

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/series"
)

// Training is the logs of one training: its train and validation folders, and their copies in other formats.
type Training struct {
	// Name is the folder or file that its logs have in common.
	Name string
	// Runs has the most precise first, and its config files last.
	Runs []*series.Run
	// Sources lists every series, sorted by tag, the best judge of each tag first.
	Sources []*Source
	// Trainer wrote the log, going by its tags. It may be nil.
	Trainer *trainer.Trainer
	// Start and End are its first and last wall times, or 0.
	Start, End float64

	byName     map[string]*Source
	byQuantity map[string][]*Source
	// judges are the sources, the best judge first.
	judges []*Source
	// parts are the trainings that this one was merged from, in order.
	parts []*Training
	// epochs says which epoch each step is in; loss is the main loss on the training data. Either may be nil.
	epochs, loss *Source
	// means holds the sources that stand for a pattern, once they have been asked for.
	means map[string]*Source
}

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

// Merge joins logs that may be legs of one training, or trainings that wrote to one place. They are given in order.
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

// Continues reports whether t began after another training, within its steps or just past them, and ran further.
func (t *Training) Continues(earlier *Training) bool {
	theirs := earlier.judges[0]
	own := t.byName[theirs.Name]
	if own == nil || t.Start < earlier.End {
		return false
	}
	line, before := own.Curve().Line(), theirs.Curve().Line()
	gap := max(before.Spacing(), 1)
	return line.First().Step > before.First().Step+gap && line.First().Step <= before.Last().Step+2*gap && line.Last().Step > before.Last().Step
}

// RanApartFrom reports whether two trackers' times show that they cannot be records of one training.
func (t *Training) RanApartFrom(other *Training) bool {
	timed := func(t *Training) bool {
		return t.Start > 0 && t.Runs[0].Format.Traits().Tracker && !t.judges[0].IsFact()
	}
	return timed(t) && timed(other) && (t.End < other.Start || other.End < t.Start) && t.judges[0].Split.HeldOut() == other.judges[0].Split.HeldOut()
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

// Parts returns the trainings that t was merged from, or t itself.
func (t *Training) Parts() []*Training {
	if t.parts != nil {
		return t.parts
	}
	return []*Training{t}
}

// FolderName returns the name of a training's folder, which some trainers put in their checkpoints' names.
func (t *Training) FolderName(root string) string {
	name := path.Join(root, t.Name)
	if t.Runs[0].File != "" && path.Base(name) == t.Runs[0].File || path.Base(name) == "eval" {
		name = path.Dir(name)
	}
	if name == "." {
		return ""
	}
	return path.Base(name)
}

func commonFolder(a, b string) string {
	return path.Join(append([]string{"."}, strings.Split(a, "/")[:series.SharedDepth(a, b)]...)...)
}

// Find returns the source with a name, or else the one that means the same, as eval_loss does for eval/loss.
// A name with a * stands for the mean of its matches. The training may be nil.
func (t *Training) Find(name string) *Source {
	if t == nil || name == "" {
		return nil
	}
	if source := t.byName[name]; source != nil {
		return source
	}
	if strings.Contains(name, "*") {
		return t.meanOf(name)
	}
	return t.Like(metric.Describe(name))
}

// Like returns the best judge with a meaning, or nil.
func (t *Training) Like(meaning metric.Meaning) *Source {
	for _, s := range t.byQuantity[meaning.Quantity] {
		if s.Decoy == meaning.Decoy && s.EMA == meaning.EMA && (s.Split == meaning.Split || s.Split == metric.Unstated && meaning.Split == metric.Training) {
			return s
		}
	}
	return nil
}

// OfQuantity returns the sources that measure a quantity, the best judge first.
func (t *Training) OfQuantity(quantity string) []*Source { return t.byQuantity[quantity] }

// WrittenBy reports whether the log has a mark of a trainer. The training may be nil.
func (t *Training) WrittenBy(row *trainer.Trainer) bool {
	return t != nil && (path.Base(t.Runs[0].Dir) == row.LogFolder || slices.ContainsFunc(row.Tags, func(tag string) bool { return len(t.matching(tag)) > 0 }))
}

// matching returns the sources whose tags fit a pattern.
func (t *Training) matching(pattern string) []*Source {
	prefix, _, wild := strings.Cut(pattern, "*")
	if !wild {
		if source := t.byName[pattern]; source != nil {
			return []*Source{source}
		}
		return nil
	}
	var found []*Source
	from, _ := slices.BinarySearchFunc(t.Sources, prefix, func(s *Source, prefix string) int { return strings.Compare(s.Tag, prefix) })
	for _, source := range t.Sources[from:] {
		if !strings.HasPrefix(source.Tag, prefix) {
			break
		}
		if source.Name == source.Tag && trainer.Glob(pattern, source.Tag) {
			found = append(found, source)
		}
	}
	return found
}

// Epochs returns the series that says which epoch each step is in, or nil.
func (t *Training) Epochs() *Source { return t.epochs }

// Loss returns the main loss on the training data, or nil.
func (t *Training) Loss() *Source { return t.loss }

// Judges returns the sources, the best judge of a model first.
func (t *Training) Judges() []*Source { return t.judges }

// Line returns the points that stand for a source: the last training's, without a closing evaluation.
func (*Training) Line(source *Source) series.Points { return source.Axis().Curve.Line() }

// SharesSteps reports whether two of the training's sources count the same thing on x.
func (*Training) SharesSteps(a, b *Source) bool { return a.Axis().SharesSteps(b.Axis()) }

// Counterpart returns the training curve of the same quantity as a held-out source, or nil.
func (t *Training) Counterpart(source *Source) *Source {
	if !source.Split.HeldOut() || source.Decoy {
		return nil
	}
	for _, other := range t.byQuantity[source.Quantity] {
		if !other.Split.HeldOut() && other.Len() > 1 && t.SharesSteps(source, other) {
			return other
		}
	}
	return nil
}

// Best returns the best point of a source.
func (t *Training) Best(source *Source, mode metric.Mode) (series.Point, bool) {
	return source.Axis().Best(mode)
}
