package engine

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/internal/order"
	"github.com/podium-ml/podium/parser/table"
	"github.com/podium-ml/podium/series"
)

// MaxFiles is the most files in one added folder.
const MaxFiles = 2_000_000

// ErrTooManyFiles is returned for a folder beyond MaxFiles.
var ErrTooManyFiles = fmt.Errorf("the folder holds more than %d files; choose the folders with the logs and the weights instead", MaxFiles)

// clutter is never part of a training's output.
var clutter = strings.Fields(".git .hg .svn .venv .trash .ipynb_checkpoints .DS_Store __MACOSX __pycache__ node_modules site-packages")

// list returns the sorted paths of the files in a tree, and a note for each folder that could not be read.
func (w *Workspace) list(ctx context.Context, tree fs.FS) (names, problems []string, err error) {
	var lock sync.Mutex
	for level := []string{"."}; len(level) > 0; {
		var next []string
		err := w.eachLookup(ctx, len(level), func(_ context.Context, i int) error {
			dir := level[i]
			entries, err := fs.ReadDir(tree, dir)
			if err != nil && dir == "." {
				return err
			}
			lock.Lock()
			defer lock.Unlock()
			if err != nil {
				problems = append(problems, fmt.Sprintf("%s: the folder could not be read (%s).", dir, cause(err)))
			}
			for _, entry := range entries {
				switch name := entry.Name(); {
				case slices.Contains(clutter, name), strings.HasPrefix(name, "._"), strings.HasPrefix(name, TemporaryPrefix):
				case entry.IsDir():
					next = append(next, path.Join(dir, name))
				default:
					names = append(names, path.Join(dir, name))
				}
			}
			if len(names)+len(next) > MaxFiles {
				return ErrTooManyFiles
			}
			w.report("Listing files", int64(len(names)), 0)
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
		level = next
	}
	slices.Sort(names)
	slices.Sort(problems)
	return names, problems, nil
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
	group.SetLimit(limit)
	for i := 0; i < count && inner.Err() == nil; i++ {
		group.Go(func() error { return work(inner, i) })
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
		f.recognise(path.Join(r.name, name))
		if archive.IsManifestName(path.Base(name)) {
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
	order.Stable(found, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return found
}
