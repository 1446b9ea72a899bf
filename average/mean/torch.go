package mean

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/podium-ml/podium/weights"
)

// planTorch plans a copy of the first checkpoint, in whose storages the tensors' elements are replaced.
func (p *Plan) planTorch(first *checkpoint, stacks []stack, comment string) error {
	if first.shards > 1 {
		return fmt.Errorf("%s is one of several shards, which can only be joined as a .safetensors file", first.name)
	}
	inStorage := map[string][]stack{}
	for _, s := range stacks {
		if t := s[0]; canSum(t.Dtype) && t.Count > 0 {
			inStorage[t.Key] = append(inStorage[t.Key], s)
		}
	}
	for _, views := range inStorage {
		slices.SortStableFunc(views, func(a, b stack) int { return cmp.Compare(a[0].Offset, b[0].Offset) })
		if err := checkSharing(views); err != nil {
			return err
		}
	}
	p.Size = first.torch.StorageBytes()
	p.notef("All else in the file, such as its scores and its optimizer's state, is that of %s.", first.name)
	p.write = func(s *stream) error {
		return first.torch.Rewrite(s.out, weights.Mark+": "+comment, func(out io.Writer, key string, elements *io.SectionReader) error {
			return s.storage(out, elements, inStorage[key])
		})
	}
	return nil
}

// checkSharing makes sure that views which overlap in the first checkpoint, as tied weights do, overlap in the same way
// in all. Each element then has one mean. The views are in the order of their offsets.
func checkSharing(views []stack) error {
	end := func(s stack) int64 { return s[0].start() + s[0].span() }
	furthest := views[0]
	for _, s := range views[1:] {
		for i, t := range s {
			other := furthest[i]
			alike := t.Key != "" && t.Key == other.Key && t.Offset-other.Offset == s[0].Offset-furthest[0].Offset
			if t.Dtype != other.Dtype || s[0].start() < end(furthest) && !alike {
				return fmt.Errorf("the tensors %s and %s share memory, but not alike in all checkpoints; write a .safetensors file", other.name, t.name)
			}
		}
		if end(s) > end(furthest) {
			furthest = s
		}
	}
	return nil
}

// storage writes the mean of each view, and between them what the first checkpoint has there.
func (s *stream) storage(out io.Writer, elements *io.SectionReader, views []stack) error {
	var done int64
	keepUpTo := func(end int64) error {
		start := done
		done = max(done, end)
		return s.mean(out, "U8", io.NewSectionReader(elements, start, done-start))
	}
	for _, view := range views {
		t := view[0]
		if err := keepUpTo(t.start()); err != nil {
			return err
		}
		if written := done - t.start(); written < t.span() {
			if err := s.mean(out, t.Dtype, view.runs(written, t.span())...); err != nil {
				return err
			}
			done = t.start() + t.span()
		}
	}
	return keepUpTo(elements.Size())
}
