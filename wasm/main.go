//go:build js && wasm

// The wasm command is Podium's engine in a Web Worker.
//
// The path of a call: ui/transport/worker.ts posts {method, params, handles} to ui/worker/worker.ts, which passes it to
// the function that main registers. That calls a page.Endpoint on a goroutine of its own, and answers with
// JSON and at most one object. Files stay with the page: Go asks for them by path.
package main

import (
	"encoding/json"
	"io/fs"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/garbage"
	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/parser/sqlite"
)

const (
	// maxPoints keeps the workspace, at 24 bytes a point, well inside WebAssembly's 4 GiB.
	maxPoints = 100_000_000
	// garbagePercent is low because WebAssembly's memory never shrinks.
	garbagePercent = 15
	// leastGarbage is low too: with more, the warm-up's garbage slows the first drop by a tenth.
	leastGarbage = 8 << 20
	// ceiling is where collection goes ahead whatever the pace.
	ceiling = 3400e6
	// progressGap spaces the reports of progress, each of which interrupts the work.
	progressGap = 120 * time.Millisecond
)

// worker is the engine of one tab.
type worker struct {
	*page.Endpoint
	library       *page.Library
	lastProgress  time.Time
	keepScheduled bool
}

func main() {
	w := &worker{library: page.NewLibrary(&store{})}
	debug.SetMemoryLimit(ceiling)
	garbage.Pace(garbagePercent, leastGarbage)
	sqlite.Select = selectInModule
	session := page.NewSession(w.config())
	session.Library = w.library
	w.Endpoint = page.NewEndpoint(session)
	host.Call("ready", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go w.answer(args[0].Int(), args[1].String(), []byte(args[2].String()), handles{args[3]})
		return nil
	}))
	// The page's first call goes ahead.
	time.Sleep(10 * time.Millisecond)
	if !w.Busy() && session.Empty() {
		// Nothing is lost if it fails.
		_ = warmUp(w.Chore(), w.config())
	}
	select {}
}

func (w *worker) config() engine.Config {
	return engine.Config{Readers: 8, Lookups: 256, MaxPoints: maxPoints, Progress: w.progress, Kept: garbage.Keep}
}

func (w *worker) progress(job string, done, total int64) {
	// Unlike Now, Since asks the browser for only one clock.
	if w.Busy() && time.Since(w.lastProgress) > progressGap {
		w.lastProgress = time.Now()
		host.Call("progress", job, float64(done), float64(total))
		yield()
	}
}

// handles is the array that comes with a call: a handle or null for each dropped folder, or the place to save to.
type handles struct{ js.Value }

func (h handles) Dropped(i, id int) fs.FS {
	if i == 0 {
		garbage.MakeRoom()
	}
	return &source{id, h.Index(i)}
}

func (h handles) Destination() (archive.Destination, string) {
	return directory{h.Index(0)}, h.Index(0).Get("name").String()
}

func (w *worker) answer(id int, method string, params []byte, given handles) {
	if !w.Busy() {
		w.lastProgress = time.Now()
	}
	value, object, err := w.call(method, params, given)
	var text []byte
	if err == nil {
		text, err = json.Marshal(value)
	}
	if err != nil {
		host.Call("fail", id, w.Explain(err))
		return
	}
	host.Call("reply", id, string(text), object)
}

// call returns a method's value, and what comes beside it as JavaScript takes that.
func (w *worker) call(method string, params []byte, given handles) (value any, object js.Value, err error) {
	answer, err := w.Call(page.Request{Method: method, Params: params, Browser: given})
	if err != nil {
		return nil, object, err
	}
	switch page.Methods[method].Beside {
	case page.WithHandles:
		if object = handlesToJS(answer.Handles); answer.Value != nil {
			go w.flush()
			w.keepSoon()
		}
	case page.WithBuffer:
		object = bytesToJS(answer.Buffer).Get("buffer")
	case page.WithMedia:
		blobs := make([]any, len(answer.Media))
		for i, medium := range answer.Media {
			blobs[i] = newBlob([]any{bytesToJS(medium.Data)}, medium.Type)
		}
		object = js.ValueOf(blobs)
	case page.WithDownload:
		return w.deliver(answer.Download, given)
	}
	return answer.Value, object, nil
}
