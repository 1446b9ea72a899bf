package selector

import (
	"errors"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/tie"
)

// Rank answers a question.
func (c *Catalog) Rank(options Options) Ranking {
	plain := c.answer(options, nil)
	correction := options.correction()
	if _, known := landmarks[options.At]; !known && options.At != "" {
		plain.Misfit = fmt.Errorf("a file can be at best or last, not at %q", options.At)
		return plain
	}
	// A correction may be given before the weights are.
	if correction == (tie.Correction{}) || plain.StepsOnly && len(plain.Unscored)+len(plain.Aliases) == 0 {
		return plain
	}
	targets, misfit := c.targets(options.Override, plain)
	if misfit != nil {
		plain.Misfit = misfit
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
		if len(targets) > 0 {
			q.families = c.join.Around(q.families)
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
