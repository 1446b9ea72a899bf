package mean

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/weights/safetensors"
	"github.com/podium-ml/podium/weights/torch"
)

// maxModels is more than any ensemble has, and bounds the work of matching them between files.
const maxModels = 1000

// tensor is a view of a storage. In a safetensors file each has a storage of its own.
type tensor struct {
	name string
	pickle.Tensor
	storage *io.SectionReader
}

// start returns the byte of the storage at which the tensor's first element lies.
func (t tensor) start() int64 { return t.Offset * t.Dtype.Width() }

// span returns the bytes from the first element of a view to the end of its last, or -1 if no file is that long.
func span(dtype pickle.Dtype, shape, strides []int64) int64 {
	const tooLong = 1 << 56
	last := uint64(0)
	for i, size := range shape {
		if size == 0 {
			return 0
		}
		overflow, reach := bits.Mul64(uint64(size-1), uint64(strides[i]))
		if last += reach; overflow != 0 || reach > tooLong || last > tooLong {
			return -1
		}
	}
	return int64(last+1) * dtype.Width()
}

func (t tensor) span() int64 { return span(t.Dtype, t.Shape, t.Strides) }

// checkpoint is the models in a file, or the one model in a set of shards.
type checkpoint struct {
	name     string
	models   []model
	metadata map[string]string
	shards   int
	// torch is nil for a safetensors file.
	torch *torch.File
}

func open(shards []File) (*checkpoint, error) {
	whole := &checkpoint{name: shards[0].Name, metadata: map[string]string{}, shards: len(shards), models: make([]model, 1)}
	seen := map[string]bool{}
	for _, shard := range shards {
		c, err := openSafetensors(shard)
		if errors.Is(err, errOtherFormat) {
			c, err = openTorch(shard)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shard.Name, err)
		}
		if len(shards) == 1 {
			return c, nil
		}
		if len(c.models) > 1 {
			return nil, fmt.Errorf("%s holds several models, so it is no shard of one", shard.Name)
		}
		for _, t := range c.models[0].tensors {
			if seen[t.name] {
				return nil, fmt.Errorf("%s repeats the tensor %s, so the files are not shards of one model", shard.Name, t.name)
			}
			seen[t.name] = true
		}
		whole.models[0].tensors, whole.torch = append(whole.models[0].tensors, c.models[0].tensors...), c.torch
		maps.Copy(whole.metadata, c.metadata)
	}
	return whole, nil
}

var errOtherFormat = errors.New("it is neither a safetensors nor a PyTorch file")

func openSafetensors(file File) (*checkpoint, error) {
	header, err := safetensors.Read(file.Data)
	if errors.Is(err, safetensors.ErrFormat) {
		return nil, errOtherFormat
	}
	if err != nil {
		return nil, err
	}
	var m model
	for _, entry := range header.Tensors {
		t := tensor{name: entry.Name, storage: io.NewSectionReader(file.Data, header.End+entry.Offsets[0], entry.Size())}
		t.Dtype, t.Shape, t.Strides, t.Count = entry.Dtype, entry.Shape, make([]int64, len(entry.Shape)), 1
		for i := len(t.Shape) - 1; i >= 0; i-- {
			t.Strides[i], t.Count = t.Count, t.Count*t.Shape[i]
		}
		// A count that has overflowed leaves a span that is too long.
		if t.Dtype.Width() > 0 && (t.span() != entry.Size() || t.Count*t.Dtype.Width() != entry.Size()) {
			return nil, fmt.Errorf("its tensor %s has offsets that do not fit its shape", t.name)
		}
		m.tensors = append(m.tensors, t)
	}
	return &checkpoint{name: file.Name, models: []model{m}, metadata: header.Metadata, shards: 1}, nil
}

func openTorch(file File) (*checkpoint, error) {
	opened, err := torch.Open(file.Data)
	if errors.Is(err, torch.ErrFormat) {
		return nil, errOtherFormat
	}
	if err != nil {
		return nil, err
	}
	contents := opened.Search()
	switch {
	case opened.Script:
		return nil, errors.New("it is TorchScript, which does not tell weights from other tensors; save the model's state_dict()")
	case contents.Partial:
		return nil, errors.New("it holds tensors that are sparse, quantized or distributed, or is nested past the limit")
	case len(contents.Models) > maxModels:
		return nil, fmt.Errorf("it holds more than %d models", maxModels)
	case len(contents.Models) == 0:
		return nil, errors.New("it holds no state dict and no module")
	}
	c := &checkpoint{name: file.Name, metadata: map[string]string{"format": "pt"}, shards: 1, torch: opened}
	for _, found := range contents.Models {
		m := model{path: found.Path, isCopy: found.IsCopy(), stray: found.Stray}
		for _, view := range found.Tensors {
			t := tensor{name: view.Name, Tensor: view.Tensor}
			if t.storage, err = opened.Elements(t.Key); err != nil {
				return nil, fmt.Errorf("its tensor %s: %w", t.name, err)
			}
			if size := t.span(); size < 0 || size > 0 && t.start()+size > t.storage.Size() {
				return nil, fmt.Errorf("its tensor %s reaches past its storage", t.name)
			}
			m.tensors = append(m.tensors, t)
		}
		c.models = append(c.models, m)
	}
	return c, nil
}
