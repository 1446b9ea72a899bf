package tune

// joinSegments joins the module's initial memory into one segment. The linker cuts it into 100,000 in order to skip zeros,
// which gzip does for free, while the segments' headers cost 6% of the download.
func joinSegments(section []byte) []byte {
	// A segment is its memory, i32.const, its offset, end, and its bytes.
	var memory []byte
	count, rest := cutNumber(section)
	for range count {
		var offset int
		var content []byte
		offset, rest = cutNumber(rest[2:])
		content, rest = cutSized(rest[1:])
		memory = append(memory, make([]byte, max(0, offset+len(content)-len(memory)))...)
		copy(memory[offset:], content)
	}
	return appendSized([]byte{1, 0, opI32Const, 0, opEnd}, memory)
}
