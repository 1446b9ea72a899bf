// Package disk connects the engine to the local file system.
package disk

import (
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
func Folders(paths []string) ([]engine.Folder, error) {
	var trees []*tree
	for _, given := range paths {
		info, err := os.Stat(given)
		if err != nil {
			return nil, err
		}
		dir, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		only := ""
		if !info.IsDir() {
			if !info.Mode().IsRegular() {
				return nil, &fs.PathError{Op: "open", Path: given, Err: errors.New("not a regular file or a folder")}
			}
			dir, only, given = filepath.Dir(dir), filepath.Base(dir), filepath.Dir(given)
		}
		i := slices.IndexFunc(trees, func(t *tree) bool { return t.dir == dir })
		if i < 0 {
			i, trees = len(trees), append(trees, &tree{dir: dir, given: given, only: map[string]bool{}, followed: map[string]string{}})
		}
		if trees[i].only[only] = true; only == "" {
			trees[i].whole = true
		}
	}
	// A folder inside another given folder would count its files twice.
	all := slices.Clone(trees)
	trees = slices.DeleteFunc(trees, func(t *tree) bool {
		return slices.ContainsFunc(all, func(outer *tree) bool { return outer != t && outer.whole && inside(t.dir, outer.dir) })
	})
	folders := make([]engine.Folder, len(trees))
	for i, name := range namesOf(trees) {
		if folders[i].FS = trees[i]; trees[i].whole || len(trees) > 1 {
			folders[i].Name = name
		}
	}
	return folders, nil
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
	// only holds the files that were asked for, unless whole is set.
	only  map[string]bool
	whole bool
	// followed maps each linked folder outside the tree to the name of the link through which it is listed.
	followed map[string]string
	lock     sync.Mutex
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
