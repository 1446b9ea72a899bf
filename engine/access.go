package engine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/podium-ml/podium/series"
)

// Logs returns every run, also those that hold no scalar and so are in no training.
func (w *Workspace) Logs() []*series.Run { return w.runs }

// Paths yields the path of every file that is not left out.
func (w *Workspace) Paths() iter.Seq[string] { return slices.Values(w.paths) }

// Open opens a file as it is now. Any goroutine may call it on the workspace of a Result.
func (w *Workspace) Open(name string) (*Opened, error) {
	f := w.files[name]
	if f == nil {
		return nil, fmt.Errorf("%s is not in the workspace", name)
	}
	return f.open()
}
