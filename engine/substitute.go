package engine

import (
	"bytes"
	"io/fs"
	"path"
	"sync/atomic"
	"time"
)

// Substitute returns a file of the same path and time, and with other contents.
func (f File) Substitute(content []byte) File {
	info := memoryInfo{path.Base(f.Path), stamp{int64(len(content)), f.f.seen().Modified}}
	return File{f.Path, &file{fs: memoryFS{info, content}, name: info.name, listed: f.f.listed, stamp: &info.stamp, checksum: new(atomic.Pointer[uint32])}}
}

// memoryFS opens one file under any name.
type memoryFS struct {
	info    memoryInfo
	content []byte
}

func (m memoryFS) Open(string) (fs.File, error) {
	return memoryFile{bytes.NewReader(m.content), m.info}, nil
}

type memoryFile struct {
	*bytes.Reader
	info memoryInfo
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (memoryFile) Close() error                 { return nil }

type memoryInfo struct {
	name string
	stamp
}

func (i memoryInfo) Name() string       { return i.name }
func (i memoryInfo) Size() int64        { return i.size }
func (i memoryInfo) ModTime() time.Time { return i.modified }
func (memoryInfo) Mode() fs.FileMode    { return 0o444 }
func (memoryInfo) IsDir() bool          { return false }
func (memoryInfo) Sys() any             { return nil }
