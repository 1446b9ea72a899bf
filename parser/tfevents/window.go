package tfevents

import (
	"errors"
	"io"
	"sync"
)

const (
	windowSize = 256 << 10
	// maxHeld is the largest payload that is read whole.
	maxHeld   = windowSize - frameSize
	firstRead = 4 << 10
	pageSize  = 4 << 10
)

type buffer [pageSize + windowSize + headSize]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// window holds a moving part of a file. Reads grow while they follow one another, and shrink after a jump.
type window struct {
	file   io.ReaderAt
	size   int64
	buffer *buffer
	// data holds the file's bytes from start.
	data  []byte
	start int64
	reach int
	// err is the first read error. After it, peek returns nothing.
	err error
}

func openWindow(file *io.SectionReader) *window {
	spare, _ := buffers.Get().(*buffer)
	return &window{file: file, size: file.Size(), buffer: spare, reach: 16 * firstRead}
}

func (w *window) close() { buffers.Put(w.buffer) }

// held returns what is already in memory from offset on.
func (w *window) held(offset int64) []byte {
	if at := offset - w.start; at >= 0 && at <= int64(len(w.data)) {
		return w.data[at:]
	}
	return nil
}

// peek returns n bytes at offset, or fewer at the end of the file. They are valid until the next call.
func (w *window) peek(offset int64, n int) []byte {
	n = int(max(0, min(int64(n), w.size-offset)))
	held := w.held(offset)
	if len(held) >= n {
		return held[:n]
	}
	if w.err != nil {
		return nil
	}
	if held == nil && w.data != nil {
		w.reach = firstRead
	} else {
		w.reach = min(4*w.reach, windowSize)
	}
	// Bytes keep their offset within a page. AMD's processors copy four times slower to just beyond it.
	room := w.buffer[offset%pageSize:]
	kept := copy(room, held)
	want := int(min(int64(max(n, w.reach)), w.size-offset))
	read, err := w.file.ReadAt(room[kept:want], offset+int64(kept))
	w.data, w.start = room[:kept+read], offset
	if len(w.data) < want {
		if w.err = err; errors.Is(err, io.EOF) {
			w.err = io.ErrUnexpectedEOF
		}
		return nil
	}
	return w.data[:n]
}
