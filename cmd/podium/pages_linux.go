package main

import (
	"runtime"
	"syscall"
)

// useHugePages spares ten million points their page faults, which take a quarter of a load where Linux gives huge
// pages only on request. Go makes no such request, so the heap is grown by a stretch that is marked, and freed untouched.
func useHugePages() {
	_ = syscall.Madvise(make([]byte, 256<<20), syscall.MADV_HUGEPAGE) // A refusal only costs the gain.
	runtime.GC()
}
