package pickle

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// Dtype is the type of the elements of an array or a tensor, named as in the safetensors format.
type Dtype string

// Width returns the bytes of one element, or 0 for a type that is not known.
func (t Dtype) Width() int64 {
	switch t {
	case "F64", "I64", "U64", "C64":
		return 8
	case "F32", "I32", "U32":
		return 4
	case "F16", "BF16", "I16", "U16":
		return 2
	case "I8", "U8", "BOOL", "F8_E4M3", "F8_E5M2":
		return 1
	}
	return 0
}

// Numbers reads little-endian elements. It reports false for a type that holds no plain numbers.
func (t Dtype) Numbers(data []byte) ([]float64, bool) {
	read, width := elementReaders[t], int(t.Width())
	if read == nil {
		return nil, false
	}
	numbers := make([]float64, len(data)/width)
	for i := range numbers {
		var padded [8]byte
		copy(padded[:width], data[i*width:])
		numbers[i] = read(binary.LittleEndian.Uint64(padded[:]))
	}
	return numbers, true
}

var elementReaders = map[Dtype]func(bits uint64) float64{
	"F64":  math.Float64frombits,
	"F32":  func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) },
	"F16":  func(bits uint64) float64 { return float64(float16.Frombits(uint16(bits)).Float32()) },
	"BF16": func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits) << 16)) },
	"I64":  integer[int64], "I32": integer[int32], "I16": integer[int16], "I8": integer[int8],
	"U64": integer[uint64], "U32": integer[uint32], "U16": integer[uint16], "U8": integer[uint8],
}

func integer[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](bits uint64) float64 {
	return float64(T(bits))
}

// IsFloat reports whether the elements are floating-point numbers.
func (t Dtype) IsFloat() bool { return t == "BF16" || t != "" && t[0] == 'F' }
