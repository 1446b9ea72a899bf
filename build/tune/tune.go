// Package tune makes a module from Go's WebAssembly linker faster and smaller, without changing what it computes.
package tune

import (
	"bytes"
)

const codeSection, dataSection = 10, 11

// Module returns a module tuned.
func Module(wasm []byte) ([]byte, error) {
	const preamble = 8
	out := bytes.Clone(wasm[:preamble])
	for rest := wasm[preamble:]; len(rest) > 0; {
		id := rest[0]
		var section []byte
		var err error
		switch section, rest = cutSized(rest[1:]); id {
		case codeSection:
			section, err = rewriteFunctions(section)
		case dataSection:
			section = joinSegments(section)
		}
		if err != nil {
			return nil, err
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
		locals, code = shareReturnBase(locals, foldStackOffsets(returnToUnwind(shortenJumps(code))))
		body = bytes.Clone(locals)
		for _, i := range code {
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
