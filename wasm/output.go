//go:build js && wasm

package main

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall/js"
	"time"
)

// blobWriter hands what is written to the browser piece by piece, so that none of it stays in Go's memory.
type blobWriter struct {
	parts  []any
	buffer []byte
}

func (w *blobWriter) Write(data []byte) (int, error) {
	const piece = 2 << 20
	if len(w.buffer)+len(data) > piece {
		w.flush()
		yield()
	}
	w.buffer = append(w.buffer, data...)
	return len(data), nil
}

func (w *blobWriter) writeBlob(blob js.Value) error {
	w.flush()
	w.parts = append(w.parts, blob)
	return nil
}

func (w *blobWriter) flush() {
	w.parts, w.buffer = append(w.parts, newBlob([]any{bytesToJS(w.buffer)}, "")), w.buffer[:0]
}

func (w *blobWriter) blob(mediaType string) js.Value {
	w.flush()
	return newBlob(w.parts, mediaType)
}

// output is where a download goes. It takes a Blob without copying it through Go.
type output interface {
	io.Writer
	writeBlob(js.Value) error
}

// fileWriter writes to a file that the user chose, in pieces, since each write is a wait.
type fileWriter struct {
	*bufio.Writer
	stream fileStream
}

func (w fileWriter) writeBlob(blob js.Value) error { return cmp.Or(w.Flush(), w.stream.put(blob)) }

// fileStream is a FileSystemWritableFileStream.
type fileStream struct{ js.Value }

func (s fileStream) put(data js.Value) error {
	_, err := await(s.Call("write", data))
	return err
}

func (s fileStream) Write(data []byte) (int, error) {
	if err := s.put(bytesToJS(data)); err != nil {
		return 0, err
	}
	return len(data), nil
}

// writeFile relies on the browser, which writes to a swap file and moves it into place on close.
func writeFile(handle js.Value, fill func(output) error) error {
	stream, err := await(handle.Call("createWritable"))
	if err != nil {
		return err
	}
	out := fileWriter{bufio.NewWriterSize(fileStream{stream}, 1<<20), fileStream{stream}}
	if err := cmp.Or(fill(out), out.Flush()); err != nil {
		_, _ = await(stream.Call("abort")) // The first error is the one to report.
		return err
	}
	_, err = await(stream.Call("close"))
	return err
}

// directory is a folder that the user chose to save into.
type directory struct{ handle js.Value }

// locate returns the folder that holds a file, making it if create is set.
func (d directory) locate(name string, create bool) (js.Value, error) {
	folder := d.handle
	for segment := range strings.SplitSeq(path.Dir(name), "/") {
		if segment == "." {
			continue
		}
		var err error
		if folder, err = await(folder.Call("getDirectoryHandle", segment, map[string]any{"create": create})); err != nil {
			return folder, err
		}
	}
	return folder, nil
}

func (d directory) Open(name string) (fs.File, error) {
	found, err := d.locate(name, false)
	if err == nil {
		found, err = await(found.Call("getFileHandle", path.Base(name)))
	}
	if err == nil {
		found, err = await(found.Call("getFile"))
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return openBlob(name, found), nil
}

// Write cannot set times, which browsers do not allow.
func (d directory) Write(name string, _ time.Time, fill func(io.Writer) error) error {
	_, err := d.Open(name)
	isNew := errors.Is(err, fs.ErrNotExist)
	folder, err := d.locate(name, true)
	if err != nil {
		return &fs.PathError{Op: "write", Path: name, Err: err}
	}
	file, err := await(folder.Call("getFileHandle", path.Base(name), map[string]any{"create": true}))
	if err == nil {
		err = writeFile(file, func(out output) error { return fill(out) })
	}
	if err == nil {
		return nil
	}
	if isNew {
		_, _ = await(folder.Call("removeEntry", path.Base(name)))
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}
