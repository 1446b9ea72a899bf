// Package hdf5 reads how long an HDF5 file, such as Keras's .h5, should be.
// See "Disk Format: Level 0A" in the HDF5 File Format Specification.
package hdf5

import (
	"bytes"
	"encoding/binary"
)

// Is reports whether a file that starts with head is in this format.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("\x89HDF\r\n\x1a\n")) }

// superblocks says for each version where the width of an address stands, and where the addresses start.
var superblocks = map[byte]struct{ width, addresses int }{0: {13, 24}, 1: {13, 28}, 2: {9, 12}, 3: {9, 12}}

// IsCut reports whether a file of some size is shorter than its superblock says.
func IsCut(head []byte, size int64) bool {
	const versionAt, longest = 8, 28 + 3*8
	if len(head) < longest {
		return true
	}
	layout, known := superblocks[head[versionAt]]
	width := int(head[layout.width])
	if !known || width > 8 {
		return false
	}
	// The third address is that of the end of the file.
	var end [8]byte
	copy(end[:width], head[layout.addresses+2*width:])
	return binary.LittleEndian.Uint64(end[:]) > uint64(size)
}
