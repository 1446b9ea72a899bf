package selector

import (
	"path"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// Line returns the points that stand for a source: the last training's, without a closing evaluation.
func (t *Training) Line(source *Source) series.Points {
	return t.axis(source, t.trainer).curve.Line()
}

// SharesSteps reports whether two of the training's sources count the same thing on x.
func (t *Training) SharesSteps(a, b *Source) bool {
	return t.axis(a, t.trainer).sharesSteps(t.axis(b, t.trainer))
}

// Counterpart returns the training curve of the same quantity as a held-out source, or nil.
func (t *Training) Counterpart(source *Source) *Source {
	if !source.Split.HeldOut() || source.Decoy {
		return nil
	}
	for _, other := range t.Sources {
		if other.Quantity == source.Quantity && !other.Split.HeldOut() && other.Len() > 1 && t.SharesSteps(source, other) {
			return other
		}
	}
	return nil
}

// Best returns the best point of a source.
func (t *Training) Best(source *Source, mode metric.Mode) (series.Point, bool) {
	best := bestPoints(t.Line(source), mode, 0, 1)
	if len(best) == 0 {
		return series.Point{}, false
	}
	return best[0], true
}

// StepOn returns where a scored entry lies on another source of its training, which may count steps differently.
func (e *Entry) StepOn(source *Source) (int64, bool) {
	from, to := e.axis(), e.Training.axis(source, e.Training.trainer)
	if from.sharesSteps(to) {
		return *e.Step, true
	}
	step, _, ok := from.carry(*e.Step, to)
	return step, ok
}

// Reading returns the last point of a source up to a scored entry, and whether it is at the entry's own step.
func (e *Entry) Reading(source *Source) (point series.Point, exact, ok bool) {
	step, ok := e.StepOn(source)
	if !ok {
		return series.Point{}, false, false
	}
	a := e.Training.axis(source, e.Training.trainer)
	if points := occurrences(a.curve, step); len(points) > 0 {
		return points[len(points)-1].Point, true, true
	}
	point, ok = a.curve.Line().AtOrBefore(step)
	return point, false, ok && a.reaches(step)
}

// Matches reports whether a checkpoint is the one that an expected name stands for.
// A * stands for anything, but the number that the name gives must be the checkpoint's own counter.
func (c *Checkpoint) Matches(expected string) bool {
	if base := path.Base(c.Path); base == expected || !glob(expected, base) {
		return base == expected
	}
	f, given := c.family, parseName(expected, "").numbers
	return f.role == weightsRole && slices.ContainsFunc([]int{f.step, f.epoch, f.counter}, func(slot int) bool {
		return slot >= 0 && slices.ContainsFunc(given, func(num number) bool { return num.whole == c.name.numbers[slot].whole })
	})
}

// Metrics returns the names that the trainings can be ranked by, the best judges first.
func Metrics(trainings []*Training) []*Source {
	seen := map[string]bool{}
	var sources []*Source
	for _, t := range trainings {
		for _, source := range t.Sources {
			if !seen[source.Name] && !source.IsCopy() {
				seen[source.Name] = true
				sources = append(sources, source)
			}
		}
	}
	slices.SortStableFunc(sources, compareJudges)
	return sources
}

// IsCopy reports whether a source only repeats a more precise one.
func (s *Source) IsCopy() bool { return s.Series[0].Original != nil }

// SameTraining reports whether two checkpoints descend from one start, so that their weights line up.
func SameTraining(a, b *Entry) bool {
	one, other := a.Checkpoint.family, b.Checkpoint.family
	if a.Training == nil || b.Training == nil {
		return one.dir == other.dir && one.model == other.model && slices.Equal(one.identity, other.identity) && (one == other || len(one.identity) == 0)
	}
	return a.Training == b.Training && a.start == b.start && one.model == other.model
}

// Numbered reports whether a checkpoint's name holds a step, an epoch or a value.
func (c *Checkpoint) Numbered() bool { return c.family.counts() || len(c.family.values) > 0 }
