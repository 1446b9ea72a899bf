package pickle

import (
	"math/bits"
	"strconv"
	"strings"
)

const (
	// maxDimensions is the most that NumPy and PyTorch allow.
	maxDimensions = 64
	// maxElements is beyond any file, and keeps counts of bytes from overflowing.
	maxElements = 1 << 48
)

// Storage is a flat run of elements that PyTorch keeps outside the pickle.
type Storage struct {
	// Key names the storage within its file.
	Key   string
	Dtype Dtype
	Count int64
}

// Tensor is a view of a storage. Its offset and strides count elements.
type Tensor struct {
	Key            string
	Dtype          Dtype
	Offset, Count  int64
	Shape, Strides []int64
	// Trained marks a parameter, or a tensor that asks for gradients.
	Trained bool
}

// torchTypes holds the names of PyTorch's storage classes, and of the types that have none.
var torchTypes = map[string]Dtype{
	"DoubleStorage": "F64", "FloatStorage": "F32", "HalfStorage": "F16", "BFloat16Storage": "BF16",
	"LongStorage": "I64", "IntStorage": "I32", "ShortStorage": "I16", "CharStorage": "I8", "ByteStorage": "U8",
	"BoolStorage": "BOOL", "ComplexFloatStorage": "C64", "UntypedStorage": "U8",
	"uint16": "U16", "uint32": "U32", "uint64": "U64", "float8_e4m3fn": "F8_E4M3", "float8_e5m2": "F8_E5M2",
}

// torchType keeps PyTorch's name for a type that the safetensors format lacks.
func torchType(class Value) Dtype {
	_, name := class.Class()
	if dtype, known := torchTypes[name]; known {
		return dtype
	}
	return Dtype(name)
}

// Storage returns v if it is PyTorch's reference to a storage: ("storage", type, key, device, count).
func (v Value) Storage() (Storage, bool) {
	id := v.Args()
	if tag, _ := id.Index(0).Text(); v.Kind() != Persistent || tag != "storage" {
		return Storage{}, false
	}
	key, _ := id.Index(2).Text()
	if number, isInt := id.Index(2).Int(); isInt {
		key = strconv.FormatInt(number, 10)
	}
	count, ok := id.Index(4).Int()
	return Storage{Key: key, Dtype: torchType(id.Index(1)), Count: count}, ok && count >= 0 && count <= maxElements
}

// IsTensor reports whether v is a PyTorch tensor of any kind, be it sparse or quantized.
func (v Value) IsTensor() bool {
	module, name := v.Class()
	return v.Kind() == Object && strings.HasPrefix(name, "_rebuild_") && strings.HasPrefix(module, "torch")
}

// Tensor returns v if it is a plain PyTorch tensor whose storage lies outside the pickle.
func (v Value) Tensor() (Tensor, bool) {
	tensor, source, ok := v.view()
	if !ok {
		return Tensor{}, false
	}
	storage, ok := source.Storage()
	if tensor.Key = storage.Key; tensor.Dtype == "" {
		tensor.Dtype = storage.Dtype
	}
	return tensor, ok
}

// view reads the arguments that rebuild a tensor: storage, offset, shape, strides, whether it is trained, hooks, type.
func (v Value) view() (t Tensor, storage Value, ok bool) {
	if !v.IsTensor() {
		return Tensor{}, Value{}, false
	}
	_, name := v.Class()
	args := v.Args()
	if strings.HasPrefix(name, "_rebuild_parameter") {
		t.Trained = true
		_, name = args.Index(0).Class()
		args = args.Index(0).Args()
	}
	if strings.HasPrefix(name, "_rebuild_from_type") { // A subclass, or a tensor with attributes.
		_, name = args.Index(0).Class()
		args = args.Index(2)
	}
	rank := args.Index(2).Len()
	if !strings.HasPrefix(name, "_rebuild_tensor") || rank > maxDimensions || args.Index(3).Len() != rank {
		return Tensor{}, Value{}, false
	}
	if name == "_rebuild_tensor_v3" {
		t.Dtype = torchType(args.Index(6))
	}
	t.Trained = t.Trained || args.Index(4).IsTrue()
	ok = true
	size := func(v Value) int64 {
		n, isInt := v.Int()
		ok = ok && isInt && n >= 0 && n <= maxElements
		return n
	}
	both := make([]int64, 2*rank)
	t.Offset, t.Count, t.Shape, t.Strides = size(args.Index(1)), 1, both[:rank:rank], both[rank:]
	for i := range rank {
		t.Shape[i], t.Strides[i] = size(args.Index(2).Index(i)), size(args.Index(3).Index(i))
		overflow, count := bits.Mul64(uint64(t.Count), uint64(t.Shape[i]))
		t.Count, ok = int64(count), ok && overflow == 0 && count <= maxElements
	}
	return t, args.Index(0), ok
}

// Contiguous reports whether the elements lie one after another, in row-major order.
func (t Tensor) Contiguous() bool {
	expected := int64(1)
	for i := len(t.Shape) - 1; i >= 0 && t.Count > 0; i-- {
		if t.Shape[i] != 1 && t.Strides[i] != expected {
			return false
		}
		expected *= t.Shape[i]
	}
	return true
}

// embeddedTensor reads a tensor that was saved by pickle.dump, not by torch.save. Its storage is then a whole file
// in PyTorch's old format: five pickles, of which the fourth is the storage's reference, a count, and the elements.
func (v Value) embeddedTensor(limit int) ([]float64, bool) {
	const pickles, reference, countWidth, overhead = 5, 3, 8, 4 << 10
	t, source, ok := v.view()
	if !ok || t.Count > int64(limit) || !t.Contiguous() || t.Count > 1 && len(t.Shape) > 1 {
		return nil, false
	}
	file, ok := source.Args().Index(0).bytes(8*int64(limit) + overhead)
	rest := string(file)
	for i := 0; i < pickles && ok; i++ {
		var value Value
		var err error
		value, rest, err = Decode(rest)
		if ok = err == nil; i == reference && t.Dtype == "" {
			storage, _ := value.Storage()
			t.Dtype = storage.Dtype
		}
	}
	start := countWidth + t.Offset*t.Dtype.Width()
	end := start + t.Count*t.Dtype.Width()
	if !ok || end > int64(len(rest)) {
		return nil, false
	}
	return t.Dtype.Numbers([]byte(rest[start:end]))
}
