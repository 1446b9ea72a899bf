//go:build js && wasm

package main

import (
	"context"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/internal/garbage"
	"github.com/podium-ml/podium/page"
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
	if w.keepScheduled {
		return
	}
	w.keepScheduled = true
	go func() {
		time.Sleep(saveDelay)
		for w.Busy() {
			time.Sleep(saveDelay)
		}
		checksum := func() {}
		w.Use(func(s *page.Session) {
			if w.keepScheduled = false; s.Empty() {
				return
			}
			// Gathering the files looks at some for the first time, which the snapshot should hold.
			checksum = w.planChecksums(s)
			s.Keep()
			go w.flush()
		})
		garbage.CollectEarly()
		checksum()
	}()
}

// planChecksums returns the chore of reading the ticked files, which does not touch the session.
// Whatever goes wrong in it will go wrong again, and be reported, if the zip is asked for.
func (w *worker) planChecksums(s *page.Session) func() {
	ctx := w.Chore()
	if s.Result == nil || w.Busy() || s.Settings.Live {
		return func() {}
	}
	bundle, err := archive.Unchecksummed(ctx, s.Result, maxEarlyChecksum)
	return func() {
		if err == nil && bundle != nil {
			_ = bundle.Checksum(ctx)
		}
	}
}

// flush waits for the queued changes to be stored, and tells the page how that went.
func (w *worker) flush() {
	err := w.library.Flush(context.Background())
	w.Use(func(s *page.Session) {
		if err != nil {
			s.NotKept(err)
		}
		host.Call("kept", s.Saved(), s.Notice())
		if s.HasNewData() {
			w.keepSoon()
		}
	})
}
