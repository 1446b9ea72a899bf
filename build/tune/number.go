package tune

import (
	"encoding/binary"
)

// cutNumber takes an LEB128 number off the front. A signed one gets the right length, and a value of no use.
func cutNumber(data []byte) (value int, rest []byte) {
	for i := 0; ; i++ {
		if value |= int(data[i]&0x7f) << (7 * i); data[i] < 0x80 {
			return value, data[i+1:]
		}
	}
}

func cutSized(data []byte) (body, rest []byte) {
	size, rest := cutNumber(data)
	return rest[:size], rest[size:]
}

func appendNumber(out []byte, value int) []byte { return binary.AppendUvarint(out, uint64(value)) }

func appendSized(out, body []byte) []byte { return append(appendNumber(out, len(body)), body...) }
