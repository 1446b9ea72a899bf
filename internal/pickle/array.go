package pickle

import (
	"math"
	"slices"
	"strings"
)

// Array returns the numbers of a NumPy scalar or array, or of a tensor that lies within the pickle.
// It reports false for more than limit numbers, and for more than one dimension longer than 1.
func (v Value) Array(limit int) ([]float64, bool) {
	module, name := v.Class()
	args, state := v.Args(), v.State()
	switch {
	case strings.HasPrefix(module, "torch"):
		return v.embeddedTensor(limit)
	case !strings.HasPrefix(module, "numpy"):
	case name == "scalar":
		return numpyNumbers(args.Index(0), args.Index(1), limit)
	case name == "_reconstruct" && isFlat(state.Index(1)):
		return numpyNumbers(state.Index(2), state.Index(4), limit)
	case name == "_frombuffer" && isFlat(args.Index(2)):
		return numpyNumbers(args.Index(1), args.Index(0), limit)
	}
	return nil, false
}

func isFlat(shape Value) bool {
	if shape.Len() > maxDimensions {
		return false
	}
	long := 0
	for _, dimension := range shape.Items() {
		if size, _ := dimension.Int(); size != 1 {
			long++
		}
	}
	return long <= 1
}

var numpyTypes = map[string]Dtype{
	"f8": "F64", "f4": "F32", "f2": "F16",
	"i8": "I64", "i4": "I32", "i2": "I16", "i1": "I8", "u8": "U64", "u4": "U32", "u2": "U16", "u1": "U8",
}

func numpyNumbers(description, content Value, limit int) ([]float64, bool) {
	code, _ := description.Args().Index(0).Text()
	dtype, known := numpyTypes[code]
	if !known {
		return nil, false
	}
	data, ok := content.bytes(int64(limit) * dtype.Width())
	if !ok {
		return nil, false
	}
	if order, _ := description.State().Index(1).Text(); order == ">" {
		for element := range slices.Chunk(data, int(dtype.Width())) {
			slices.Reverse(element)
		}
	}
	return dtype.Numbers(data)
}

// Number returns v if it is a single number: Python's, NumPy's, or an array or embedded tensor of one element.
func (v Value) Number() (float64, bool) {
	switch v.Kind() {
	case Int:
		return float64(int64(v.bits())), true
	case Float:
		return math.Float64frombits(v.bits()), true
	case Object:
		if numbers, ok := v.Array(1); ok && len(numbers) == 1 {
			return numbers[0], true
		}
	}
	return 0, false
}
