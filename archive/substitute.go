package archive

import (
	"bytes"
	"io/fs"
	"path"
	"time"

	"github.com/podium-ml/podium/engine"
)

// substitute returns a file of the same path and time, and with other contents.
func substitute(f engine.File, content []byte) engine.File {
	return f.From(memoryFS{memoryInfo{path.Base(f.Path), int64(len(content)), f.Modified()}, content})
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
	name     string
	size     int64
	modified time.Time
}

func (i memoryInfo) Name() string       { return i.name }
func (i memoryInfo) Size() int64        { return i.size }
func (i memoryInfo) ModTime() time.Time { return i.modified }
func (memoryInfo) Mode() fs.FileMode    { return 0o444 }
func (memoryInfo) IsDir() bool          { return false }
func (memoryInfo) Sys() any             { return nil }
