package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/podium-ml/podium/internal/human"
)

// Rank answers a query.
func (w *Workspace) Rank(ctx context.Context, query Query) (*Result, error) {
	if err := query.Validate(); err != nil {
		return nil, err
	}
	r := &Result{Query: query, w: new(*w), options: w.optionsOf(&query), by: map[string]*otherRanking{}, reasons: map[string][]string{}}
	if err := w.selecting(ctx, r.rankByAll); err != nil {
		return nil, err
	}
	if err := r.applyManifest(ctx); err != nil {
		return nil, err
	}
	if len(r.Entries) == 0 && r.Problem == "" {
		r.explainEmpty()
		// The trainer's pick is no answer to a question about something that is not here.
		if query.Manifest == nil && (query.Metric != "" && !IsLogged(r.Trainings, query.Metric) || len(query.Runs) > 0 && len(r.Trainings) == 0 || len(query.Where) > 0) {
			r.chooseNothing()
		}
	}
	r.applyPicks()
	if err := w.selecting(ctx, r.gather); err != nil {
		return nil, err
	}
	if err := r.Stat(ctx, r.Chosen()); err != nil {
		return nil, err
	}
	if query.Live && r.holdBackRecent() {
		return w.Rank(ctx, query)
	}
	return r, nil
}

// applyManifest follows the query's manifest. One that only lies among the files is used as a last resort.
func (r *Result) applyManifest(ctx context.Context) error {
	if r.Query.listsCheckpoints() {
		// The listing stands, whether or not its correction has anything to correct here.
		r.Misfit = nil
		return r.chooseListed(ctx, r.Query.Manifest)
	}
	if r.Query.Manifest != nil || len(r.w.manifests) == 0 {
		return nil
	}
	if r.Problem == "" {
		if used, err := r.useOwnManifest(ctx); used || err != nil {
			return err
		}
	}
	r.notef("%s is a Podium manifest, and was not applied. To apply it, drop it on the page by itself, or give it with --manifest.", r.w.manifests[0])
	return nil
}

// gather finds the companions of the chosen checkpoints, and says what is left out of the hand-over or stays in it.
func (r *Result) gather() {
	packed, companions := map[string]bool{}, map[string]bool{}
	var leftOut []string
	for _, e := range r.Chosen() {
		if e.Checkpoint == nil {
			continue
		}
		own, shared := r.contents(e), r.w.contentsOf("", r.w.catalog.Companions(e.Checkpoint))
		leftOut = append(append(leftOut, own.notes...), shared.notes...)
		for _, name := range own.files {
			packed[name] = true
		}
		for _, name := range shared.files {
			companions[name] = true
		}
	}
	r.Companions = slices.DeleteFunc(slices.Sorted(maps.Keys(companions)), func(name string) bool { return packed[name] })
	r.Notes = slices.Concat(r.Notes, atMost(slices.Compact(slices.Sorted(slices.Values(leftOut)))))
	if !r.Query.WeightsOnly {
		return
	}
	var inside int64
	for _, f := range r.w.inspect(slices.Collect(maps.Keys(packed))) {
		inside += f.ResumeBytes
	}
	if inside > 0 {
		r.notef("%s of optimizer state remains inside the chosen files, which are kept byte for byte. \"podium convert\" writes a model without it.", human.Bytes(inside))
	}
}

// holdBackRecent marks chosen files that were written a moment ago, and reports whether there were any.
func (r *Result) holdBackRecent() bool {
	found := false
	for _, e := range r.Chosen() {
		for _, name := range r.FilesOf(e) {
			if f := r.w.fileAt(name); !f.unready && !f.frozen && f.logs == nil && f.stamp != nil && recent(f.stamp.modified) {
				f.unready, found = true, true
			}
		}
	}
	return found
}
