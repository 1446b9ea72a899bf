//go:build js && wasm

package main

import (
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/parser"
)

// source is a folder, or a list of loose files, that the page holds.
type source struct {
	// id is the page's number for it.
	id int
	// handle is null where the browser gives none.
	handle js.Value
}

func (s *source) Handle() page.Handle {
	if !s.handle.Truthy() {
		return nil
	}
	return handle{s.handle}
}

// handle is a FileSystemDirectoryHandle.
type handle struct{ js.Value }

func (h handle) Name() string { return h.Get("name").String() }

func (h handle) Same(other page.Handle) bool {
	same, err := await(h.Call("isSameEntry", other.(handle).Value))
	return err == nil && same.Bool()
}

func handlesToJS(handles []page.Handle) js.Value {
	values := make([]any, len(handles))
	for i, h := range handles {
		values[i] = h.(handle).Value
	}
	return js.ValueOf(values)
}

func (s *source) Open(name string) (fs.File, error) {
	blob, err := await(host.Call("file", s.id, name))
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return openBlob(name, blob), nil
}

func (s *source) ReadDir(name string) ([]fs.DirEntry, error) {
	listing, err := await(host.Call("list", s.id, name))
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	return entriesOf(listing.String()), nil
}

// entriesOf takes the names as one string, since each value that crosses over is dear. A folder's name ends in /.
func entriesOf(listing string) []fs.DirEntry {
	var entries []fs.DirEntry
	for entry := range strings.SplitSeq(listing, "\x00") {
		if base, isDir := strings.CutSuffix(entry, "/"); base != "" {
			entries = append(entries, fs.FileInfoToDirEntry(&info{name: base, isDir: isDir}))
		}
	}
	return entries
}

type info struct {
	name     string
	size     int64
	modified time.Time
	isDir    bool
}

func (i *info) Name() string       { return i.name }
func (i *info) Size() int64        { return i.size }
func (i *info) ModTime() time.Time { return i.modified }
func (i *info) IsDir() bool        { return i.isDir }
func (i *info) Sys() any           { return nil }

func (i *info) Mode() fs.FileMode {
	if i.isDir {
		return fs.ModeDir
	}
	return 0
}

// blobFile reads a File or a Blob through ui/worker/reader.ts.
type blobFile struct {
	*io.SectionReader
	info
	blob js.Value
	read *blobReader
}

func openBlob(name string, blob js.Value) *blobFile {
	f := &blobFile{info: info{name: path.Base(name), size: int64(blob.Get("size").Float())}, blob: blob, read: &blobReader{blob: blob, name: name}}
	if modified := blob.Get("lastModified"); modified.Truthy() {
		f.modified = time.UnixMilli(int64(modified.Float()))
	}
	f.SectionReader = io.NewSectionReader(f.read, 0, f.size)
	return f
}

// ReadAt does not stop at the size, which the file may have outgrown.
func (f *blobFile) ReadAt(p []byte, offset int64) (int, error) { return f.read.ReadAt(p, offset) }

func (f *blobFile) Size() int64 { return f.size }

func (f *blobFile) Stat() (fs.FileInfo, error) { return &f.info, nil }

func (f *blobFile) Close() error {
	if f.read.id != 0 {
		closeReader(f.read.id)
		f.read.id = 0
	}
	return nil
}

// These are plain imports, which cost a hundredth of a call through syscall/js.

// copyHeld copies what the reader has in memory at offset, up to length bytes, and returns how many.
//
//go:wasmimport podium copyHeld
func copyHeld(reader int32, offset float64, to unsafe.Pointer, length int32) int32

//go:wasmimport podium closeReader
func closeReader(reader int32)

type blobReader struct {
	blob js.Value
	name string
	// id is the host's number for the reader, or 0 before the first read.
	id int32
}

// ReadAt waits for the browser once a chunk.
func (r *blobReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.id == 0 {
		_, isLog := parser.Recognise(r.name)
		r.id = int32(host.Call("openReader", r.blob, isLog).Int())
	}
	for done, waited := 0, false; done < len(p); {
		at, wanted := float64(offset+int64(done)), int32(min(len(p)-done, 1<<30))
		if n := copyHeld(r.id, at, unsafe.Pointer(&p[done]), wanted); n > 0 {
			done, waited = done+int(n), false
			continue
		}
		if waited {
			return done, io.EOF
		}
		if _, err := await(host.Call("fill", r.id, at, wanted)); err != nil {
			return done, err
		}
		waited = true
	}
	return len(p), nil
}
