package torch

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
)

// Filler writes a storage anew, given what it holds now. It must write as many bytes.
type Filler func(out io.Writer, key string, elements *io.SectionReader) error

// Rewrite writes the file again in its own format, with a comment, and with the storages that fill gives.
// The pickle stays as it is, so whatever loads the file loads the result.
func (f *File) Rewrite(out io.Writer, comment string, fill Filler) error {
	if f.Archive == nil {
		return f.rewriteLegacy(out, comment, fill)
	}
	keys := map[*zip.File]string{}
	for key, storage := range f.storages {
		keys[storage.Entry] = key
	}
	writer := alignedZip{Writer: zip.NewWriter(out)}
	for _, entry := range f.Archive.File {
		// The one promises that entries lie exactly where PyTorch's writer would put them. The other is a hash of them.
		if strings.HasSuffix(entry.Name, "/.format_version") || strings.HasSuffix(entry.Name, "/.data/serialization_id") {
			continue
		}
		body, err := writer.create(entry.Name, entry.UncompressedSize64)
		if err != nil {
			return err
		}
		if key, isStorage := keys[entry]; isStorage {
			err = f.fillStorage(body, key, fill)
		} else {
			err = copyEntry(body, entry)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(writer.SetComment(comment), writer.Close())
}

func (f *File) fillStorage(out io.Writer, key string, fill Filler) error {
	elements, err := f.Elements(key)
	if err != nil {
		return err
	}
	return fill(out, key, elements)
}

func copyEntry(out io.Writer, entry *zip.File) error {
	if entry.UncompressedSize64 > MaxPickle {
		return ErrTooLarge
	}
	data, err := readEntry(entry)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

// alignedZip starts the data of each entry at a multiple of 64 bytes, which torch.load needs in order to map them.
type alignedZip struct {
	*zip.Writer
	// end is where the next entry will start.
	end uint64
}

func (z *alignedZip) create(name string, size uint64) (io.Writer, error) {
	const alignment, headerSize, descriptorSize, zip64More, paddingID = 64, 30, 16, 8, "FB"
	z.end += uint64(headerSize + len(name) + len(paddingID) + 2)
	padding := -z.end % alignment
	if z.end += padding + size + descriptorSize; size >= math.MaxUint32 {
		z.end += zip64More
	}
	extra := append(binary.LittleEndian.AppendUint16([]byte(paddingID), uint16(padding)), make([]byte, padding)...)
	return z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Extra: extra})
}

func (f *File) rewriteLegacy(out io.Writer, comment string, fill Filler) error {
	var done int64
	byOffset := func(a, b string) int { return cmp.Compare(f.storages[a].offset, f.storages[b].offset) }
	for _, key := range slices.SortedFunc(maps.Keys(f.storages), byOffset) {
		storage := f.storages[key]
		if _, err := io.Copy(out, io.NewSectionReader(f.source, done, storage.offset-done)); err != nil {
			return err
		}
		if err := f.fillStorage(out, key, fill); err != nil {
			return err
		}
		done = storage.offset + storage.Size
	}
	if _, err := io.Copy(out, io.NewSectionReader(f.source, done, f.source.Size()-done-int64(len(f.Comment)))); err != nil {
		return err
	}
	_, err := io.WriteString(out, comment)
	return err
}
