package series

import (
	"math/bits"
	"slices"
)

// Builder collects points. Its zero value is ready for use.
type Builder struct {
	// open[:used] are the newest points.
	open   []Point
	used   int
	full   [][]Point
	sealed int
	// read, if set, is the share of the input that has been read, from which the points to come are foreseen.
	read *float64
}

// Add appends a point.
func (b *Builder) Add(point Point) {
	for !b.AddIfRoom(point) {
		b.grow()
	}
}

// AddIfRoom appends a point unless that takes a new block. Unlike Add it is inlined, which matters in the hottest loop.
func (b *Builder) AddIfRoom(point Point) bool {
	if b.used >= len(b.open) {
		return false
	}
	b.open[b.used] = point
	b.used++
	return true
}

// HasRoom reports whether AddIfRoom would succeed.
func (b *Builder) HasRoom() bool { return b.used < len(b.open) }

// grow adds a block, so that no point is ever moved to make room.
func (b *Builder) grow() {
	const smallest, largest = 16, 1 << 13
	if b.used > 0 {
		b.full, b.sealed = append(b.full, b.open), b.sealed+b.used
	}
	// A power of two of points fills one of the allocator's sizes exactly.
	size := uint(min(max(foreseen(b.sealed, b.read), smallest), largest))
	b.open, b.used = make([]Point, 1<<(bits.Len(size)-1)), 0
}

// foreseen returns how many more to make room for, when count have come from a share of the input, which may be unknown.
func foreseen(count int, read *float64) int {
	if read == nil || *read <= 0 {
		return count / 4
	}
	// A tag may stop at any time, so a forecast is trusted only so far.
	return int(float64(count) * min(max(1 / *read - 1, 0), 4))
}

// Trim gives back unused room, where there is enough of it to take a point past 27 bytes.
func (b *Builder) Trim() {
	if len(b.open)-b.used > b.Len()/8 {
		b.open = slices.Clone(b.open[:b.used])[:b.used]
	}
}

// Len returns the number of points added.
func (b *Builder) Len() int { return b.sealed + b.used }

// Points returns what was added so far.
func (b *Builder) Points() Points {
	return pointsOwning(slices.Concat(b.full, [][]Point{b.open[:b.used]}))
}
