package selector

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/score"
)

// mostNoted bounds the trainings and files that get notes of their own.
const mostNoted = 3

// notes says what a careful colleague would say about the ranking, and adds the cautions that go with it.
func (t *table) notes(trainings []*Training) (notes []string, unsaved *Entry) {
	several := len(t.logs) > 1
	if t.guessed {
		notes = append(notes, explain.GuessedDirection(t.name, t.mode))
	}
	if unsaved = t.unsaved(trainings); unsaved != nil {
		notes = append(notes, explain.Unsaved(*unsaved.Step, explain.In(unsaved.Training, several), t.name, unsaved.Value))
	}
	notes = append(notes, t.notesOnFiles()...)
	var noted []*Source
	for i, r := range t.ranked {
		if r.Source == nil {
			continue
		}
		if r.isAfterNaN() {
			r.cautions = append(r.cautions, explain.AfterNaN)
		}
		if r.Rank == 1 && i+1 < len(t.ranked) && t.ranked[i+1].Rank == 2 {
			if note, tooClose := t.closeLeaders(r, t.ranked[i+1]); tooClose && i == 0 {
				notes = append(notes, note)
			}
		}
		if r.Chosen && len(noted) < mostNoted && !slices.Contains(noted, r.Source) {
			noted, notes = append(noted, r.Source), append(notes, explain.Training(r.Source.Axis(), explain.In(r.Training, several))...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(notes, func(note string) bool {
		repeated := seen[note]
		seen[note] = true
		return repeated
	}), unsaved
}

func (t *table) notesOnFiles() []string {
	var picks, broken []string
	for _, r := range t.rows {
		if r.Chosen && r.reason != nil && len(picks) < mostNoted {
			picks = append(picks, explain.Picked(r.Checkpoint.Path, r.reason))
		}
		if r.Broken && r.reason == nil && len(broken) < mostNoted && t.makesTheTop(r.Value) {
			broken = append(broken, explain.BrokenLeader(r.Checkpoint.Path, explain.Broken{Account: r.account()}))
		}
	}
	files := 0
	for _, count := range t.found.DataSets {
		files += count
	}
	if files > 0 {
		picks = append(picks, explain.DataSet(files, slices.Min(slices.Collect(maps.Keys(t.found.DataSets))), len(t.found.DataSets)))
	}
	return append(broken, picks...)
}

func (r *row) isAfterNaN() bool {
	loss := r.Training.Loss()
	if loss == nil {
		return false
	}
	first, ok := loss.Axis().FirstNaN()
	if !ok {
		return false
	}
	step, ok := r.StepOn(loss)
	return ok && step >= first && step > loss.Axis().First().Step
}

func (t *table) closeLeaders(first, second *row) (note string, tooClose bool) {
	if first.Step == nil {
		return "", false
	}
	gap, noise := math.Abs(first.Value-second.Value), score.Noise(first.Source.Axis(), t.rule, t.Smoothing, *first.Step, first.Points)
	if gap >= noise {
		return "", false
	}
	second.cautions = append(second.cautions, explain.WithinNoise)
	a, b := first.label(), second.label()
	if path.Base(a) != path.Base(b) && first.Training == second.Training {
		a, b = path.Base(a), path.Base(b)
	}
	return explain.CloseLeaders(a, b, gap, noise), true
}

func (r *row) label() string {
	if r.Checkpoint != nil {
		return r.Checkpoint.Path
	}
	return fmt.Sprintf("step %d", *r.Step)
}

// unsaved returns the logged step that beats every checkpoint and has no file, or nil.
func (t *table) unsaved(trainings []*Training) *Entry {
	if t.rule == Mean || t.rule == Smoothed || t.stepsOnly || t.Exclude != nil || len(t.ranked) == 0 {
		return nil
	}
	// A log that no checkpoint is known to be from may be a second record of one that has them.
	used := map[*Training]bool{}
	for _, r := range t.rows {
		if r.Training != nil && r.Source != nil {
			for _, part := range r.Training.Parts() {
				used[part] = true
			}
		}
	}
	best := row{Entry: t.ranked[0].Entry}
	for _, whole := range t.Trainings {
		source := t.sourceIn(t.narrow(whole), nil)
		if source == nil || source.IsFact() || !used[whole] && len(trainings) <= 2*len(used) {
			continue
		}
		if point, ok := source.Axis().Best(t.mode); ok && t.mode.Better(point.Value, best.Value) && best.differs(point.Value) && !t.ranked[0].wasScoredAt(source, point.Step) {
			best.Entry = Entry{Training: whole, Source: source, Step: &point.Step, Value: point.Value}
		}
	}
	// A broken or unfinished file, or one whose place is open, may be from there.
	hasFile := slices.ContainsFunc(t.rows, func(r *row) bool {
		return (r.Broken && r.reason == nil || r.reason == explain.StillWritten) && !best.differs(r.Value) ||
			!r.aside && slices.ContainsFunc(r.rivals, func(other rival) bool { return !best.differs(other.value) })
	})
	if best.Checkpoint != nil || hasFile {
		return nil
	}
	return &best.Entry
}
