package selector

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// maxNoted bounds the groups and trainings that get notes of their own.
const maxNoted = 3

func (r *ranker) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// addNotes says what a careful colleague would say about the ranking.
func (r *ranker) addNotes() {
	if r.ModeGuessed {
		r.notef("The name %s does not say which way is better. Its trend suggests %s; this is a guess.", r.Metric,
			map[metric.Mode]string{metric.Min: "lower", metric.Max: "higher"}[r.Mode])
	}
	r.noteUnsaved()
	var noted []*Training
	for i := range r.Entries {
		e := &r.Entries[i]
		if e.Source == nil {
			continue
		}
		r.flagNaN(e)
		if e.Rank == 1 && i+1 < len(r.Entries) && r.Entries[i+1].Rank == 2 {
			r.flagNoise(e, &r.Entries[i+1], i == 0)
		}
		if e.Chosen && len(noted) < maxNoted && !slices.Contains(noted, e.Training) {
			noted = append(noted, e.Training)
			r.noteTraining(e)
		}
	}
}

func (e *Entry) label() string {
	if e.Checkpoint != nil {
		return path.Base(e.Checkpoint.Path)
	}
	return fmt.Sprintf("step %d", *e.Step)
}

func (e *Entry) axis() *axis {
	trainer := e.Training.trainer
	if e.Checkpoint != nil {
		trainer = cmp.Or(e.Checkpoint.family.trainer, trainer)
	}
	return e.Training.axis(e.Source, trainer)
}

// in names a training where there are several.
func (r *ranker) in(t *Training) string {
	if len(r.Ranking.Trainings) < 2 || t.Name == "." {
		return ""
	}
	return " in " + t.Name
}

func (r *ranker) noteTraining(e *Entry) {
	if s := e.Source; !s.Split.HeldOut() && (s.Loss || s.Split == metric.Training) {
		r.notef("%s is measured on the training data, so take this as a shortlist and try the leaders yourself.", s.Tag)
	}
	curve := e.axis().curve
	current := curve.Branches[curve.Current]
	if current.Training > 0 {
		r.notef("The steps start again%s: the log holds %d trainings. They are not blended, and the last one stands where they share a step.",
			r.in(e.Training), current.Training+1)
	}
	for _, b := range curve.Branches[:curve.Current] {
		if b.Training == current.Training && b.Kept < b.Own.Len() {
			r.notef("Training was resumed%s: the earlier steps %d to %d of %s are set aside as an abandoned branch.",
				r.in(e.Training), b.Own.At(b.Kept).Step, b.Own.Last().Step, e.Source.Tag)
			break
		}
	}
	if loss, step, ok := e.Training.firstNaN(); ok {
		r.notef("%s became NaN or infinite at step %d%s. Weights saved after that may be broken.", loss.Tag, step, r.in(e.Training))
	}
}

// firstNaN returns where the training loss first stopped being a number.
func (t *Training) firstNaN() (*Source, int64, bool) {
	if t.nan == nil {
		t.nan = &nanSearch{loss: t.trainingLoss()}
		if t.nan.loss != nil {
			t.nan.step, t.nan.found = firstNotFinite(t.nan.loss.Curve().Line())
		}
	}
	return t.nan.loss, t.nan.step, t.nan.found
}

type nanSearch struct {
	loss  *Source
	step  int64
	found bool
}

func firstNotFinite(points series.Points) (int64, bool) {
	for _, block := range points.Blocks() {
		for i := range block {
			if !series.Finite(block[i].Value) {
				return block[i].Step, true
			}
		}
	}
	return 0, false
}

func (r *ranker) flagNaN(e *Entry) {
	loss, first, ok := e.Training.firstNaN()
	if !ok {
		return
	}
	if step, ok := e.StepOn(loss); ok && step >= first {
		e.Flags = append(e.Flags, "the loss became NaN before this step")
	}
}

