package engine

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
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

// chooseNothing also drops the notes, which are about the choice.
func (r *Result) chooseNothing() {
	for _, e := range r.All() {
		e.Chosen = false
	}
	r.Notes = nil
}

func (r *Result) notef(format string, args ...any) {
	r.Notes = append(slices.Clip(r.Notes), fmt.Sprintf(format, args...))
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

// Stat finds the sizes of entries' files.
func (r *Result) Stat(ctx context.Context, entries []*selector.Entry) error {
	var names []string
	for _, e := range entries {
		names = append(names, r.FilesOf(e)...)
	}
	return r.w.Stat(ctx, names)
}

// Stat finds the sizes of files.
func (w *Workspace) Stat(ctx context.Context, names []string) error {
	return w.stat(ctx, convertAll(names, w.fileAt))
}

// Size returns the bytes of an entry that Stat has seen, and whether all its files could be seen.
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
