// Package tune makes a module from Go's WebAssembly linker faster and smaller, without changing what it computes.
package tune

import (
	"bytes"
	"encoding/binary"
)

const codeSection, dataSection = 10, 11

// rewriteSection returns the module with one section's contents replaced.
func rewriteSection(wasm []byte, section byte, rewrite func([]byte) ([]byte, error)) ([]byte, error) {
	const preamble = 8
	out := bytes.Clone(wasm[:preamble])
	for rest := wasm[preamble:]; len(rest) > 0; {
		id := rest[0]
		var body []byte
		if body, rest = cutSized(rest[1:]); id == section {
			var err error
			if body, err = rewrite(body); err != nil {
				return nil, err
			}
		}
		out = appendSized(append(out, id), body)
	}
	return out, nil
}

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
