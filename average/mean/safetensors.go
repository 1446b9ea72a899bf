package mean

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/weights"
	"github.com/podium-ml/podium/weights/safetensors"
)

// maxSlab is the most that is held of a tensor whose elements must be put in order, as those of a transposed one must.
const maxSlab = 64 << 20

func (p *Plan) planSafetensors(first *checkpoint, stacks []stack, comment string) error {
	header := safetensors.Header{Metadata: maps.Clone(first.metadata)}
	// A hash of the first model's weights would be wrong for the result.
	maps.DeleteFunc(header.Metadata, func(key, _ string) bool { return strings.Contains(key, "hash") })
	header.Metadata[weights.Mark] = comment
	// Wide types first keep every tensor aligned.
	slices.SortStableFunc(stacks, func(a, b stack) int { return cmp.Compare(b[0].Dtype.Width(), a[0].Dtype.Width()) })
	for _, s := range stacks {
		t := s[0]
		if !t.Contiguous() && rowsPerSlab(t) == 0 {
			return fmt.Errorf("%s: its tensor %s is a view of more than %d MiB whose elements are out of order; save it with .contiguous()", first.name, t.name, maxSlab>>20)
		}
		size := t.Count * t.Dtype.Width()
		header.Tensors = append(header.Tensors, safetensors.Tensor{Name: t.name, Dtype: t.Dtype, Shape: t.Shape, Offsets: [2]int64{p.Size, p.Size + size}})
		p.Size += size
	}
	if first.shards > 1 {
		p.notef("The shards were joined into one file. Load it as model.safetensors, without the shard index.")
	}
	head, err := header.Encode()
	p.write = func(s *stream) error {
		_, err := s.out.Write(head)
		for i := 0; i < len(stacks) && err == nil; i++ {
			if t := stacks[i][0]; t.Contiguous() {
				err = s.mean(s.out, t.Dtype, stacks[i].runs(0, t.span())...)
			} else {
				err = s.reorder(stacks[i])
			}
		}
		return err
	}
	return err
}

// rowsPerSlab returns how much of a view's first dimension to take at a time, or 0 if there is no good way to cut it.
func rowsPerSlab(t tensor) int64 {
	if max(t.span(), t.Count*t.Dtype.Width()) <= maxSlab {
		return t.Shape[0]
	}
	// Rows that lie apart, as in PyTorch's channels_last, are read one slab after another.
	row, stride := span(t.Dtype, t.Shape[1:], t.Strides[1:]), t.Strides[0]*t.Dtype.Width()
	if row > stride || t.Count*t.Dtype.Width() > t.span() {
		return 0
	}
	return maxSlab / stride
}

// reorder writes the mean of a view in row-major order.
func (s *stream) reorder(views stack) error {
	t := views[0]
	width, rows, shape := t.Dtype.Width(), rowsPerSlab(t), slices.Clone(t.Shape)
	var slab bytes.Buffer
	out := bufio.NewWriterSize(s.out, int(min(chunkSize, t.Count*width)))
	for row := int64(0); row < t.Shape[0]; row += rows {
		shape[0] = min(rows, t.Shape[0]-row)
		start, size := row*t.Strides[0]*width, span(t.Dtype, shape, t.Strides)
		slab.Reset()
		slab.Grow(int(size))
		if err := s.mean(&slab, t.Dtype, views.runs(start, start+size)...); err != nil {
			return err
		}
		gather(out, slab.Bytes(), width, shape, t.Strides)
	}
	return out.Flush()
}

// gather leaves errors to the buffered writer, which reports its first when it is flushed.
func gather(out io.Writer, data []byte, width int64, shape, strides []int64) {
	if len(shape) == 0 {
		_, _ = out.Write(data[:width])
		return
	}
	for i := range shape[0] {
		gather(out, data[i*strides[0]*width:], width, shape[1:], strides[1:])
	}
}
