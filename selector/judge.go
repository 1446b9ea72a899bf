package selector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// choice is a default metric. A lower strength is the better claim.
type choice struct {
	name     string
	mode     metric.Mode
	strength int
}

const (
	declared = iota
	conventional
	// inferred is added to the split.
	inferred
)

// compareJudges orders series by how well they can judge a model.
func compareJudges(a, b *Source) int { return slices.Compare(a.demerits[:], b.demerits[:]) }

// assess lists what counts against a source as a judge, the gravest first.
func (s *Source) assess() {
	flag := func(against bool) byte { return byte(compareBool(against, false)) }
	words := strings.Count(s.Quantity, " ")
	s.demerits = [...]byte{
		flag(s.Decoy), flag(s.IsFact()), flag(s.Mode == ""),
		byte(min(s.Split, metric.Unstated)),
		// In reinforcement learning, a training loss says nothing of how good the policy is.
		flag(!s.Reward || s.Split.HeldOut()), flag(s.Part),
		byte(s.Split), flag(!s.Loss),
		flag(words > 0 && !strings.Contains(s.Quantity, "total")), byte(min(words, 255)), flag(!s.PerEpoch),
	}
}

// IsFact reports whether a series is a one-off value. A lone validation score may still be the start of a curve.
func (s *Source) IsFact() bool { return s.Len() == 1 && s.Split != metric.Validation }

// defaultMetric returns what a training would be ranked by. The trainer may be nil.
func (t *Training) defaultMetric(trainer *Trainer) (choice, bool) {
	if found, ok := t.declaredMetric(); ok {
		return found, true
	}
	best := slices.MinFunc(t.Sources, compareJudges)
	for _, row := range []*Trainer{trainer, t.trainer} {
		if row == nil {
			continue
		}
		for _, d := range row.Metrics {
			source := t.byName[t.firstTag(d.Tag)]
			if source == nil || d.Mode == "" {
				continue
			}
			if source.Split.HeldOut() || !source.Loss {
				return choice{source.Name, d.Mode, conventional}, true
			}
			// A table's training loss does not beat an evaluation that the user added.
			if !best.Split.HeldOut() || best.IsFact() {
				return choice{source.Name, d.Mode, inferred + int(metric.Unstated)}, true
			}
		}
	}
	return choice{best.Name, "", inferred + int(best.Split)}, !best.Decoy
}

// declaredMetric returns the metric that the run itself monitored.
func (t *Training) declaredMetric() (choice, bool) {
	var goals []*Source
	for _, run := range t.Runs {
		if run.State != nil && run.State.Best != nil {
			if found, ok := t.monitored(run); ok {
				return found, true
			}
		}
		for tag := range run.Goals {
			if source := t.byName[tag]; source != nil && !source.Decoy {
				goals = append(goals, source)
			}
		}
	}
	if len(goals) == 0 {
		return choice{}, false
	}
	best := slices.MinFunc(goals, func(a, b *Source) int { return cmp.Or(compareJudges(a, b), strings.Compare(a.Tag, b.Tag)) })
	return choice{best.Name, best.Run.Goals[best.Tag], declared}, true
}

// monitored finds the series that a state file's best value comes from. The file does not name it.
func (t *Training) monitored(run *series.Run) (choice, bool) {
	best := *run.State.Best
	for _, s := range run.Series {
		meaning := metric.Describe(s.Tag)
		if meaning.Decoy || !meaning.Split.HeldOut() {
			continue
		}
		logged, below, above := false, false, false
		for point := range s.Raw.All() {
			logged, below, above = logged || point.Value == best, below || point.Value < best, above || point.Value > best
		}
		if !logged {
			continue
		}
		found := choice{name: s.Tag, strength: declared}
		for original := s.Original; original != nil; original = original.Original {
			found.name = original.Tag
		}
		if below != above {
			found.mode = map[bool]metric.Mode{true: metric.Max, false: metric.Min}[below]
		}
		return found, true
	}
	return choice{}, false
}

// trainingLoss returns the main loss on the training data, or nil.
func (t *Training) trainingLoss() *Source {
	var found *Source
	for _, s := range t.Sources {
		if s.Loss && !s.Decoy && !s.Split.HeldOut() && s.Len() > 1 && (found == nil || compareJudges(s, found) < 0) {
			found = s
		}
	}
	return found
}

// direction returns which way a source improves, and whether that is a guess from its trend.
func (t *Training) direction(source *Source, trainer *Trainer) (mode metric.Mode, guessed bool) {
	if found, ok := t.declaredMetric(); ok && found.mode != "" && t.Find(found.name) == source {
		return found.mode, false
	}
	if goal := source.Run.Goals[source.Tag]; goal != "" {
		return goal, false
	}
	if d, ok := trainer.defaultFor(source.Tag); source.Mode == "" && ok && d.Mode != "" {
		return d.Mode, false
	}
	if source.Mode != "" {
		return source.Mode, false
	}
	return trend(source.Curve().Line()), true
}

// trend compares the first quarter of a curve with the last.
func trend(points series.Points) metric.Mode {
	quarter := max(1, points.Len()/4)
	early, _ := points.Slice(0, quarter).Mean(true)
	late, _ := points.Slice(points.Len()-quarter, points.Len()).Mean(true)
	if late > early {
		return metric.Max
	}
	return metric.Min
}

// defaultRule says how a source scores checkpoints: an evaluation at its own step, a noisy training value by its mean.
func (t *Training) defaultRule(source *Source, trainer *Trainer, checkpoints int) Rule {
	if d, ok := trainer.defaultFor(source.Tag); ok && d.Score != "" {
		return d.Score
	}
	switch {
	case source.Split.HeldOut(), source.PerEpoch:
		return Exact
	case source.Split == metric.Training, source.Loss:
		return Mean
	}
	// An accuracy that does not name its data is an evaluation, unless it is logged for every batch.
	densest := slices.MaxFunc(t.Sources, func(a, b *Source) int { return cmp.Compare(a.Len(), b.Len()) })
	if source.Len() > 20*max(checkpoints, 10) && 2*source.Len() > densest.Len() {
		return Mean
	}
	return Exact
}
