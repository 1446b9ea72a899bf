package engine

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/series"
)

// MaxFiles is the most files in one added folder.
const MaxFiles = 2_000_000

// ErrTooManyFiles is returned for a folder beyond MaxFiles.
var ErrTooManyFiles = fmt.Errorf("the folder holds more than %d files; choose the folders with the logs and the weights instead", MaxFiles)

// clutter is never part of a training's output.
var clutter = strings.Fields(".git .hg .svn .venv .trash .ipynb_checkpoints .DS_Store __MACOSX __pycache__ node_modules site-packages")

// list adds the files of a folder to a root, with a note for each part that could not be read.
// Those that are known are copied. Names are looked at as they arrive, while a browser is still busy listing.
func (w *Workspace) list(ctx context.Context, r *root, folder Folder, known map[string]*file) error {
	var lock sync.Mutex
	listed := time.Now()
	for level := []string{"."}; len(level) > 0; {
		var next []string
		err := w.eachLookup(ctx, len(level), func(_ context.Context, i int) error {
			dir := level[i]
			entries, err := fs.ReadDir(folder.FS, dir)
			if err != nil && dir == "." {
				return err
			}
			lock.Lock()
			defer lock.Unlock()
			if err != nil {
				r.problems = append(r.problems, fmt.Sprintf("%s: the folder could not be read (%s).", dir, cause(err)))
			}
			for _, entry := range entries {
				base := entry.Name()
				switch name := path.Join(dir, base); {
				case slices.Contains(clutter, base), strings.HasPrefix(base, "._"), strings.HasPrefix(base, TemporaryPrefix):
				case entry.IsDir():
					next = append(next, name)
				default:
					f := &file{name: name, frozen: folder.Frozen}
					if old := known[name]; old != nil {
						*f = *old
					} else {
						f.recognise(path.Join(r.name, name))
					}
					f.fs, f.listed, r.files[name] = folder.FS, listed, f
				}
			}
			if len(r.files)+len(next) > MaxFiles {
				return ErrTooManyFiles
			}
			w.report("Listing files", int64(len(r.files)), 0)
			return nil
		})
		if err != nil {
			return err
		}
		level = next
	}
	slices.Sort(r.problems)
	return nil
}

// each calls work for 0 to count-1, on as many goroutines as there are readers, and stops at the first error.
func (w *Workspace) each(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	return inParallel(ctx, w.config.Readers, count, work)
}

// eachLookup is each for questions to the file system, which only wait and so can be many at once.
func (w *Workspace) eachLookup(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	return inParallel(ctx, 8*w.config.Readers, count, work)
}

func inParallel(ctx context.Context, limit, count int, work func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	// A goroutine does many items, since growing a new stack for each is dear.
	var next atomic.Int64
	for range min(limit, count) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count && inner.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(inner, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// readable returns the files of a root that may be logs or manifests.
func readable(r *root) []*file {
	// A folder with this many tables is a data set, unless they are named as logs.
	const manyTables = 200
	tables := map[string]int{}
	var found []*file
	for name, f := range r.files {
		if manifest.IsName(path.Base(name)) {
			found = append(found, f)
		} else if f.isLog {
			found = append(found, f)
			if f.format == series.Table {
				tables[path.Dir(f.fullName)]++
			}
		}
	}
	found = slices.DeleteFunc(found, func(f *file) bool {
		return f.format == series.Table && tables[path.Dir(f.fullName)] > manyTables && !table.NamedAsLog(f.name) && !table.NamedAsLog(path.Dir(f.fullName))
	})
	slices.SortStableFunc(found, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return found
}
