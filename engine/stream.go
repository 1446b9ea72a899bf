package engine

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
)

const chunkSize = 1 << 20

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// File is a file as it was when it was ranked. It holds a copy of what was known, so it can be read while the workspace is in use.
type File struct {
	Path string
	f    *file
}

// File returns the file at a path that a Result gave.
func (w *Workspace) File(name string) File {
	f := w.fileAt(name)
	// Without a stamp, nothing would show that a checksum is out of date.
	if f.checksum == nil && f.stamp != nil {
		f.checksum = new(atomic.Pointer[uint32])
	}
	copied := *f
	copied.checksum = cmp.Or(f.checksum, new(atomic.Pointer[uint32]))
	return File{name, &copied}
}

// Size returns its bytes, or 0 before Stat.
func (f File) Size() int64 { return f.f.seen().Size }

// Modified returns the time of its last change, as Size does its bytes.
func (f File) Modified() time.Time { return f.f.seen().Modified }

// From returns the file of the same path that another file system holds.
func (f File) From(files fs.FS) File {
	return File{f.Path, &file{fs: files, name: f.f.name, listed: f.f.listed, checksum: new(atomic.Pointer[uint32])}}
}

// SpotCheck returns its manifest.SpotCheck, or "" if that would mean inflating it.
func (f File) SpotCheck() string {
	if f.f.sequential {
		return ""
	}
	o, err := f.f.open()
	if err != nil {
		return ""
	}
	defer o.Release()
	return manifest.SpotCheck(o.SectionReader)
}

// Frozen reports whether only reading the file shows that it has changed.
func (f File) Frozen() bool { return f.f.frozen }

// Checksum returns its CRC-32, if it has been streamed.
func (f File) Checksum() (sum uint32, known bool) {
	if held := f.f.checksum.Load(); held != nil {
		return *held, true
	}
	return 0, false
}

// Open returns a ChangedError if the file is no longer what was ranked.
func (f File) Open() (*Opened, error) {
	o, err := f.f.openUnchanged(f.Path)
	if err == nil && f.f.stamp == nil {
		f.f.stamp = &o.stamp
	}
	return o, err
}

// Stream sends the file to out, and returns its CRC-32. It returns a ChangedError if the file changed before or meanwhile.
func (f File) Stream(ctx context.Context, out io.Writer, job *Job) (uint32, error) {
	o, err := f.Open()
	if err != nil {
		return 0, err
	}
	defer o.Release()
	chunk, _ := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	var sum uint32
	for offset := int64(0); offset < o.Size(); offset += chunkSize {
		data := chunk[:min(chunkSize, o.Size()-offset)]
		if n, err := o.ReadAt(data, offset); n < len(data) {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return 0, &ChangedError{f.Path, err}
		}
		if _, err := out.Write(data); err != nil || ctx.Err() != nil {
			return 0, cmp.Or(err, ctx.Err())
		}
		sum = crc32.Update(sum, crc32.IEEETable, data)
		job.Advance(int64(len(data)))
	}
	earlier, known := f.Checksum()
	if past, _ := o.whole.ReadAt(chunk[:1], o.Size()); past > 0 || known && earlier != sum {
		return 0, &ChangedError{Path: f.Path}
	}
	again, err := f.Open()
	if err != nil {
		return 0, err
	}
	again.Release()
	f.f.checksum.Store(&sum)
	return sum, nil
}
