package engine

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// settleTime is how long a checkpoint must have been left alone before it is offered.
const settleTime = 2 * time.Second

// Refresh looks at the added folders again, and reports whether anything changed. It reads only the new bytes
// of event files, and holds back a checkpoint until two looks in a row find it the same.
func (w *Workspace) Refresh(ctx context.Context) (changed bool, err error) {
	roots := make([]*root, len(w.roots))
	var stale []*file
	for i, old := range w.roots {
		if len(old.sources) == 0 {
			return false, ErrDisconnected
		}
		roots[i] = &root{name: old.name, files: map[string]*file{}, sources: old.sources}
		for _, source := range old.sources {
			if err := w.list(ctx, roots[i], Folder{FS: source}, old.files); err != nil {
				return false, err
			}
		}
		logs := map[*file]bool{}
		for _, f := range readable(roots[i]) {
			logs[f] = true
		}
		files := slices.Collect(maps.Values(roots[i].files))
		moved := make([]bool, len(files))
		if err := w.eachLookup(ctx, len(files), func(_ context.Context, j int) error {
			moved[j] = files[j].lookAgain(logs[files[j]], old.files[files[j].name] == nil)
			return nil
		}); err != nil {
			return false, err
		}
		for j, f := range files {
			if moved[j] && logs[f] {
				stale = append(stale, f)
			}
		}
		changed = changed || len(files) != len(old.files) || slices.Contains(moved, true)
	}
	if err := w.load(ctx, stale, roots); err != nil || !changed {
		return false, err
	}
	w.roots = roots
	w.index()
	return true, nil
}

// lookAgain reports whether a file is not as it was. Files that nothing has asked about are left alone.
func (f *file) lookAgain(isLog, isNew bool) bool {
	if f.stamp == nil && !isNew && !isLog {
		return false
	}
	info, err := fs.Stat(f.fs, f.name)
	if err != nil {
		return isNew
	}
	now := stampOf(info)
	same := f.stamp != nil && now.equal(*f.stamp)
	if isLog {
		return !same
	}
	wasUnready := f.unready
	f.stamp, f.unready = &now, !same || recent(now.modified)
	if !same {
		f.checksum = nil
	}
	return !same || f.unready != wasUnready
}

func recent(modified time.Time) bool { return time.Since(modified).Abs() < settleTime }
