package mean

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/podium-ml/podium/internal/pickle"
)

const (
	// chunkSize is how many bytes of one model are handled at a time. Their sums stay in the processor's cache.
	chunkSize = 256 << 10
	// chunksUnderWay lets reading, summing and writing each go on without waiting for the others.
	chunksUnderWay = 8
)

// stream is one writing of a plan.
type stream struct {
	out  io.Writer
	free chan []byte
	sums sums
	done func(bytes int) error
}

func newStream(out io.Writer, done func(bytes int) error) *stream {
	s := &stream{out: out, done: done, free: make(chan []byte, chunksUnderWay)}
	s.sums = sums{high: make([]float64, chunkSize/2), low: make([]float64, chunkSize/8)}
	for range chunksUnderWay {
		s.free <- make([]byte, chunkSize)
	}
	return s
}

// mean writes the mean of runs of elements that are equally long. Of integers it writes the first run.
// After an error the stream is of no more use.
func (s *stream) mean(out io.Writer, dtype pickle.Dtype, runs ...*io.SectionReader) error {
	if !canSum(dtype) {
		runs = runs[:1]
	}
	// Both channels have room for every chunk, so only the wait for a free one needs a way out.
	read, summed := make(chan []byte, chunksUnderWay), make(chan []byte, chunksUnderWay)
	group, failed := errgroup.WithContext(context.Background())
	group.Go(func() error {
		defer close(read)
		return s.read(failed, runs, read)
	})
	group.Go(func() error {
		defer close(summed)
		s.sum(dtype, len(runs), read, summed)
		return nil
	})
	group.Go(func() error {
		for chunk := range summed {
			_, err := out.Write(chunk)
			if err = cmp.Or(err, s.done(len(chunk))); err != nil {
				return err
			}
			s.free <- chunk
		}
		return nil
	})
	return group.Wait()
}

// read sends a chunk of each run in turn. Every file is read from front to back, which one inside an archive needs.
func (s *stream) read(ctx context.Context, runs []*io.SectionReader, to chan<- []byte) error {
	for offset := int64(0); offset < runs[0].Size(); offset += chunkSize {
		for _, run := range runs {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case chunk := <-s.free:
				chunk = chunk[:min(chunkSize, runs[0].Size()-offset)]
				if n, err := run.ReadAt(chunk, offset); n < len(chunk) {
					return fmt.Errorf("reading a tensor: %w", err)
				}
				to <- chunk
			}
		}
	}
	return nil
}

// sum sends one chunk for each count that it receives.
func (s *stream) sum(dtype pickle.Dtype, count int, from <-chan []byte, to chan<- []byte) {
	taken := 0
	for chunk := range from {
		if count == 1 {
			to <- chunk
			continue
		}
		s.sums.add(dtype, chunk)
		if taken++; taken%count != 0 {
			s.free <- chunk
			continue
		}
		s.sums.divideInto(dtype, chunk, float64(count))
		to <- chunk
	}
}
