package engine

import (
	"cmp"
	"math"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// otherRanking is the ranking by a metric other than the first. Its scores follow that metric's own rule.
type otherRanking struct {
	selector.Ranking
	byPath map[string]*selector.Entry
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

// ModeOf returns which way a metric is better.
func (r *Result) ModeOf(name string) metric.Mode {
	if name == r.Metric {
		return r.Mode
	}
	return r.rankingBy(name).Mode
}
