package unpack

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/human"
)

// Longer paths than any file system takes, or longer chains of links, are only met in archives made to do harm.
const maxPath, maxDepth, maxHops = 4096, 64, 8

// lister gathers the entries of an archive.
type lister struct {
	*Archive
	Options
	file    io.ReaderAt
	entries int
	// links maps a link's path to its target's.
	links map[string]string
	// stopped is the error with which Options.Read ended the listing.
	stopped error
	// strays counts the entries whose paths cannot be used.
	strays     int
	firstStray string
}

// ReadAt reads the archive, and reports it.
func (l *lister) ReadAt(p []byte, offset int64) (int, error) {
	if l.Read != nil && l.stopped == nil {
		l.stopped = l.Read(len(p))
	}
	if l.stopped != nil {
		return 0, l.stopped
	}
	return l.file.ReadAt(p, offset)
}

// count takes note of an entry of any kind.
func (l *lister) count(size int64) error {
	if l.entries++; l.entries > MaxEntries {
		return ErrTooManyEntries
	}
	return l.takeRoom(size)
}

func (l *lister) takeRoom(size int64) error {
	if size < 0 || size > l.Room-l.Size {
		return ErrExpansion
	}
	l.Size += size
	return nil
}

func (l *lister) noteStray(stored string) {
	if l.strays++; l.strays == 1 {
		l.firstStray = stored
	}
}

// clean returns an entry's path inside the archive, as tools unpack it: with / between folders, and never absolute.
func clean(stored string) (name string, ok bool) {
	name = path.Clean(strings.TrimLeft(strings.ReplaceAll(stored, `\`, "/"), "/"))
	return name, name != "." && !strings.HasPrefix(name+"/", "../") && len(name) <= maxPath && strings.Count(name, "/") < maxDepth
}

// add lists a file, and returns its whole path. A later one replaces an earlier one of the same name, as on unpacking.
func (l *lister) add(stored string, m *member) (string, error) {
	name, ok := clean(stored)
	if !ok {
		l.noteStray(stored)
		return "", nil
	}
	whole := l.name + "/" + name
	m.info.name, l.members[whole] = path.Base(whole), m
	delete(l.links, whole)
	if l.Found == nil {
		return whole, nil
	}
	return whole, l.Found(name)
}

// link lists a link. A symbolic one's target is relative to its folder, a hard one's to the top.
func (l *lister) link(stored, target string, symbolic bool) {
	name, ok := clean(stored)
	if symbolic {
		ok, target = ok && !path.IsAbs(target), path.Join(path.Dir(name), target)
	}
	if target, inside := clean(target); ok && inside {
		l.links[l.name+"/"+name] = l.name + "/" + target
	}
}

// finish resolves the links to files, and makes the folders. A linked folder's files are listed under its real name.
func (l *lister) finish() error {
	for name, target := range l.links {
		for hop := 0; hop < maxHops && l.links[target] != ""; hop++ {
			target = l.links[target]
		}
		if m := l.members[target]; m != nil {
			if err := l.takeRoom(m.info.size); err != nil {
				return err
			}
			linked := *m
			linked.info.name = path.Base(name)
			l.members[name] = &linked
		}
	}
	l.folders = map[string][]fs.DirEntry{".": nil}
	// Going backwards, a folder is met before a file that claims its name.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(l.members))) {
		if _, isFolder := l.folders[name]; isFolder {
			l.noteStray(strings.TrimPrefix(name, l.name+"/"))
			delete(l.members, name)
		} else {
			l.enter(name, l.members[name].info)
		}
		if len(l.folders) > MaxEntries {
			return ErrTooManyEntries
		}
	}
	for _, entries := range l.folders {
		slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	if l.strays > 0 {
		l.Problems = append(l.Problems, fmt.Sprintf("%s with a path that leads outside it or cannot be unpacked, such as %.200q, had to be left out",
			human.Count(l.strays, "file"), l.firstStray))
	}
	return nil
}

// enter puts a file into its folder, and each new folder into the one above.
func (l *lister) enter(name string, entry info) {
	dir := path.Dir(name)
	entries, known := l.folders[dir]
	l.folders[dir] = append(entries, fs.FileInfoToDirEntry(entry))
	if !known {
		l.enter(dir, info{name: path.Base(dir), mode: fs.ModeDir})
	}
}
