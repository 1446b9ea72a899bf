package unpack

import (
	"errors"
	"io"
	"slices"
	"sync"
)

// What an archive keeps in memory so that reading at an offset need not inflate from the start: 32 MB of marks and 16 MB of blocks.
const (
	maxMarks     = 1024
	leastSpacing = 1 << 20
	blockSize    = 256 << 10
	maxBlocks    = 64
	// maxInflaters lets that many readers work through parts of one file without setting each other back.
	maxInflaters = 16
)

// memory is shared by the streams of an archive, and guards their marks.
type memory struct {
	sync.Mutex
	// spacing is the least distance between marks, in inflated bytes.
	spacing int64
	// blocks are those inflated last, the oldest first.
	blocks []block
}

// block is the index-th blockSize bytes of a stream, or fewer at its end.
type block struct {
	stream *stream
	index  int64
	data   []byte
	// err says why there are fewer.
	err error
}

func (m *memory) recall(s *stream, index int64) (block, bool) {
	m.Lock()
	defer m.Unlock()
	if i := slices.IndexFunc(m.blocks, func(b block) bool { return b.stream == s && b.index == index }); i >= 0 {
		return m.blocks[i], true
	}
	return block{}, false
}

func (m *memory) remember(b block) {
	m.Lock()
	defer m.Unlock()
	if m.blocks = append(m.blocks, b); len(m.blocks) > maxBlocks {
		m.blocks = slices.Delete(m.blocks, 0, 1)
	}
}

// seeker reads the inflated bytes of a stream at any offset.
type seeker struct {
	sync.Mutex
	stream *stream
	packed io.ReaderAt
	// size bounds the inflated bytes.
	size int64
	// inflaters wait where they stopped, the one that was used last at the end.
	inflaters []*inflater
}

func (s *seeker) ReadAt(p []byte, offset int64) (int, error) {
	s.Lock()
	defer s.Unlock()
	for done := 0; done < len(p); {
		at := offset + int64(done)
		b, ok := s.stream.recall(s.stream, at/blockSize)
		if !ok {
			b = s.inflate(at / blockSize)
		}
		if at%blockSize >= int64(len(b.data)) {
			return done, b.err
		}
		done += copy(p[done:], b.data[at%blockSize:])
	}
	return len(p), nil
}

// inflate makes a block. Those just before it are remembered too, since neighbours tend to be asked for next.
func (s *seeker) inflate(index int64) block {
	f := s.inflaterBefore(index * blockSize)
	first := max((f.position+blockSize-1)/blockSize, index-maxBlocks/8)
	if _, err := io.CopyN(io.Discard, f, first*blockSize-f.position); err != nil {
		return block{err: err}
	}
	for next := first; ; next++ {
		b := block{stream: s.stream, index: next, data: make([]byte, max(0, min(blockSize, s.size-f.position)))}
		n, err := fill(b.data, f)
		if b.data, b.err = b.data[:n], err; err == nil && n < blockSize {
			b.err = io.EOF
		}
		if b.err == nil || errors.Is(b.err, io.EOF) {
			s.stream.remember(b)
		}
		switch {
		case b.err != nil && next < index:
			return block{err: b.err}
		case b.err != nil:
			return b
		case next == index:
			s.inflaters = append(s.inflaters[max(0, len(s.inflaters)+1-maxInflaters):], f)
			return b
		}
	}
}

// inflaterBefore takes the waiting inflater that is nearest before an offset, or makes one where a mark is nearer.
func (s *seeker) inflaterBefore(offset int64) *inflater {
	from, nearest := s.stream.markBefore(offset), -1
	reached := from.UncompressedOffset
	for i, f := range s.inflaters {
		if reached <= f.position && f.position <= offset {
			reached, nearest = f.position, i
		}
	}
	if nearest < 0 {
		return newInflater(s.stream, s.packed, from)
	}
	f := s.inflaters[nearest]
	s.inflaters = slices.Delete(s.inflaters, nearest, nearest+1)
	return f
}

// fill is io.ReadFull, except that it keeps a stream's proper end apart from one that is cut off.
func fill(p []byte, from io.Reader) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = from.Read(p[n:])
		n += more
	}
	return n, err
}
