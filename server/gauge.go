package server

import (
	"sync"

	"github.com/podium-ml/podium/page"
)

// gauge holds the latest progress of an engine.
type gauge struct {
	lock     sync.Mutex
	progress page.Progress
}

func (g *gauge) set(job string, done, total int64) {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.progress = page.Progress{Job: job, Done: done, Total: total}
}

// take returns the progress that has been made since the last take, or nil.
func (g *gauge) take() *page.Progress {
	g.lock.Lock()
	defer g.lock.Unlock()
	progress := g.progress
	if g.progress = (page.Progress{}); progress.Job == "" {
		return nil
	}
	return &progress
}
