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

// keepSoon stores the curves when the worker has a quiet moment, and then reads the ticked files,
// so that a zip starts at once.
func (w *worker) keepSoon() {
	if w.keepScheduled || w.session.Empty() {
		return
	}
	w.keepScheduled = true
	go func() {
		time.Sleep(saveDelay)
		for w.busy > 0 {
			time.Sleep(saveDelay)
		}
		w.Lock()
		defer w.Unlock()
		w.keepScheduled = false
		w.stopBackground()
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		w.stopBackground = stop
		// Gathering the files looks at some for the first time, which the snapshot should hold.
		bundle := w.unchecksummed(ctx)
		w.session.Keep()
		go w.flush()
		if bundle != nil {
			// Whatever goes wrong here will go wrong again, and be reported, if the zip is asked for.
			_ = w.unlocked(func() error { return bundle.Checksum(ctx) })
		}
	}()
}

func (w *worker) unchecksummed(ctx context.Context) *archive.Bundle {
	if w.session.Result == nil || w.busy > 0 || w.session.Settings.Live {
		return nil
	}
	bundle, err := archive.Unchecksummed(ctx, w.session.Result, maxEarlyChecksum)
	if err != nil {
		return nil
	}
	return bundle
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
	if w.session.HasNewData() {
		w.keepSoon()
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
