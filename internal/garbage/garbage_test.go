package garbage

import (
	"runtime"
	"testing"
)

func collectionsDuring(work func()) uint32 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.NumGC - before.NumGC
}

var held [][]byte

func TestOnlyGarbageBringsOnACollection(t *testing.T) {
	const batch, batches = 1 << 20, 200
	Pace(15, 8<<20)
	if count := collectionsDuring(func() {
		for range batches {
			held = append(held, make([]byte, batch))
			Keep(batch)
		}
	}); count != 0 {
		t.Errorf("%d collections while all was kept", count)
	}
	// A followed table is read anew each time that it grows.
	if count := collectionsDuring(func() {
		for i := range batches {
			Keep(-batch)
			held[i] = make([]byte, batch)
			Keep(batch)
		}
	}); count == 0 {
		t.Error("what was replaced was never collected")
	}
}
