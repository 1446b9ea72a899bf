package selector

import (
	"cmp"
	"math"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/score"
	"github.com/podium-ml/podium/selector/internal/training"
)

// minSteps is how many steps are listed at least, so that there are some to choose from beyond the top.
const minSteps = 20

// stepLimit returns how many steps of a group are listed, or 0 for all.
func (q *question) stepLimit() int {
	if q.Top == 0 {
		return q.MostSteps
	}
	return min(max(q.Top, minSteps), cmp.Or(q.MostSteps, math.MaxInt32))
}

// steps ranks logged steps, for when there is no checkpoint to rank.
func (t *table) steps() []*row {
	// Resume state shows at which steps the weights were saved.
	saves := map[*Training][]int64{}
	for _, f := range t.families {
		if f.Role == discover.State && f.Counts() && len(f.Decisions) > 0 {
			d := f.Decisions[0]
			saves[d.Training] = append(saves[d.Training], stepsOn(d.Best.Axis, d.Best, d.Places)...)
		}
	}
	weight := t.Smoothing
	if t.rule != Smoothed {
		if weight = 0; len(saves) == 0 {
			t.rule = Exact
		}
	}
	var rows []*row
	for _, whole := range t.logs {
		log := t.narrow(whole)
		source := t.sourceIn(log, nil)
		if source == nil {
			continue
		}
		add := func(step int64, result score.Result) {
			e := Entry{Training: log, Source: source, Step: &step, Value: result.Value, Raw: result.Raw, Points: result.Points, Time: result.At.Time}
			if e.Name = t.expectedName(&e, len(saves[whole]) > 0); !t.Together {
				e.Group = t.stepGroup(log)
			}
			rows = append(rows, &row{Entry: e})
		}
		scorer := score.New(source.Axis(), t.rule, t.Smoothing, saves[whole])
		for _, step := range scorer.Saves() {
			if result := scorer.Score(step, -1); result.Gap == score.NoGap {
				add(step, result)
			}
		}
		if len(saves[whole]) == 0 {
			for _, point := range training.BestPoints(source.Axis().Curve.Line(), t.mode, weight, t.stepLimit()) {
				add(point.Step, score.Result{Value: point.Value})
			}
		}
	}
	return rows
}

func (q *question) stepGroup(t *Training) string {
	if t.Trainer != nil && t.Trainer.NamedRun {
		return t.FolderName(q.root)
	}
	return q.found.Folds.In(t.Name)
}

// expectedName returns the name that the weights of a step would have, or "" where the log does not settle it.
func (q *question) expectedName(e *Entry, saved bool) string {
	template, step, row := q.Template, *e.Step, e.Training.Trainer
	tie := Tie{Number: Step}
	if row != nil && len(row.Names[0].Ties) > 0 && !row.Names[0].Likely {
		if tie = row.Names[0].Ties[0]; !row.SavesOffLog || saved {
			template = cmp.Or(template, row.Expect, row.Names[0].Template)
		}
	}
	if template == "" {
		return ""
	}
	if q.Offset != nil {
		tie.Offset = *q.Offset
	}
	numbers, axis := map[string]int64{}, e.Source.Axis()
	if tie.Via == Direct {
		numbers[string(tie.Number)] = step - tie.Offset
	}
	if epochs := axis.Epochs(); epochs != nil && (tie.Number != Epoch || tie.Via == EpochTag) {
		if point, ok := epochs.Curve().Line().AtOrBefore(step); ok {
			numbers["epoch"] = int64(point.Value) - tie.Shift
		}
	} else if _, known := numbers["epoch"]; !known && axis.Spacing == 1 && e.Source.Split.HeldOut() {
		numbers["epoch"] = step - tie.Offset
	}
	if _, known := numbers["step"]; !known && q.Template != "" {
		numbers["step"] = step
	}
	model := e.Training.FolderName(q.root)
	if q.Template == "" && (!row.NamedRun || discover.Key(model) == "") {
		model = ""
	}
	if name := discover.Fill(template, model, numbers); name != discover.Fill(template, model, nil) {
		return name
	}
	return ""
}
