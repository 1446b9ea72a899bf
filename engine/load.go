package engine

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/series"
)

// A small file is mostly waiting, and a browser reads several in one go. So more of them are open than there are readers.
const smallFile, smallFilesPerReader = 3 << 20, 4

type loader struct {
	*Workspace
	job *job
	// points weighs what will be kept; replaced is what stays in memory only until the load has succeeded.
	points   atomic.Int64
	replaced int64
	// opened of files have been opened, and hold bytes. Asking for all sizes first would be slow in a browser.
	files         int64
	opened, bytes atomic.Int64
	// readers holds a token for each file that is being read and is not small.
	readers chan struct{}
	// large lets one large file at a time be read, so that the limit on points is not overshot by much.
	large sync.Mutex
}

// load parses files that belong to roots. A file that cannot be read gets a note, and stops nothing.
func (w *Workspace) load(ctx context.Context, files []*file, roots []*root) error {
	l := &loader{Workspace: w, job: &job{w: w, name: "Reading logs"}, files: int64(len(files)), readers: make(chan struct{}, w.config.Readers)}
	for _, r := range roots {
		for _, f := range r.files {
			l.points.Add(weight(f.logs...))
		}
	}
	l.replaced = w.Weight() - l.points.Load()
	return inParallel(ctx, smallFilesPerReader*w.config.Readers, len(files), func(ctx context.Context, i int) error {
		f := files[i]
		err := l.read(ctx, f)
		_, tooMany := errors.AsType[*TooManyPointsError](err)
		switch {
		case tooMany, errors.Is(err, ErrNoRoomForBoth), ctx.Err() != nil:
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
		if o.release(); err == nil || attempt == attempts {
			return err
		}
		if o, _ = f.open(); o == nil {
			return err
		}
		if o.stamp.equal(before) {
			o.release()
			return err
		}
	}
}

func (l *loader) parse(ctx context.Context, f *file, o *opened) (err error) {
	grown := f.stamp != nil && f.logs != nil && o.stamp.size > f.stamp.size
	f.stamp, f.failure = &o.stamp, ""
	switch {
	case manifest.IsName(path.Base(f.name)):
		// Anything else of that name is the user's own, and no concern here.
		if data, err := io.ReadAll(io.LimitReader(o, manifest.MaxSize)); err == nil {
			f.manifest, _ = manifest.Parse(data)
		}
		return nil
	case f.format == series.Events && grown:
		return l.readOn(ctx, f, o)
	case f.format == series.Events && o.Size() > sharedPart:
		f.logs, err = l.readEvents(ctx, o, 0)
		return err
	}
	if o.Size() <= smallFile {
		// The wait for its bytes comes first, so that the many waiting files hold no parser's buffers. The parser meets any error.
		_, _ = o.ReadAt(make([]byte, 64), 0)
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
		if l.config.Kept != nil {
			l.config.Kept(log.Len())
		}
		switch total, limit := l.points.Add(weight(log)), l.config.MaxPoints; {
		case limit == 0:
		case total > limit:
			return &TooManyPointsError{limit}
		case total+l.replaced > limit+limit/4:
			return ErrNoRoomForBoth
		}
	}
	return nil
}
