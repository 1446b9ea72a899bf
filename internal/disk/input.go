// Package disk connects the engine to the local file system.
package disk

import (
	"errors"
	"io/fs"
	"os"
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
			dir, only = filepath.Dir(dir), filepath.Base(dir)
		}
		i := slices.IndexFunc(trees, func(t *tree) bool { return t.dir == dir })
		if i < 0 {
			i, trees = len(trees), append(trees, &tree{dir: dir, only: map[string]bool{}})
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
	for i, t := range trees {
		if folders[i].FS = t; t.whole || len(trees) > 1 {
			folders[i].Name = distinctName(t, trees)
		}
	}
	return folders, nil
}

// distinctName returns a folder's name, with as many of its parents as it takes to tell it from the others.
func distinctName(t *tree, trees []*tree) string {
	tail := func(t *tree, n int) string {
		segments := strings.FieldsFunc(filepath.ToSlash(strings.TrimPrefix(t.dir, filepath.VolumeName(t.dir))), func(r rune) bool { return r == '/' })
		return strings.Join(segments[max(0, len(segments)-n):], "/")
	}
	n := 1
	for n < len(t.dir) && slices.ContainsFunc(trees, func(other *tree) bool { return other != t && tail(other, n) == tail(t, n) }) {
		n++
	}
	return tail(t, n)
}

func inside(name, dir string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// tree is a folder on disk. Unlike os.DirFS it takes names that are not UTF-8, and follows links without going round in circles.
type tree struct {
	dir string
	// only holds the files that were asked for, unless whole is set.
	only  map[string]bool
	whole bool
	// followed maps each linked folder to the link that leads to it.
	followed sync.Map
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
			entry = t.resolve(filepath.Join(t.path(name), entry.Name()), entry)
		}
		// Reading a pipe or a device could hang.
		if entry != nil && entry.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
			kept = append(kept, entry)
		}
	}
	return kept, err
}

// resolve returns what a link stands for, or nil for a folder that is reached another way too, as W&B's latest-run is.
func (t *tree) resolve(link string, entry fs.DirEntry) fs.DirEntry {
	info, err := os.Stat(link)
	if err != nil {
		return entry // A broken link stays listed, so that a checkpoint never silently loses a file.
	}
	if info.IsDir() {
		target, targetErr := filepath.EvalSymlinks(link)
		root, rootErr := filepath.EvalSymlinks(t.dir)
		parent, parentErr := filepath.EvalSymlinks(filepath.Dir(link))
		if errors.Join(targetErr, rootErr, parentErr) != nil || inside(target, root) || inside(root, target) || inside(parent, target) {
			return nil
		}
		covered := false
		t.followed.Range(func(other, via any) bool {
			dir, _ := other.(string)
			covered = via != link && inside(target, dir)
			return !covered
		})
		if via, _ := t.followed.LoadOrStore(target, link); covered || via != link {
			return nil
		}
	}
	return fs.FileInfoToDirEntry(info)
}
