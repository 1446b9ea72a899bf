package engine

import (
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/podium-ml/podium/internal/unpack"
)

// RecordPrefix starts the name of the record of what was pruned, which is no log.
const RecordPrefix = "podium-pruned-"

// Standing is what has to be known of a file before it may be deleted.
type Standing struct {
	Size     int64
	Modified time.Time
	// Seen says that it could be opened. Linked says that it is a link, or lies behind one.
	Seen, Linked, Archived bool
}

// Standings returns those of listed files, by path, as they were first seen.
func (w *Workspace) Standings(ctx context.Context, names []string) (map[string]Standing, error) {
	if err := w.stat(ctx, convertAll(names, w.fileAt)); err != nil {
		return nil, err
	}
	standings := make(map[string]Standing, len(names))
	for _, name := range names {
		f := w.fileAt(name)
		_, archived := f.fs.(*unpack.Archive)
		s := Standing{Linked: f.link.via != "" || f.pointsTo != "", Archived: archived}
		if f.stamp != nil {
			s.Size, s.Modified, s.Seen = f.stamp.size, f.stamp.modified, true
		}
		standings[name] = s
	}
	return standings, nil
}

// Links returns the paths of all links. For a text that stands for a link, it gives the path that the text names.
func (w *Workspace) Links() []string {
	links := map[string]bool{}
	for name, f := range w.files {
		if f.link.via != "" {
			links[w.prefixes[f.source]+f.link.via] = true
		}
		if f.pointsTo != "" {
			links[path.Join(path.Dir(name), f.pointsTo)] = true
		}
	}
	return slices.Sorted(maps.Keys(links))
}

// Below returns the paths of the files inside a folder.
func (w *Workspace) Below(dir string) []string { return slices.Clone(w.below(dir)) }

// Confirm returns a *ChangedError if one of some files is not as it was first seen.
func (w *Workspace) Confirm(ctx context.Context, names []string) error {
	return w.EachLookup(ctx, len(names), func(_ context.Context, i int) error {
		o, err := w.fileAt(names[i]).openUnchanged(names[i])
		if err == nil {
			o.Release()
		}
		return err
	})
}

// Without returns the workspace that there would be if some files were gone. No log is read again.
func (w *Workspace) Without(ctx context.Context, names []string) (*Workspace, error) {
	gone := map[*file]bool{}
	for _, name := range names {
		gone[w.files[name]] = true
	}
	sources := make([]*source, len(w.sources))
	for i, s := range w.sources {
		sources[i] = new(*s)
		sources[i].files = maps.Clone(s.files)
		maps.DeleteFunc(sources[i].files, func(_ string, f *file) bool { return gone[f] })
	}
	rest := New(w.config)
	return rest, rest.use(ctx, sources)
}
