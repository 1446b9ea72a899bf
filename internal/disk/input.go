// Package disk connects the engine to the local file system.
package disk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/podium-ml/podium/engine"
)

// Folders turns command-line paths into folders. Files given one by one are grouped by the folder they lie in.
// No folder comes twice, under whatever names it was given, so that no checkpoint competes with itself.
func Folders(paths []string) ([]engine.Folder, error) {
	var trees []*tree
	for _, given := range paths {
		info, err := os.Stat(given)
		if err != nil {
			return nil, err
		}
		only := ""
		if !info.IsDir() {
			if !info.Mode().IsRegular() {
				return nil, &fs.PathError{Op: "open", Path: given, Err: errors.New("not a regular file or a folder")}
			}
			given, only = filepath.Split(given)
		}
		t, err := newTree(cmp.Or(given, "."))
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(trees, func(other *tree) bool { return os.SameFile(other.lineage[0], t.lineage[0]) }); i < 0 {
			trees = append(trees, t)
		} else {
			// A folder's own name says more than that of a link such as latest.
			if trees[i].isLink && !t.isLink {
				t.only, t.whole, trees[i] = trees[i].only, trees[i].whole, t
			}
			t = trees[i]
		}
		if t.only[only] = true; only == "" {
			t.whole = true
		}
	}
	trees = outermost(trees, func(t, outer *tree) bool {
		return slices.ContainsFunc(t.lineage, func(above fs.FileInfo) bool { return os.SameFile(above, outer.lineage[0]) })
	})
	// What is left may be listed through a link in another.
	trees = outermost(trees, func(t, outer *tree) bool { return inside(t.dir, outer.dir) })
	folders := make([]engine.Folder, len(trees))
	for i, name := range namesOf(trees) {
		if folders[i].FS = trees[i]; trees[i].whole || len(trees) > 1 {
			folders[i].Name = name
		}
	}
	return folders, nil
}

func outermost(trees []*tree, liesIn func(t, outer *tree) bool) []*tree {
	return slices.DeleteFunc(slices.Clone(trees), func(t *tree) bool {
		return slices.ContainsFunc(trees, func(outer *tree) bool { return outer != t && outer.whole && liesIn(t, outer) })
	})
}

