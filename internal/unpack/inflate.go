package unpack

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sort"

	"github.com/klauspost/compress/flate"
)

// inflater reads a stream forwards from one of its marks, and leaves new marks on its way.
type inflater struct {
	stream *stream
	packed *io.SectionReader
	input  *bufio.Reader
	// deflate is nil before a gzip header.
	deflate io.Reader
	// position is the offset of the next inflated byte.
	position int64
	// sum covers the gzip member so far, if summed says that reading began at its start.
	sum    uint32
	summed bool
	// err stays, since a caller that got all the bytes it asked for may overlook it.
	err error
}

func newInflater(s *stream, packed io.ReaderAt, from mark) *inflater {
	const inputBuffer = 64 << 10
	f := &inflater{stream: s, packed: io.NewSectionReader(packed, from.CompressedOffset, s.end-from.CompressedOffset), position: from.UncompressedOffset}
	f.input = bufio.NewReaderSize(f.packed, int(min(f.packed.Size(), inputBuffer)))
	if !s.gzip || from.CompressedOffset > 0 {
		f.resume(from)
	}
	return f
}

func (f *inflater) resume(from mark) {
	f.deflate = flate.NewReaderOpts(f.input, flate.WithResumeFrom(from), flate.WithEobCallback(f.stream.offer))
}

func (f *inflater) Read(p []byte) (int, error) {
	if f.deflate == nil && f.err == nil {
		f.err = f.readHeader()
	}
	if f.err != nil {
		return 0, f.err
	}
	n, err := f.deflate.Read(p)
	f.position += int64(n)
	if f.summed {
		f.sum = crc32.Update(f.sum, crc32.IEEETable, p[:n])
	}
	if errors.Is(err, io.EOF) && f.stream.gzip {
		err = f.readTrailer()
	}
	f.err = err
	return n, err
}

// readHeader steps into the next gzip member. Files that were joined, or packed in parallel, have several.
func (f *inflater) readHeader() error {
	if next, err := f.input.Peek(1); errors.Is(err, io.EOF) || f.position > 0 && err == nil && next[0] == 0 {
		return io.EOF // Tape blocks are filled up with zeros.
	}
	// Given a buffered reader, gzip takes the header and no more.
	if _, err := gzip.NewReader(f.input); err != nil {
		return err
	}
	_, start, _ := f.packed.Outer()
	read, err := f.packed.Seek(0, io.SeekCurrent)
	from := mark{CompressedOffset: start + read - int64(f.input.Buffered()), UncompressedOffset: f.position}
	f.stream.offer(from)
	f.resume(from)
	f.sum, f.summed = 0, true
	return err
}

func (f *inflater) readTrailer() error {
	var trailer [8]byte
	if _, err := io.ReadFull(f.input, trailer[:]); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	f.deflate = nil
	if f.summed && f.sum != binary.LittleEndian.Uint32(trailer[:]) {
		return ErrChecksum
	}
	return nil
}

// mark is an offset from which inflating can go on: a block's start, and the 32 KB before it.
type mark = flate.InflateCheckpoint

// stream is one run of deflated bytes: a member of a zip, or the whole of a .tar.gz.
type stream struct {
	*memory
	// end is where the deflated bytes end in the archive.
	end  int64
	gzip bool
	// marks ascend. The first is the start.
	marks []mark
}

// offer keeps a mark if it is far enough beyond the last one.
func (s *stream) offer(m mark) {
	s.Lock()
	defer s.Unlock()
	if m.Final || m.UncompressedOffset < s.marks[len(s.marks)-1].UncompressedOffset+s.spacing {
		return
	}
	m.Window = slices.Clone(m.Window)
	s.marks = append(s.marks, m)
	if len(s.marks) > maxMarks {
		// The size of a .tar.gz is known only at its end.
		var kept []mark
		for pair := range slices.Chunk(s.marks, 2) {
			kept = append(kept, pair[0])
		}
		s.marks, s.spacing = kept, 2*s.spacing
	}
}

// markBefore returns the last mark at or before an offset.
func (s *stream) markBefore(offset int64) mark {
	s.Lock()
	defer s.Unlock()
	return s.marks[sort.Search(len(s.marks), func(i int) bool { return s.marks[i].UncompressedOffset > offset })-1]
}
