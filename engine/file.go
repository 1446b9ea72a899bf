package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/series"
)

// file is one of the user's files, and what is known of it.
type file struct {
	// fs is nil in a restored workspace, until its folder is added again.
	fs fs.FS
	// name is the path within fs; fullName has the folder's own name in front.
	name, fullName string
	listed         time.Time
	frozen         bool
	// stamp is the file as it was first seen. It is nil until something needs it, because asking is slow in a browser.
	stamp *stamp
	// pointer marks a Git LFS pointer; unready a file that is still being written.
	pointer, unready bool
	// checksum is set once the file has been read whole.
	checksum *uint32

	// isLog says that its name is a log's, of this format.
	isLog    bool
	format   series.Format
	logs     []*series.Log
	manifest *manifest.Manifest
	// failure says why it could not be read as a log.
	failure string
	// notALog marks a table of something else. It is named only where no log is found.
	notALog bool
}

// recognise sets what the file's name says of it.
func (f *file) recognise(fullName string) {
	origin, isLog := parser.Recognise(fullName)
	f.isLog, f.format, f.fullName = isLog, origin.Format, fullName
}

type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime()} }

func (s stamp) equal(other stamp) bool {
	return s.size == other.size && s.modified.Equal(other.modified)
}

// ErrDisconnected is returned when files are needed from a workspace that was restored without its folder.
var ErrDisconnected = errors.New("the files are not connected; choose or drop the folder again")

// ChangedError names a file that is not what it was when the ranking was made.
type ChangedError struct {
	Path string
	// Err is why it could not be read, or nil if it could but has changed.
	Err error
}

func (e *ChangedError) Error() string {
	switch {
	case e.Err == nil:
		return e.Path + " has changed since the folder was read"
	case errors.Is(e.Err, fs.ErrNotExist):
		return e.Path + " has vanished since the folder was read"
	}
	return fmt.Sprintf("%s can no longer be read (%s)", e.Path, cause(e.Err))
}

func (e *ChangedError) Unwrap() error { return e.Err }

// cause returns an error without the absolute path that the system puts in it.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// opened is a file being read.
type opened struct {
	*io.SectionReader
	io.Closer
	stamp stamp
	// handle is what the file system returned; whole reads it without regard to its size.
	handle fs.File
	whole  io.ReaderAt
}

func (f *file) open() (*opened, error) {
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
	return &opened{io.NewSectionReader(reader, 0, info.Size()), handle, stampOf(info), handle, reader}, nil
}

// release closes a file that was only read, which cannot lose anything.
func (o *opened) release() { _ = o.Close() }

// openUnchanged opens a file if it is what it was when it was listed.
func (f *file) openUnchanged(name string) (*opened, error) {
	o, err := f.open()
	switch {
	case errors.Is(err, ErrDisconnected):
		return nil, err
	case err != nil:
		return nil, &ChangedError{name, err}
	}
	// The stamp may have been taken after the change. A time in the future is only a wrong clock.
	sinceListed := o.stamp.modified.After(f.listed) && o.stamp.modified.Before(time.Now())
	if sinceListed || f.stamp != nil && !o.stamp.equal(*f.stamp) {
		o.release()
		return nil, &ChangedError{Path: name}
	}
	return o, nil
}

func (f *file) points() int64 {
	var total int64
	for _, log := range f.logs {
		total += int64(log.Len())
	}
	return total
}

// problems returns what went wrong in reading the file, as clauses.
func (f *file) problems() []string {
	if f.failure != "" {
		return []string{f.failure}
	}
	var all series.Log
	for _, log := range f.logs {
		for _, damage := range log.Damage {
			all.Damagef("%s", damage)
		}
		// An event file's earlier stretches were finished by the later ones.
		if all.Unfinished == "" || f.format == series.Events {
			all.Unfinished = log.Unfinished
		}
	}
	if all.Unfinished != "" {
		return append(all.Damage, all.Unfinished)
	}
	return all.Damage
}
