package disk

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/prune"
)

// Resolver returns the prune.Options.Resolve of a workspace on disk.
func Resolver(w *engine.Workspace) func(name string) string {
	return func(name string) string {
		folder, inner := w.Locate(name)
		if t, ok := folder.(*tree); ok {
			if target, err := filepath.EvalSymlinks(t.path(inner)); err == nil {
				return filepath.ToSlash(target)
			}
		}
		return name
	}
}

// Top returns the folder that was given, and that a file of a workspace lies in.
func Top(w *engine.Workspace, name string) string {
	folder, _ := w.Locate(name)
	if t, ok := folder.(*tree); ok {
		return t.given
	}
	return ""
}

// doomed is a file or a folder, named within the folder that was given, which nothing can then leave.
type doomed struct {
	root *os.Root
	name string
}

// Delete deletes a checkpoint, unless one of its files has changed or has become a link.
// A folder first takes a name that is never listed, so that no part of it can be ranked, whenever the work is cut short.
func Delete(ctx context.Context, w *engine.Workspace, c prune.Checkpoint) (err error) {
	roots := map[*tree]*os.Root{}
	defer func() {
		for _, root := range roots {
			err = errors.Join(err, root.Close())
		}
	}()
	locate := func(name string) (d doomed, err error) {
		folder, inner := w.Locate(name)
		t, ok := folder.(*tree)
		if !ok {
			return d, fmt.Errorf("%s is not on disk", name)
		}
		if roots[t] == nil {
			if d.root, err = os.OpenRoot(t.dir); err != nil {
				return d, err
			}
			roots[t] = d.root
		}
		return doomed{roots[t], inner}, nil
	}
	files := make([]doomed, len(c.Files))
	for i, file := range c.Files {
		if files[i], err = locate(file.Path); err != nil {
			return err
		}
		if err := files[i].confirm(file); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if folder, err := locate(c.Path); c.Folder && err == nil && folder.name != "." {
		return folder.removeAside(files)
	}
	return remove(files)
}

func (d doomed) confirm(file prune.File) error {
	info, err := d.root.Lstat(d.name)
	changed := err != nil || !info.Mode().IsRegular() || info.Size() != file.Size || !info.ModTime().Equal(file.Modified)
	for dir := path.Dir(d.name); dir != "." && !changed; dir = path.Dir(dir) {
		info, err = d.root.Lstat(dir)
		changed = err != nil || !info.IsDir()
	}
	if changed {
		return &engine.ChangedError{Path: file.Path, Err: err}
	}
	return nil
}

// remove deletes files in order, and the folders that this leaves empty.
func remove(files []doomed) error {
	for _, file := range files {
		if err := file.root.Remove(file.name); err != nil {
			return err
		}
		// A folder that holds anything else refuses to go.
		dir := path.Dir(file.name)
		for dir != "." && file.root.Remove(dir) == nil {
			dir = path.Dir(dir)
		}
	}
	return nil
}

func (d doomed) removeAside(files []doomed) error {
	aside := path.Join(path.Dir(d.name), engine.TemporaryPrefix+rand.Text())
	if err := d.root.Rename(d.name, aside); err != nil {
		return err
	}
	for i, file := range files {
		if inner, ok := strings.CutPrefix(file.name, d.name+"/"); ok && file.root == d.root {
			files[i].name = aside + "/" + inner
		}
	}
	err := remove(files)
	if _, statErr := d.root.Lstat(aside); errors.Is(statErr, fs.ErrNotExist) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%w; what is left of %s is in %s", err, d.name, aside)
	}
	// What was never listed, such as a .git folder, is not Podium's to delete.
	return d.root.Rename(aside, d.name)
}
