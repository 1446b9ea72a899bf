package engine

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Defaults of a Query.
const (
	DefaultTop       = 3
	DefaultSmoothing = 0.6
	MaxSmoothing     = 0.999
)

// Query says what to rank by and what to choose.
type Query struct {
	selector.Options
	WeightsOnly bool `json:"weightsOnly,omitempty"`
	// Picks overrules the top for single entries, by ID.
	Picks map[string]bool `json:"picks,omitempty"`
	// Manifest, if set, chooses the checkpoints that it lists instead of the top.
	Manifest *manifest.Manifest `json:"manifest,omitempty"`
	// Live holds back checkpoints that were written a moment ago.
	Live bool `json:"-"`
}

// NewQuery returns the defaults.
func NewQuery() Query {
	return Query{Options: selector.Options{Top: DefaultTop, Smoothing: DefaultSmoothing}}
}

// Validate reports a setting that is out of range.
func (q *Query) Validate() error {
	switch {
	case q.Mode != "" && q.Mode != metric.Min && q.Mode != metric.Max:
		return fmt.Errorf("the mode must be min or max, not %q", q.Mode)
	case q.Score != "" && !slices.Contains(selector.Rules(), q.Score):
		return fmt.Errorf("the score must be exact, mean, smoothed or nearest, not %q", q.Score)
	case q.Unit != "" && q.Unit != selector.Step && q.Unit != selector.Epoch:
		return fmt.Errorf("the unit must be step or epoch, not %q", q.Unit)
	case q.Scale < 0 || !series.Finite(q.Scale):
		return fmt.Errorf("the scale must be above 0, not %g", q.Scale)
	case q.Top < 0 || q.Number < 0:
		return fmt.Errorf("a count cannot be negative, as %d is", min(q.Top, q.Number))
	case !(q.Smoothing >= 0 && q.Smoothing <= MaxSmoothing):
		return fmt.Errorf("the smoothing must be from 0 to %g, not %g", MaxSmoothing, q.Smoothing)
	}
	return nil
}

// Result is a ranking with a choice made.
type Result struct {
	selector.Ranking
	Query Query
	// Problem says why nothing is ranked, and what to do. It is "" if something is.
	Problem string
	// Unreadable says that the problem is the input, none of which could be read.
	Unreadable bool
	// Missing describes the entries of Query.Manifest that were not found.
	Missing []string

	w *Workspace
}

// Workspace returns where the ranking was made.
func (r *Result) Workspace() *Workspace { return r.w }

// Rank answers a query.
func (w *Workspace) Rank(ctx context.Context, query Query) (*Result, error) {
	if err := query.Validate(); err != nil {
		return nil, err
	}
	options := query.Options
	options.Runs = w.cleanRuns(options.Runs)
	options.Unready = map[string]bool{}
	for name, f := range w.files {
		if f.unready && f.logs == nil && query.Live {
			options.Unready[name] = true
		}
	}
	r := &Result{Query: query, w: w}
	if err := w.selecting(ctx, func() { r.Ranking = w.catalog.Rank(options) }); err != nil {
		return nil, err
	}
	if query.Manifest != nil {
		r.follow(query.Manifest)
	}
	for _, e := range r.All() {
		if picked, ok := query.Picks[r.ID(e)]; ok {
			e.Chosen = picked
		} else if picked, ok := query.Picks[Label(e)]; ok {
			e.Chosen = picked
		}
		e.Chosen = e.Chosen && !e.Broken
	}
	if err := r.Measure(ctx, r.Chosen()); err != nil {
		return nil, err
	}
	if query.Live && r.holdBackRecent() {
		return w.Rank(ctx, query)
	}
	for _, e := range r.Chosen() {
		r.Notes = append(slices.Clip(r.Notes), r.contents(e).notes...)
	}
	if len(r.Entries) == 0 {
		r.explainEmpty()
	}
	return r, nil
}

// cleanRuns puts folders as users type them into the form of paths.
func (w *Workspace) cleanRuns(folders []string) []string {
	cleaned := make([]string, len(folders))
	for i, folder := range folders {
		cleaned[i] = path.Clean(folder)
		if !slices.ContainsFunc(w.runs, func(run *series.Run) bool { return strings.HasPrefix(run.Name(), cleaned[i]) }) {
			cleaned[i] = path.Clean(strings.ReplaceAll(folder, `\`, "/"))
		}
	}
	return cleaned
}

// holdBackRecent marks chosen files that were written a moment ago, and reports whether there were any.
func (r *Result) holdBackRecent() bool {
	found := false
	for _, e := range r.Chosen() {
		for _, name := range r.FilesOf(e) {
			if f := r.w.fileAt(name); !f.unready && f.logs == nil && f.stamp != nil && recent(f.stamp.modified) {
				f.unready, found = true, true
			}
		}
	}
	return found
}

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
	return r.w.measure(ctx, r.w.filesAt(names))
}

func (v *view) filesAt(names []string) []*file {
	files := make([]*file, len(names))
	for i, name := range names {
		files[i] = v.fileAt(name)
	}
	return files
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

// Flags returns the cautions about an entry.
func (r *Result) Flags(e *selector.Entry) []string { return slices.Clip(e.Flags) }

// AllNotes returns the notes on the ranking and on the files.
func (r *Result) AllNotes() []string { return slices.Concat(r.Notes, r.w.Notes()) }

// Uses reports whether any log, or any file of a checkpoint with a number, passes a test.
// Unnumbered files do not count unless they are chosen, since Podium's own earlier output looks like one.
func (r *Result) Uses(test func(fs.FileInfo) bool) bool {
	names := r.Companions()
	for _, e := range r.All() {
		if e.Checkpoint != nil && (e.Chosen || e.Checkpoint.Numbered()) {
			names = append(names, e.Checkpoint.Files...)
		}
	}
	for name, f := range r.w.files {
		if f.logs != nil {
			names = append(names, name)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := fs.Stat(r.w.fileAt(name).fs, r.w.fileAt(name).name)
		return err == nil && test(info)
	})
}
