package engine

import "context"

// Fork returns a workspace with the same contents, which goes its own way and may be used beside this one.
// Nothing is read again: the two share the points that are here already.
func (w *Workspace) Fork(ctx context.Context, config Config) (*Workspace, error) {
	fork := New(config)
	fork.lastID, fork.pattern, fork.options = w.lastID, w.pattern, w.options
	if err := fork.use(ctx, convertAll(w.sources, (*source).clone)); err != nil {
		return nil, err
	}
	return fork, nil
}
