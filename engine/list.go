package engine

import (
	"context"
	"slices"
	"strings"
	"time"
)

// list finds the files of a source's folders, with a note for each part that could not be read.
// What is known of them is copied.
func (w *Workspace) list(ctx context.Context, s *source, known map[string]*file) error {
	surveys := s.surveys
	s.files, s.notes, s.surveys = map[string]*file{}, nil, map[string]*survey{}
	for _, folder := range s.folders {
		l := &lister{w: w, source: s, folder: folder, known: known, started: time.Now()}
		if err := l.walk(ctx, subfolder{name: "."}); err != nil {
			return err
		}
		if err := (opener{lister: l, earlier: surveys}).openArchives(ctx); err != nil {
			return err
		}
	}
	slices.SortStableFunc(s.notes, func(a, b Note) int { return strings.Compare(a.Path, b.Path) })
	return nil
}
