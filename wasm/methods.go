//go:build js && wasm

package main

import (
	"context"
	"encoding/json"
	"maps"
	"runtime"
	"syscall/js"

	"github.com/podium-ml/podium/engine"
)

type none struct{}

// methods is the worker's API. ui/protocol.ts mirrors it.
func (w *worker) methods() map[string]method {
	methods := map[string]method{
		"start":  w.long(typed(w, w.start)),
		"add":    w.long(typed(w, w.add)),
		"open":   w.long(typed(w, w.open)),
		"close":  typed(w, w.close),
		"recent": typed(w, w.recent),
		"forget": typed(w, w.forget),

		"update":  typed(w, w.update),
		"toggle":  typed(w, w.toggle),
		"scroll":  typed(w, w.scroll),
		"follow":  typed(w, w.follow),
		"refresh": typed(w, w.refresh),

		"zip":      w.long(typed(w, w.zip)),
		"manifest": typed(w, w.manifest),
		"copy":     w.long(typed(w, w.copy)),
		"average":  w.long(typed(w, w.average)),

		"cancel": func(context.Context, call) (reply, error) {
			w.cancel()
			w.jobs, w.cancel = context.WithCancel(context.Background())
			return reply{}, nil
		},
	}
	maps.Copy(methods, w.viewMethods())
	return methods
}

// screen answers with what to draw, and has it saved a little later.
func (w *worker) screen(ctx context.Context) (reply, error) {
	screen, err := w.session.Screen(context.WithoutCancel(ctx))
	if err != nil {
		return reply{}, err
	}
	if w.notice != "" {
		screen.Notice = w.notice
	}
	w.saveSoon()
	return reply{value: screen}, nil
}

func (w *worker) add(ctx context.Context, params struct {
	Sources []struct {
		ID   int
		Name string
		Live bool
	}
}, handles js.Value,
) (reply, error) {
	folders := make([]engine.Folder, len(params.Sources))
	for i, s := range params.Sources {
		folders[i] = engine.Folder{Name: s.Name, FS: source(s.ID), Frozen: !s.Live}
	}
	// Points that were closed, replaced or refused make room first, since reading new ones brings on no collection.
	runtime.GC()
	if err := w.session.Add(ctx, folders...); err != nil {
		return reply{}, err
	}
	for i := range handles.Length() {
		w.handles[handles.Index(i).Get("name").String()] = handles.Index(i)
	}
	w.notice = ""
	w.dataChanged()
	return w.screen(ctx)
}

func (w *worker) close(ctx context.Context, _ none, _ js.Value) (reply, error) {
	w.stopBackground()
	w.session.Close()
	w.handles, w.notice = map[string]js.Value{}, ""
	return w.screen(ctx)
}

func (w *worker) update(ctx context.Context, patch json.RawMessage, _ js.Value) (reply, error) {
	if err := w.session.Update(patch); err != nil {
		return reply{}, err
	}
	return w.screen(ctx)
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
	w.session.Settings.Live = params.On
	return w.screen(ctx)
}

// refresh answers null if nothing has changed.
func (w *worker) refresh(ctx context.Context, _ none, _ js.Value) (reply, error) {
	if !w.session.Settings.Live || w.busy > 0 {
		return reply{}, nil
	}
	changed, err := w.session.Refresh(ctx)
	if err != nil {
		w.session.Settings.Live, w.notice = false, "Following has stopped: "+err.Error()+"."
	} else if !changed {
		return reply{}, nil
	}
	w.dataChanged()
	return w.screen(ctx)
}
