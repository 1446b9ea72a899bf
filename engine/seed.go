package engine

import "context"

// Seed is what a workspace had read at one moment. Further workspaces grow from it without reading that again.
// They share its points, and nothing that changes, so they may be used side by side.
type Seed struct{ from Workspace }

// Seed is cheap, since it leaves the catalog to Grow.
func (w *Workspace) Seed() *Seed {
	return &Seed{Workspace{sources: convertAll(w.sources, (*source).clone), lastID: w.lastID, pattern: w.pattern, options: w.options}}
}

// Grow returns a new workspace.
func (s *Seed) Grow(ctx context.Context, config Config) (*Workspace, error) {
	w := New(config)
	w.lastID, w.pattern, w.options = s.from.lastID, s.from.pattern, s.from.options
	if err := w.use(ctx, convertAll(s.from.sources, (*source).clone)); err != nil {
		return nil, err
	}
	return w, nil
}