// namesOf leaves out the folders above, since names go into what is handed over. Where several pairs such as
// logs and weights could be mixed up, a letter stands for each parent.
func namesOf(trees []*tree) []string {
	names := make([]string, len(trees))
	for i, t := range trees {
		names[i] = strings.Trim(filepath.Base(t.dir), `/\`)
	}
	if len(trees) <= 2 || len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
		return names
	}
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	letters := map[string]string{}
	for i, t := range trees {
		parent := filepath.Dir(t.dir)
		if n := len(letters); letters[parent] == "" {
			letters[parent] = strings.Repeat("z", n/len(alphabet)) + alphabet[n%len(alphabet):][:1]
		}
		names[i] = letters[parent] + "/" + names[i]
	}
	return names
}

// Path returns where a file or folder of a workspace lies on disk, beginning as the user typed it. One inside an archive lies nowhere.
func Path(w *engine.Workspace, name string) (string, bool) {
	folder, inner := w.Locate(name)
	t, ok := folder.(*tree)
	if !ok {
		return "", false
	}
	return filepath.Join(t.given, filepath.FromSlash(inner)), true
}

// Given returns the path, as the user typed it, of a file system that Folders made.
func Given(folder fs.FS) string {
	if t, ok := folder.(*tree); ok {
		return filepath.Clean(t.given)
	}
	return ""
}

func inside(name, dir string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// tree is a folder on disk. Unlike os.DirFS it takes names that are not UTF-8, and follows links without going round in circles.
type tree struct {
	// dir is absolute; given is the same folder as the user typed it.
	dir, given string
	// lineage is the folder and those above it, with all links followed. isLink says that dir ends in one.
	lineage []fs.FileInfo
	isLink  bool
	// only holds the files that were asked for, unless whole is set.
	only  map[string]bool
	whole bool
	// followed maps each linked folder outside the tree to the name of the link through which it is listed.
	followed map[string]string
	lock     sync.Mutex
}

func newTree(given string) (*tree, error) {
	info, err := os.Stat(given)
	if err != nil {
		return nil, err
	}
	t := &tree{lineage: []fs.FileInfo{info}, only: map[string]bool{}, followed: map[string]string{}}
	if t.dir, err = filepath.Abs(given); err != nil {
		return nil, err
	}
	// Some drives cannot resolve links, and have none.
	target := cmp.Or(physical(given), t.dir)
	// Abs and Join take .. by the letter, but after a link it leads elsewhere.
	leadsThere := func(name string) bool {
		there, err := os.Stat(name)
		return err == nil && os.SameFile(there, info)
	}
	if !leadsThere(t.dir) {
		t.dir = target
	}
	if t.given = filepath.Clean(given); !leadsThere(t.given) {
		t.given = target
	}
	t.isLink = filepath.Base(t.dir) != filepath.Base(target)
	for dir := target; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above, err := os.Stat(filepath.Dir(dir)); err == nil {
			t.lineage = append(t.lineage, above)
		}
	}
	return t, nil
}

// physical returns an absolute path with no link in it, or "" if there is none.
func physical(name string) string {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return ""
	}
	// The working folder may have been entered through a link, so a leading .. must not be cleaned away.
	if here, err := os.Getwd(); err == nil && strings.HasPrefix(name, "..") {
		name = here + string(filepath.Separator) + name
	} else {
		name, _ = filepath.Abs(name)
	}
	name, _ = filepath.EvalSymlinks(name)
	return name
}

func (t *tree) path(name string) string { return filepath.Join(t.dir, filepath.FromSlash(name)) }

func (t *tree) Open(name string) (fs.File, error)     { return os.Open(t.path(name)) }
func (t *tree) Stat(name string) (fs.FileInfo, error) { return os.Stat(t.path(name)) }

func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(t.path(name))
	var kept []fs.DirEntry
	for _, entry := range entries {
		if !t.whole && !t.only[entry.Name()] {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			entry = t.resolve(path.Join(name, entry.Name()), entry)
		}
		// Reading a pipe or a device could hang.
		if entry != nil && entry.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
			kept = append(kept, entry)
		}
	}
	return kept, err
}

// resolve returns what a link stands for, or nil for one that leads to a folder above it.
func (t *tree) resolve(name string, entry fs.DirEntry) fs.DirEntry {
	info, err := os.Stat(t.path(name))
	target, targetErr := filepath.EvalSymlinks(t.path(name))
	parent, parentErr := filepath.EvalSymlinks(t.path(path.Dir(name)))
	root, rootErr := filepath.EvalSymlinks(t.dir)
	if errors.Join(err, targetErr, parentErr, rootErr) != nil {
		return entry // A broken link stays listed, so that a checkpoint never silently loses a file.
	}
	link := engine.Link{DirEntry: fs.FileInfoToDirEntry(info)}
	switch {
	case inside(parent, target), inside(root, target):
		return nil
	case inside(target, root):
		link.Target = below(".", root, target)
	default:
		link.Target = t.listedAt(name, target, info.IsDir())
	}
	return link
}

// listedAt returns where something outside the tree is listed through another link. If nowhere, a folder is from now on listed at name.
func (t *tree) listedAt(name, target string, isDir bool) string {
	t.lock.Lock()
	defer t.lock.Unlock()
	for dir := target; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if via := t.followed[dir]; via != "" && via != name {
			return below(via, dir, target)
		}
	}
	if isDir {
		t.followed[target] = name
	}
	return ""
}

// below returns the name of a target that lies inside dir, given the name of dir.
func below(name, dir, target string) string {
	return path.Join(name, filepath.ToSlash(strings.TrimPrefix(target, dir)))
}
