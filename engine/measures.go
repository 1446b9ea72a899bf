package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// otherRanking is the ranking by a metric other than the first. Its scores follow that metric's own rule.
type otherRanking struct {
	selector.Ranking
	byPath map[string]*selector.Entry
}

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
		r.Entries, r.Problem = nil, fmt.Sprintf("The manifest carries too little of %s to rank by it. Add the logs themselves.", name)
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
		if len(r.Entries) > 0 && (!r.StepsOnly || !r.isLogged(name)) && len(r.rankingBy(name).Entries) == 0 {
			r.Problem = r.whyNoValues(name)
		}
	}
	if r.Problem != "" {
		r.unrank()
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
func (r *Result) unrank() {
	var files []selector.Entry
	for _, e := range r.Entries {
		if e.Checkpoint != nil {
			e.Rank, e.Reason = 0, "a metric that was asked for has no values"
			files = append(files, e)
		}
	}
	r.Entries, r.Unscored = nil, append(files, r.Unscored...)
}

// trimSteps keeps the chosen steps, and of the others as many as a plain ranking has.
func (r *Result) trimSteps(count int) {
	r.Entries = slices.DeleteFunc(r.Entries, func(e selector.Entry) bool { return !e.Chosen && e.Rank > count })
}

// otherMetrics returns those of Also and Where, each once.
func (r *Result) otherMetrics() []string {
	constraints, _ := parseConstraints(r.Query.Where) // Rank has validated them.
	var names []string
	for _, name := range slices.Concat(r.Query.Also, convertAll(constraints, func(c constraint) string { return c.tag })) {
		if !slices.Contains(names, name) && (slices.Contains(r.Query.Also, name) || name != stepTag && name != epochTag) {
			names = append(names, name)
		}
	}
	return names
}

func (r *Result) optionsBy(name string) selector.Options {
	options := r.options
	options.Metric, options.Mode = name, r.Query.Modes[name]
	if name == r.Metric {
		options.Mode = cmp.Or(options.Mode, r.Query.Mode)
	}
	return options
}

func (r *Result) rankingBy(name string) *otherRanking {
	if r.by[name] == nil {
		other := &otherRanking{Ranking: r.w.catalog.Rank(r.optionsBy(name)), byPath: map[string]*selector.Entry{}}
		for i := range other.Entries {
			for _, name := range pathsOf(&other.Entries[i]) {
				other.byPath[name] = &other.Entries[i]
			}
		}
		r.by[name] = other
	}
	return r.by[name]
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

// Value returns an entry's score by any metric, if it has one.
func (r *Result) Value(e *selector.Entry, name string) (float64, bool) {
	if name == r.Metric && e.Rank > 0 {
		return e.Value, true
	}
	return r.scoreBy(e, name)
}

// scoreBy is Value for an entry of any ranking.
func (r *Result) scoreBy(e *selector.Entry, name string) (float64, bool) {
	if e.Checkpoint == nil {
		point, exact := reading(e, e.Training.Find(name))
		return point.Value, exact && series.Finite(point.Value)
	}
	if other := r.rankingBy(name).byPath[e.Checkpoint.Path]; other != nil {
		return other.Value, true
	}
	return 0, false
}

// reading returns the last point of a source up to an entry, and whether that is at the entry's own step.
func reading(e *selector.Entry, source *selector.Source) (point series.Point, exact bool) {
	if source != nil && e.Source != nil && e.Step != nil {
		if point, exact, ok := e.Reading(source); ok {
			return point, exact
		}
	}
	return series.Point{Value: math.NaN()}, false
}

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

// FrontPoint is an entry by two metrics.
type FrontPoint struct {
	Entry *selector.Entry
	X, Y  float64
	// Unbeaten says that no other entry is as good by both and better by one.
	Unbeaten bool
}

// Front returns the ranked entries that have a value of both metrics, the best by the first metric first.
func (r *Result) Front(x, y string) []FrontPoint {
	var points []FrontPoint
	for i := range r.Entries {
		e := &r.Entries[i]
		valueX, okX := r.Value(e, x)
		if valueY, okY := r.Value(e, y); okX && okY {
			points = append(points, FrontPoint{Entry: e, X: valueX, Y: valueY})
		}
	}
	byX, byY := betterFirst(r.ModeOf(x)), betterFirst(r.ModeOf(y))
	slices.SortStableFunc(points, func(a, b FrontPoint) int { return cmp.Or(byX(a.X, b.X), byY(a.Y, b.Y)) })
	var last *FrontPoint
	for i := range points {
		if p := &points[i]; last == nil || byY(p.Y, last.Y) < 0 || p.X == last.X && p.Y == last.Y {
			p.Unbeaten, last = true, p
		}
	}
	return points
}

// ModeOf returns which way a metric is better.
func (r *Result) ModeOf(name string) metric.Mode {
	if name == r.Metric {
		return r.Mode
	}
	return r.rankingBy(name).Mode
}

func betterFirst(mode metric.Mode) func(a, b float64) int {
	if mode == metric.Max {
		return func(a, b float64) int { return cmp.Compare(b, a) }
	}
	return cmp.Compare[float64]
}
