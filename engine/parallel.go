package engine

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for 0 to count-1, on as many goroutines as there are readers, and stops at the first error.
func (w *Workspace) Each(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	return inParallel(ctx, w.config.Readers, count, work)
}

// EachLookup is Each for questions to the file system, which only wait and so can be many at once.
func (w *Workspace) EachLookup(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	return inParallel(ctx, w.config.Lookups, count, work)
}

func inParallel(ctx context.Context, limit, count int, work func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	// A goroutine does many items, since growing a new stack for each is dear.
	var next atomic.Int64
	for range min(limit, count) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count && inner.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(inner, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