func (r *ranker) flagNoise(first, second *Entry, note bool) {
	noise := noiseNear(first.axis().curve.Line(), *first.Step)
	switch r.Score {
	case Mean:
		noise /= math.Sqrt(float64(max(first.Points, 1)))
	case Smoothed:
		noise *= math.Sqrt((1 - r.options.Smoothing) / (1 + r.options.Smoothing))
	default:
	}
	if gap := math.Abs(first.Value - second.Value); gap < noise {
		second.Flags = append(second.Flags, "within the noise of the leader")
		if note {
			r.notef("The leaders, %s and %s, differ by %.2g, less than the curve's noise of about %.2g. Either may be the better one.",
				first.label(), second.label(), gap, noise)
		}
	}
}

// noiseNear estimates the standard deviation of points around their trend, from the median second difference.
func noiseNear(line series.Points, step int64) float64 {
	const reach = 100
	at := line.Before(step)
	var bends []float64
	for i := max(1, at-reach); i < min(line.Len()-1, at+reach); i++ {
		if bend := math.Abs(line.At(i-1).Value - 2*line.At(i).Value + line.At(i+1).Value); series.Finite(bend) {
			bends = append(bends, bend)
		}
	}
	if len(bends) < 3 {
		return 0
	}
	slices.Sort(bends)
	return bends[len(bends)/2] / (0.6745 * math.Sqrt(6))
}

// noteUnsaved says when a step without a file beats every file, and packs the trainer's own pick for it.
func (r *ranker) noteUnsaved() {
	if r.Score == Mean || r.Score == Smoothed {
		return
	}
	leaders := map[*Training]*Entry{}
	var cutoff *Entry
	for i := range r.Entries {
		if e := &r.Entries[i]; e.Checkpoint != nil && e.Training != nil {
			for _, part := range e.Training.Parts() {
				leaders[part] = cmp.Or(leaders[part], e)
			}
			if e.Rank == r.options.Top && e.Group == "" {
				cutoff = e
			}
		}
	}
	var unsaved []Entry
	for _, t := range r.Ranking.Trainings {
		source := t.Find(r.Metric)
		if source == nil {
			continue
		}
		if best, ok := t.Best(source, r.Mode); ok {
			leader := leaders[t]
			if leader == nil || r.Mode.Better(best.Value, leader.Value) && math.Abs(best.Value-leader.Value) > 1e-6*math.Abs(best.Value) {
				unsaved = append(unsaved, Entry{Training: t, Source: source, Step: &best.Step, Value: best.Value})
			}
		}
	}
	sortEntries(unsaved, r.compare)
	if len(unsaved) > 0 && !r.StepsOnly && (len(r.Entries) == 0 || r.Mode.Better(unsaved[0].Value, r.Entries[0].Value)) {
		best := unsaved[0]
		r.Unsaved = &best
		r.notef("Step %d%s has the best %s, %.6g, but no numbered checkpoint: it was not saved, or its file is missing.",
			*best.Step, r.in(best.Training), r.Metric, best.Value)
	}
	if r.options.Top > 0 {
		unsaved = unsaved[:min(len(unsaved), r.options.Top)]
	}
	r.packTrainersPicks(slices.DeleteFunc(unsaved, func(e Entry) bool { return cutoff != nil && !r.Mode.Better(e.Value, cutoff.Value) }))
}

func (r *ranker) packTrainersPicks(unsaved []Entry) {
	wanted := map[*Training]bool{}
	for _, e := range unsaved {
		wanted[e.Training] = true
	}
	picks := 0
	for i := range r.Aliases {
		alias := &r.Aliases[i]
		if alias.Training == nil || alias.Checkpoint.family.role != aliasRole || !slices.Contains(nameWords(alias.Checkpoint.name.stem), "best") ||
			!slices.ContainsFunc(alias.Training.Parts(), func(t *Training) bool { return wanted[t] }) {
			continue
		}
		if r.options.Unready[alias.Checkpoint.Path] {
			continue
		}
		alias.Chosen, alias.Reason = true, "the trainer's pick, by its own measure; its name holds no step"
		if picks++; picks <= maxNoted {
			r.notef("%s is packed as the trainer's pick, because the best logged step has no numbered file.", alias.Checkpoint.Path)
		}
	}
}
