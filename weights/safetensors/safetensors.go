// Package safetensors reads and writes the header of a safetensors file: an 8-byte length, and JSON that says where
// in the rest each tensor lies. See https://github.com/huggingface/safetensors.
package safetensors

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/internal/pyjson"
)

const (
	// maxHeader is the limit that the format sets.
	maxHeader   = 100_000_000
	lengthWidth = 8
	metadataKey = "__metadata__"
)

// The reasons for which a header is not read.
var (
	ErrFormat = errors.New("it is not a safetensors file")
	ErrCut    = errors.New("it is cut off")
)

// Tensor is an entry of the header.
type Tensor struct {
	Name  string       `json:"-"`
	Dtype pickle.Dtype `json:"dtype"`
	Shape []int64      `json:"shape"`
	// Offsets are those of the first byte and of the one after the last, from the header's end.
	Offsets [2]int64 `json:"data_offsets"`
}

// Size returns the bytes of the tensor.
func (t Tensor) Size() int64 { return t.Offsets[1] - t.Offsets[0] }

// Header describes a file.
type Header struct {
	// Tensors are in the order of their data, and do not overlap.
	Tensors  []Tensor
	Metadata map[string]string
	// End is where the header ends, in a file that was read.
	End int64
}

// Is reports whether a file that starts with head is in this format.
func Is(head []byte) bool {
	return len(head) > lengthWidth && head[lengthWidth] == '{' && binary.LittleEndian.Uint64(head) <= maxHeader
}

// Read returns the header of a file that is whole.
func Read(file *io.SectionReader) (*Header, error) {
	head := make([]byte, min(lengthWidth+1, file.Size()))
	if n, err := file.ReadAt(head, 0); n < len(head) {
		return nil, err
	}
	if !Is(head) {
		return nil, ErrFormat
	}
	h := &Header{Metadata: map[string]string{}, End: lengthWidth + int64(binary.LittleEndian.Uint64(head))}
	if h.End > file.Size() {
		return nil, ErrCut
	}
	text := make([]byte, h.End-lengthWidth)
	if n, err := file.ReadAt(text, lengthWidth); n < len(text) {
		return nil, err
	}
	entries := pyjson.Parse(string(text))
	if !entries.IsObject() || !entries.Whole() {
		return nil, errors.New("its header is damaged")
	}
	for name, entry := range entries.Members() {
		if name != metadataKey {
			h.Tensors = append(h.Tensors, readTensor(name, entry))
			continue
		}
		for key, value := range entry.Members() {
			h.Metadata[key], _ = value.Text()
		}
	}
	slices.SortStableFunc(h.Tensors, func(a, b Tensor) int {
		return cmp.Or(slices.Compare(a.Offsets[:], b.Offsets[:]), strings.Compare(a.Name, b.Name))
	})
	var end int64
	for _, t := range h.Tensors {
		if t.Dtype == "" || t.Shape == nil || t.Offsets[0] < end || t.Offsets[1] < t.Offsets[0] {
			return nil, fmt.Errorf("its header entry %s is damaged", t.Name)
		}
		end = t.Offsets[1]
	}
	if end > file.Size()-h.End {
		return nil, ErrCut
	}
	return h, nil
}

func readTensor(name string, entry pyjson.Value) Tensor {
	t := Tensor{Name: name}
	for key, value := range entry.Members() {
		switch key {
		case "dtype":
			dtype, _ := value.Text()
			t.Dtype = pickle.Dtype(dtype)
		case "shape":
			t.Shape = integers(value)
		case "data_offsets":
			copy(t.Offsets[:], integers(value))
		}
	}
	return t
}

func integers(list pyjson.Value) []int64 {
	numbers := []int64{}
	for _, item := range list.Members() {
		numbers = append(numbers, item.Int())
	}
	return numbers
}

// Encode returns all that comes before the tensors' data.
func (h *Header) Encode() ([]byte, error) {
	entries := map[string]any{metadataKey: h.Metadata}
	for _, t := range h.Tensors {
		entries[t.Name] = t
	}
	text, err := json.Marshal(entries)
	// Padding keeps the data aligned for readers that map the file.
	text = append(text, "       "[:(8-len(text)%8)%8]...)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), err
}
