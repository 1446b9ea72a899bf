package engine

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/parser/sqlite"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// file is one of the user's files, and what is known of it.
type file struct {
	// fs is nil in a restored workspace, until its folder is added again.
	fs     fs.FS
	source int
	// name is the path within fs; fullName has the folder's own name in front.
	name, fullName string
	listed         time.Time
	frozen         bool
	link           link
	// sequential says that reaching its end means inflating all of it, and headOnly that a look inside can do without.
	sequential, headOnly bool

	// stamp is the file as it was first seen. It is nil until something needs it, because asking is slow in a browser.
	stamp *stamp
	// ends sums up its first and last bytes, which show a change that the stamp hides. It is 0 where they were not read.
	ends uint32
	// facts is set once the file has been looked into.
	facts *weights.Facts
	// unopened says that the last try at that could not open it.
	unopened bool
	// pointsTo is the neighbour that the file names, if that is all it holds.
	pointsTo string
	// checksum is filled once the file has been read whole. It is shared with the Files that do so, on other goroutines.
	checksum *atomic.Pointer[uint32]
	// unready marks a file that is still being written.
	unready bool

	// weighty says that its name may be that of weights.
	weighty bool
	// isLog says that its name may be a log's. Until it has been read, its format is only the likeliest.
	isLog, read bool
	format      series.Format
	logs        []*series.Log
	manifest    *manifest.Manifest
	// abridged lists the tags of which a manifest carried only the ends.
	abridged []string
	// companion is that of a database's write-ahead log, when the database was read.
	companion stamp
	// trouble is what kept it from being read, if anything did.
	trouble trouble
}

// recognise sets what the file's name says of it.
func (f *file) recognise(fullName string) {
	origin, isLog := parser.Recognise(fullName)
	f.isLog, f.format, f.fullName = isLog && !f.link.toFolder, origin.Format, fullName
	f.weighty = selector.HoldsWeights(path.Base(fullName))
}

func originOf(name string, format series.Format, log *series.Log) series.Origin {
	origin := parser.OriginOf(name, format)
	if log.Home != "" {
		origin = series.Origin{Dir: path.Join(path.Dir(name), log.Home), Format: format}
	}
	if log.Part != "" {
		origin.File = path.Join(origin.File, strings.ReplaceAll(log.Part, "..", "_"))
	}
	return origin
}

// hasLog reports whether points were read from the file.
func (f *file) hasLog() bool {
	return slices.ContainsFunc(f.logs, func(log *series.Log) bool { return log.Len() > 0 })
}

func (f *file) hasWeights() bool { return f.weighty && !f.hasLog() }

func (f *file) points() int64 {
	var total int64
	for _, log := range f.logs {
		total += int64(log.Len())
	}
	return total
}

type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime()} }

func (s stamp) equal(other stamp) bool {
	return s.size == other.size && s.modified.Equal(other.modified)
}

// sumOfEnds returns a checksum of both ends of the first size bytes, or 0 if they cannot be read.
func sumOfEnds(file io.ReaderAt, size int64) uint32 {
	// An event file's first record and a zip's last directory entries fit in this.
	const length = 512
	data := make([]byte, min(size, 2*length))
	head, tail := data[:len(data)/2], data[len(data)/2:]
	if n, _ := file.ReadAt(head, 0); n < len(head) {
		return 0
	}
	if n, _ := file.ReadAt(tail, size-int64(len(tail))); n < len(tail) {
		return 0
	}
	return crc32.ChecksumIEEE(data)
}

// Opened is a file being read.
type Opened struct {
	*io.SectionReader
	// Handle is what the file system returned.
	Handle fs.File

	stamp stamp
	// whole reads the file without regard to its size.
	whole io.ReaderAt
}

func (f *file) open() (*Opened, error) {
	if f.fs == nil {
		return nil, ErrDisconnected
	}
	handle, err := f.fs.Open(f.name)
	if err != nil {
		return nil, err
	}
	info, err := handle.Stat()
	reader, seekable := handle.(io.ReaderAt)
	if err == nil && !seekable {
		err = errors.New("the file system cannot read at an offset")
	}
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return &Opened{io.NewSectionReader(reader, 0, info.Size()), handle, stampOf(info), reader}, nil
}

// Release closes a file that was only read, which cannot lose anything.
func (o *Opened) Release() { _ = o.Handle.Close() }

// Modified returns the time of the file's last change.
func (o *Opened) Modified() time.Time { return o.stamp.modified }

// openUnchanged opens a file if it is what it was when it was listed.
func (f *file) openUnchanged(name string) (*Opened, error) {
	o, err := f.open()
	switch {
	case errors.Is(err, ErrDisconnected):
		return nil, err
	case err != nil:
		return nil, &ChangedError{name, err}
	}
	// The stamp may have been taken after the change.
	if f.writtenSinceListed(o.stamp) || f.stamp != nil && !o.stamp.equal(*f.stamp) || f.frozen && f.ends != 0 && f.ends != sumOfEnds(o, o.Size()) {
		o.Release()
		return nil, &ChangedError{Path: name}
	}
	return o, nil
}

// writtenSinceListed takes a time in the future for a wrong clock.
func (f *file) writtenSinceListed(now stamp) bool {
	return now.modified.After(f.listed) && now.modified.Before(time.Now())
}

func (f *file) isManifest() bool { return manifest.IsName(path.Base(f.name)) }

// companionStamp returns the stamp of the file in which an open database keeps its newest rows, if there is one.
func (f *file) companionStamp() stamp {
	if f.isLog && f.format == series.Database {
		if info, err := fs.Stat(f.fs, f.name+sqlite.WALSuffix); err == nil {
			return stampOf(info)
		}
	}
	return stamp{}
}

// isHomeMade reports whether a format is a text or a table of the user's own, which only reading tells from data.
func isHomeMade(format series.Format) bool {
	traits := format.Traits()
	return !traits.Tracker && !traits.Whole && format != series.Config
}
