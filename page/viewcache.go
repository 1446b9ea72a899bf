package page

import (
	"sync"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/page/album"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// viewCache holds what the tabs beside the ranking have worked out, each part when it was first needed.
type viewCache struct {
	// These hold for as long as the catalog does.
	catalog         *selector.Catalog
	album           func() *album.Album
	unshown         func() string
	hyperparameters func() *hyperparameters
	histograms      map[series.FileSample]series.Histogram

	// These hold for as long as the ranking does.
	result   *engine.Result
	entries  func() map[*selector.Training][]*selector.Entry
	pairings map[*album.Reel]pairing
}

func (s *Session) cache() *viewCache {
	if w := s.Workspace; s.seen.catalog != w.Catalog() {
		s.seen = viewCache{
			catalog:         w.Catalog(),
			album:           sync.OnceValue(func() *album.Album { return album.New(w) }),
			unshown:         sync.OnceValue(func() string { return album.Unshown(w) }),
			hyperparameters: sync.OnceValue(func() *hyperparameters { return compareHyperparameters(w.Catalog().Trainings) }),
			histograms:      map[series.FileSample]series.Histogram{},
		}
	}
	if s.seen.result != s.Result || s.seen.pairings == nil {
		s.seen.result, s.seen.pairings = s.Result, map[*album.Reel]pairing{}
		s.seen.entries = sync.OnceValue(func() map[*selector.Training][]*selector.Entry { return entriesByTraining(s.Result.All()) })
	}
	return &s.seen
}

// entriesByTraining lists an entry under each part of its training, or under nil if it has none.
func entriesByTraining(entries []*selector.Entry) map[*selector.Training][]*selector.Entry {
	listed := map[*selector.Training][]*selector.Entry{}
	for _, e := range entries {
		listed[e.Training] = append(listed[e.Training], e)
		if e.Training != nil && len(e.Training.Parts()) > 1 {
			for _, part := range e.Training.Parts() {
				listed[part] = append(listed[part], e)
			}
		}
	}
	return listed
}
