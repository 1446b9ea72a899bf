//go:build js && wasm

package main

import (
	"runtime/debug"
	"sync"
	"syscall/js"
	"testing"
)

// There is one thread, but a collection stops a goroutine wherever it allocates.
func TestEachOfManyWaitsGetsItsOwnValueUnderConstantCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	host = js.Global().Call("eval", `({
		settled: [],
		watch(promise, id, settle) {
			promise.then((value) => this.settled.push(id, true, value) === 3 && setTimeout(() => settle(...this.settled.splice(0))));
		},
	})`)
	const goroutines, turns = 256, 40
	var group sync.WaitGroup
	for i := range goroutines {
		group.Go(func() {
			for range turns {
				if value, err := await(js.Global().Get("Promise").Call("resolve", i)); err != nil || value.Int() != i {
					t.Errorf("wait %d got %v, %v", i, value, err)
				}
			}
		})
	}
	group.Wait()
}
