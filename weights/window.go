package weights

import (
	"bytes"
	"errors"
	"io"
)

const (
	// blockSize holds the pickle, or the directory, of a model of a hundred tensors.
	blockSize = 16 << 10
	// maxRead bounds what is read of one file. It is the largest pickle, and as much again for the directory.
	maxRead = 64 << 20
)

var errTooMuch = errors.New("weights: too much of the file would be read")

// window reads a file in blocks, because in a browser every read is slow, however short. It keeps the file's head,
// and the block that was read last.
type window struct {
	file       *io.SectionReader
	head, last []byte
	lastAt     int64
	read       int64
	// err is the first failure. After one, what was found cannot be trusted.
	err error
}

// open starts on another file, and reuses the memory.
func (w *window) open(file *io.SectionReader) {
	*w = window{file: file, head: w.head, last: w.last[:0]}
	w.head = w.load(w.head, 0, min(blockSize, file.Size()))
}

func (w *window) load(block []byte, at, size int64) []byte {
	if w.read += size; w.read > maxRead {
		w.err = errTooMuch
	}
	if w.err != nil || size == 0 {
		return block[:0]
	}
	if int64(cap(block)) < size {
		block = make([]byte, size)
	}
	n, err := w.file.ReadAt(block[:size], at)
	if int64(n) < size {
		w.err = err
	}
	return block[:n]
}

// ReadAt serves a section reader, which asks for nothing outside the file.
func (w *window) ReadAt(p []byte, at int64) (n int, err error) {
	if at < int64(len(w.head)) {
		n = copy(p, w.head[at:])
		at += int64(n)
	}
	if n == len(p) {
		return n, nil
	}
	if wanted := int64(len(p) - n); at < w.lastAt || at+wanted > w.lastAt+int64(len(w.last)) {
		size := max(wanted, blockSize)
		if at >= w.lastAt && at <= w.lastAt+int64(len(w.last)) {
			// Whoever reads on, as through a long directory, will want more still.
			size = max(size, 4*int64(len(w.last)))
		}
		size = min(size, w.file.Size())
		w.lastAt = min(at, w.file.Size()-size)
		if w.last = w.load(w.last, w.lastAt, size); w.err != nil {
			return n, w.err
		}
	}
	return n + copy(p[n:], w.last[at-w.lastAt:]), nil
}

// whole returns the file, if it has at most limit bytes.
func (in *inspection) whole(limit int64) ([]byte, bool) {
	if in.file.Size() > limit {
		return nil, false
	}
	data := make([]byte, in.file.Size())
	n, _ := in.file.ReadAt(data, 0)
	return data, n == len(data)
}

func startsWith(prefix string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(prefix)) }
}
