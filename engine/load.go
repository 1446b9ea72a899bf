package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/series"
)

// A small file is mostly waiting, and a browser reads many in one go. So it counts as a lookup, and takes no reader.
const smallFile = 3 << 20

type loader struct {
	*Workspace
	options parser.Options
	job     *Job
	// points is the footprint of what will be kept; replaced is what stays in memory only until the load has succeeded.
	points, replaced atomic.Int64
	// opened of files have been opened, and hold bytes. Asking for all sizes first would be slow in a browser.
	files         int64
	opened, bytes atomic.Int64
	// readers holds a token for each file that is being read and is not small.
	readers chan struct{}
	// large lets one large file at a time be read, so that the limit on points is not overshot by much.
	large sync.Mutex
}

// load parses the files of sources that have yet to be read. One that cannot be read gets a note, and stops nothing.
func (w *Workspace) load(ctx context.Context, sources []*source, options parser.Options) error {
	l := &loader{Workspace: w, options: options, job: w.NewJob("Reading logs", 0), readers: make(chan struct{}, w.config.Readers)}
	l.points.Store(footprintOf(sources))
	l.replaced.Store(w.Footprint() - l.points.Load())
	var files []*file
	var crowds []crowd
	for _, s := range sources {
		single, crowded := s.candidates()
		files, crowds = append(files, single...), append(crowds, crowded...)
	}
	for _, c := range crowds {
		files = append(files, c.samples()...)
	}
	if err := l.readAll(ctx, files); err != nil {
		return err
	}
	files = nil
	for _, c := range crowds {
		files = append(files, c.admit()...)
	}
	return l.readAll(ctx, files)
}

func (l *loader) readAll(ctx context.Context, files []*file) error {
	files = slices.DeleteFunc(files, func(f *file) bool { return f.read })
	l.files += int64(len(files))
	return l.EachLookup(ctx, len(files), func(ctx context.Context, i int) error {
		f := files[i]
		before := *f
		err := l.read(ctx, f)
		_, tooMany := errors.AsType[*TooManyPointsError](err)
		_, looksLikeOne := errors.AsType[*parser.NothingError](err)
		switch f.read = true; {
		case tooMany, errors.Is(err, ErrNoRoomForBoth), ctx.Err() != nil:
			return err
		case err == nil:
		case before.hasLog():
			// With its old stamp, the next look tries it again.
			l.replace(footprint(f.logs...) - footprint(before.logs...))
			*f = before
			f.read, f.trouble = true, trouble{busy, fmt.Sprintf("%s (%s)", summaries[busy], cause(err))}
		case errors.Is(err, fs.ErrNotExist) && isHomeMade(f.format):
			f.logs, f.trouble = nil, trouble{gone, cause(err)}
		case looksLikeOne:
			f.logs, f.trouble = nil, trouble{barren, err.Error()}
		case errors.Is(err, parser.ErrNotALog):
			f.logs = nil
		default:
			f.logs, f.trouble = nil, trouble{unreadable, cause(err)}
		}
		return nil
	})
}

func (l *loader) read(ctx context.Context, f *file) error {
	o, err := f.open()
	if err != nil {
		return err
	}
	l.job.total.Store(int64(float64(l.bytes.Add(o.Size())) * float64(l.files) / float64(l.opened.Add(1))))
	if o.Size() > smallFile {
		l.readers <- struct{}{}
		defer func() { <-l.readers }()
	}
	if o.Size() > sharedPart && !l.config.SplitFiles {
		l.large.Lock()
		defer l.large.Unlock()
	}
	// A browser refuses to read a file that was written after it was opened, as the log of a running training may be.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		before := o.stamp
		err := l.parse(ctx, f, o)
		if o.Release(); err == nil || errors.Is(err, parser.ErrNotALog) || attempt == attempts {
			return err
		}
		if o, _ = f.open(); o == nil {
			return err
		}
		if o.stamp.equal(before) {
			o.Release()
			return err
		}
	}
}

func (l *loader) parse(ctx context.Context, f *file, o *Opened) (err error) {
	grown := f.format == series.Events && f.logs != nil && f.ends != 0 && o.Size() > f.stamp.size && f.ends == sumOfEnds(o, f.stamp.size)
	f.stamp, f.ends, f.trouble = &o.stamp, 0, trouble{}
	if !grown {
		l.replace(footprint(f.logs...))
		f.logs = nil
	}
	switch {
	case f.isManifest():
		return f.readManifest(o)
	case grown:
		var more []*series.Log
		more, err = l.readEvents(ctx, o, f.logs[len(f.logs)-1].Resume)
		f.logs = slices.Concat(f.logs, more)
	case f.format == series.Events && o.Size() > sharedPart:
		f.logs, err = l.readEvents(ctx, o, 0)
	default:
		err = l.readWhole(ctx, f, o)
	}
	if err == nil && f.format == series.Events && !f.frozen {
		f.ends = sumOfEnds(o, o.Size())
	}
	return err
}

func (l *loader) readWhole(ctx context.Context, f *file, o *Opened) error {
	if o.Size() <= smallFile {
		// The wait for its bytes comes first, so that the many waiting files hold no parser's buffers. The parser meets any error.
		_, _ = o.ReadAt(make([]byte, 64), 0)
	}
	reader := &watched{ctx: ctx, file: o, job: l.job, end: o.Size()}
	defer reader.reach(o.Size())
	options := l.options
	options.Files, options.Path, f.companion = f.fs, f.name, f.companionStamp()
	logs, format, err := parser.Read(f.fullName, io.NewSectionReader(reader, 0, o.Size()), options)
	if err != nil {
		return err
	}
	f.logs, f.format = logs, format
	return l.count(logs...)
}

// readManifest passes over anything else of that name, which is the user's own.
func (f *file) readManifest(o *Opened) error {
	data, err := io.ReadAll(io.LimitReader(o, manifest.MaxSize))
	if err != nil {
		return err
	}
	if f.manifest, err = manifest.Parse(data); err != nil && !errors.Is(err, manifest.ErrNotManifest) {
		f.trouble = trouble{damaged, err.Error()}
	}
	return nil
}
