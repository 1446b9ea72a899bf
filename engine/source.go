package engine

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// source is an added folder, or one entry of a list of loose files. Once a workspace uses it, only what is known of its files changes.
type source struct {
	id int
	// name is the folder's own. It is "" for a loose file, whose name is entry.
	name, entry string
	// mount is the folder in which its paths lie among those of other sources: its name, with a number if that was taken.
	mount string
	// carried marks the logs of a manifest, which have no files behind them.
	carried bool
	files   map[string]*file
	// folders are listed again by Refresh. A later one wins a path that both have.
	folders []Folder
	// notes are about folders that could not be listed.
	notes []Note
	// surveys are those of its archives, by path.
	surveys map[string]*survey
}

func (s *source) title() string {
	if s.carried {
		return "the manifest's logs"
	}
	return path.Join(s.mount, s.entry)
}

func (s *source) connected() bool {
	return s.carried || !s.any(func(f *file) bool { return f.fs == nil })
}

func (s *source) frozen() bool {
	return slices.ContainsFunc(s.folders, func(folder Folder) bool { return folder.Frozen })
}

func (s *source) any(test func(*file) bool) bool {
	for _, f := range s.files {
		if test(f) {
			return true
		}
	}
	return false
}

// clone returns a copy whose files can be changed.
func (s *source) clone() *source {
	copied := *s
	copied.files = make(map[string]*file, len(s.files))
	for name, f := range s.files {
		copied.files[name] = new(*f)
	}
	return &copied
}

// split makes each loose file a source of its own, so that it can be removed alone.
func (s *source) split() []*source {
	if s.name != "" || len(s.files) == 0 {
		return []*source{s}
	}
	parts := map[string]*source{}
	partOf := func(name string) *source {
		entry, _, _ := strings.Cut(name, "/")
		if parts[entry] == nil {
			parts[entry] = &source{entry: entry, files: map[string]*file{}, folders: s.folders, surveys: s.surveys}
		}
		return parts[entry]
	}
	for name, f := range s.files {
		partOf(name).files[name] = f
	}
	for _, note := range s.notes {
		part := partOf(note.Path)
		part.notes = append(part.notes, note)
	}
	return slices.SortedFunc(maps.Values(parts), func(a, b *source) int { return strings.Compare(a.entry, b.entry) })
}

// settle gives a source that is not yet in use its place.
func (s *source) settle(id int, mount string) {
	s.id, s.mount = id, mount
	for _, f := range s.files {
		f.source = id
	}
}

func (s *source) sorted(keep func(*file) bool) []*file {
	var files []*file
	for _, f := range s.files {
		if keep(f) {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return files
}
