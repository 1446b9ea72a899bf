// Package crc puts a short cut in front of hash/crc32, for WebAssembly, which has no instruction for it.
package crc

import (
	"encoding/binary"
	"hash/crc32"
	"runtime"
)

// Consume is crc32.Update for a zip's CRC. It may overwrite data.
func Consume(crc uint32, data []byte) uint32 {
	if runtime.GOARCH == "wasm" {
		return fold(crc, data)
	}
	return crc32.Update(crc, crc32.IEEETable, data)
}

// The CRC's polynomial divides x^300 + x^155 + x^117 + x^89 + 1, and so does any square of that. So a word can be
// taken out of a message and XORed into those this many bytes later, and the CRC stays the same.
const lagA, lagB, lagC, reach = 8 * 145, 8 * 183, 8 * 211, 8 * 300

// block is shorter than every lag, so no word in it depends on another.
type block = [1024]byte

// fold moves all of a message into its last words, and leaves those to the library.
func fold(crc uint32, data []byte) uint32 {
	const size = len(block{})
	blocks := (len(data) - 2*reach) / size
	if blocks <= 0 {
		return crc32.Update(crc, crc32.IEEETable, data)
	}
	le, end := binary.LittleEndian, reach+blocks*size
	le.PutUint32(data, le.Uint32(data)^^crc)
	gatherEdge(data, 0, end)
	for at := reach; at < end; at += size {
		gather((*block)(data[at:]), (*block)(data[at-lagA:]), (*block)(data[at-lagB:]), (*block)(data[at-lagC:]), (*block)(data[at-reach:]))
	}
	gatherEdge(data, end, end)
	return crc32.Update(^uint32(0), crc32.IEEETable, data[end:])
}

// gather takes four words a round, so that one check of bounds serves them all.
func gather(to, a, b, c, d *block) {
	le := binary.LittleEndian
	for i := 0; i < len(to); i += 32 {
		to, a, b, c, d := (*[32]byte)(to[i:]), (*[32]byte)(a[i:]), (*[32]byte)(b[i:]), (*[32]byte)(c[i:]), (*[32]byte)(d[i:])
		le.PutUint64(to[0:], le.Uint64(to[0:])^le.Uint64(a[0:])^le.Uint64(b[0:])^le.Uint64(c[0:])^le.Uint64(d[0:]))
		le.PutUint64(to[8:], le.Uint64(to[8:])^le.Uint64(a[8:])^le.Uint64(b[8:])^le.Uint64(c[8:])^le.Uint64(d[8:]))
		le.PutUint64(to[16:], le.Uint64(to[16:])^le.Uint64(a[16:])^le.Uint64(b[16:])^le.Uint64(c[16:])^le.Uint64(d[16:]))
		le.PutUint64(to[24:], le.Uint64(to[24:])^le.Uint64(a[24:])^le.Uint64(b[24:])^le.Uint64(c[24:])^le.Uint64(d[24:]))
	}
}

// gatherEdge is gather for the bytes that only some lags reach from those before end.
func gatherEdge(data []byte, start, end int) {
	le := binary.LittleEndian
	for at := start; at < start+reach; at += 8 {
		for _, lag := range [...]int{lagA, lagB, lagC, reach} {
			if from := at - lag; from >= 0 && from < end {
				le.PutUint64(data[at:], le.Uint64(data[at:])^le.Uint64(data[from:]))
			}
		}
	}
}
