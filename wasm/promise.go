//go:build js && wasm

package main

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"syscall/js"
)

// host is what ui/worker/worker.ts provides: the page's files, and a way to tell the page of progress.
var host = js.Global().Get("podiumHost")

type settled struct {
	value js.Value
	ok    bool
}

// waits holds a channel for each promise, by its number. There is one thread, but a collection may switch goroutines anywhere.
var waits = struct {
	sync.Mutex
	last    int
	waiting map[int]chan settled
}{waiting: map[int]chan settled{}}

// settle serves every promise, since making a function for JavaScript is dear.
var settle = js.FuncOf(func(_ js.Value, args []js.Value) any {
	waits.Lock()
	defer waits.Unlock()
	for outcome := range slices.Chunk(args, 3) {
		id := outcome[0].Int()
		waits.waiting[id] <- settled{outcome[2], outcome[1].Bool()}
		delete(waits.waiting, id)
	}
	return nil
})

// await blocks the goroutine until a promise settles.
func await(promise js.Value) (js.Value, error) {
	done := make(chan settled, 1)
	waits.Lock()
	waits.last++
	id := waits.last
	waits.waiting[id] = done
	waits.Unlock()
	host.Call("watch", promise, id, settle)
	result := <-done
	if !result.ok {
		return js.Undefined(), errorOf(result.value)
	}
	return result.value, nil
}

// causes puts the browser's errors, by name, into clauses that a user can act on.
var causes = map[string]error{
	"NotFoundError":              fs.ErrNotExist,
	"NotAllowedError":            fs.ErrPermission,
	"SecurityError":              fs.ErrPermission,
	"NotReadableError":           errUnreadable,
	"TypeError":                  errUnreadable,
	"TypeMismatchError":          errors.New("a folder has the name of a file here, or a file that of a folder"),
	"QuotaExceededError":         errors.New("there is no room left"),
	"NoModificationAllowedError": errors.New("it is read-only, or in use by another program"),
	"InvalidStateError":          errors.New("it changed while the browser was using it"),
	"EncodingError":              errors.New("the browser cannot open a file of this name"),
}

var (
	errUnreadable = errors.New("the browser cannot read it, which happens when a file changes after it was chosen")
	errRefused    = errors.New("the browser refused, and gave no reason")
)

func errorOf(reason js.Value) error {
	if reason.Type() != js.TypeObject {
		return errRefused
	}
	return cmp.Or(causes[reason.Get("name").String()], errRefused)
}

// yield lets the worker take the page's messages, such as a cancel, in the middle of a long job.
func yield() { _, _ = await(host.Call("pause")) }

func bytesToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func newBlob(parts []any, mediaType string) js.Value {
	return js.Global().Get("Blob").New(parts, map[string]any{"type": mediaType})
}
