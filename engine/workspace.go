// Package engine is a workspace: it lists folders, loads their logs, follows them as they grow, and ranks.
// It reads through io/fs, knows of neither browser nor terminal, and never writes to its input.
package engine

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/parser/printed"
	"github.com/podium-ml/podium/selector"
)

// Folder is a tree of files to add. Its files must implement io.ReaderAt.
type Folder struct {
	// Name is "" for loose files.
	Name string
	FS   fs.FS
	// Frozen says that FS gives the sizes and times of when it was made, so that only reading shows a change.
	Frozen bool
	// Replaces is the ID of a source that is known to be this same folder. Where it is 0, the contents decide.
	Replaces int
}

// Config says what the machine can do.
type Config struct {
	// Readers is how many files, or parts of one, are read at once.
	Readers int
	// Lookups is how many folders are listed, small files read, or files looked into, at once. It is eight a reader where it is 0.
	Lookups int
	// SplitFiles lets several readers share one large file, which pays where they run in parallel.
	SplitFiles bool
	// MaxPoints refuses logs that would not fit in memory; 0 is no limit. Replacing a folder may take a quarter more.
	MaxPoints int64
	// Progress, if set, is called from any goroutine with how much is done of the job in hand.
	Progress func(job string, done, total int64)
	// Kept, if set, is called from any goroutine with the size of each batch of points that has been read, and
	// with the negative size of those that a new reading replaces.
	Kept func(bytes int64)
}

// Workspace holds what has been added. It is not safe for concurrent use.
// A method that returns an error leaves it as it was.
type Workspace struct {
	config  Config
	sources []*source
	// lastID is the highest ID that a source has had.
	lastID int
	// pattern is the user's, as typed and as the parsers take it.
	pattern string
	options parser.Options
	// revision is shared with the copies that results keep.
	revision *int
	*view
}

// New returns an empty workspace.
func New(config Config) *Workspace {
	config.Readers = max(config.Readers, 1)
	config.Lookups = cmp.Or(config.Lookups, 8*config.Readers)
	w := &Workspace{config: config, revision: new(int)}
	w.view = &view{connected: true, catalog: selector.Folder{}.Catalog(), inspector: inspector{w: w}}
	return w
}

// Add reads folders. One that is here already, perhaps grown or renamed, takes the place of its earlier reading.
func (w *Workspace) Add(ctx context.Context, folders ...Folder) error {
	drops := make([][]*source, len(folders))
	for i, folder := range folders {
		added := &source{name: folder.Name, folders: []Folder{folder}}
		if err := w.list(ctx, added, nil); err != nil {
			return err
		}
		drops[i] = added.split()
	}
	// Only its contents show what a folder replaces, so until they are read its name must do.
	staying := slices.DeleteFunc(slices.Clone(w.sources), func(s *source) bool {
		return slices.ContainsFunc(folders, func(f Folder) bool { return f.Name == s.name || f.Replaces == s.id })
	})
	added := slices.Concat(drops...)
	marked := slices.Concat(convertAll(added, (*source).toStat)...)
	var both errgroup.Group
	both.Go(func() error { return w.stat(ctx, marked) })
	both.Go(func() error { return w.load(ctx, slices.Concat(staying, added), w.options) })
	if err := both.Wait(); err != nil {
		return err
	}
	next := arrangement{w: w, sources: slices.Clone(w.sources), lastID: w.lastID}
	for _, drop := range drops {
		if err := next.add(ctx, drop); err != nil {
			return err
		}
	}
	if limit := w.config.MaxPoints; limit > 0 && footprintOf(next.sources) > limit {
		return &TooManyPointsError{limit}
	}
	if err := w.use(ctx, next.sources); err != nil {
		return err
	}
	w.lastID = next.lastID
	return nil
}

// Remove takes a source out. Its ID is not used again.
func (w *Workspace) Remove(ctx context.Context, id int) error {
	return w.use(ctx, slices.DeleteFunc(slices.Clone(w.sources), func(s *source) bool { return s.id == id }))
}

// Pattern returns the regular expression by which printed logs are read, or "".
func (w *Workspace) Pattern() string { return w.pattern }

// SetPattern reads the text logs again, by a regular expression with named groups, or by none if it is "".
func (w *Workspace) SetPattern(ctx context.Context, pattern string) error {
	if pattern == w.pattern {
		return nil
	}
	options, err := optionsFor(pattern)
	if err != nil {
		return err
	}
	if !w.Connected() {
		return ErrDisconnected
	}
	sources := make([]*source, len(w.sources))
	for i, old := range w.sources {
		sources[i] = old.clone()
		for _, f := range sources[i].files {
			if f.fs != nil && f.isLog && isHomeMade(f.format) {
				f.read, f.logs = false, nil
			}
		}
	}
	if err := w.load(ctx, sources, options); err != nil {
		return err
	}
	if err := w.use(ctx, sources); err != nil {
		return err
	}
	w.pattern, w.options = pattern, options
	return nil
}

func optionsFor(pattern string) (options parser.Options, err error) {
	if pattern != "" {
		options.Pattern, err = printed.NewPattern(pattern)
	}
	return options, err
}

// use makes these the workspace's sources.
func (w *Workspace) use(ctx context.Context, sources []*source) error {
	next, err := w.newView(ctx, sources)
	if err != nil {
		return err
	}
	if err := next.join(ctx); err != nil {
		return err
	}
	w.sources, w.view = sources, next
	*w.revision++
	return nil
}

// Revision changes whenever a snapshot would.
func (w *Workspace) Revision() int { return *w.revision }

// Catalog returns the checkpoints and trainings.
func (w *Workspace) Catalog() *selector.Catalog { return w.catalog }

// Counts returns how many files were found and how many points were read.
func (w *Workspace) Counts() (files int, points int64) { return len(w.files), w.points }
