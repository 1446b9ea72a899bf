//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall/js"
)

// host is what ui/worker.ts provides: the page's files, and a way to tell the page of progress.
var host = js.Global().Get("podiumHost")

type settled struct {
	value js.Value
	ok    bool
}

var (
	waiting  = map[int]chan settled{}
	lastWait int
	// settle serves every promise, since making a function for JavaScript is dear.
	settle = js.FuncOf(func(_ js.Value, args []js.Value) any {
		for outcome := range slices.Chunk(args, 3) {
			waiting[outcome[0].Int()] <- settled{outcome[2], outcome[1].Bool()}
		}
		return nil
	})
)

// await blocks the goroutine until a promise settles.
func await(promise js.Value) (js.Value, error) {
	lastWait++
	id, done := lastWait, make(chan settled, 1)
	waiting[id] = done
	defer delete(waiting, id)
	host.Call("watch", promise, id, settle)
	result := <-done
	if !result.ok {
		return js.Undefined(), errorOf(result.value)
	}
	return result.value, nil
}

var errUnreadable = errors.New("the browser cannot read it, which happens when a file changes after it was chosen")

func errorOf(reason js.Value) error {
	if reason.Type() != js.TypeObject {
		return errors.New(reason.String())
	}
	switch name := reason.Get("name").String(); name {
	case "NotFoundError":
		return fs.ErrNotExist
	case "NotAllowedError", "SecurityError":
		return fs.ErrPermission
	case "NotReadableError", "TypeError":
		return errUnreadable
	default:
		return fmt.Errorf("%s: %s", name, reason.Get("message").String())
	}
}

// yield lets the worker take the page's messages, such as a cancel, in the middle of a long job.
func yield() { _, _ = await(host.Call("pause")) }

func bytesToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// blobWriter hands what is written to the browser piece by piece, so that none of it stays in Go's memory.
type blobWriter struct {
	parts  []any
	buffer []byte
}

func (w *blobWriter) Write(data []byte) (int, error) {
	const piece = 2 << 20
	if len(w.buffer)+len(data) > piece {
		w.flush()
		yield()
	}
	w.buffer = append(slices.Grow(w.buffer, piece-len(w.buffer)), data...)
	return len(data), nil
}

func (w *blobWriter) flush() {
	w.parts, w.buffer = append(w.parts, newBlob([]any{bytesToJS(w.buffer)}, "")), w.buffer[:0]
}

func (w *blobWriter) blob(mediaType string) js.Value {
	w.flush()
	return newBlob(w.parts, mediaType)
}

func newBlob(parts []any, mediaType string) js.Value {
	return js.Global().Get("Blob").New(parts, map[string]any{"type": mediaType})
}
