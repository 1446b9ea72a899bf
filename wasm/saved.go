//go:build js && wasm

package main

import (
	"context"
	"syscall/js"
	"time"

	"github.com/podium-ml/podium/archive"
)

const (
	// saveDelay lets the ranking and its chart be drawn before the curves are stored.
	saveDelay = 250 * time.Millisecond
	// maxEarlyChecksum bounds what is read from disk in case a zip is asked for.
	maxEarlyChecksum = 8 << 30
)

// saveSoon stores the settings at once, and the curves when the worker has a quiet moment.
func (w *worker) saveSoon() {
	go w.flush()
	if w.saveScheduled || w.session.Empty() {
		return
	}
	w.saveScheduled = true
	go func() {
		time.Sleep(saveDelay)
		for w.busy > 0 {
			time.Sleep(saveDelay)
		}
		w.Lock()
		defer w.Unlock()
		w.saveScheduled = false
		w.session.Keep()
		go w.flush()
		w.checksumEarly()
	}()
}

// flush waits for the queued changes to be stored, and tells the page how that went.
func (w *worker) flush() {
	err := w.library.Flush(context.Background())
	w.Lock()
	defer w.Unlock()
	if err != nil {
		w.session.NotKept(err)
	}
	host.Call("kept", w.session.Saved(), w.session.Notice())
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

func (w *worker) start(ctx context.Context, params struct{ Fragment map[string]string }, _ js.Value) (reply, error) {
	w.session.Start(ctx, params.Fragment)
	return w.screen(ctx)
}

func (w *worker) open(ctx context.Context, params struct{ ID string }, _ js.Value) (reply, error) {
	return w.screenAfter(ctx, w.session.Open(ctx, params.ID, nil))
}

// The list of saved workspaces is no part of the session, which stays free while slow storage answers.

func (w *worker) recent(ctx context.Context, _ none, _ js.Value) (reply, error) {
	return w.recentAfter(ctx, func() error { return nil })
}

func (w *worker) forget(ctx context.Context, params struct{ IDs []string }, _ js.Value) (reply, error) {
	return w.recentAfter(ctx, func() error { return w.library.Delete(ctx, params.IDs) })
}

func (w *worker) undelete(ctx context.Context, params struct{ IDs []string }, _ js.Value) (reply, error) {
	return w.recentAfter(ctx, func() error { return w.library.Undelete(ctx, params.IDs) })
}

func (w *worker) recentAfter(ctx context.Context, change func() error) (answer reply, err error) {
	err = w.unlocked(func() error {
		err := change()
		answer.value = w.library.Recent(ctx)
		return err
	})
	return answer, err
}
