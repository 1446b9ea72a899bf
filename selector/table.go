package selector

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/weights"
)

// table is a ranking before it is put into words.
type table struct {
	*question
	measure
	// rows holds them all; ranked those with a rank, best first within each group, the best group first.
	rows, ranked []*row
	stepsOnly    bool
}

func (q *question) table() *table {
	t := &table{question: q, measure: q.measure()}
	t.rows = q.rows(t.measure, false)
	numbered := slices.ContainsFunc(t.rows, func(r *row) bool { return !r.aside && r.family.Counts() })
	if numbered && t.rule == Exact && !slices.ContainsFunc(t.rows, func(r *row) bool { return r.reason == nil && !r.Broken && (r.family.Counts() || !r.presumed()) }) {
		t.rows = q.rows(t.measure, true)
	}
	mergeTwins(t.rows)
	for _, r := range t.rows {
		if r.setAside(); r.reason == nil && !r.Broken {
			t.ranked = append(t.ranked, r)
		}
	}
	if t.stepsOnly = !numbered && len(t.ranked) == 0; t.stepsOnly {
		t.ranked = t.steps()
	}
	if q.Exclude != nil {
		t.ranked = slices.DeleteFunc(t.ranked, t.exclude)
	}
	if t.order(); q.Exclude == nil {
		t.choosePicks()
	}
	return t
}

// exclude takes the rank from a row that the question rules out, and reports whether it did.
func (t *table) exclude(r *row) bool {
	why := t.Exclude(&r.Entry)
	if why != "" {
		r.reason, r.rivals = explain.Excluded(why), nil
	}
	return why != ""
}

// setAside keeps an unnumbered file from a rank that only its name would give it, beside files with better evidence.
func (r *row) setAside() {
	switch f := r.family; {
	case r.aside, r.Broken:
	case f.Stray && (r.presumed() || f.Counts() && r.held == nil):
		r.reason, r.aside = explain.OtherModel, true
	case f.Counts():
	case r.presumed() && f.Escorted && r.account().Content != weights.Model && r.reason == nil:
		// In an unknown format, it may as well be a copy of a numbered file.
		r.reason, r.aside = explain.NameAlone, true
	case r.reason != nil:
		r.aside = f.Escorted || f.Nickname != discover.NoNickname || f.Model == ""
	}
}

// order sorts the ranked rows best first, group by group, and numbers them.
func (t *table) order() {
	for i, r := range t.ranked {
		r.Rank = i
	}
	slices.SortFunc(t.ranked, func(a, b *row) int {
		if order := t.compare(a, b); order != 0 {
			return order
		}
		return a.Rank - b.Rank
	})
	groups := map[string][]*row{}
	var names []string
	for _, r := range t.ranked {
		if groups[r.Group] == nil {
			names = append(names, r.Group)
		}
		groups[r.Group] = append(groups[r.Group], r)
		r.Rank = len(groups[r.Group])
		r.Chosen = t.Top == 0 || r.Rank <= t.Top
	}
	unscored := map[string][]*row{}
	for _, r := range t.rows {
		if r.reason != nil && !r.aside && !r.Broken {
			unscored[r.Group] = append(unscored[r.Group], r)
		}
	}
	t.ranked = t.ranked[:0]
	for _, name := range names {
		t.markGuesses(groups[name], unscored[name])
		t.doubtLeader(groups[name], unscored[name])
		t.ranked = append(t.ranked, groups[name]...)
	}
	if limit := t.stepLimit(); t.stepsOnly && limit > 0 {
		t.ranked = slices.DeleteFunc(t.ranked, func(r *row) bool { return r.Rank > limit })
	}
	for _, r := range t.ranked {
		if len(names) == 1 {
			r.Group = ""
		}
	}
}
