// Package bench measures Podium side by side with other tools, on inputs that it generates, and prints Markdown tables.
package bench

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Run prints the tables.
func Run(s Setup) error {
	var err error
	if s.Dir, err = filepath.Abs(s.Dir); err != nil {
		return err
	}
	wanted, only, _ := strings.Cut(s.Filter, "/")
	// Some tables have the name of a package's folder.
	isTable := slices.ContainsFunc(tables, func(t table) bool { return t.name == wanted })
	if info, err := os.Stat(s.Filter); !isTable && err == nil && info.IsDir() {
		return s.ownRun(s.Filter)
	}
	found := false
	for _, table := range tables {
		if wanted != table.name && (wanted != "" || table.name == "scale") {
			continue
		}
		printHeader(table.columns...)
		s.rounds = table.rounds
		for _, in := range table.inputs {
			if !strings.Contains(in.name, only) {
				continue
			}
			found = true
			dir, best, err := in.prepare(s.Dir)
			if err == nil {
				err = cmp.Or(cache(dir), table.row(s, in, dir, best))
			}
			if err != nil {
				return err
			}
		}
	}
	if !found {
		return errors.New("no such benchmark or folder")
	}
	return nil
}

// ownRun measures loading on a folder of the user's, as it is and made large.
func (s Setup) ownRun(folder string) error {
	printHeader(loadingColumns...)
	s.rounds = 1
	if err := s.loading(input{title: filepath.Base(folder)}, folder, ""); err != nil {
		return err
	}
	in := repeated(folder)
	dir := filepath.Join(s.Dir, in.name)
	_, err := in.generate(dir)
	if s.rounds = 3; err == nil {
		err = s.loading(in, dir, "")
	}
	return errors.Join(err, os.RemoveAll(dir))
}

// cache reads a folder, so that no tool pays for the disk.
func cache(dir string) error {
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, file)
		return errors.Join(err, file.Close())
	})
}
