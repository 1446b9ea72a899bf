package unpack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
)

// maxDirectory bounds a zip's directory before it is in memory. It allows MaxEntries with long paths.
const maxDirectory = 320 * MaxEntries

var (
	errEncrypted = errors.New("it is encrypted; unpack the archive")
	errMethod    = errors.New("it is compressed by another method than deflate; unpack the archive")
)

// zipSource is what archive/zip reads from. It outlives any one opening of the archive, and so is lent a file for each use.
type zipSource struct {
	sync.Mutex
	file io.ReaderAt
	left int64
}

func (s *zipSource) ReadAt(p []byte, offset int64) (int, error) {
	if s.left -= int64(len(p)); s.left < 0 {
		return 0, ErrTooManyEntries
	}
	return s.file.ReadAt(p, offset)
}

// zipEntry is a file of a zip. Where its bytes start is written before them, and is looked up when it is first opened.
type zipEntry struct {
	*zip.File
	source *zipSource
	// stream is set for a deflated file, once it has been opened.
	stream *stream
}

// locate returns where the entry's bytes start in the archive, or else the stream that they are inflated from.
func (e *zipEntry) locate(archive io.ReaderAt, shared *memory) (int64, *stream, error) {
	e.source.Lock()
	defer e.source.Unlock()
	if e.stream != nil {
		return 0, e.stream, nil
	}
	e.source.file, e.source.left = archive, maxDirectory
	offset, err := e.DataOffset()
	if err != nil || e.Method == zip.Store {
		return offset, nil, err
	}
	e.stream = &stream{memory: shared, end: offset + int64(e.CompressedSize64), marks: []mark{{CompressedOffset: offset}}}
	return 0, e.stream, nil
}

func (l *lister) listZip() error {
	source := &zipSource{file: l, left: maxDirectory}
	reader, err := zip.NewReader(source, l.packed.Size())
	switch {
	case errors.Is(err, zip.ErrFormat), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w, or is one of several volumes: it has no directory at its end", ErrCutOff)
	case err != nil:
		return err
	}
	for _, file := range reader.File {
		if err := l.count(int64(file.UncompressedSize64)); err != nil {
			return err
		}
		if err := l.addZipEntry(&zipEntry{File: file, source: source}); err != nil {
			return err
		}
	}
	l.memory.spacing = max(leastSpacing, l.Size/maxMarks)
	return nil
}

func (l *lister) addZipEntry(e *zipEntry) error {
	const encrypted = 1
	m := &member{info: info{size: int64(e.UncompressedSize64), modified: e.Modified}, entry: e}
	switch {
	case e.Mode().IsDir(), strings.HasSuffix(e.Name, `\`):
		return nil
	case e.Flags&encrypted != 0:
		m.refusal = errEncrypted
	case e.Method != zip.Store && e.Method != zip.Deflate:
		m.refusal = errMethod
	case e.CompressedSize64 > uint64(l.packed.Size()):
		m.refusal = ErrCutOff
	case e.Mode()&fs.ModeSymlink != 0:
		target, err := e.Open()
		if err != nil {
			return err
		}
		text, err := io.ReadAll(io.LimitReader(target, maxPath))
		l.link(e.Name, string(text), true)
		return errors.Join(err, target.Close())
	}
	_, err := l.add(e.Name, m)
	return err
}
