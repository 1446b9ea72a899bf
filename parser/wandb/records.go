package wandb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/podium-ml/podium/series"
)

// The file is a LevelDB log: 32 KiB blocks of checksummed chunks, which join into records.
const (
	magic           = ":W&B\xe1\xbe\x00"
	blockSize       = 32 << 10
	chunkHeaderSize = 7
	maxRecord       = 64 << 20

	wholeChunk  = 1
	firstChunk  = 2
	middleChunk = 3
	lastChunk   = 4
)

var errNotWandB = errors.New("it does not start as a W&B run file does")

type recordReader struct {
	log   *series.Log
	visit func(record []byte)
	// pending is the record being joined, and pendingAt where it began, or -1.
	pending   []byte
	pendingAt int64
}

// readRecords calls visit with each intact record, and notes damage in log.
func readRecords(file *io.SectionReader, log *series.Log, visit func(record []byte)) error {
	r := recordReader{log: log, visit: visit, pendingAt: -1}
	buffer := make([]byte, min(file.Size(), 32*blockSize))
	for offset := int64(0); offset < file.Size(); offset += int64(len(buffer)) {
		buffer = buffer[:min(int64(len(buffer)), file.Size()-offset)]
		if n, err := file.ReadAt(buffer, offset); n < len(buffer) {
			return err
		}
		for start := 0; start < len(buffer); start += blockSize {
			block, at := buffer[start:min(start+blockSize, len(buffer))], offset+int64(start)
			if at == 0 {
				if len(block) < len(magic) || string(block[:len(magic)]) != magic {
					return errNotWandB
				}
				block, at = block[len(magic):], int64(len(magic))
			}
			r.readBlock(block, at)
		}
	}
	if r.pendingAt >= 0 {
		r.cutOff(r.pendingAt)
	}
	return nil
}

func (r *recordReader) cutOff(offset int64) {
	r.log.Unfinished = fmt.Sprintf("it is cut off in the record at byte %d; the rows before it were kept", offset)
}

func (r *recordReader) readBlock(block []byte, offset int64) {
	whole := (offset+int64(len(block)))%blockSize == 0
	for len(block) >= chunkHeaderSize {
		end := chunkHeaderSize + int(binary.LittleEndian.Uint16(block[4:]))
		if end > len(block) && !whole {
			break
		}
		// The checksum covers the type byte and the data.
		if end > len(block) || crc32.ChecksumIEEE(block[6:end]) != binary.LittleEndian.Uint32(block) {
			r.log.Damagef("the chunk at byte %d fails its checksum; bytes up to %d were left out", offset, offset+int64(len(block))-1)
			r.pendingAt = -1
			return
		}
		r.addChunk(block[6], block[chunkHeaderSize:end], offset)
		block, offset = block[end:], offset+int64(end)
	}
	if len(block) > 0 && !whole {
		r.cutOff(offset)
	}
}

func (r *recordReader) addChunk(kind byte, data []byte, offset int64) {
	switch {
	case kind == wholeChunk:
		r.pendingAt = -1
		r.visit(data)
	case kind == firstChunk:
		r.pending, r.pendingAt = append(r.pending[:0], data...), offset
	case r.pendingAt < 0:
		// The start of this record was lost to damage that is already noted.
	case len(r.pending) > maxRecord:
		r.log.Damagef("the record at byte %d is larger than %d MiB, and was left out", r.pendingAt, maxRecord>>20)
		r.pendingAt = -1
	case kind == middleChunk:
		r.pending = append(r.pending, data...)
	case kind == lastChunk:
		r.pending, r.pendingAt = append(r.pending, data...), -1
		r.visit(r.pending)
	}
}
