package tfevents

import (
	"bytes"
	"encoding/binary"
)

// word is eight bytes of a pattern. Its mask has the bits that are fixed.
type word struct{ want, mask uint64 }

// patternOf returns the pattern of those bits of data that are set in fixed.
func patternOf(data, fixed []byte) []word {
	pattern := make([]word, (len(data)+7)/8)
	for i := range pattern {
		var want, mask [8]byte
		copy(want[:], data[8*i:])
		copy(mask[:], fixed[8*i:])
		pattern[i] = word{binary.LittleEndian.Uint64(want[:]), binary.LittleEndian.Uint64(mask[:])}
	}
	return pattern
}

// matches reads whole words, and so up to seven bytes past the pattern's end.
func matches(data []byte, pattern []word) bool {
	var differs uint64
	for i, w := range pattern {
		differs |= (binary.LittleEndian.Uint64(data[8*i:]) ^ w.want) & w.mask
	}
	return differs == 0
}

// literal is bytes that must be there. As a pattern they are compared by words, and as a string, in WebAssembly, by bytes.
type literal struct {
	pattern []word
	size    int
}

func literalOf(data []byte) literal {
	return literal{patternOf(data, bytes.Repeat([]byte{0xff}, len(data))), len(data)}
}

// packedVarint closes the gaps that the continuation bits leave in the bytes of a varint.
func packedVarint(n uint64) int64 {
	n = n&0x007f007f007f007f | n&0x7f007f007f007f00>>1
	n = n&0x00003fff00003fff | n&0x3fff00003fff0000>>2
	return int64(n&0x000000000fffffff | n&0x0fffffff00000000>>4)
}

// indexIn returns where a part of a record is. The decoder's slices share the record's memory, so capacity tells.
func indexIn(record, part []byte) int { return cap(record) - cap(part) }
