package engine

import (
	"context"

	"github.com/podium-ml/podium/selector"
)

// join makes the catalog.
func (v *view) join(ctx context.Context) error {
	v.inspector.interrupted = false
	return v.selecting(ctx, func() {
		v.catalog = selector.Folder{Name: v.folder, Paths: v.withoutOwnTwins(), Runs: v.runs, Inspect: v.inspect}.Catalog()
	})
}

// selecting runs calls into the selector, whose looks at files end with the context.
func (v *view) selecting(ctx context.Context, calls func()) error {
	if v.inspector.interrupted {
		if err := v.join(ctx); err != nil {
			return err
		}
	}
	v.inspector.ctx = ctx
	calls()
	v.inspector.ctx = nil
	return ctx.Err()
}
