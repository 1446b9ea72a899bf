package engine

import (
	"context"
	"io"

	"github.com/podium-ml/podium/parser/tfevents"
	"github.com/podium-ml/podium/series"
)

// An event file is read in parts: small ones to share among readers, or else ones just small enough to keep count of memory.
const sharedPart, solePart = 32 << 20, 128 << 20

// part is a stretch of an event file: the records that start in [from, to).
type part struct {
	from, to int64
	log      *series.Log
}

// readEvents reads from an offset to the end, part by part.
func (l *loader) readEvents(ctx context.Context, o *Opened, from int64) ([]*series.Log, error) {
	partSize := int64(sharedPart)
	if !l.config.SplitFiles {
		partSize = solePart
	}
	var parts []part
	for at := from; at < o.Size(); at += partSize {
		parts = append(parts, part{from: at, to: min(at+partSize, o.Size())})
	}
	section := func(p part) *io.SectionReader {
		return io.NewSectionReader(&watched{ctx, o, l.job, p.from, p.to}, 0, o.Size())
	}
	if l.config.SplitFiles && len(parts) > 1 {
		// Each part starts at a guessed record. A guess that fails or proves wrong is read again below.
		if err := l.Each(ctx, len(parts), func(_ context.Context, i int) error {
			p := &parts[i]
			file := section(*p)
			var err error
			if i > 0 {
				p.from, err = tfevents.NextRecord(file, p.from, p.to)
			}
			if err == nil {
				if log, err := tfevents.Parse(file, p.from, p.to); err == nil {
					p.log = log
				}
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	var logs []*series.Log
	for _, p := range parts {
		if p.log == nil || p.from != from {
			var err error
			if p.log, err = tfevents.Parse(section(p), from, p.to); err != nil {
				return nil, err
			}
		}
		if err := l.count(p.log); err != nil {
			return nil, err
		}
		if logs, from = append(logs, p.log), p.log.Resume; p.log.Unfinished != "" {
			break
		}
	}
	return logs, nil
}
