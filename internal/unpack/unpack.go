// Package unpack shows a .zip, .tar or .tar.gz as a folder whose files can be read at any offset.
//
// Nothing is unpacked ahead, into memory or onto disk. Deflated bytes are inflated again when they are asked
// for, from the nearest of the marks that earlier reading left. Zip methods other than deflate, encryption,
// archives in several volumes and sparse files are left out.
package unpack

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// MaxEntries is the most entries that one archive may hold.
const MaxEntries = 200_000

// An archive may expand to freeRoom bytes, or to maxRatio times its size. Logs shrink by less, and weights hardly at all.
const freeRoom, maxRatio = 8 << 30, 100

// The reasons for which an archive, or a file in it, is refused.
var (
	ErrNotAnArchive   = errors.New("it is not a zip or tar archive")
	ErrCutOff         = errors.New("the archive is cut off")
	ErrChecksum       = errors.New("it fails its checksum, so the archive is damaged")
	ErrChanged        = errors.New("its archive has changed")
	ErrTooManyEntries = fmt.Errorf("it holds more than %d entries, the limit for an archive", MaxEntries)
	ErrExpansion      = fmt.Errorf("it expands to more than %d GiB and %d times its size, the limit for an archive", freeRoom>>30, maxRatio)
)

// Room returns the bytes that an archive of some size may expand to, together with the archives inside it.
func Room(size int64) int64 { return max(freeRoom, maxRatio*size) }

// Stem returns a path without its archive's extension, and whether it had one.
func Stem(name string) (string, bool) {
	for _, extension := range []string{".zip", ".tar", ".tar.gz", ".tgz"} {
		if cut := len(name) - len(extension); cut > 0 && strings.EqualFold(name[cut:], extension) {
			return name[:cut], true
		}
	}
	return name, false
}

// Options say how far Open goes.
type Options struct {
	// Room is the most bytes that the files may add up to.
	Room int64
	// Found is called with each file's path inside the archive. An error from it ends the listing.
	Found func(name string) error
	// Read is called with the number of bytes of each read of the archive. An error from it ends the listing.
	Read func(bytes int) error
}

// Archive is an fs.FS. Its paths start with the archive's own, as in download.zip/ckpt/epoch_3.pt.
type Archive struct {
	// Size is the bytes of all its files.
	Size int64
	// Problems say, in a clause each, what was left out.
	Problems []string

	outer fs.FS
	name  string
	// packed describes the archive as it was listed.
	packed  fs.FileInfo
	members map[string]*member
	folders map[string][]fs.DirEntry
	memory  memory
}

// Open lists the archive at a path of a file system whose files implement io.ReaderAt. Its bytes decide the format.
func Open(outer fs.FS, name string, options Options) (*Archive, error) {
	file, info, err := openAt(outer, name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	a := &Archive{outer: outer, name: name, packed: info, members: map[string]*member{}, memory: memory{spacing: leastSpacing}}
	l := &lister{Archive: a, Options: options, file: file, links: map[string]string{}}
	head := make([]byte, tarBlock)
	n, err := file.ReadAt(head, 0)
	switch head = head[:n]; {
	case err != nil && !errors.Is(err, io.EOF):
	case isTar(head):
		err = l.listPlainTar()
	case bytes.HasPrefix(head, []byte("PK")):
		err = l.listZip()
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		err = l.listGzip()
	default:
		err = ErrNotAnArchive
	}
	if l.stopped != nil {
		return nil, l.stopped
	} else if err != nil {
		return nil, err
	}
	if err := l.finish(); err != nil {
		return nil, err
	}
	return a, nil
}

// ReadDir lists a folder.
func (a *Archive) ReadDir(name string) ([]fs.DirEntry, error) {
	if entries, ok := a.folders[name]; ok {
		return slices.Clone(entries), nil
	}
	return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
}

// Stat describes a file or a folder without reading the archive.
func (a *Archive) Stat(name string) (fs.FileInfo, error) {
	if m := a.members[name]; m != nil {
		return m.info, nil
	} else if _, ok := a.folders[name]; ok {
		return info{name: path.Base(name), mode: fs.ModeDir}, nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

// Sequential reports whether a file's end can be reached only by inflating all of it. Listing a .tar.gz has done that already.
func (a *Archive) Sequential(name string) bool {
	m := a.members[name]
	return m != nil && m.entry != nil && m.entry.Method != zip.Store
}

// Open returns a *File. Folders are listed with ReadDir.
func (a *Archive) Open(name string) (fs.File, error) {
	m := a.members[name]
	if m == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	file, err := a.open(m)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

type info struct {
	name     string
	size     int64
	modified time.Time
	mode     fs.FileMode
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.mode }
func (i info) ModTime() time.Time { return i.modified }
func (i info) IsDir() bool        { return i.mode.IsDir() }
func (i info) Sys() any           { return nil }
