package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// An event file is read in parts: small ones to share among readers, or else ones just small enough to keep count of memory.
const sharedPart, solePart = 32 << 20, 128 << 20

// TooManyPointsError is returned when logs pass Config.MaxPoints.
type TooManyPointsError struct{ Limit int64 }

func (e *TooManyPointsError) Error() string {
	return fmt.Sprintf("the logs hold more than %d million points, which is all that fits in memory here", e.Limit/1e6)
}

type loader struct {
	*Workspace
	job    *job
	points atomic.Int64
	// opened of files have been opened, and hold bytes. Asking for all sizes first would be slow in a browser.
	files         int64
	opened, bytes atomic.Int64
	// large lets one large file at a time be read, so that the limit on points is not overshot by much.
	large sync.Mutex
}

// load parses files that belong to roots. A file that cannot be read gets a note, and stops nothing.
func (w *Workspace) load(ctx context.Context, files []*file, roots []*root) error {
	l := &loader{Workspace: w, job: &job{w: w, name: "Reading logs"}, files: int64(len(files))}
	for _, r := range roots {
		for _, f := range r.files {
			l.points.Add(f.points())
		}
	}
	return w.each(ctx, len(files), func(ctx context.Context, i int) error {
		f := files[i]
		err := l.read(ctx, f)
		_, tooMany := errors.AsType[*TooManyPointsError](err)
		switch {
		case tooMany, ctx.Err() != nil:
			return err
		case errors.Is(err, parser.ErrNotALog) && (f.fullName != f.name || len(files) > 1):
			f.logs, f.notALog = nil, true
		case err != nil:
			f.logs, f.failure = nil, cause(err)
		}
		return nil
	})
}

func (l *loader) read(ctx context.Context, f *file) error {
	o, err := f.open()
	if err != nil {
		return err
	}
	defer o.release()
	l.job.total.Store(int64(float64(l.bytes.Add(o.Size())) * float64(l.files) / float64(l.opened.Add(1))))
	grown := f.stamp != nil && f.logs != nil && o.stamp.size > f.stamp.size
	f.stamp, f.failure = &o.stamp, ""
	switch {
	case archive.IsManifestName(path.Base(f.name)):
		// Anything else of that name is the user's own, and no concern here.
		if data, err := io.ReadAll(io.LimitReader(o, archive.MaxManifest)); err == nil {
			f.manifest, _ = archive.ParseManifest(data)
		}
		return nil
	case f.format == series.Events && grown:
		return l.readOn(ctx, f, o)
	case f.format == series.Events && o.Size() > sharedPart:
		f.logs, err = l.readEvents(ctx, o, 0)
		return err
	}
	reader := &watched{ctx: ctx, file: o, job: l.job, end: o.Size()}
	defer reader.reach(o.Size())
	if f.logs, err = parser.Parse(f.fullName, io.NewSectionReader(reader, 0, o.Size())); err != nil {
		return err
	}
	return l.count(f.logs...)
}

// readOn reads only what was appended, unless that shows the file to have been replaced.
func (l *loader) readOn(ctx context.Context, f *file, o *opened) error {
	more, err := l.readEvents(ctx, o, f.logs[len(f.logs)-1].Resume)
	if err != nil {
		return err
	}
	if len(more[0].Damage) > 0 {
		f.logs, err = l.readEvents(ctx, o, 0)
		return err
	}
	f.logs = slices.Concat(f.logs, more)
	return nil
}

func (l *loader) count(logs ...*series.Log) error {
	for _, log := range logs {
		for _, column := range log.Columns {
			column.Trim()
		}
		if total := l.points.Add(int64(log.Len())); l.config.MaxPoints > 0 && total > l.config.MaxPoints {
			return &TooManyPointsError{l.config.MaxPoints}
		}
	}
	return nil
}

// part is a stretch of an event file: the records that start in [from, to).
type part struct {
	from, to int64
	log      *series.Log
}

// readEvents reads from an offset to the end, part by part.
func (l *loader) readEvents(ctx context.Context, o *opened, from int64) ([]*series.Log, error) {
	partSize := int64(sharedPart)
	if !l.config.SplitFiles {
		partSize = solePart
		l.large.Lock()
		defer l.large.Unlock()
	}
	var parts []part
	for at := from; at < o.Size(); at += partSize {
		parts = append(parts, part{from: at, to: min(at+partSize, o.Size())})
	}
	section := func(p part) *io.SectionReader {
		return io.NewSectionReader(&watched{ctx, o, l.job, p.from, p.to}, 0, o.Size())
	}
	if l.config.SplitFiles && len(parts) > 1 {
		// Each part starts at a guessed record. A guess that fails or proves wrong is read again below.
		if err := l.each(ctx, len(parts), func(_ context.Context, i int) error {
			p := &parts[i]
			file := section(*p)
			var err error
			if i > 0 {
				p.from, err = tfevents.NextRecord(file, p.from, p.to)
			}
			if err == nil {
				if log, err := tfevents.Parse(file, p.from, p.to); err == nil {
					p.log = log
				}
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	var logs []*series.Log
	for _, p := range parts {
		if p.log == nil || p.from != from {
			var err error
			if p.log, err = tfevents.Parse(section(p), from, p.to); err != nil {
				return nil, err
			}
		}
		if err := l.count(p.log); err != nil {
			return nil, err
		}
		if logs, from = append(logs, p.log), p.log.Resume; p.log.Unfinished != "" {
			break
		}
	}
	return logs, nil
}

// withoutOwnCopies drops the files that Podium copied or packed earlier, where their originals' folders are here too.
func (w *Workspace) withoutOwnCopies(paths []string) []string {
	var packed []string
	for _, name := range paths {
		if m := w.files[name].manifest; m != nil && path.Dir(name) != "." && slices.ContainsFunc(m.Files(), func(f *archive.File) bool { return f.CRC32 != "" }) {
			packed = append(packed, name)
		}
	}
	if packed == nil {
		return paths
	}
	dirs := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	copies := map[string]bool{}
	for _, name := range packed {
		w.markCopies(name, paths, dirs, copies)
	}
	return slices.DeleteFunc(paths, func(name string) bool { return copies[name] })
}

func (w *Workspace) markCopies(manifest string, paths []string, dirs, copies map[string]bool) {
	dir, m := path.Dir(manifest), w.files[manifest].manifest
	var bases []string
	for base := dir; base != "."; {
		base = path.Dir(base)
		bases = append(bases, base)
	}
	for _, r := range w.roots {
		bases = append(bases, r.name)
	}
	i := slices.IndexFunc(bases, func(base string) bool {
		return base != dir && slices.ContainsFunc(m.Files(), func(f *archive.File) bool {
			original := path.Join(base, f.Path)
			return w.files[original] != nil || path.Dir(f.Path) != "." && dirs[path.Dir(original)] && path.Dir(original) != dir
		})
	})
	if i < 0 {
		return
	}
	for _, f := range m.Files() {
		copies[path.Join(dir, archive.SafeName(f.Path))] = true
	}
	// An earlier copy into the same folder is no longer listed, but still has its original.
	from, _ := slices.BinarySearch(paths, dir+"/")
	to, _ := slices.BinarySearch(paths, dir+"0")
	for _, name := range paths[from:to] {
		if w.files[path.Join(bases[i], name[len(dir)+1:])] != nil && (w.files[name].logs == nil || w.files[name].format == series.Snapshot) {
			copies[name] = true
		}
	}
}
