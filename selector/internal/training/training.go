// Package training turns runs into trainings: it joins splits and copies, resolves what a curve's points
// stand for, and says which metric judges a model.
package training

import (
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

// Prepare goes through the loss, which is the one long curve that every ranking reads. Otherwise its first use does.
func (t *Training) Prepare() {
	if t.loss != nil {
		t.loss.Axis().FirstNaN()
	}
}

// Judges returns the sources, the best judge of a model first.
func (t *Training) Judges() []*Source { return t.judges }

// Line returns the points that stand for a source: the last training's, without a closing evaluation.
func (*Training) Line(source *Source) series.Points { return source.Axis().Curve.Line() }

// SharesSteps reports whether two of the training's sources count the same thing on x.
func (*Training) SharesSteps(a, b *Source) bool { return a.Axis().SharesSteps(b.Axis()) }

// Best returns the best point of a source.
func (t *Training) Best(source *Source, mode metric.Mode) (series.Point, bool) {
	return source.Axis().Best(mode)
}

// MayEvaluate reports whether the log may be that of scoring another's checkpoints afterwards: it trained nothing.
func (t *Training) MayEvaluate(other *Training) bool {
	return t.loss == nil && other.loss != nil && t.Start >= other.Start && !other.judges[0].IsEvaluation()
}
