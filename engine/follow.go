package engine

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"
)

// settleTime is how long a checkpoint must have been left alone before it is offered.
const settleTime = 2 * time.Second

// Refresh looks at the sources again, but for the frozen and the disconnected, and reports whether anything changed.
// It reads only the new bytes of event files, and holds back a checkpoint until two looks in a row find it the same.
func (w *Workspace) Refresh(ctx context.Context) (changed bool, err error) {
	sources := slices.Clone(w.sources)
	for i, old := range sources {
		if len(old.folders) == 0 || old.frozen() || !old.connected() {
			continue
		}
		if sources[i], err = w.relist(ctx, old); err != nil {
			return false, err
		}
		files := slices.Collect(maps.Values(sources[i].files))
		moved := make([]bool, len(files))
		if err := w.EachLookup(ctx, len(files), func(_ context.Context, j int) error {
			moved[j] = files[j].lookAgain(old.files[files[j].name])
			return nil
		}); err != nil {
			return false, err
		}
		changed = changed || len(files) != len(old.files) || slices.Contains(moved, true)
	}
	if !changed {
		return false, nil
	}
	if err := w.load(ctx, sources, w.options); err != nil {
		return false, err
	}
	err = w.use(ctx, sources)
	return err == nil, err
}

// relist returns a copy of a source with the files that it has now.
func (w *Workspace) relist(ctx context.Context, old *source) (*source, error) {
	if f := old.files[old.entry]; f != nil {
		// A loose file has no folder of its own to list.
		s := old.clone()
		s.files[old.entry].listed = time.Now()
		return s, nil
	}
	s := new(*old)
	err := w.list(ctx, s, old.files)
	if s.entry != "" {
		maps.DeleteFunc(s.files, func(name string, _ *file) bool { return !strings.HasPrefix(name, s.entry+"/") })
	}
	return s, err
}

// lookAgain reports whether a file is not as it was in the old listing, and if so forgets what it showed.
// Files that nothing has asked about are left alone.
func (f *file) lookAgain(old *file) bool {
	isNew := old == nil
	if f.unopened {
		if o, err := f.open(); err == nil {
			o.Release()
			f.unopened, isNew = false, true
		}
	}
	if f.link.toFolder || f.stamp == nil && !isNew && !f.read {
		return isNew
	}
	info, err := fs.Stat(f.fs, f.name)
	if err != nil {
		return isNew
	}
	now, wasUnready := stampOf(info), f.unready
	same := f.stamp != nil && now.equal(*f.stamp) && f.companionStamp().equal(f.companion)
	if !same {
		f.read, f.facts, f.pointsTo, f.checksum = false, nil, "", nil
	}
	// A stamp that was taken after a change hides it, and only a new listing lets the file be handed over.
	moved := isNew || !same || old.writtenSinceListed(now)
	if f.logs != nil {
		// It keeps its stamp until it has been read, which tells how far that had got.
		return moved
	}
	if f.unready = !same || recent(now.modified); !same {
		f.stamp, f.ends = &now, 0
	}
	return moved || f.unready != wasUnready
}

func recent(modified time.Time) bool { return time.Since(modified).Abs() < settleTime }
