package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/weights"
)

// Folder is a place to write. Nothing can leave it, not even through a link.
type Folder struct{ root *os.Root }

// Open opens a folder that exists.
func Open(dir string) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	return &Folder{root}, err
}

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }

// Open opens a file for reading.
func (f *Folder) Open(name string) (fs.File, error) { return f.root.Open(filepath.FromSlash(name)) }

// Write makes a file, and the folders above it. It appears whole or not at all.
func (f *Folder) Write(name string, modified time.Time, fill func(io.Writer) error) error {
	name = filepath.FromSlash(name)
	if err := f.root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return f.replace(name, modified, func(file *os.File) error { return fill(file) })
}

// replace writes under a temporary name, and renames when all is well.
func (f *Folder) replace(name string, modified time.Time, fill func(*os.File) error) error {
	temporary := filepath.Join(filepath.Dir(name), engine.TemporaryPrefix+rand.Text())
	file, err := f.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		if err = errors.Join(fill(file), file.Close()); err == nil {
			// Some file systems refuse to set times, which is no reason to lose the copy.
			_ = f.root.Chtimes(temporary, time.Time{}, modified)
			err = f.root.Rename(temporary, name)
		}
		if err != nil {
			_ = f.root.Remove(temporary) // The first error is the one to report.
		}
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(failed.Path) == filepath.Base(temporary) {
		return &fs.PathError{Op: "write", Path: filepath.Join(f.root.Name(), name), Err: failed.Err}
	}
	return err
}

// WriteFile makes one file from what fill writes. It appears whole or not at all.
func WriteFile(name string, fill func(*os.File) error) error {
	folder, err := Open(filepath.Dir(name))
	if err != nil {
		return err
	}
	return errors.Join(folder.replace(filepath.Base(name), time.Time{}, fill), folder.Close())
}

// IsHandover reports whether a file is a zip or a model that Podium wrote.
func IsHandover(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // It was only read.
	info, err := file.Stat()
	return err == nil && weights.Inspect(filepath.Base(name), io.NewSectionReader(file, 0, info.Size())).Content == weights.Handover
}

// IsAmong reports whether a file is one of some paths, or lies inside one.
func IsAmong(paths []string, name string) bool {
	// A path that cannot be resolved is "", which is inside nothing.
	return slices.ContainsFunc(paths, func(given string) bool { return inside(physical(name), physical(given)) })
}
