package sqlite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"maps"
)

// The layout is in https://www.sqlite.org/fileformat2.html.
const (
	headerSize = 100
	// versionsAt is where two bytes say whether the database has a write-ahead log: 2 if so, and 1 if not.
	versionsAt = 18
	// schemaCookieAt counts the changes to the tables' layout.
	schemaCookieAt = 40

	walHeaderSize, frameHeaderSize = 32, 24
	// walMagic has its lowest bit set where the checksums read words as big-endian.
	walMagic = 0x377f0682
)

// view is a database with the committed pages of its write-ahead log laid over it, as one file that needs no log.
// SQLite could do that only with shared memory and locks beside the user's file.
type view struct {
	db, wal  *io.SectionReader
	size     int64
	pageSize int64
	// frames maps a page, counted from 1, to the offset of its newest copy in wal.
	frames map[int64]int64
}

// newView leaves out what follows the last whole commit, as SQLite does after a crash.
func newView(db, wal *io.SectionReader) *view {
	v := &view{db: db, wal: wal, size: db.Size(), frames: map[int64]int64{}}
	in, header := bufio.NewReaderSize(io.NewSectionReader(wal, 0, wal.Size()), 64<<10), make([]byte, walHeaderSize)
	if _, err := io.ReadFull(in, header); err != nil || binary.BigEndian.Uint32(header)&^1 != walMagic {
		return v
	}
	sum := checksum{order: binary.LittleEndian}
	if header[3]&1 != 0 {
		sum.order = binary.BigEndian
	}
	pageSize := int64(binary.BigEndian.Uint32(header[8:]))
	if sum.add(header[:24]); !sum.is(header[24:]) || pageSize < 512 || pageSize > 1<<16 || pageSize&(pageSize-1) != 0 {
		return v
	}
	v.pageSize = pageSize
	pending, frame := map[int64]int64{}, make([]byte, frameHeaderSize+pageSize)
	for offset := int64(walHeaderSize); ; offset += int64(len(frame)) {
		// Frames with another salt are left over from before the log was last started again.
		if _, err := io.ReadFull(in, frame); err != nil || !bytes.Equal(frame[8:16], header[16:24]) {
			return v
		}
		sum.add(frame[:8])
		if sum.add(frame[frameHeaderSize:]); !sum.is(frame[16:]) {
			return v
		}
		pending[int64(binary.BigEndian.Uint32(frame))] = offset + frameHeaderSize
		if pages := int64(binary.BigEndian.Uint32(frame[4:])); pages > 0 {
			maps.Copy(v.frames, pending)
			clear(pending)
			v.size = min(pages*pageSize, db.Size()+wal.Size())
		}
	}
}

func (v *view) ReadAt(p []byte, offset int64) (int, error) {
	for done := 0; done < len(p); {
		at, from, part := offset+int64(done), v.db, p[done:]
		if len(v.frames) > 0 {
			part = part[:min(int64(len(part)), v.pageSize-at%v.pageSize)]
			if start, ok := v.frames[at/v.pageSize+1]; ok {
				at, from = start+at%v.pageSize, v.wal
			}
		}
		// A page beyond the file's end that the log does not hold either was freed, and is never looked at.
		stored := part[:max(0, min(int64(len(part)), from.Size()-at))]
		if n, err := from.ReadAt(stored, at); n < len(stored) {
			return done + n, err
		}
		clear(part[len(stored):])
		done += len(part)
	}
	for at := max(versionsAt, offset); at < min(versionsAt+2, offset+int64(len(p))); at++ {
		p[at-offset] = 1
	}
	return len(p), nil
}

// lacksWAL reports whether everything that was ever written is in a log that is not here.
func (v *view) lacksWAL() bool {
	header := headOf(v.db, headerSize)
	return len(v.frames) == 0 && header[versionsAt] == 2 && binary.BigEndian.Uint32(header[schemaCookieAt:]) == 0
}

// headOf returns the first bytes of a file, with zeros for those that cannot be read. Reading the rest meets the same error.
func headOf(file io.ReaderAt, size int) []byte {
	head := make([]byte, size)
	_, _ = file.ReadAt(head, 0)
	return head
}

// checksum runs on through the log's header and all its frames.
type checksum struct {
	order         binary.ByteOrder
	first, second uint32
}

func (c *checksum) add(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		c.first += c.order.Uint32(data) + c.second
		c.second += c.order.Uint32(data[4:]) + c.first
	}
}

func (c *checksum) is(stored []byte) bool {
	return c.first == binary.BigEndian.Uint32(stored) && c.second == binary.BigEndian.Uint32(stored[4:])
}
