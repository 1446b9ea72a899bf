//go:build js && wasm

// The sqlite command is the page's second module, fetched only when a database is dropped.
//
// It takes turns with the engine's module, whose side is wasm/database.go. The engine sends a query. This module
// answers with what it wants next: bytes of the database, or room for rows. Its last answer is the outcome.
package main

import (
	"errors"
	"io"
	"syscall/js"

	"github.com/podium-ml/podium/parser/sqlite/driver"
)

// turn is a message from the engine, and the function that takes the answer to it.
type turn struct{ message, answer js.Value }

func main() {
	turns := make(chan turn, 1)
	js.Global().Call("podiumSQLiteReady", js.FuncOf(func(_ js.Value, args []js.Value) any {
		turns <- turn{args[0], args[1]}
		return nil
	}))
	for first := range turns {
		e := &engine{turns, first}
		db, failure := io.NewSectionReader(e, 0, int64(first.message.Get("size").Float())), ""
		if err := driver.Select(db, first.message.Get("query").String(), e); err != nil {
			failure = err.Error()
		}
		e.current.answer.Invoke(map[string]any{"want": "nothing", "failure": failure})
	}
}

// engine is the other module, during one query.
type engine struct {
	turns   <-chan turn
	current turn
}

// errStopped is never shown, since the engine knows why it stopped.
var errStopped = errors.New("the engine has stopped the query")

func (e *engine) ask(want map[string]any) (js.Value, error) {
	e.current.answer.Invoke(want)
	if e.current = <-e.turns; !e.current.message.Truthy() {
		return js.Null(), errStopped
	}
	return e.current.message, nil
}

func (e *engine) ReadAt(p []byte, offset int64) (int, error) {
	data, err := e.ask(map[string]any{"want": "read", "offset": offset, "length": len(p)})
	if err != nil {
		return 0, err
	}
	if n := js.CopyBytesToGo(p, data); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}

func (e *engine) Write(p []byte) (int, error) {
	data := js.Global().Get("Uint8Array").New(len(p))
	js.CopyBytesToJS(data, p)
	if _, err := e.ask(map[string]any{"want": "write", "data": data}); err != nil {
		return 0, err
	}
	return len(p), nil
}
