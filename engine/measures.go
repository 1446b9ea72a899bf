package engine

import (
	"fmt"
	"slices"

	"github.com/podium-ml/podium/selector"
)

// rankByAll ranks by the first metric, applies the constraints, and chooses the best by each metric.
func (r *Result) rankByAll() {
	r.Ranking = r.w.catalog.Rank(r.options)
	if m := r.Query.Manifest; m != nil && r.Query.Metric == "" && r.Metric != m.Metric {
		if _, abridged := r.abridgedMetric(); abridged || len(r.Entries) == 0 {
			r.options.Metric = m.Metric
			r.Ranking = r.w.catalog.Rank(r.options)
		} else {
			r.notef("With the checkpoints at hand the metric is %s. The manifest had %s, from the logs alone.", r.Metric, m.Metric)
		}
	}
	if name, found := r.abridgedMetric(); found {
		r.Problem = fmt.Sprintf("The manifest carries too little of %s to rank by it. Add the logs themselves.", name)
		r.unrank("the manifest carries too little of a metric that was asked for")
		r.chooseNothing()
		return
	}
	if len(r.Query.Also) == 0 && len(r.Query.Where) == 0 {
		return
	}
	constraints, _ := parseConstraints(r.Query.Where) // Rank has validated them.
	if r.StepsOnly {
		// The best step by another measure may be anywhere.
		defer r.trimSteps(len(r.Entries))
		r.options.Top, r.options.MostSteps = 0, 0
		r.Ranking = r.w.catalog.Rank(r.options)
	}
	for _, name := range r.otherMetrics() {
		if len(r.Entries) > 0 && (!r.StepsOnly || !IsLogged(r.Trainings, name)) && len(r.rankingBy(name).Entries) == 0 {
			r.Problem = r.whyNoValues(name)
		}
	}
	if r.Problem != "" {
		r.unrank("a metric that was asked for has no values")
	}
	if len(r.Entries) > 0 && len(constraints) > 0 {
		r.constrain(constraints)
	}
	if len(r.Entries) > 0 {
		r.chooseByEach(constraints)
	}
	if r.Problem != "" {
		r.chooseNothing()
	}
}

// unrank empties the ranking. Its checkpoints are still listed, since they are still there.
func (r *Result) unrank(why string) {
	var files []selector.Entry
	for _, e := range r.Entries {
		if e.Checkpoint != nil {
			e.Rank, e.Reason = 0, why
			files = append(files, e)
		}
	}
	r.Entries, r.Unscored = nil, append(files, r.Unscored...)
}

// trimSteps keeps the chosen steps, and of the others as many as a plain ranking has.
func (r *Result) trimSteps(count int) {
	r.Entries = slices.DeleteFunc(r.Entries, func(e selector.Entry) bool { return !e.Chosen && e.Rank > count })
}

// chooseByEach chooses the top of each group by each metric, among the entries that meet the constraints.
func (r *Result) chooseByEach(constraints []constraint) {
	own := map[string]*selector.Entry{}
	for _, e := range r.All() {
		own[Label(e)], e.Chosen = e, e.Chosen && e.Rank == 0
		for _, twin := range e.Twins {
			own[twin] = e
		}
	}
	for i, name := range append([]string{r.Metric}, r.Query.Also...) {
		ranking := &r.Ranking
		if i > 0 {
			if ranking = &r.rankingBy(name).Ranking; len(constraints) > 0 {
				ranking = new(r.rankWithin(r.optionsBy(name), constraints))
			}
			r.notesFrom(ranking)
		}
		taken := map[string]int{}
		for _, ranked := range ranking.Entries {
			if taken[ranked.Group] == r.Query.Top && r.Query.Top > 0 {
				continue
			}
			e := own[Label(&ranked)]
			if taken[ranked.Group]++; e == nil {
				if taken[ranked.Group] == 1 {
					r.notef("%s is the best by %s, but has no %s and is not listed.", Label(&ranked), name, r.Metric)
				}
				continue
			}
			if e.Chosen, e.Guess = true, e.Guess || ranked.Guess; len(r.Query.Also) > 0 {
				r.reasons[Label(e)] = append(r.reasons[Label(e)], reason(name, taken[ranked.Group]))
			}
		}
	}
}

func reason(name string, rank int) string {
	if rank == 1 {
		return "best by " + name
	}
	return fmt.Sprintf("no. %d by %s", rank, name)
}

func (r *Result) notesFrom(other *selector.Ranking) {
	for _, note := range other.Notes {
		if !slices.Contains(r.Notes, note) {
			r.notef("By %s: %s", other.Metric, note)
		}
	}
}

// Reasons says by which of several metrics an entry is among the best.
func (r *Result) Reasons(e *selector.Entry) []string { return slices.Clip(r.reasons[Label(e)]) }

// Values returns an entry's scores by the metrics of Also, Where and Columns.
func (r *Result) Values(e *selector.Entry) map[string]float64 {
	values := map[string]float64{}
	for _, name := range append(r.otherMetrics(), r.Query.Columns...) {
		if value, ok := r.Value(e, name); ok && name != r.Metric {
			values[name] = value
		}
	}
	return values
}
