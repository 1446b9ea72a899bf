package server

import (
	"context"
	"sync"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/page"
)

// freshFor is how long after a look at the folders a new tab does without another. It follows them anyway.
const freshFor = 2 * time.Second

// original is the workspace that reads the logs once for all tabs. Each tab gets a fork of it.
type original struct {
	config   Config
	progress gauge
	// loaded is closed when the first reading has ended.
	loaded chan struct{}

	lock      sync.Mutex
	workspace *engine.Workspace
	looked    time.Time
}

func newOriginal(ctx context.Context, config Config) (*original, error) {
	o := &original{config: config, loaded: make(chan struct{})}
	o.workspace = engine.New(o.reportingTo(&o.progress))
	return o, o.workspace.SetPattern(ctx, config.Pattern)
}

func (o *original) reportingTo(progress *gauge) engine.Config {
	config := o.config.Engine
	config.Progress = progress.set
	return config
}

func (o *original) load(ctx context.Context) error {
	if err := o.workspace.Add(ctx, o.config.Folders...); err != nil {
		return err
	}
	o.looked = time.Now()
	close(o.loaded)
	return nil
}

// open returns an endpoint on the folders as they are now.
func (o *original) open(ctx context.Context, progress *gauge) (*page.Endpoint, error) {
	select {
	case <-o.loaded:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	// What has been read stays useful, even if this tab gives up.
	if err := o.catchUp(context.WithoutCancel(ctx)); err != nil {
		return nil, err
	}
	fork, err := o.workspace.Fork(ctx, o.reportingTo(progress))
	if err != nil {
		return nil, err
	}
	return page.NewEndpoint(page.NewServedSession(fork, o.config.Paths)), nil
}

func (o *original) catchUp(ctx context.Context) error {
	if time.Since(o.looked) < freshFor {
		return nil
	}
	changed, err := o.workspace.Refresh(ctx)
	if changed {
		// A new checkpoint is offered only when a second look finds it the same.
		_, err = o.workspace.Refresh(ctx)
	}
	o.looked = time.Now()
	return err
}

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
