//go:build js && wasm

// The wasm command is Podium's engine in a Web Worker.
//
// The path of a call: ui/engine.ts posts {method, params, objects} to ui/worker.ts, which passes it to
// the function that main registers. That runs the method on a goroutine of its own, and answers with
// JSON and, for a download or a chart, one object. Files stay with the page: Go asks for them by path.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"syscall/js"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/parser/sqlite"
)

// maxPoints keeps the workspace, at 24 bytes a point, well inside WebAssembly's 4 GiB.
const maxPoints = 100_000_000

// call is one request from the page.
type call struct {
	params []byte
	// objects are what JSON cannot carry: folder handles.
	objects js.Value
}

// reply is an answer. The object, if any, is a Blob, an array of numbers or a list of handles.
type reply struct {
	value  any
	object js.Value
}

type method func(ctx context.Context, c call) (reply, error)

// worker holds the session. Goroutines switch whenever one waits for the browser, so a lock guards it.
type worker struct {
	sync.Mutex
	session *page.Session
	library *page.Library
	// jobs is the context of everything that a cancel stops.
	jobs   context.Context //nolint:containedctx // It outlives single calls by design.
	cancel context.CancelFunc
	// background stops the work that nobody is waiting for.
	stopBackground context.CancelFunc
	// busy counts the calls whose progress is shown.
	busy          int
	lastProgress  time.Time
	keepScheduled bool
	collector     collector
}

func main() {
	w := &worker{stopBackground: func() {}, library: page.NewLibrary(&store{})}
	w.collector.start()
	sqlite.Select = selectInModule
	w.jobs, w.cancel = context.WithCancel(context.Background())
	w.session = page.NewSession(w.config(), nil)
	w.session.Library = w.library
	methods := w.methods()
	host.Call("ready", js.FuncOf(func(_ js.Value, args []js.Value) any {
		id, name, c := args[0].Int(), args[1].String(), call{[]byte(args[2].String()), args[3]}
		go w.answer(id, methods[name], c)
		return nil
	}))
	// The page's first call goes ahead.
	time.Sleep(10 * time.Millisecond)
	if w.busy == 0 && w.session.Empty() {
		ctx, stop := context.WithCancel(context.Background())
		w.stopBackground = stop
		quiet := w.config()
		quiet.Progress, quiet.Kept = nil, nil
		// Nothing is lost if it fails.
		_ = warmUp(ctx, quiet)
	}
	select {}
}

func (w *worker) config() engine.Config {
	return engine.Config{Readers: 8, MaxPoints: maxPoints, Progress: w.progress, Kept: w.collector.keep}
}

func (w *worker) answer(id int, run method, c call) {
	result, err := run(w.jobs, c)
	var text []byte
	if err == nil {
		text, err = json.Marshal(result.value)
	}
	switch {
	case errors.Is(err, context.Canceled):
		host.Call("fail", id, "")
	case err != nil:
		host.Call("fail", id, page.Explain(err))
	default:
		host.Call("reply", id, string(text), result.object)
	}
}

func (w *worker) progress(job string, done, total int64) {
	if now := time.Now(); w.busy > 0 && now.Sub(w.lastProgress) > 120*time.Millisecond {
		w.lastProgress = now
		host.Call("progress", job, float64(done), float64(total))
		yield()
	}
}

// typed decodes a method's parameters, and runs it under the lock.
func typed[P any](w *worker, run func(ctx context.Context, params P, objects js.Value) (reply, error)) method {
	return func(ctx context.Context, c call) (reply, error) {
		var params P
		if err := json.Unmarshal(c.params, &params); err != nil {
			return reply{}, err
		}
		w.Lock()
		defer w.Unlock()
		return run(ctx, params, c.objects)
	}
}

// long marks a method that shows progress. It goes ahead of background work.
func (w *worker) long(run method) method {
	return func(ctx context.Context, c call) (reply, error) {
		w.stopBackground()
		w.lastProgress = time.Now()
		w.busy++
		defer func() { w.busy-- }()
		return run(ctx, c)
	}
}

// unlocked runs slow work that does not touch the session, and lets other calls through meanwhile.
func (w *worker) unlocked(work func() error) error {
	w.Unlock()
	defer w.Lock()
	return work()
}
