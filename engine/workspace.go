// Package engine is the one API behind the page and the CLI: add folders, rank, and hand over.
// It reads through io/fs, knows of neither browser nor terminal, and never writes to its input.
package engine

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Folder is a tree of files to add. Its files must implement io.ReaderAt.
type Folder struct {
	// Name is "" for loose files.
	Name string
	FS   fs.FS
	// Frozen says that FS gives the sizes and times of when it was made, so that only reading shows a change.
	Frozen bool
}

// Config says what the machine can do.
type Config struct {
	// Readers is how many files, or parts of one, are read at once.
	Readers int
	// SplitFiles lets several readers share one large file, which pays where they run in parallel.
	SplitFiles bool
	// MaxPoints refuses logs that would not fit in memory; 0 is no limit. Replacing a folder may take a quarter more.
	MaxPoints int64
	// Normalise, if set, puts a name into Unicode's form C. A browser has the tables for that; the page has no room for them.
	Normalise func(string) string
	// Progress, if set, is called from any goroutine with the bytes done of the job in hand.
	Progress func(job string, done, total int64)
	// Kept, if set, is called from any goroutine with each batch of points that has been read.
	Kept func(points int)
}

// Workspace holds what has been added. It is not safe for concurrent use.
type Workspace struct {
	config Config
	roots  []*root
	// The rest is derived from roots by index.
	files   map[string]*file
	runs    []*series.Run
	catalog *selector.Catalog
	notes   []string
}

// root is one added folder.
type root struct {
	name  string
	files map[string]*file
	// sources are listed again by Refresh. A later one wins a path that both have.
	sources []fs.FS
	// problems are about folders that could not be listed.
	problems []string
}

// New returns an empty workspace.
func New(config Config) *Workspace {
	config.Readers = max(config.Readers, 1)
	if config.Normalise == nil {
		config.Normalise = strings.Clone
	}
	w := &Workspace{config: config}
	w.index()
	return w
}

// Add reads folders. One that was added before is replaced. On an error, the workspace is as it was.
func (w *Workspace) Add(ctx context.Context, folders ...Folder) error {
	roots := slices.Clone(w.roots)
	var fresh []*file
	for _, folder := range folders {
		added := &root{name: folder.Name, files: map[string]*file{}, sources: []fs.FS{folder.FS}}
		if err := w.list(ctx, added, folder, nil); err != nil {
			return err
		}
		fresh = append(fresh, readable(added)...)
		roots = join(roots, added)
	}
	if err := w.load(ctx, fresh, roots); err != nil {
		return err
	}
	w.roots = roots
	w.index()
	return nil
}

// join works out what a new folder is to one of the same name: more of it, a newer view of it, or another folder.
func join(roots []*root, added *root) []*root {
	name := added.name
	for n := 2; ; n++ {
		i := slices.IndexFunc(roots, func(r *root) bool { return r.name == added.name })
		if i < 0 {
			return append(roots, added)
		}
		old := roots[i]
		shared, sharedLog, hasLog, hadLog := false, false, false, false
		for key, f := range added.files {
			shared, sharedLog, hasLog = shared || old.files[key] != nil, sharedLog || f.isLog && old.files[key] != nil, hasLog || f.isLog
		}
		for _, f := range old.files {
			hadLog = hadLog || f.isLog
		}
		switch {
		case name == "" || !shared:
			files := maps.Clone(old.files)
			maps.Copy(files, added.files)
			added.files, added.sources = files, slices.Concat(old.sources, added.sources)
		case hasLog && hadLog && !sharedLog:
			added.name = fmt.Sprintf("%s (%d)", name, n)
			continue
		}
		roots[i] = added
		return roots
	}
}

// index rebuilds everything that is derived from the roots.
func (w *Workspace) index() {
	w.files, w.notes, w.runs = map[string]*file{}, nil, nil
	for _, r := range w.roots {
		prefix := ""
		if len(w.roots) > 1 && r.name != "" {
			prefix = r.name + "/"
		}
		for name, f := range r.files {
			w.files[prefix+name] = f
		}
		for _, problem := range r.problems {
			w.notes = append(w.notes, prefix+problem)
		}
	}
	paths := w.withoutOwnCopies(slices.Sorted(maps.Keys(w.files)))

	grouped := map[series.Origin][]series.File{}
	var origins []series.Origin
	for _, name := range paths {
		f := w.files[name]
		for _, problem := range f.problems() {
			w.notes = append(w.notes, fmt.Sprintf("%s: %s.", name, problem))
		}
		if f.logs == nil {
			continue
		}
		origin, ok := parser.Recognise(name)
		if !ok {
			// The dropped folder's own name, which paths leave out, is what marks an MLflow run.
			origin = series.Origin{Dir: ".", Format: f.format}
		}
		for _, log := range f.logs {
			key := origin
			if log.Part != "" {
				key.File = path.Join(key.File, strings.ReplaceAll(log.Part, "..", "_"))
			}
			if grouped[key] == nil {
				origins = append(origins, key)
			}
			if last := len(grouped[key]) - 1; last >= 0 && grouped[key][last].Path == name {
				grouped[key][last].Logs = append(grouped[key][last].Logs, log)
			} else {
				grouped[key] = append(grouped[key], series.File{Path: name, Logs: []*series.Log{log}})
			}
		}
	}
	for _, origin := range origins {
		w.runs = append(w.runs, series.NewRun(origin, grouped[origin]...))
	}
	hint := ""
	if len(w.roots) == 1 {
		hint = path.Base("/" + w.roots[0].name)
	}
	w.catalog = selector.NewCatalog(strings.Trim(hint, "/"), paths, w.runs)
}

// Name returns the names of the added folders.
func (w *Workspace) Name() string {
	var names []string
	for _, r := range w.roots {
		if r.name != "" {
			names = append(names, r.name)
		} else if loose := slices.Sorted(maps.Keys(r.files)); len(loose) == 1 {
			names = append(names, loose[0])
		} else {
			names = append(names, fmt.Sprintf("%d files", len(loose)))
		}
	}
	return strings.Join(names, " + ")
}

// Catalog returns the checkpoints and trainings.
func (w *Workspace) Catalog() *selector.Catalog { return w.catalog }

// Notes says which files could not be read, or only in part.
func (w *Workspace) Notes() []string {
	const most = 20
	if len(w.notes) <= most {
		return w.notes
	}
	return append(w.notes[:most:most], fmt.Sprintf("There are %d more notes like these.", len(w.notes)-most))
}

// Counts returns how many files were found and how many points were read.
func (w *Workspace) Counts() (files int, points int64) {
	for _, f := range w.files {
		points += f.points()
	}
	return len(w.files), points
}
