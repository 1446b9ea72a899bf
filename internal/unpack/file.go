package unpack

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"sync"
)

// member is a file of an archive.
type member struct {
	info info
	// offset is where a tar's file starts: in stream if that is set, or else in the archive.
	offset int64
	stream *stream
	// entry is set for a zip's file.
	entry *zipEntry
	// refusal says why it cannot be read.
	refusal error
}

// File is an open file of an archive. Reading all of a zip's file in order checks it against its checksum.
type File struct {
	*io.SectionReader
	info    info
	archive seekable
	// stored says that its bytes lie in the archive as they are, from offset.
	stored bool
	offset int64
}

func (a *Archive) open(m *member) (*File, error) {
	if m.refusal != nil {
		return nil, m.refusal
	}
	archive, now, err := openAt(a.outer, a.name)
	if err != nil {
		return nil, err
	}
	offset, s, inflatedSize := m.offset, m.stream, int64(math.MaxInt64)
	if !a.is(now) {
		err = ErrChanged
	} else if m.entry != nil {
		inflatedSize = m.info.size
		offset, s, err = m.entry.locate(archive, &a.memory)
	}
	if err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	var source io.ReaderAt = archive
	if s != nil {
		source = &seeker{stream: s, packed: archive, size: inflatedSize}
	}
	bytes := &checked{SectionReader: io.NewSectionReader(source, offset, m.info.size), entry: m.entry}
	return &File{io.NewSectionReader(bytes, 0, m.info.size), m.info, archive, s == nil, offset}, nil
}

// Stat gives the size and time that the archive stores.
func (f *File) Stat() (fs.FileInfo, error) { return f.info, nil }

// Close closes the archive's file too.
func (f *File) Close() error { return f.archive.Close() }

// Extent returns the open archive and the offset in it of the file's bytes, unless they have to be inflated.
func (f *File) Extent() (archive fs.File, offset int64, ok bool) {
	return f.archive, f.offset, f.stored
}

// checked turns a file that is shorter than stated, or that fails a zip's checksum, into an error.
type checked struct {
	*io.SectionReader
	entry *zipEntry
	lock  sync.Mutex
	// sum covers the first summed bytes.
	sum    uint32
	summed int64
}

func (c *checked) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.SectionReader.ReadAt(p, offset)
	end := offset + int64(n)
	if n < len(p) && end < c.Size() && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return n, ErrCutOff
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.entry == nil || offset > c.summed || end < c.summed {
		return n, err
	}
	c.sum, c.summed = crc32.Update(c.sum, crc32.IEEETable, p[c.summed-offset:n]), end
	if end == c.Size() && c.sum != c.entry.CRC32 {
		return 0, ErrChecksum
	}
	return n, err
}

func (a *Archive) is(info fs.FileInfo) bool {
	return info.Size() == a.packed.Size() && info.ModTime().Equal(a.packed.ModTime())
}

// seekable is an open file that can be read at an offset.
type seekable interface {
	fs.File
	io.ReaderAt
}

func openAt(files fs.FS, name string) (seekable, fs.FileInfo, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	reader, ok := file.(seekable)
	if err == nil && !ok {
		err = errors.ErrUnsupported
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return reader, info, nil
}
