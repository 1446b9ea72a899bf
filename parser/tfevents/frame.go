package tfevents

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// A record is its payload's length, a checksum of the length, the payload, and a checksum of the payload.
const (
	headerSize = 12
	footerSize = 4
	frameSize  = headerSize + footerSize
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func mask(crc uint32) uint32 { return bits.RotateLeft32(crc, -15) + 0xa282ead8 }

func payloadLength(header []byte) (length uint64, ok bool) {
	return binary.LittleEndian.Uint64(header),
		mask(crc32.Checksum(header[:8], castagnoli)) == binary.LittleEndian.Uint32(header[8:])
}

func payloadIntact(record []byte) bool {
	end := len(record) - footerSize
	return mask(crc32.Checksum(record[headerSize:end], castagnoli)) == binary.LittleEndian.Uint32(record[end:])
}

// nextHeader returns the first offset in [from, to) with a valid header for less than 4 GiB, or to.
func (w *window) nextHeader(from, to int64) int64 {
	for from < to {
		chunk := w.peek(from, 64<<10)
		if len(chunk) < headerSize {
			break
		}
		i := 0
		for i+headerSize <= len(chunk) {
			length := binary.LittleEndian.Uint64(chunk[i:])
			if length == 0 {
				i += 5 // No length in range can start within the first five of eight zeros.
				continue
			}
			if length>>32 == 0 {
				if _, ok := payloadLength(chunk[i:]); ok {
					return min(from+int64(i), to)
				}
			}
			i++
		}
		from += int64(i)
	}
	return to
}
