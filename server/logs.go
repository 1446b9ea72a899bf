package server

import (
	"context"
	"sync"
	"time"

	"github.com/podium-ml/podium/engine"
)

// freshFor is how long after a look at the folders a new tab does without another. It follows them anyway.
const freshFor = 2 * time.Second

// logs reads the folders once for all tabs. The first tab takes that workspace, and each later one grows its own from a seed.
type logs struct {
	engine  engine.Config
	folders []engine.Folder
	// progress is that of the first workspace, and loaded is closed when that has been read.
	progress gauge
	loaded   chan struct{}

	lock   sync.Mutex
	first  *engine.Workspace
	seed   *engine.Seed
	looked time.Time
}

func newLogs(ctx context.Context, config engine.Config, folders []engine.Folder, pattern string) (*logs, error) {
	l := &logs{engine: config, folders: folders, loaded: make(chan struct{})}
	l.first = engine.New(l.reportingTo(&l.progress))
	return l, l.first.SetPattern(ctx, pattern)
}

func (l *logs) reportingTo(progress *gauge) engine.Config {
	config := l.engine
	config.Progress = progress.set
	return config
}

func (l *logs) load(ctx context.Context) error {
	if err := l.first.Add(ctx, l.folders...); err != nil {
		return err
	}
	l.seed, l.looked = l.first.Seed(), time.Now()
	close(l.loaded)
	return nil
}

// open returns a workspace of the folders as they are now, and the gauge that it reports to.
func (l *logs) open(ctx context.Context) (workspace *engine.Workspace, progress *gauge, err error) {
	select {
	case <-l.loaded:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	if workspace, progress, l.first = l.first, &l.progress, nil; workspace == nil {
		progress = new(gauge)
		if workspace, err = l.seed.Grow(ctx, l.reportingTo(progress)); err != nil {
			return nil, nil, err
		}
	}
	// What is read stays of use, even if this tab gives up.
	l.catchUp(context.WithoutCancel(ctx), workspace)
	return workspace, progress, nil
}

// catchUp leaves a fault to the tab, which meets it again when it follows, and tells of it.
func (l *logs) catchUp(ctx context.Context, workspace *engine.Workspace) {
	if time.Since(l.looked) < freshFor {
		return
	}
	changed, err := workspace.Refresh(ctx)
	if changed {
		// A new checkpoint is offered only when a second look finds it the same.
		_, err = workspace.Refresh(ctx)
	}
	if err == nil {
		l.seed, l.looked = workspace.Seed(), time.Now()
	}
}
