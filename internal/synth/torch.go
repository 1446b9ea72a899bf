package synth

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/rand/v2"
)

// Storage is the memory behind tensors.
type Storage struct {
	// Class is PyTorch's name for the type, such as FloatStorage, and Width the bytes of an element.
	Class string
	Width int
	Data  []byte
}

// View is a tensor: a view of a storage.
type View struct {
	Storage        *Storage
	Offset         int
	Shape, Strides []int
}

// Floats returns a float32 tensor with a storage of its own. With no shape it is a single number.
func Floats(values []float32, shape ...int) *View {
	data := make([]byte, 0, 4*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	strides := make([]int, len(shape))
	for i, stride := len(shape)-1, 1; i >= 0; i-- {
		strides[i], stride = stride, stride*shape[i]
	}
	return &View{Storage: &Storage{"FloatStorage", 4, data}, Shape: shape, Strides: strides}
}

// StateDict returns the weights of linear layers of one width. They are the same exactly for the same seed.
func StateDict(seed uint64, layers, width int) Dict {
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func(count int) []float32 {
		values := make([]float32, count)
		for i := range values {
			values[i] = random.Float32() - 0.5
		}
		return values
	}
	var weights Dict
	for i := range layers {
		weights = append(weights,
			fmt.Sprintf("layers.%d.weight", i), Floats(draw(width*width), width, width),
			fmt.Sprintf("layers.%d.bias", i), Floats(draw(width), width))
	}
	return weights
}

// Adam returns the state of that optimizer for a model, after some steps.
func Adam(model Dict, steps int) Dict {
	var state Dict
	var indices []any
	for i := range len(model) / 2 {
		moment := func() *View {
			t := *model[2*i+1].(*View)
			t.Storage = new(*t.Storage)
			return &t
		}
		state = append(state, i, Dict{"step", Floats([]float32{float32(steps)}), "exp_avg", moment(), "exp_avg_sq", moment()})
		indices = append(indices, i)
	}
	return Dict{"state", state, "param_groups", []any{Dict{"lr", 0.001, "betas", Tuple{0.9, 0.999}, "params", indices}}}
}

// Torch returns what torch.save writes for a value.
func Torch(value any) []byte {
	var out bytes.Buffer
	_ = WriteTorch(&out, value) // A buffer does not fail.
	return out.Bytes()
}

// WriteTorch is Torch for files that are too large to hold.
func WriteTorch(out io.Writer, value any) error {
	const folder, alignment, headerSize, paddingID = "archive/", 64, 30, "FB"
	p, writer := newPickler(value), zip.NewWriter(out)
	var offset int
	var err error
	add := func(name string, data []byte) {
		offset += headerSize + len(folder+name) + len(paddingID) + 2
		padding := -offset & (alignment - 1)
		offset += padding + len(data)
		header := &zip.FileHeader{
			Name: folder + name, CRC32: crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(data)),
			Extra: append(binary.LittleEndian.AppendUint16([]byte(paddingID), uint16(padding)), make([]byte, padding)...),
		}
		var entry io.Writer
		if err == nil {
			entry, err = writer.CreateRaw(header)
		}
		if err == nil {
			_, err = entry.Write(data)
		}
		// The padding belongs to the entry's own header, not to the directory.
		header.Extra = nil
	}
	add("data.pkl", p.out)
	add("byteorder", []byte("little"))
	for _, storage := range p.storages {
		add("data/"+p.keys[storage], storage.Data)
	}
	add("version", []byte("3\n"))
	if err != nil {
		return err
	}
	return writer.Close()
}
