package tfevents

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/podium-ml/podium/parser/wire"
)

// Field numbers, from tensor.proto and tensor_shape.proto.
const (
	tensorDtype   = 1
	tensorShape   = 2
	tensorContent = 4
	tensorStrings = 8
	shapeDim      = 2
	dimSize       = 1
)

// dtype says how one element is stored.
type dtype struct {
	// size is its width in tensor_content; field is where it goes otherwise.
	size  int
	field protowire.Number
	// number converts its bits. It is nil for float32 and float64, which are never varints.
	number func(bits uint64) float64
}

var dtypes = [...]dtype{
	1:  {4, 5, nil},
	2:  {8, 6, nil},
	3:  {4, 7, func(b uint64) float64 { return float64(int32(b)) }},
	4:  {1, 7, func(b uint64) float64 { return float64(uint8(b)) }},
	5:  {2, 7, func(b uint64) float64 { return float64(int16(b)) }},
	6:  {1, 7, func(b uint64) float64 { return float64(int8(b)) }},
	9:  {8, 10, func(b uint64) float64 { return float64(int64(b)) }},
	10: {1, 11, func(b uint64) float64 { return float64(min(b, 1)) }},
	14: {2, 13, func(b uint64) float64 { return float64(math.Float32frombits(uint32(b) << 16)) }},
	17: {2, 7, func(b uint64) float64 { return float64(uint16(b)) }},
	19: {2, 13, func(b uint64) float64 { return float64(float16.Frombits(uint16(b)).Float32()) }},
	22: {4, 16, func(b uint64) float64 { return float64(uint32(b)) }},
	23: {8, 17, func(b uint64) float64 { return float64(b) }},
}

func dtypeOf(tensor []byte) (kind dtype, numeric bool) {
	if code := wire.Uint(tensor, tensorDtype); code < uint64(len(dtypes)) {
		kind = dtypes[code]
	}
	return kind, kind.size > 0
}

// decodeTensor returns the number in a tensor of exactly one numeric element.
func decodeTensor(tensor []byte) (number float64, floatBytes []byte, ok bool) {
	kind, numeric := dtypeOf(tensor)
	if !numeric {
		return 0, nil, false
	}
	var raw, typed []byte
	typedFields := 0
	r := wire.Read(tensor)
	for r.Next() {
		switch {
		case r.Is(tensorShape) && !hasOneElement(r.Bytes):
			return 0, nil, false
		case r.Is(tensorContent):
			raw = r.Bytes
		case r.Number == kind.field:
			// One element has the same bytes packed and unpacked.
			typed = r.Bytes
			typedFields++
		}
	}
	content := raw
	if len(raw) == 0 && typedFields == 1 {
		content = typed
	}
	if number, ok = kind.read(content, len(raw) > 0); !ok || r.Err() != nil {
		return 0, nil, false
	}
	if kind.number == nil {
		floatBytes = content
	}
	return number, floatBytes, true
}

// read returns the one element that is in tensor_content, which is raw, or in the type's own field.
func (kind *dtype) read(content []byte, raw bool) (number float64, ok bool) {
	switch {
	case !raw && kind.number != nil:
		bits, n := protowire.ConsumeVarint(content)
		return kind.number(bits), n == len(content)
	case len(content) != kind.size:
		return 0, false
	case kind.number == nil:
		return readFloat(content), true
	}
	var bits [8]byte
	copy(bits[:], content)
	return kind.number(binary.LittleEndian.Uint64(bits[:])), true
}

func hasOneElement(shape []byte) bool {
	for r := wire.Read(shape); r.Next(); {
		if r.Is(shapeDim) && wire.Uint(r.Bytes, dimSize) != 1 {
			return false
		}
	}
	return true
}

func readFloat(b []byte) float64 {
	if len(b) == 8 {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
}
