package tune

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Data makes a module compress a sixth better.
// The linker cuts the initial memory into 100,000 segments to skip zeros, which gzip would do for free,
// and it has no flag to leave out names and line numbers. A crash then logs its message but no useful
// stack; the CLI, on the same files, gives one.
func Data(wasm []byte) ([]byte, error) {
	return rewriteSection(wasm, dataSection, func(section []byte) ([]byte, error) {
		memory := joinSegments(section)
		if err := dropTraceTables(memory); err != nil {
			return nil, err
		}
		// One segment, for memory 0, at offset 0.
		return appendSized([]byte{1, 0, opI32Const, 0, opEnd}, memory), nil
	})
}

// joinSegments returns the memory that a data section describes.
func joinSegments(section []byte) []byte {
	next := func(skip int) int {
		var value int
		value, section = cutNumber(section[skip:])
		return value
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

// dropTraceTables zeroes what maps code to names, files and lines. The runtime takes an offset of 0 for "unknown".
// The layout is that of pcHeader and _func in Go's runtime, which the table's magic number pins.
func dropTraceTables(memory []byte) error {
	const (
		magic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
		// Offsets in the header.
		functionCount, namesAt, valuesAt, functionsAt = 8, 32, 56, 64
		// Offsets in a function's entry.
		name, stackSizes, fileAndLine, tableCount, unitAndStartLine, tables = 4, 16, 20, 28, 32, 44
	)
	start := bytes.Index(memory, []byte(magic))
	if start < 0 || bytes.Count(memory, []byte(magic)) > 1 {
		return errors.New("this Go release lays out its function table differently; update build/tune/data.go")
	}
	le := binary.LittleEndian
	header := memory[start:]
	at := func(field int) uint64 { return le.Uint64(header[field:]) }
	functions, original := header[at(functionsAt):], bytes.Clone(header[:at(functionsAt)])
	clear(header[at(namesAt):at(functionsAt)])
	// A name or a table ends at its first zero byte after the first.
	restore := func(from uint64) { copy(header[from:], original[from:][:1+bytes.IndexByte(original[from+1:], 0)]) }
	keep := func(offset uint32) {
		if offset != 0 {
			restore(at(valuesAt) + uint64(offset))
		}
	}
	for i := range at(functionCount) {
		function := functions[le.Uint32(functions[8*i+4:]):]
		// The runtime tells its own goroutines by their names.
		if from := at(namesAt) + uint64(le.Uint32(function[name:])); bytes.HasPrefix(original[from:], []byte("runtime.")) {
			restore(from)
		} else {
			clear(function[name:][:4])
		}
		keep(le.Uint32(function[stackSizes:]))
		for table := range le.Uint32(function[tableCount:]) {
			keep(le.Uint32(function[tables+4*table:]))
		}
		clear(function[fileAndLine:][:8])
		clear(function[unitAndStartLine:][:8])
	}
	return nil
}
