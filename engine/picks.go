package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/selector"
)

// Label names an entry for people: by its path, or by its training and step.
func Label(e *selector.Entry) string {
	if e.Checkpoint != nil {
		return e.Checkpoint.Path
	}
	return fmt.Sprintf("%s@%d", e.Training.Name, *e.Step)
}

// ID names an entry for Query.Picks: by its source and its path within that, so that no other source can change it.
func (r *Result) ID(e *selector.Entry) string {
	if e.Checkpoint != nil {
		return r.w.pickID(r.w.files[e.Checkpoint.Files[0]].source, e.Checkpoint.Path)
	}
	return r.stepID(e)
}

func (r *Result) stepID(e *selector.Entry) string {
	return fmt.Sprintf("%s@%d", r.w.trainingID(e.Training), *e.Step)
}

// applyPicks lets the picks overrule the choice. A checkpoint with no pick of its own takes that of its step, made on logs alone.
func (r *Result) applyPicks() {
	picks, takenOver := r.Query.Picks, map[string]bool{}
	for _, e := range r.All() {
		if len(picks) > 0 {
			picked, ok := picks[r.ID(e)]
			if e.Rank > 0 && e.Training != nil && e.Step != nil {
				step := r.stepID(e)
				if takenOver[step] = true; !ok {
					picked, ok = picks[step]
				}
			}
			if ok && picked != e.Chosen {
				e.Chosen, r.byHand = picked, true
			}
		}
		e.Chosen = e.Chosen && !e.Broken
	}
	if len(picks) > 0 && len(r.Entries) > 0 && !r.StepsOnly {
		r.noteStepsWithoutFiles(takenOver)
	}
}

// noteStepsWithoutFiles names the ticked steps that no checkpoint took over.
func (r *Result) noteStepsWithoutFiles(takenOver map[string]bool) {
	var notes []string
	for _, t := range r.Trainings {
		prefix, run := r.w.trainingID(t)+"@", ""
		if len(r.Trainings) > 1 {
			run = " of " + t.Name
		}
		for id, picked := range r.Query.Picks {
			if step, found := strings.CutPrefix(id, prefix); found && picked && !takenOver[id] {
				notes = append(notes, fmt.Sprintf("Step %s%s was ticked, but no ranked checkpoint is of that step.", step, run))
			}
		}
	}
	slices.Sort(notes)
	r.Notes = slices.Concat(atMost(notes), r.Notes)
}

func (v *view) trainingID(t *selector.Training) string {
	if len(t.Runs) == 0 {
		return v.pickID(0, t.Name)
	}
	return v.pickID(v.runSources[t.Runs[0]], t.Name)
}

// pickID starts with a slash, as no path does.
func (v *view) pickID(source int, name string) string {
	if name+"/" == v.prefixes[source] {
		name = "."
	}
	return "/" + strconv.Itoa(source) + "/" + strings.TrimPrefix(name, v.prefixes[source])
}

// MovePicks takes picks from another workspace, given the IDs here of its sources. Those of other sources are left out.
func MovePicks(picks map[string]bool, ids map[int]int) map[string]bool {
	moved := map[string]bool{}
	for id, picked := range picks {
		number, name, _ := strings.Cut(strings.TrimPrefix(id, "/"), "/")
		if from, err := strconv.Atoi(number); err == nil && ids[from] != 0 {
			moved["/"+strconv.Itoa(ids[from])+"/"+name] = picked
		}
	}
	return moved
}
