package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/golden"
)

// looseFiles is a list of dropped files, less the documents.
type looseFiles struct {
	fs.FS
	entries []fs.DirEntry
}

func (l looseFiles) ReadDir(string) ([]fs.DirEntry, error) { return l.entries, nil }

func isFolder(source engine.Source) bool {
	return slices.ContainsFunc(source.Folders, func(folder fs.FS) bool {
		_, loose := folder.(looseFiles)
		return !loose
	})
}

// documents is what a drop holds of Podium's own business.
type documents struct {
	manifest *manifest.Manifest
	check    *check
}

// take reads the manifests and golden files among loose files, and returns what is left.
func (d *documents) take(folders []engine.Folder) ([]engine.Folder, error) {
	var inputs []engine.Folder
	for _, folder := range folders {
		if folder.Name == "" {
			rest, err := d.takeFrom(folder.FS)
			if err != nil {
				return nil, err
			}
			if folder.FS = rest; len(rest.entries) == 0 {
				continue
			}
		}
		inputs = append(inputs, folder)
	}
	return inputs, nil
}

func (d *documents) takeFrom(files fs.FS) (looseFiles, error) {
	entries, err := fs.ReadDir(files, ".")
	rest := looseFiles{FS: files}
	for _, entry := range entries {
		taken := false
		if name := entry.Name(); strings.EqualFold(path.Ext(name), ".json") && err == nil {
			if taken, err = d.takeFile(files, name); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
		if !taken {
			rest.entries = append(rest.entries, entry)
		}
	}
	return rest, err
}

func (d *documents) takeFile(files fs.FS, name string) (bool, error) {
	if info, err := fs.Stat(files, name); err != nil || info.Size() > manifest.MaxSize {
		return false, err
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return false, err
	}
	return d.parse(name, data)
}

// parse reports whether a file is a document, even if a damaged one.
func (d *documents) parse(name string, data []byte) (bool, error) {
	if m, err := manifest.Parse(data); !errors.Is(err, manifest.ErrNotManifest) {
		if err != nil {
			return true, err
		}
		var asked engine.Query
		asked.Restore(m)
		d.manifest = m
		return true, asked.Validate()
	}
	file, err := golden.Parse(data)
	if errors.Is(err, golden.ErrNotGolden) {
		return false, nil
	}
	d.check = &check{name: name, file: file}
	return true, err
}

// apply restores the manifest's choice, and starts the check. If it fails, it has done neither.
func (s *Session) apply(ctx context.Context, found documents) error {
	if found.manifest != nil {
		undo := &manifestUndo{before: s.Settings, pattern: s.Workspace.Pattern()}
		if err := s.Workspace.Carry(ctx, found.manifest); err != nil {
			return err
		}
		s.Settings.Restore(found.manifest)
		undo.after, s.undo = s.Settings, undo
	}
	if found.check != nil {
		s.check, s.Settings.Tab = *found.check, "curves"
	}
	return nil
}

// manifestUndo is what a manifest changed. Only a ranking shows that it is of another run, perhaps several drops later.
type manifestUndo struct {
	before, after Settings
	pattern       string
}

// Document is a file that was dropped on a server's page.
type Document struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// AddDocument takes a manifest or a golden file, and refuses anything else.
func (s *Session) AddDocument(ctx context.Context, document Document) error {
	var found documents
	switch taken, err := found.parse(document.Name, []byte(document.Text)); {
	case err != nil:
		return fmt.Errorf("%s: %w", document.Name, err)
	case !taken:
		return fmt.Errorf("%s is no manifest or golden file. This page shows the folders that podium serve was started on; for others, start it again", document.Name)
	}
	if err := s.apply(ctx, found); err != nil {
		return err
	}
	s.notice = ""
	s.dataChanged()
	return nil
}
