package selector

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// minSteps is how many steps are listed at least, so that there are some to choose from beyond the top.
const minSteps = 20

// rankSteps ranks logged steps, for when no checkpoint has a number.
func (r *ranker) rankSteps() {
	r.StepsOnly = true
	limit := r.options.MostSteps
	if r.options.Top > 0 {
		limit = min(max(r.options.Top, minSteps), cmp.Or(limit, math.MaxInt32))
	}
	// Resume state shows at which steps the weights were saved.
	saves := map[*Training][]int64{}
	for _, f := range r.families {
		if found := r.fits[f]; found != nil && f.convention != nil && f.convention.State {
			for _, c := range f.members {
				if step, ok := found.axis.locate(found.tie, c.name.numbers[found.tie.slot].whole); ok && !isPlaceholder(&c.name) {
					saves[f.training] = append(saves[f.training], step)
				}
			}
		}
	}
	if r.Score != Smoothed && len(saves) == 0 {
		r.Score = Exact
	}
	weight := 0.0
	if r.Score == Smoothed {
		weight = r.options.Smoothing
	}
	for _, t := range r.Ranking.Trainings {
		source := t.Find(r.Metric)
		if source == nil {
			continue
		}
		base := Entry{Training: t, Source: source}
		if !r.options.Together {
			base.Group = r.stepGroup(t)
		}
		a := t.axis(source, t.trainer)
		if len(saves[t]) > 0 {
			r.scoreSaves(base, a, saves[t])
			continue
		}
		for _, point := range bestPoints(a.curve.Line(), r.Mode, weight, limit) {
			base.Step, base.Value = &point.Step, point.Value
			r.Entries = append(r.Entries, base)
		}
	}
	r.order()
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool { return limit > 0 && e.Rank > limit })
	for i := range r.Entries {
		r.Entries[i].Name = r.expectedName(&r.Entries[i])
	}
}

func (r *ranker) stepGroup(t *Training) string {
	if t.trainer != nil && t.trainer.NamedRun {
		return t.folderName(r.root)
	}
	return foldIn(t.Name)
}

func (r *ranker) scoreSaves(base Entry, a *axis, steps []int64) {
	group := make([]*placed, len(steps))
	for i, step := range steps {
		group[i] = &placed{Entry: base, axis: a, step: step, branch: -1}
	}
	r.scoreAll(group)
	for _, p := range group {
		if p.problem == "" {
			r.Entries = append(r.Entries, p.Entry)
		}
	}
}

// bestPoints returns the best points that stand, best first. A limit of 0 means all.
func bestPoints(line series.Points, mode metric.Mode, weight float64, limit int) []series.Point {
	sign := 1.0
	if mode == metric.Max {
		sign = -1
	}
	var best []series.Point
	var worst float64
	trim := func() {
		slices.SortStableFunc(best, func(a, b series.Point) int { return cmp.Compare(sign*a.Value, sign*b.Value) })
		if limit > 0 && len(best) >= limit {
			best = best[:limit]
			worst = sign * best[limit-1].Value
		}
	}
	full, smoothed, smoother := false, weight > 0, series.NewSmoother(weight)
	blocks := line.Blocks()
	for b, block := range blocks {
		for i := range block {
			value := block[i].Value
			if smoothed {
				value = smoother.Next(value)
			}
			if full && !(sign*value < worst) || !series.Finite(value) || series.Superseded(blocks, b, i) {
				continue
			}
			if best = append(best, series.Point{Step: block[i].Step, Value: value}); limit > 0 && len(best) >= 2*limit+64 {
				trim()
				full = true
			}
		}
	}
	trim()
	return best
}

// expectedName returns the name that the weights of a step would have, or "".
func (r *ranker) expectedName(e *Entry) string {
	template, step := r.options.Template, *e.Step
	tie := Tie{Number: Step}
	if trainer := e.Training.trainer; trainer != nil && len(trainer.Names[0].Ties) > 0 && (!trainer.Names[0].Likely || template != "") {
		template, tie = cmp.Or(template, trainer.Expect, trainer.Names[0].Template), trainer.Names[0].Ties[0]
	}
	if template == "" {
		return ""
	}
	if r.options.Offset != nil {
		tie.Offset = *r.options.Offset
	}
	numbers := map[string]int64{}
	if tie.Via == Direct {
		numbers[string(tie.Number)] = step - tie.Offset
	}
	if epochs := e.Training.Epochs(); epochs != nil && (tie.Number != Epoch || tie.Via == EpochTag) {
		if point, ok := epochs.Curve().Line().AtOrBefore(step); ok {
			numbers["epoch"] = int64(point.Value) - tie.Shift
		}
	} else if _, known := numbers["epoch"]; !known && e.Training.axis(e.Source, e.Training.trainer).spacing == 1 && e.Source.Split.HeldOut() {
		numbers["epoch"] = step - tie.Offset
	}
	if _, known := numbers["step"]; !known && r.options.Template != "" {
		numbers["step"] = step
	}
	model := e.Training.folderName(r.root)
	if r.options.Template == "" && (!e.Training.trainer.NamedRun || len(distinctWords(model)) == 0) {
		model = ""
	}
	return fillTemplate(template, model, numbers)
}
