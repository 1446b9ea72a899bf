// Package torch opens what torch.save writes: since PyTorch 1.6 a zip of a pickle and its storages, and before that
// five pickles in a row, followed by the storages. It finds the models in a file, and runs nothing.
package torch

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
)

// MaxPickle is the largest pickle that is read. It is enough for 100,000 tensors.
const MaxPickle = 32 << 20

// The reasons, besides those of the pickle, for which a file does not open.
var (
	ErrFormat   = errors.New("it is not a PyTorch file")
	ErrCut      = errors.New("it is cut off")
	ErrTooLarge = fmt.Errorf("its pickle is larger than %d MiB", MaxPickle>>20)

	errBigEndian = errors.New("it was saved on a big-endian machine")
)

// File is an open PyTorch file.
type File struct {
	// Root is the object that was saved.
	Root pickle.Value
	// Archive is nil in the old format.
	Archive *zip.Reader
	// Comment is the zip's comment or, in the old format, the start of whatever follows the storages.
	Comment string
	// Script marks TorchScript, whose pickle does not tell weights from other tensors.
	Script bool

	source   *io.SectionReader
	storages map[string]Storage
}

// Storage is where the elements of tensors lie in a file.
type Storage struct {
	Size int64
	// Entry is nil in the old format, which has no checksums. There the elements start at offset.
	Entry  *zip.File
	offset int64
}

// Open opens a file in either format.
func Open(source *io.SectionReader) (*File, error) {
	head := make([]byte, legacyHead)
	n, err := source.ReadAt(head, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case IsLegacy(head[:n]):
		return OpenLegacy(source)
	case !IsZip(head[:n]):
		return nil, ErrFormat
	}
	archive, err := zip.NewReader(source, source.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, ErrCut
	}
	if err != nil {
		return nil, err
	}
	return FromZip(source, archive, new(pickle.Decoder))
}

// IsZip reports whether a file that starts with head is a zip, of any kind.
func IsZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// FromZip opens a file whose directory has been read. The file may be used until the decoder is used again.
func FromZip(source *io.SectionReader, archive *zip.Reader, decoder *pickle.Decoder) (*File, error) {
	if len(archive.File) == 0 {
		return nil, ErrFormat
	}
	folder, _, _ := strings.Cut(archive.File[0].Name, "/")
	f := &File{Archive: archive, Comment: archive.Comment, source: source, storages: make(map[string]Storage, len(archive.File))}
	var root *zip.File
	for _, entry := range archive.File {
		name, inside := strings.CutPrefix(entry.Name, folder)
		switch key, isStorage := strings.CutPrefix(name, "/data/"); {
		case !inside:
		case isStorage:
			f.storages[key] = Storage{Size: int64(min(entry.UncompressedSize64, 1<<62)), Entry: entry}
		case name == "/data.pkl":
			root = entry
		case name == "/constants.pkl":
			f.Script = true
		case name == "/byteorder" && entry.UncompressedSize64 == uint64(len("big")):
			return nil, errBigEndian
		}
	}
	if root == nil {
		return nil, ErrFormat
	}
	if root.UncompressedSize64 > MaxPickle {
		return nil, ErrTooLarge
	}
	data, err := readEntry(root)
	if err != nil {
		return nil, err
	}
	f.Root, _, err = decoder.Decode(string(data))
	return f, err
}

func readEntry(entry *zip.File) ([]byte, error) {
	// PyTorch can be told to leave out checksums, so a stored entry is read without checking its own.
	open := entry.OpenRaw
	if entry.Method != zip.Store {
		open = func() (io.Reader, error) { return entry.Open() }
	}
	reader, err := open()
	if err != nil {
		return nil, err
	}
	data := make([]byte, entry.UncompressedSize64)
	_, err = io.ReadFull(reader, data)
	return data, err
}

// Storage returns the storage with a key.
func (f *File) Storage(key string) (Storage, bool) {
	storage, found := f.storages[key]
	return storage, found
}

// StorageBytes sums the sizes of all storages.
func (f *File) StorageBytes() (total int64) {
	for _, storage := range f.storages {
		total += storage.Size
	}
	return total
}

// Elements returns the bytes of a storage.
func (f *File) Elements(key string) (*io.SectionReader, error) {
	storage, found := f.storages[key]
	if !found {
		return nil, errors.New("its storage is not in the file")
	}
	if storage.Entry != nil {
		if storage.Entry.Method != zip.Store {
			return nil, errors.New("its storage is compressed, which torch.save never does")
		}
		var err error
		if storage.offset, err = storage.Entry.DataOffset(); err != nil {
			return nil, err
		}
	}
	if storage.Size > f.source.Size()-storage.offset {
		return nil, ErrCut
	}
	return io.NewSectionReader(f.source, storage.offset, storage.Size), nil
}

// Number reads a tensor of one element.
func (f *File) Number(t pickle.Tensor) (float64, bool) {
	if t.Count != 1 {
		return 0, false
	}
	elements, err := f.Elements(t.Key)
	if err != nil {
		return 0, false
	}
	data := make([]byte, t.Dtype.Width())
	if n, _ := elements.ReadAt(data, t.Offset*t.Dtype.Width()); n < len(data) {
		return 0, false
	}
	numbers, ok := t.Dtype.Numbers(data)
	if !ok {
		return 0, false
	}
	return numbers[0], true
}
