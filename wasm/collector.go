//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/podium-ml/podium/series"
)

const (
	// garbagePercent is low because WebAssembly's memory never shrinks.
	garbagePercent = 15
	// leastGarbage keeps a small heap from being collected all the time.
	leastGarbage = 8 << 20
	// leastLive is what the runtime takes a smaller heap to be.
	leastLive = 4 << 20
	// smallHeap holds what the warm-up leaves, which is not worth a collection.
	smallHeap = 2 * (leastLive + leastGarbage)
	// ceiling is where collection goes ahead whatever the pace, short of WebAssembly's 4 GiB.
	ceiling = 3400e6
)

// collector paces garbage collection. Points are no garbage, so reading them need not bring on a collection.
type collector struct {
	// live is what the last collection left, and kept is the size of the points read since.
	live, kept int64
	// counting is off for the first points after a collection, which may be in live already.
	counting bool
	// percent is the growth that the runtime was last told to allow.
	percent int64
}

func (c *collector) start() {
	debug.SetMemoryLimit(ceiling)
	c.restart()
}

// restart runs at the start, and after every collection.
func (c *collector) restart() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	*c = collector{live: max(int64(stats.NextGC)*100/(100+c.percent), leastLive)}
	c.pace()
	runtime.SetFinalizer(new(*int), func(**int) { c.restart() })
}

func (c *collector) keep(points int) {
	if c.counting {
		c.kept += int64(points) * int64(unsafe.Sizeof(series.Point{}))
		c.pace()
	}
	c.counting = true
}

func (c *collector) pace() {
	garbage := max((c.live+c.kept)*garbagePercent/100, leastGarbage)
	c.percent = 100 * (c.kept + garbage) / c.live
	debug.SetGCPercent(int(c.percent))
}

// makeRoom frees the points that were closed, replaced or refused, since reading new ones brings on no collection.
func makeRoom() {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > smallHeap {
		runtime.GC()
	}
}

// collectEarly uses a quiet moment for a collection that the user's next action might otherwise wait for.
func collectEarly() {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > smallHeap && stats.HeapAlloc+leastGarbage > stats.NextGC {
		runtime.GC()
	}
}
