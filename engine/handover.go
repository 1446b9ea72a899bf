package engine

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// useOwnManifest ranks a zip or a copy that Podium made, which has no logs, by the scores in its manifest. It reports whether it did.
// What some of its checkpoints say of themselves is less than what the manifest's maker knew, and gives way.
func (r *Result) useOwnManifest(ctx context.Context) (bool, error) {
	m, names := r.handedOver()
	if m == nil || len(r.Entries) > 0 && (r.Query.asksMore() || r.w.hasLogsOfItsOwn() || r.agreesWith(m)) {
		return false, nil
	}
	trial := *r
	trial.Entries, trial.Unscored, trial.Aliases = nil, slices.Concat(r.Entries, r.Unscored), slices.Clone(r.Aliases)
	for i := range r.Entries {
		trial.Unscored[i].Rank = 0
	}
	if err := trial.chooseListed(ctx, m); err != nil || len(trial.Entries) == 0 {
		return false, err
	}
	// A checkpoint that has a score and is not in the manifest shows that the folder is more than the hand-over.
	if slices.ContainsFunc(trial.Unscored, func(e selector.Entry) bool { return !e.Chosen && r.ranks(Label(&e)) }) {
		return false, nil
	}
	if len(r.Entries) > 0 {
		trial.Ties = nil
	}
	*r = trial
	for i := range r.Entries {
		r.Entries[i].Chosen = r.Query.Top == 0 || r.Entries[i].Rank < r.Entries[0].Rank+r.Query.Top
	}
	// Whoever took files out of the copy meant to.
	r.Missing, r.Metric, r.Mode, r.ModeGuessed, r.Score = nil, m.Metric, metric.Mode(m.Mode), false, selector.Rule(m.Score)
	if len(names) > 1 {
		names[0] += " and " + human.Count(len(names)-1, "other manifest")
	}
	r.notef("There is no log here, so the scores are those of %s.", names[0])
	if slices.ContainsFunc(r.Entries, func(e selector.Entry) bool { return e.Guess }) {
		r.notef("What was a guess when it was chosen stays one; the manifest gives the reason under \"ties\".")
	}
	return true, nil
}

// handedOver returns one manifest for all the copies here that were chosen as the latest was, and the names of theirs.
func (r *Result) handedOver() (all *manifest.Manifest, names []string) {
	latestFirst := func(a, b string) int { return manifest.Generation(path.Base(b)) - manifest.Generation(path.Base(a)) }
	for _, name := range slices.SortedStableFunc(slices.Values(r.w.manifests), latestFirst) {
		switch m := r.w.files[name].manifest; {
		case !m.WasPacked() || cmp.Or(r.Query.Metric, m.Metric) != m.Metric || cmp.Or(string(r.Query.Mode), m.Mode) != m.Mode:
		case all == nil:
			all, names = m.Below(path.Dir(name)), []string{name}
		case all.Comparable(m):
			all, names = all.With(m.Below(path.Dir(name))), append(names, name)
		}
	}
	return all, names
}

// asksMore reports whether the query holds more than a manifest's scores can answer.
func (q *Query) asksMore() bool {
	return q.Score != "" || q.Override != selector.Override{} || len(q.Also)+len(q.Where)+len(q.Runs) > 0
}

// hasLogsOfItsOwn reports whether there is a log that is no part of a checkpoint.
func (v *view) hasLogsOfItsOwn() bool {
	return slices.ContainsFunc(v.runs, func(run *series.Run) bool { return len(run.Series) > 0 && !run.Format.Traits().InCheckpoint })
}

// agreesWith reports whether the ranking begins with a manifest's scores. A mean since the previous checkpoint changes when that is gone.
func (r *Result) agreesWith(m *manifest.Manifest) bool {
	return r.Metric == m.Metric && string(r.Mode) == m.Mode && len(r.Entries) >= len(m.Checkpoints) &&
		slices.EqualFunc(r.Entries[:len(m.Checkpoints)], m.Checkpoints, func(e selector.Entry, c manifest.Checkpoint) bool {
			return sameScore(e.Value, c.Value) && e.Guess == c.Guess
		})
}

func (r *Result) ranks(label string) bool {
	return slices.ContainsFunc(r.Entries, func(e selector.Entry) bool { return Label(&e) == label })
}
