package engine

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podium-ml/podium/weights"
)

// MaxFiles is the most files in one added folder.
const MaxFiles = 2_000_000

// ErrTooManyFiles is returned for a folder beyond MaxFiles.
var ErrTooManyFiles = fmt.Errorf("the folder holds more than %d files; choose the folders with the logs and the weights instead", MaxFiles)

// TemporaryPrefix starts the name of a file that Podium is still writing.
const TemporaryPrefix = ".podium-"

// clutter is never part of a training's output.
var clutter = strings.Fields(".git .hg .svn .venv .trash .ipynb_checkpoints .DS_Store __MACOSX __pycache__ node_modules site-packages")

func isClutter(base string) bool {
	return slices.Contains(clutter, base) || strings.HasPrefix(base, "._") || strings.HasPrefix(base, TemporaryPrefix) || strings.HasPrefix(base, RecordPrefix)
}

// Link is the directory entry that a file system gives for a link. Its DirEntry describes what the link leads to.
type Link struct {
	fs.DirEntry
	// Target is the path at which the same file or folder is listed, or "" if there is no other.
	Target string
}

// link says how links lead to a file.
type link struct {
	// via is the path of the last link on the way, which may be the file itself, or "".
	via string
	// target is that of a file that is itself a Link.
	target string
	// toFolder marks a link to a folder that is listed elsewhere. It stands for the files of that folder.
	toFolder bool
}

// lister lists one folder, a level at a time. Names are looked at as they arrive, while a browser is still busy listing.
type lister struct {
	w       *Workspace
	source  *source
	folder  Folder
	known   map[string]*file
	started time.Time

	lock sync.Mutex
	next []subfolder
	// found are the files that it has listed.
	found []*file
}

type subfolder struct{ name, via string }

func (l *lister) walk(ctx context.Context, top subfolder) error {
	for level := []subfolder{top}; len(level) > 0; level, l.next = l.next, nil {
		if err := l.w.EachLookup(ctx, len(level), func(_ context.Context, i int) error { return l.read(level[i]) }); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) read(dir subfolder) error {
	entries, err := fs.ReadDir(l.folder.FS, dir.name)
	if err != nil && dir.name == "." {
		return &fs.PathError{Op: "list", Path: cmp.Or(l.folder.Name, "the folder"), Err: fmt.Errorf("it could not be read (%w)", withoutPath(err))}
	}
	var folders []subfolder
	files := make([]*file, 0, len(entries))
	for _, entry := range entries {
		if isClutter(entry.Name()) {
			continue
		}
		name, route := pathIn(dir.name, entry.Name()), link{via: dir.via}
		if to, ok := entry.(Link); ok {
			route = link{via: name, target: to.Target, toFolder: to.IsDir() && to.Target != ""}
		}
		if entry.IsDir() && !route.toFolder {
			folders = append(folders, subfolder{name, route.via})
		} else {
			files = append(files, l.fileOf(entry, name, route))
		}
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	s := l.source
	if err != nil {
		s.notes = append(s.notes, Note{dir.name, trouble{unlistable, fmt.Sprintf("%s (%s)", summaries[unlistable], cause(err))}})
	}
	l.next, l.found = append(l.next, folders...), append(l.found, files...)
	for _, f := range files {
		s.files[f.name] = f
	}
	if len(s.files)+len(l.next) > MaxFiles {
		return ErrTooManyFiles
	}
	l.w.report("Listing files", int64(len(s.files)), 0)
	return nil
}

// pathIn is path.Join for a folder and a name that are clean already, which a sweep has thousands of.
func pathIn(dir, name string) string {
	if dir == "." || dir == "" {
		return name
	}
	return dir + "/" + name
}

func (l *lister) fileOf(entry fs.DirEntry, name string, route link) *file {
	f := &file{name: name, link: route}
	if old := l.known[name]; old != nil && old.link == route {
		*f = *old
	} else {
		f.recognise(pathIn(l.folder.Name, name))
	}
	// A link that leads somewhere comes as a Link, with the type of what it leads to.
	if entry.Type()&fs.ModeSymlink != 0 {
		f.facts = &weights.Facts{Flaw: weights.Dangling}
	}
	f.fs, f.frozen, f.listed, f.source = l.folder.FS, l.folder.Frozen, l.started, l.source.id
	return f
}
