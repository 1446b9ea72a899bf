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
