package engine

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// Result is a ranking with a choice made.
type Result struct {
	selector.Ranking
	Query Query
	// Problem says why nothing is ranked, and what to do. It is "" if something is.
	Problem string
	// Unreadable says that the problem is the input, none of which could be read.
	Unreadable bool
	// OtherRun says that the problem is the manifest, whose scores the logs here contradict. Nothing is then chosen.
	OtherRun bool
	Missing  []Missing
	// Companions are the files outside the chosen checkpoints that are needed to use them.
	Companions []string

	// w is a copy, so that the result still holds together after sources have come and gone.
	w       *Workspace
	options selector.Options
	// by holds the rankings by other metrics that have been needed.
	by map[string]*otherRanking
	// reasons says, by label, by which of several metrics an entry is among the best.
	reasons map[string][]string
	// listed holds what the manifest says of chosen files.
	listed map[string]manifest.File
	// byHand says that a pick changed the choice.
	byHand bool
}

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
		if query.Manifest == nil && (query.Metric != "" && !r.isLogged(query.Metric) || len(query.Runs) > 0 && len(r.Trainings) == 0 || len(query.Where) > 0) {
			r.chooseNothing()
		}
	}
	r.applyPicks()
	if err := w.selecting(ctx, r.gather); err != nil {
		return nil, err
	}
	if err := r.Measure(ctx, r.Chosen()); err != nil {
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
	if len(r.Entries) == 0 && r.Problem == "" {
		if used, err := r.useOwnManifest(ctx); used || err != nil {
			return err
		}
	}
	r.notef("%s is a Podium manifest, and was not applied. To apply it, drop it on the page by itself, or give it with --manifest.", r.w.manifests[0])
	return nil
}

// chooseNothing also drops the notes, which are about the choice.
func (r *Result) chooseNothing() {
	for _, e := range r.All() {
		e.Chosen = false
	}
	r.Notes = nil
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

func (r *Result) notef(format string, args ...any) {
	r.Notes = append(slices.Clip(r.Notes), fmt.Sprintf(format, args...))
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

// Workspace returns the workspace as it was ranked.
func (r *Result) Workspace() *Workspace { return r.w }

// All returns every entry: ranked, then unscored, then aliases.
func (r *Result) All() []*selector.Entry {
	all := make([]*selector.Entry, 0, len(r.Entries)+len(r.Aliases)+len(r.Unscored))
	for _, list := range [][]selector.Entry{r.Entries, r.Unscored, r.Aliases} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// Chosen returns the entries that are to be handed over.
func (r *Result) Chosen() []*selector.Entry {
	return slices.DeleteFunc(r.All(), func(e *selector.Entry) bool { return !e.Chosen })
}

// Measure finds the sizes of entries' files.
func (r *Result) Measure(ctx context.Context, entries []*selector.Entry) error {
	var names []string
	for _, e := range entries {
		names = append(names, r.FilesOf(e)...)
	}
	return r.w.Measure(ctx, names)
}

// Measure finds the sizes of files.
func (w *Workspace) Measure(ctx context.Context, names []string) error {
	return w.measure(ctx, convertAll(names, w.fileAt))
}

// Size returns the bytes of a measured entry, and whether all its files could be seen.
func (r *Result) Size(e *selector.Entry) (size int64, known bool) {
	known = e.Checkpoint != nil
	for _, name := range r.FilesOf(e) {
		if s := r.w.fileAt(name).stamp; s != nil {
			size += s.size
		} else {
			known = false
		}
	}
	return size, known
}

// AllNotes returns the notes on the ranking and on the files.
func (r *Result) AllNotes() []string { return slices.Concat(r.Notes, r.w.Notes()) }

// Holds reports whether any of the workspace's files passes a test.
func (w *Workspace) Holds(test func(fs.FileInfo) bool) bool {
	return slices.ContainsFunc(w.sources, func(s *source) bool {
		return s.any(func(f *file) bool {
			if f.fs == nil {
				return false
			}
			info, err := fs.Stat(f.fs, f.name)
			return err == nil && test(info)
		})
	})
}

// RunName returns the folder of the log that scored an entry.
func RunName(e *selector.Entry) string {
	switch {
	case e.Source == nil:
		return "."
	case len(e.Source.Series) > 1:
		return e.Training.Name
	}
	return e.Source.Run.Dir
}

// Hyperparameters returns the settings of all of a training's runs.
func Hyperparameters(t *selector.Training) map[string]string {
	all := map[string]string{}
	for _, run := range t.Runs {
		maps.Copy(all, run.Hyperparameters)
	}
	return all
}
