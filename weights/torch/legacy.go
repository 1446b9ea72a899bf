package torch

import (
	"bytes"
	"errors"
	"io"

	"github.com/podium-ml/podium/internal/pickle"
)

// legacyMagic is the number that the first pickle holds, as the opcode LONG1 writes it.
const legacyMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"

// legacyHead is how far into a file that number ends, after the protocol and, from protocol 4, a frame's header.
const legacyHead = 2 + 9 + len(legacyMagic)

// IsLegacy reports whether a file that starts with head is in the format from before PyTorch 1.6.
func IsLegacy(head []byte) bool {
	return bytes.HasPrefix(head, []byte{0x80}) && bytes.Contains(head[:min(len(head), legacyHead)], []byte(legacyMagic))
}

// OpenLegacy opens a file for which IsLegacy holds.
func OpenLegacy(source *io.SectionReader) (*File, error) {
	// Nothing says where the pickles end, so ever more is read.
	const firstRead, growth = 64 << 10, 8
	for size := int64(firstRead); ; size *= growth {
		head := make([]byte, min(size, source.Size(), MaxPickle))
		if n, err := source.ReadAt(head, 0); n < len(head) {
			return nil, err
		}
		f, err := decodeLegacy(source, string(head))
		switch {
		case !errors.Is(err, pickle.ErrCut):
			return f, err
		case int64(len(head)) == source.Size():
			return nil, ErrCut
		case len(head) == MaxPickle:
			return nil, ErrTooLarge
		}
	}
}

func decodeLegacy(source *io.SectionReader, head string) (*File, error) {
	// The magic number, a version, facts about the system, the object, and the keys of the storages in their order.
	var pickles [5]pickle.Value
	rest := head
	for i := range pickles {
		var err error
		if pickles[i], rest, err = pickle.Decode(rest); err != nil {
			return nil, err
		}
	}
	f := &File{Root: pickles[3], source: source, storages: map[string]Storage{}}
	sizes := map[string]int64{}
	for reference := range f.Root.Persistents() {
		if storage, ok := reference.Storage(); ok && storage.Dtype.Width() > 0 {
			sizes[storage.Key] = storage.Count * storage.Dtype.Width()
		}
	}
	const countWidth = 8
	offset := int64(len(head) - len(rest))
	for _, item := range pickles[4].Items() {
		key, _ := item.Text()
		size, known := sizes[key]
		if !known {
			// Where the later storages lie cannot be told.
			return f, nil
		}
		f.storages[key] = Storage{Size: size, offset: offset + countWidth}
		if offset += countWidth + size; offset > source.Size() {
			return nil, ErrCut
		}
	}
	const mostComment = 256
	comment, err := io.ReadAll(io.NewSectionReader(source, offset, mostComment))
	f.Comment = string(comment)
	return f, err
}
