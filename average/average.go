// Package average takes the element-wise mean of models in the safetensors format, in bounded memory.
package average

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// chunkSize is how many bytes of one model are held at a time.
const chunkSize = 256 << 10

// Shard is one file of a model.
type Shard struct {
	Name string
	File *io.SectionReader
}

// Plan is a set of models that have been checked to fit together.
type Plan struct {
	// order holds the first model's tensors; models holds every model's, by name.
	order    []*tensor
	models   []map[string]*tensor
	metadata map[string]string
}

// NewPlan reads the headers of models, each given as its shards. The first is the best: it gives the integer tensors and the metadata.
func NewPlan(models [][]Shard) (*Plan, error) {
	p := &Plan{metadata: map[string]string{}}
	for m, shards := range models {
		byName := map[string]*tensor{}
		for _, shard := range shards {
			tensors, metadata, err := readHeader(shard.File)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", shard.Name, err)
			}
			for _, t := range tensors {
				if byName[t.name] != nil {
					return nil, fmt.Errorf("%s repeats the tensor %s, so the files are not shards of one model", shard.Name, t.name)
				}
				byName[t.name] = t
			}
			if m == 0 {
				p.order = append(p.order, tensors...)
				maps.Copy(p.metadata, metadata)
			}
		}
		if p.models = append(p.models, byName); m > 0 {
			if err := sameLayout(p.models[0], byName); err != nil {
				return nil, fmt.Errorf("%s and %s differ: %w", models[0][0].Name, shards[0].Name, err)
			}
		}
	}
	// Wide types first keep every tensor aligned when shards are joined.
	slices.SortStableFunc(p.order, func(a, b *tensor) int { return cmp.Compare(widths[b.Dtype], widths[a.Dtype]) })
	// A hash of the best model's weights would be wrong for the mean.
	maps.DeleteFunc(p.metadata, func(key, _ string) bool { return strings.Contains(key, "hash") })
	p.metadata["podium"] = fmt.Sprintf("mean of %d checkpoints, not evaluated", len(models))
	return p, nil
}

func sameLayout(first, other map[string]*tensor) error {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(other))) {
		switch a, b := first[name], other[name]; {
		case a == nil || b == nil:
			return fmt.Errorf("only one has the tensor %s", name)
		case !slices.Equal(a.Shape, b.Shape):
			return fmt.Errorf("the tensor %s has the shapes %v and %v", name, a.Shape, b.Shape)
		case a.Dtype != b.Dtype:
			return fmt.Errorf("the tensor %s has the types %s and %s", name, a.Dtype, b.Dtype)
		}
	}
	return nil
}

// Size returns the bytes of tensor data in the result.
func (p *Plan) Size() int64 {
	var total int64
	for _, t := range p.order {
		total += t.data.Size()
	}
	return total
}

// IsLoRA reports whether the models are low-rank factors.
func (p *Plan) IsLoRA() bool {
	return slices.ContainsFunc(p.order, func(t *tensor) bool { return strings.Contains(strings.ToLower(t.name), "lora") })
}

// Write streams the mean as one file, and tells progress of the bytes as they are written.
func (p *Plan) Write(ctx context.Context, out io.Writer, progress func(bytes int64)) error {
	header, err := encodeHeader(p.order, p.metadata)
	if err != nil {
		return err
	}
	if _, err := out.Write(header); err != nil {
		return err
	}
	chunk := make([]byte, chunkSize)
	s := sums{high: make([]float64, chunkSize/2), low: make([]float64, chunkSize/8)}
	for _, t := range p.order {
		for offset := int64(0); offset < t.data.Size(); offset += chunkSize {
			data := chunk[:min(chunkSize, t.data.Size()-offset)]
			if err := p.mean(t, offset, data, &s); err != nil {
				return err
			}
			if _, err := out.Write(data); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			progress(int64(len(data)))
		}
	}
	return nil
}

func (p *Plan) mean(t *tensor, offset int64, data []byte, s *sums) error {
	for _, model := range p.models {
		if n, err := model[t.name].data.ReadAt(data, offset); n < len(data) {
			return fmt.Errorf("reading the tensor %s: %w", t.name, err)
		}
		if !isFloat(t.Dtype) {
			return nil
		}
		s.add(t.Dtype, data)
	}
	s.divideInto(t.Dtype, data, float64(len(p.models)))
	return nil
}
