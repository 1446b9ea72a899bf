package selector

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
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

// Rank answers a question.
func (c *Catalog) Rank(options Options) Ranking {
	plain := c.answer(options, nil)
	correction := options.correction()
	if _, known := landmarks[options.At]; !known && options.At != "" {
		plain.Misfit = fmt.Errorf("a file can be at best or last, not at %q", options.At)
		return plain
	}
	if correction == (tie.Correction{}) || options.Template != "" && plain.StepsOnly && len(plain.Unscored)+len(plain.Aliases) == 0 {
		return plain
	}
	targets := c.targets(options.Override, plain)
	if len(targets) == 0 {
		if !plain.StepsOnly {
			plain.Misfit = options.misfit()
		}
		return plain
	}
	corrected := c.answer(options, targets)
	if !slices.ContainsFunc(slices.Concat(corrected.Entries, corrected.Aliases), func(e Entry) bool { return e.Checkpoint != nil && e.Step != nil && targets[e.Checkpoint.family.Family] }) {
		plain.Misfit = errors.New("with that correction, no checkpoint falls on the log")
		return plain
	}
	return corrected
}

// answer ranks until a close look at the chosen files shows nothing new.
func (c *Catalog) answer(options Options, targets map[*discover.Family]bool) Ranking {
	for {
		q := &question{Catalog: c, Options: options, families: slices.Clone(c.join.Families), kept: map[*Training]*Training{}}
		for i, f := range q.families {
			if targets[f.Family] {
				q.families[i] = c.join.Corrected(f, options.correction(), c.logs)
			}
		}
		t := q.table()
		finalists := map[*join.Family][]int{}
		for _, r := range t.rows {
			if r.Chosen && r.Checkpoint != nil {
				f := c.join.Families[r.Checkpoint.index]
				finalists[f] = append(finalists[f], r.Checkpoint.member)
			}
		}
		if !c.join.Verify(finalists) {
			return t.ranking()
		}
	}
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
