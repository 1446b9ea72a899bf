//go:build js && wasm

package main

import (
	"context"
	"encoding/json"
	"maps"
	"runtime"
	"syscall/js"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/page"
)

type none struct{}

// methods is the worker's API. ui/protocol.ts mirrors it.
func (w *worker) methods() map[string]method {
	methods := map[string]method{
		"start":    w.long(typed(w, w.start)),
		"add":      w.long(typed(w, w.add)),
		"open":     w.long(typed(w, w.open)),
		"remove":   w.long(typed(w, w.remove)),
		"pattern":  w.long(typed(w, w.pattern)),
		"prune":    w.long(typed(w, w.prune)),
		"close":    typed(w, w.close),
		"recent":   typed(w, w.recent),
		"forget":   typed(w, w.forget),
		"undelete": typed(w, w.undelete),

		"update":  typed(w, w.update),
		"toggle":  typed(w, w.toggle),
		"scroll":  typed(w, w.scroll),
		"follow":  typed(w, w.follow),
		"refresh": typed(w, w.refresh),

		"zip":      w.long(typed(w, w.zip)),
		"manifest": typed(w, w.manifest),
		"copy":     w.long(typed(w, w.copy)),
		"average":  w.model((*page.Session).Average),
		"convert":  w.model((*page.Session).Convert),

		"cancel": func(context.Context, call) (reply, error) {
			w.cancel()
			w.jobs, w.cancel = context.WithCancel(context.Background())
			return reply{}, nil
		},
	}
	maps.Copy(methods, w.viewMethods())
	return methods
}

// screen answers with what to draw, and with the handles that Reconnect would open.
func (w *worker) screen(ctx context.Context) (reply, error) {
	screen, err := w.session.Screen(context.WithoutCancel(ctx))
	if err != nil {
		return reply{}, err
	}
	go w.flush()
	w.keepSoon()
	return reply{screen, handlesToJS(w.session.Reconnectable())}, nil
}

// add takes folders, each with its handle or null at the same place in handles.
func (w *worker) add(ctx context.Context, params struct {
	Sources []struct {
		ID   int
		Name string
		Live bool
	}
	Example bool
}, handles js.Value,
) (reply, error) {
	folders := make([]engine.Folder, len(params.Sources))
	for i, s := range params.Sources {
		folders[i] = engine.Folder{Name: s.Name, FS: &source{s.ID, handles.Index(i)}, Frozen: !s.Live}
	}
	// Points that were closed, replaced or refused make room first, since reading new ones brings on no collection.
	runtime.GC()
	if params.Example {
		return w.screenAfter(ctx, w.session.AddExample(ctx, folders[0]))
	}
	return w.screenAfter(ctx, w.session.Add(ctx, folders...))
}

func (w *worker) screenAfter(ctx context.Context, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return w.screen(ctx)
}

func (w *worker) remove(ctx context.Context, params struct{ ID int }, _ js.Value) (reply, error) {
	return w.screenAfter(ctx, w.session.Remove(ctx, params.ID))
}

func (w *worker) pattern(ctx context.Context, params struct{ Pattern string }, _ js.Value) (reply, error) {
	return w.screenAfter(ctx, w.session.SetPattern(ctx, params.Pattern))
}

func (w *worker) prune(ctx context.Context, _ none, _ js.Value) (reply, error) {
	return w.screenAfter(ctx, w.session.PlanPruning(ctx))
}

func (w *worker) close(ctx context.Context, _ none, _ js.Value) (reply, error) {
	w.stopBackground()
	w.session.Close()
	return w.screen(ctx)
}

func (w *worker) update(ctx context.Context, patch json.RawMessage, _ js.Value) (reply, error) {
	return w.screenAfter(ctx, w.session.Update(patch))
}

func (w *worker) toggle(ctx context.Context, params struct{ Kind, ID string }, _ js.Value) (reply, error) {
	w.session.Toggle(params.Kind, params.ID)
	return w.screen(ctx)
}

func (w *worker) scroll(ctx context.Context, params struct {
	Table string
	First int
}, _ js.Value,
) (reply, error) {
	w.session.Scroll(params.Table, params.First)
	return w.screen(ctx)
}

func (w *worker) follow(ctx context.Context, params struct{ On bool }, _ js.Value) (reply, error) {
	w.session.Follow(params.On)
	return w.screen(ctx)
}

// refresh answers null if nothing has changed.
func (w *worker) refresh(ctx context.Context, _ none, _ js.Value) (reply, error) {
	if w.busy == 0 && w.session.Refresh(ctx) {
		return w.screen(ctx)
	}
	return reply{}, nil
}
