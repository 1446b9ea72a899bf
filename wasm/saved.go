//go:build js && wasm

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall/js"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/page"
)

const (
	// saveDelay lets the ranking and its chart be drawn first.
	saveDelay = 250 * time.Millisecond
	// liveSaveGap keeps a live run from being rewritten at every look.
	liveSaveGap = time.Minute
	// maxSavedPoints keeps a workspace from taking gigabytes of the browser's storage unasked.
	maxSavedPoints = 20_000_000
	// maxEarlyChecksum bounds what is read from disk in case a zip is asked for.
	maxEarlyChecksum = 8 << 30
)

// saver tracks what has yet to be stored.
type saver struct {
	// pending says that the data has changed, not only the settings.
	pending  bool
	settings string
	last     time.Time
	// scheduled says that a goroutine is on its way.
	scheduled bool
}

// dataChanged notes new data to store, and the name under which a reload will find it.
func (w *worker) dataChanged() {
	w.saving.pending, w.session.Settings.Workspace = false, ""
	if w.session.Workspace.Weight() > maxSavedPoints {
		w.notice = fmt.Sprintf("With more than %d million points, this workspace is not kept for a reload.", maxSavedPoints/1_000_000)
	} else if w.session.Workspace.Name() != "" {
		w.saving.pending, w.session.Settings.Workspace = true, w.session.Workspace.ID()
	}
}

func (w *worker) saveSoon() {
	if w.saving.scheduled || w.session.Workspace.Name() == "" {
		return
	}
	w.saving.scheduled = true
	go func() {
		time.Sleep(saveDelay)
		for w.busy > 0 {
			time.Sleep(saveDelay)
		}
		w.Lock()
		defer w.Unlock()
		w.saving.scheduled = false
		if err := w.save(); err != nil {
			w.notice = "This workspace could not be kept for a reload, because the browser's storage is full or switched off. Everything else works."
			host.Call("notice", w.notice)
		}
		w.checksumEarly()
	}()
}

func (w *worker) save() error {
	s, id := &w.saving, w.session.Settings.Workspace
	settings, err := json.Marshal(w.session.Settings)
	if id == "" || err != nil {
		return err
	}
	if !s.pending || w.session.Settings.Live && time.Since(s.last) < liveSaveGap && s.settings == string(settings) {
		if s.settings == string(settings) {
			return nil
		}
		s.settings = string(settings)
		return w.unlocked(func() error { return w.store.putSettings(id, string(settings)) })
	}
	snapshot, handles := w.session.Workspace.Snapshot(), js.Global().Get("Array").New()
	for _, handle := range w.handles {
		handles.Call("push", handle)
	}
	entry := storedEntry{ID: id, Name: w.session.Workspace.Name(), Saved: time.Now().UnixMilli()}
	s.pending, s.settings, s.last = false, string(settings), time.Now()
	return w.unlocked(func() error {
		var out blobWriter
		if err := snapshot.Write(context.Background(), &out); err != nil {
			return err
		}
		blob := out.blob("")
		entry.Size = int64(blob.Get("size").Float())
		return w.store.put(entry, blob, string(settings), handles)
	})
}

// checksumEarly reads the ticked files while the user reads the ranking, so that the zip starts at once.
func (w *worker) checksumEarly() {
	w.stopBackground()
	if w.session.Result == nil || w.busy > 0 || w.session.Settings.Live {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	w.stopBackground = stop
	// Whatever goes wrong here will go wrong again, and be reported, if the zip is asked for.
	if bundle, err := archive.Unchecksummed(ctx, w.session.Result, maxEarlyChecksum); err == nil && bundle != nil {
		_ = w.unlocked(func() error { return bundle.Checksum(ctx) })
	}
}

// start applies the URL's settings, and brings back the workspace that they name.
func (w *worker) start(ctx context.Context, params struct{ Fragment map[string]string }, _ js.Value) (reply, error) {
	if w.session.Workspace.Name() != "" && params.Fragment["workspace"] == w.session.Settings.Workspace {
		w.session.Navigate(params.Fragment)
		return w.screen(ctx)
	}
	w.session = page.NewSession(w.config(), params.Fragment)
	if id := w.session.Settings.Workspace; id != "" {
		result, err := w.open(ctx, openParams{id, params.Fragment}, js.Undefined())
		if err == nil {
			return result, nil
		}
		w.session.Settings.Workspace, w.notice = "", fmt.Sprintf("The workspace could not be brought back: %v. Drop the folder again.", err)
	}
	return w.screen(ctx)
}

type openParams struct {
	ID       string
	Fragment map[string]string
}

func (w *worker) open(ctx context.Context, params openParams, _ js.Value) (reply, error) {
	blob, settings, handles, err := w.store.get(params.ID)
	if err != nil {
		return reply{}, err
	}
	file := openBlob(params.ID, blob)
	defer func() { _ = file.Close() }()
	if err := w.session.Open(ctx, file.SectionReader, []byte(settings), params.Fragment); err != nil {
		return reply{}, err
	}
	w.session.Settings.Workspace, w.handles, w.notice, w.saving.pending = params.ID, map[string]js.Value{}, "", false
	result, err := w.screen(ctx)
	result.object = handles
	return result, err
}

// recentEntry is a line in the list of saved workspaces.
type recentEntry struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size string `json:"size"`
	When string `json:"when"`
}

// recent answers with an empty list where there is no storage.
func (w *worker) recent(context.Context, none, js.Value) (reply, error) {
	var stored []storedEntry
	_ = w.unlocked(func() (err error) {
		stored, err = w.store.list()
		return err
	})
	entries := make([]recentEntry, len(stored))
	for i, entry := range stored {
		entries[i] = recentEntry{entry.ID, entry.Name, human.Bytes(entry.Size), time.UnixMilli(entry.Saved).Format("2 Jan 2006, 15:04")}
	}
	return reply{value: entries}, nil
}

// forget deletes one saved workspace, or all of them if no ID is given.
func (w *worker) forget(ctx context.Context, params struct{ ID string }, objects js.Value) (reply, error) {
	if err := w.store.delete(params.ID); err != nil {
		return reply{}, err
	}
	return w.recent(ctx, none{}, objects)
}
