package mean

import (
	"context"
	"fmt"
	"io"
)

// Plan is a set of checkpoints that have been checked to fit together.
type Plan struct {
	// Safetensors reports the format of the result, and Size about how many bytes it has.
	Safetensors bool
	Size        int64
	// Notes are what the user should know of the result.
	Notes []string

	write func(s *stream) error
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// stack is one tensor as each checkpoint has it.
type stack []tensor

// runs returns in each checkpoint the bytes from start to end, counted from the tensor's first element.
func (s stack) runs(start, end int64) []*io.SectionReader {
	runs := make([]*io.SectionReader, len(s))
	for i, t := range s {
		runs[i] = io.NewSectionReader(t.storage, t.start()+start, end-start)
	}
	return runs
}

// Write streams the result, and tells progress of the bytes of tensors as they are done.
func (p *Plan) Write(ctx context.Context, out io.Writer, progress func(bytes int64)) error {
	return p.write(newStream(out, func(bytes int) error {
		progress(int64(bytes))
		return ctx.Err()
	}))
}
