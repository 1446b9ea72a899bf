package manifest

import (
	"fmt"
	"hash/crc32"
	"io"
)

// A manifest's spot check is the CRC-32 of this many blocks, spread evenly from a file's start to its end. It is a stored format.
const spots, spotSize = 8, 4096

// SpotCheck returns a checksum that tells a file from another run's of the same size, without reading all of it.
// It is "" for a file that cannot be read.
func SpotCheck(file *io.SectionReader) string {
	count, length := int64(spots), int64(spotSize)
	if file.Size() <= count*length {
		count, length = 1, file.Size()
	}
	sum, block := crc32.NewIEEE(), make([]byte, length)
	for i := range count {
		start := (file.Size() - length) * i / max(count-1, 1)
		if _, err := io.ReadFull(io.NewSectionReader(file, start, length), block); err != nil {
			return ""
		}
		sum.Write(block)
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}
