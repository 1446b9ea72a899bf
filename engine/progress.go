package engine

import (
	"context"
	"io"
	"sync/atomic"
)

// Job adds up the progress of one task.
type Job struct {
	w           *Workspace
	name        string
	done, total atomic.Int64
}

// NewJob starts a task of which total is to be done.
func (w *Workspace) NewJob(name string, total int64) *Job {
	j := &Job{w: w, name: name}
	j.total.Store(total)
	return j
}

func (w *Workspace) report(job string, done, total int64) {
	if w.config.Progress != nil {
		w.config.Progress(job, done, total)
	}
}

// Advance reports that more is done. Any goroutine may call it.
func (j *Job) Advance(amount int64) { j.w.report(j.name, j.done.Add(amount), j.total.Load()) }

// watched reads a stretch of a file for a job: it counts how far reading has got, and stops when the context ends.
type watched struct {
	ctx  context.Context //nolint:containedctx // io.ReaderAt has no other way to take one.
	file io.ReaderAt
	job  *Job
	// reached is the end of what has been counted; end is the end of the stretch.
	reached, end int64
}

func (r *watched) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	r.reach(offset + int64(len(p)))
	return r.file.ReadAt(p, offset)
}

func (r *watched) reach(offset int64) {
	if offset = min(offset, r.end); offset > r.reached {
		r.job.Advance(offset - r.reached)
		r.reached = offset
	}
}
