package average

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"
)

// maxHeader is the limit that the safetensors format sets.
const maxHeader = 100_000_000

const metadataKey = "__metadata__"

// tensor is an entry of a safetensors header.
type tensor struct {
	Dtype   string   `json:"dtype"`
	Shape   []uint64 `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	name string
	data *io.SectionReader
}

// widths holds the bytes of one element.
var widths = map[string]uint64{
	"F64": 8, "F32": 4, "F16": 2, "BF16": 2,
	"I64": 8, "U64": 8, "I32": 4, "U32": 4, "I16": 2, "U16": 2, "I8": 1, "U8": 1, "BOOL": 1,
}

// readHeader returns a file's tensors in the order of their data, and its metadata.
func readHeader(file *io.SectionReader) ([]*tensor, map[string]string, error) {
	var prefix [8]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, nil, fmt.Errorf("it is too short to be a safetensors file: %w", err)
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if length > maxHeader || int64(length) > file.Size()-8 {
		return nil, nil, errors.New("it is not a safetensors file: its header would be longer than the file, or than 100 MB")
	}
	text := make([]byte, length)
	if _, err := file.ReadAt(text, 8); err != nil && length > 0 {
		return nil, nil, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, nil, fmt.Errorf("it is not a safetensors file: %w", err)
	}
	var metadata map[string]string
	var tensors []*tensor
	for name, entry := range entries {
		t := &tensor{name: name}
		var err error
		if name == metadataKey {
			err = json.Unmarshal(entry, &metadata)
		} else if err = json.Unmarshal(entry, t); err == nil {
			tensors = append(tensors, t)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("its header entry %s is damaged: %w", name, err)
		}
	}
	slices.SortStableFunc(tensors, func(a, b *tensor) int {
		return cmp.Or(slices.Compare(a.Offsets[:], b.Offsets[:]), strings.Compare(a.name, b.name))
	})
	start, end := 8+int64(length), int64(0)
	for _, t := range tensors {
		if err := t.validate(end, file.Size()-start); err != nil {
			return nil, nil, fmt.Errorf("its tensor %s %w", t.name, err)
		}
		t.data, end = io.NewSectionReader(file, start+t.Offsets[0], t.Offsets[1]-t.Offsets[0]), t.Offsets[1]
	}
	return tensors, metadata, nil
}

// validate checks that the tensor lies after the one before and within the file, so that no byte is read twice.
func (t *tensor) validate(from, room int64) error {
	size := widths[t.Dtype]
	if size == 0 {
		return fmt.Errorf("has the type %s, which cannot be averaged", t.Dtype)
	}
	for _, dimension := range t.Shape {
		var overflow uint64
		if overflow, size = bits.Mul64(size, dimension); overflow != 0 {
			return errors.New("has an impossible shape")
		}
	}
	switch {
	case t.Offsets[1] > room:
		return errors.New("runs past the end: the file is cut off")
	case t.Offsets[0] < from || t.Offsets[1] < t.Offsets[0] || uint64(t.Offsets[1]-t.Offsets[0]) != size:
		return errors.New("has offsets that do not fit its shape")
	}
	return nil
}

// encodeHeader lays tensors out one after another.
func encodeHeader(tensors []*tensor, metadata map[string]string) ([]byte, error) {
	entries := map[string]any{metadataKey: metadata}
	var offset int64
	for _, t := range tensors {
		entries[t.name] = tensor{Dtype: t.Dtype, Shape: append([]uint64{}, t.Shape...), Offsets: [2]int64{offset, offset + t.data.Size()}}
		offset += t.data.Size()
	}
	text, err := json.Marshal(entries)
	// Padding keeps the data aligned for readers that map the file.
	text = append(text, "       "[:(8-len(text)%8)%8]...)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), err
}
