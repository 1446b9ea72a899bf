package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// shrink makes Go's WebAssembly output compress a sixth better, without touching its code.
// The linker cuts the initial memory into 100,000 segments to skip zeros, which gzip would do for free,
// and it has no flag to leave out line numbers. Crash logs still name functions.
func shrink(wasm []byte) ([]byte, error) {
	const preamble, dataSection = 8, 11
	out := bytes.Clone(wasm[:preamble])
	for rest := wasm[preamble:]; len(rest) > 0; {
		id := rest[0]
		size, n := binary.Uvarint(rest[1:])
		body := rest[1+n:][:size]
		if rest = rest[1+n+len(body):]; id == dataSection {
			memory := joinSegments(body)
			if err := dropLineTables(memory); err != nil {
				return nil, err
			}
			// One segment, for memory 0, at "i32.const 0; end".
			body = append(binary.AppendUvarint([]byte{1, 0, 0x41, 0, 0x0b}, uint64(len(memory))), memory...)
		}
		out = append(binary.AppendUvarint(append(out, id), uint64(len(body))), body...)
	}
	return out, nil
}

// joinSegments returns the memory that a data section describes.
func joinSegments(section []byte) []byte {
	next := func(skip int) int {
		value, n := binary.Uvarint(section[skip:])
		section = section[skip+n:]
		return int(value)
	}
	var memory []byte
	for range next(0) {
		offset := next(2)
		length := next(1)
		memory = append(memory, make([]byte, max(0, offset+length-len(memory)))...)
		section = section[copy(memory[offset:], section[:length]):]
	}
	return memory
}

// dropLineTables zeroes what maps code to files and lines. The runtime takes an offset of 0 for "unknown".
// The layout is that of pcHeader and _func in Go's runtime, which the table's magic number pins.
func dropLineTables(memory []byte) error {
	const (
		magic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
		// Offsets in the header.
		functionCount, unitsAt, valuesAt, functionsAt = 8, 40, 56, 64
		// Offsets in a function's entry.
		stackSizes, fileAndLine, tableCount, unitAndStartLine, tables = 16, 20, 28, 32, 44
	)
	if bytes.Count(memory, []byte(magic)) != 1 {
		return errors.New("this Go release lays out its function table differently; update build/shrink.go")
	}
	le := binary.LittleEndian
	header := memory[bytes.Index(memory, []byte(magic)):]
	values, functions := header[le.Uint64(header[valuesAt:]):le.Uint64(header[functionsAt:])], header[le.Uint64(header[functionsAt:]):]
	original := bytes.Clone(values)
	clear(header[le.Uint64(header[unitsAt:]):le.Uint64(header[functionsAt:])])
	keep := func(offset uint32) {
		// A table ends at its first zero byte after the first.
		if offset != 0 {
			copy(values[offset:], original[offset:][:1+bytes.IndexByte(original[offset+1:], 0)])
		}
	}
	for i := range le.Uint64(header[functionCount:]) {
		function := functions[le.Uint32(functions[8*i+4:]):]
		keep(le.Uint32(function[stackSizes:]))
		for table := range le.Uint32(function[tableCount:]) {
			keep(le.Uint32(function[tables+4*table:]))
		}
		clear(function[fileAndLine:][:8])
		clear(function[unitAndStartLine:][:8])
	}
	return nil
}
