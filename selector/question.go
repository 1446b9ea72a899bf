package selector

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/series"
)

// question is one call of Rank, with its families as corrected.
type question struct {
	*Catalog
	Options
	families []*join.Family
	// kept holds each training as narrowed to the kept runs, or nil, once it has been asked for.
	kept map[*Training]*Training
}

// keeps reports whether a path lies in one of the kept runs.
func (q *question) keeps(name string) bool {
	return len(q.Runs) == 0 || slices.ContainsFunc(q.Runs, func(folder string) bool { return series.Within(name, folder) })
}

// narrow applies the filter on runs. It comes after the join, so that no checkpoint moves to another model's log.
func (q *question) narrow(t *Training) *Training {
	if len(q.Runs) == 0 {
		return t
	}
	if _, known := q.kept[t]; !known {
		q.kept[t] = t.Only(func(run *series.Run) bool { return q.keeps(run.Name()) })
	}
	return q.kept[t]
}

// keepsFamily reports whether a family's log, or the family itself, is kept.
func (q *question) keepsFamily(f *join.Family) bool {
	return q.keeps(f.Members[0].Path) || slices.ContainsFunc(f.Decisions, func(d *tie.Decision) bool { return q.narrow(d.Training) != nil })
}

// logOf returns what may be used of a decision's training: the kept runs or, if the files are what is kept, all.
func (q *question) logOf(f *join.Family, d *tie.Decision) *Training {
	if q.keeps(f.Members[0].Path) {
		return cmp.Or(q.narrow(d.Training), d.Training)
	}
	return q.narrow(d.Training)
}
