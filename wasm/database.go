//go:build js && wasm

package main

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"syscall/js"
)

var (
	// querying lets one query at a time take turns with the second module.
	querying sync.Mutex

	errNoSQLite = errors.New("the reader for databases could not be loaded, or ran out of memory; check the connection and drop it again")
)

// selectInModule runs a query in the module of wasm/sqlite, and serves it until it has the outcome.
func selectInModule(db *io.SectionReader, query string, out io.Writer) error {
	querying.Lock()
	defer querying.Unlock()
	var message any = map[string]any{"query": query, "size": db.Size()}
	var failed error
	for {
		answer, err := await(host.Call("sqlite", message))
		if err != nil {
			return errNoSQLite
		}
		switch answer.Get("want").String() {
		case "read":
			message, err = readFor(db, answer)
		case "write":
			rows := make([]byte, answer.Get("data").Length())
			js.CopyBytesToGo(rows, answer.Get("data"))
			_, err = out.Write(rows)
			message = true
		default:
			if failure := answer.Get("failure").String(); failure != "" {
				return cmp.Or(failed, errors.New(failure))
			}
			return failed
		}
		if err != nil {
			failed, message = cmp.Or(failed, err), nil
		}
	}
}

func readFor(db *io.SectionReader, wanted js.Value) (js.Value, error) {
	data := make([]byte, wanted.Get("length").Int())
	n, err := db.ReadAt(data, int64(wanted.Get("offset").Float()))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return bytesToJS(data[:n]), err
}
