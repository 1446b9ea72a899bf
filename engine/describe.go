package engine

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/human"
)

// Source describes an added folder, or one loose file.
type Source struct {
	// ID stays the same when the source is added again, renamed or restored.
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Files int    `json:"files"`
	Logs  int    `json:"logs"`
	Mark  Mark   `json:"mark"`
	// Connected says that its files can be read, which those of a restored source cannot.
	Connected bool `json:"-"`
	Frozen    bool `json:"-"`
	// OnDisk is the name of the folder or the file itself, without the number that Name may have.
	OnDisk string `json:"-"`
	// Carried marks the logs of a manifest, which lie in no folder.
	Carried bool `json:"-"`
	// Folders are the file systems that it is read from.
	Folders []fs.FS `json:"-"`
}

// Sources returns what has been added, in that order.
func (w *Workspace) Sources() []Source {
	described := make([]Source, len(w.sources))
	for i, s := range w.sources {
		d := Source{ID: s.id, Name: s.title(), Files: len(s.files), Mark: s.mark(), Connected: s.connected(), Frozen: s.frozen()}
		d.OnDisk, d.Carried = cmp.Or(s.name, s.entry), s.carried
		for _, f := range s.files {
			if f.hasLog() {
				d.Logs++
			}
		}
		for _, folder := range s.folders {
			d.Folders = append(d.Folders, folder.FS)
		}
		described[i] = d
	}
	return described
}

// Name says what has been added. Sources with neither log nor weights count only where there are no others.
func (w *Workspace) Name() string {
	named := slices.DeleteFunc(slices.Clone(w.sources), func(s *source) bool { return s.carried || !s.any((*file).hasLog) && !s.any((*file).hasWeights) })
	if len(named) == 0 {
		named = w.sources
	}
	var names, loose []string
	for _, s := range named {
		if s.entry != "" {
			loose = append(loose, s.entry)
		} else if !slices.Contains(names, s.title()) {
			names = append(names, s.title())
		}
	}
	if len(loose) > 1 {
		loose = []string{human.Count(len(loose), "file")}
	}
	return strings.Join(append(names, loose...), " + ")
}

// Connected reports whether every source can be read, which a restored one cannot.
func (w *Workspace) Connected() bool { return w.connected }
