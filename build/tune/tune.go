// Package tune makes a module from Go's WebAssembly linker faster, without changing what it computes.
package tune

import (
	"bytes"
)

const codeSection = 10

// Jumps returns a module in which each jump is a direct branch.
func Jumps(wasm []byte) ([]byte, error) {
	const preamble = 8
	out := bytes.Clone(wasm[:preamble])
	for rest := wasm[preamble:]; len(rest) > 0; {
		id := rest[0]
		var section []byte
		if section, rest = cutSized(rest[1:]); id == codeSection {
			var err error
			if section, err = rewriteFunctions(section); err != nil {
				return nil, err
			}
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func rewriteFunctions(section []byte) ([]byte, error) {
	count, rest := cutNumber(section)
	out := appendNumber(nil, count)
	for range count {
		var body []byte
		body, rest = cutSized(rest)
		locals, encoded := cutLocals(body)
		code, err := decode(encoded)
		if err != nil {
			return nil, err
		}
		body = bytes.Clone(locals)
		for _, i := range shortenJumps(code) {
			body = append(body, i...)
		}
		out = appendSized(out, body)
	}
	return out, nil
}

func cutLocals(body []byte) (locals, code []byte) {
	groups, code := cutNumber(body)
	for range groups {
		_, code = cutNumber(code)
		code = code[1:]
	}
	return body[:len(body)-len(code)], code
}
