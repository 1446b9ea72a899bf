// Package garbage paces the collector. Points are no garbage, so reading them need not bring on a collection.
package garbage

import (
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// Up to ample, any heap may have amplePercent of garbage, which spares a sweep a collection in mid-ranking.
	ample, amplePercent = 64 << 20, 60
	// leastLive is what the runtime takes a smaller heap to be.
	leastLive = 4 << 20
	// smallHeap is not worth a collection out of turn.
	smallHeap = 24 << 20
)

type pacer struct {
	sync.Mutex
	// share is the garbage that is allowed, in percent of what lives. It is 0 where the runtime keeps its own pace.
	share int64
	// least keeps a small heap from being collected all the time.
	least int64
	// live is what the last collection left, and kept is what has been added for good since. The runtime knows of told.
	live, kept, told int64
	// counting is off for the first bytes after a collection, which may be in live already.
	counting bool
	// percent is the growth that the runtime was last told to allow.
	percent int64
}

// program is the one pacer, since a program has one collector.
var program pacer

// Pace allows garbage up to a share, in percent, of what lives, and at least some bytes. A program calls it once, at its start.
func Pace(share, least int64) {
	program.share, program.least, program.percent = share, least, share
	debug.SetGCPercent(int(share))
	program.restart()
}

// restart runs at the start, and after every collection.
func (p *pacer) restart() {
	p.Lock()
	defer p.Unlock()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	p.live, p.kept, p.counting = max(int64(stats.NextGC)*100/(100+p.percent), leastLive), 0, false
	p.tellRuntime()
	runtime.SetFinalizer(new(*int), func(**int) { p.restart() })
}

// Keep says that some of what was allocated will stay or, with a negative count, that it will not after all.
func Keep(bytes int64) {
	p := &program
	p.Lock()
	defer p.Unlock()
	if bytes > 0 && !p.counting {
		p.counting = true
		return
	}
	// Telling stops every goroutine for a moment.
	if p.kept += bytes; p.share > 0 && p.kept-p.told > p.allowance()/8 {
		p.tellRuntime()
	}
}

func (p *pacer) allowance() int64 {
	heap := p.live + p.kept
	return max(heap*p.share/100, min(heap*amplePercent/100, ample), p.least)
}

func (p *pacer) tellRuntime() {
	p.told, p.percent = p.kept, 100*(p.kept+p.allowance())/p.live
	debug.SetGCPercent(int(p.percent))
}

// MakeRoom frees the points that were closed, replaced or refused, since reading new ones brings on no collection.
func MakeRoom() {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > smallHeap {
		runtime.GC()
	}
}

// CollectEarly uses a quiet moment for a collection that the user's next action might otherwise wait for.
func CollectEarly() {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > smallHeap && stats.HeapAlloc+uint64(program.least) > stats.NextGC {
		runtime.GC()
	}
}
