package tfevents

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"github.com/podium-ml/podium/series"
)

// A log repeats a few records that differ only in time, step and values, or in the content of a sample. The general
// decoder teaches the cache each such shape; a record whose other bytes are equal, and whose numbers pass their checksum,
// is then read by offsets. Anything else goes back to the general decoder, so the cache never changes a result.
//
// The code is flat and unrolled because calls and loops are dear in WebAssembly.

const (
	timeAt = headerSize + 1
	stepAt = timeAt + 8 + 1
	// maxSpread is the longest payload whose checksum comes from spreadTables.
	maxSpread = 240
	// headSize is how much of any record is looked at without a bounds check. The window has that much slack.
	headSize = 256 + 8
)

type shape struct {
	size int
	// The pattern's head covers 64 bytes, which is all of most records, and its tail the rest.
	head [8]word
	tail []word
	// first is the first value; others are the rest.
	first    slot
	others   []slot
	stepMask uint64
	// blankCRC is the payload's checksum with step, value and the time's lower half zeroed. era is the upper half,
	// which changes only every 17 minutes.
	blankCRC, era uint32
	// The spread tables are for the time, the step's key and the step, and for the value.
	// They are nil unless the record is short and has one value.
	headSpread  *[17][256]uint32
	valueSpread *[8][256]uint32
	// outline is set for records that differ in length. The fields above are then unused.
	outline *outline
	// next is the shape that followed this one last time.
	next *shape
	// tagAt is where its first tag starts.
	tagAt uint8
}

type slot struct {
	at int
	// mask keeps four bytes of a float32, or all eight of a float64.
	mask   uint64
	column *series.Column
}

func (s *slot) value(bits uint64) float64 {
	if s.mask == math.MaxUint64 {
		return math.Float64frombits(bits)
	}
	return float64(math.Float32frombits(uint32(bits)))
}

type shapeCache struct {
	byFirstTag map[string]*shape
	// recent is in front of that map, which is slow in WebAssembly, for logs whose tags come in no order.
	recent [256]*shape
	last   *shape
	// offered counts the records that the general decoder has read, and studied those whose shape was worked out.
	offered, studied int
	// disabled lets tests compare the cache with the general decoder.
	disabled bool
}

// spreadTables[i][b] is what byte b adds to a CRC when maxSpread-1-i bytes follow it. A CRC is
// linear, so a record's checksum is its shape's blank one plus the terms of the few bytes that vary.
var spreadTables [maxSpread + 16][256]uint32

var fillSpreadTables = sync.OnceFunc(func() {
	for b := range 256 {
		term := castagnoli[b]
		for i := maxSpread - 1; i >= 0; i-- {
			spreadTables[i][b] = term
			term = castagnoli[byte(term)] ^ term>>8
		}
	}
})

// learn remembers the shape of a record that the general decoder has just read into e.
func (c *shapeCache) learn(record []byte, e *event) {
	_, tag := firstValue(record[headerSize:])
	if c.disabled || tag == nil || e.start {
		return
	}
	// Studying costs many times what decoding does, so a log whose shapes do not last gets only a share of it.
	const shapesPerTag, share = 8, 17
	if c.offered++; c.studied > shapesPerTag*(len(c.byFirstTag)+1)+c.offered/share {
		return
	}
	c.studied++
	fillSpreadTables()
	var s *shape
	if holdsOnlyFloats(record, e) {
		s = newShape(record, e)
	} else if o := newOutline(record, e); o != nil {
		s = &shape{outline: o}
	} else {
		return
	}
	s.tagAt = uint8(indexIn(record, tag))
	if c.byFirstTag == nil {
		c.byFirstTag = map[string]*shape{}
	}
	c.byFirstTag[string(tag)] = s
	if s.next = s; c.last != nil {
		c.last.next = s
	}
	c.last = s
}

// holdsOnlyFloats reports whether a record is a time, perhaps a step, and plain floats.
func holdsOnlyFloats(record []byte, e *event) bool {
	return len(e.values) > 0 && indexIn(record, e.timeBytes) == timeAt &&
		len(e.stepBytes) <= 8 && (e.stepBytes == nil || indexIn(record, e.stepBytes) == stepAt) &&
		!slices.ContainsFunc(e.values, func(v value) bool { return v.floatBytes == nil })
}

func newShape(record []byte, e *event) *shape {
	end := len(record) - footerSize
	s := &shape{size: len(record)}
	fixed := make([]byte, end)
	for i := range end {
		fixed[i] = 0xff
	}
	clear(fixed[timeAt : timeAt+8])
	for i := range e.stepBytes {
		fixed[stepAt+i] = 0x80 // The continuation bits fix the varint's length.
		s.stepMask |= 0x7f << (8 * i)
	}
	for i := range e.values {
		v := &e.values[i]
		found := slot{indexIn(record, v.floatBytes), math.MaxUint64 >> (64 - 8*len(v.floatBytes)), v.column}
		if clear(fixed[found.at:][:len(v.floatBytes)]); i == 0 {
			s.first = found
		} else {
			s.others = append(s.others, found)
		}
	}
	blank := make([]byte, len(fixed))
	for i, b := range record[:end] {
		blank[i] = b & fixed[i]
	}
	pattern := patternOf(blank, fixed)
	s.tail = pattern[copy(s.head[:], pattern):]
	if length := end - headerSize; length <= maxSpread && s.others == nil {
		tables := spreadTables[maxSpread-length:]
		s.blankCRC = crc32.Checksum(blank[headerSize:end], castagnoli)
		s.headSpread, s.valueSpread = (*[17][256]uint32)(tables[timeAt-headerSize:]), (*[8][256]uint32)(tables[s.first.at-headerSize:])
	}
	return s
}

// tagHash looks at both ends of a record's first tag, supposing that it starts at tagAt. A wrong guess only costs time.
func tagHash(head *[headSize]byte, tagAt uint8) uint8 {
	last := tagAt + head[tagAt-1] - 8
	ends := binary.LittleEndian.Uint64(head[last:]) + 31*binary.LittleEndian.Uint64(head[min(tagAt, last):])
	return uint8(ends * 0x9e3779b97f4a7c15 >> 56)
}

// consume reads records of known shapes that start within the first limit bytes of data, and returns their length.
// Data is at offset in the file. There must be headSize bytes of capacity past the end of data.
func (c *shapeCache) consume(data []byte, offset, limit int64) int {
	if c.last == nil {
		return 0
	}
	stop := int(min(limit, int64(len(data))))
	at, last := 0, c.last
	for {
		at, last = c.follow(data, offset, at, stop, last)
		if at >= stop || len(data)-at < headerSize {
			break
		}
		_, tag := firstValue(data[at+headerSize:])
		s := c.byFirstTag[string(tag)]
		if s == nil || s == last.next {
			break
		}
		last.next, c.recent[tagHash((*[headSize]byte)(data[at:at+headSize]), s.tagAt)] = s, s
	}
	c.last = last
	return at
}

// follow reads records for as long as each has the shape that followed the one before last time, or a recent one.
func (c *shapeCache) follow(data []byte, offset int64, at, stop int, last *shape) (int, *shape) {
	for s := last.next; at < stop; {
		end, final, quick := at, s, s.isQuick()
		switch {
		case s.outline != nil:
			end += s.outline.read(data[at:], offset+int64(at))
		case quick:
			end, final = s.readQuickly(data, at, stop)
		default:
			end += s.read(data[at:])
		}
		if end > at {
			tried := quick && final.next.isQuick()
			if last.next, at, last, s = s, end, final, final.next; !tried {
				continue
			}
		} else if s != last.next {
			break
		}
		guess := c.recent[tagHash((*[headSize]byte)(data[at:at+headSize]), last.tagAt)]
		if guess == nil || guess == s {
			break
		}
		s = guess
	}
	return at, last
}

// isQuick reports whether a record of the shape is short, and has one value, for which there is room.
func (s *shape) isQuick() bool { return s.headSpread != nil && s.first.column.HasRoom() }

// readQuickly reads records for as long as they have the expected quick shapes, from s on. It returns their end, and the last shape.
// Its loop makes no call, since Go would then keep the variables in memory.
func (s *shape) readQuickly(data []byte, at, stop int) (end int, last *shape) {
	le := binary.LittleEndian
	for at < stop && at+s.size <= len(data) && s.headSpread != nil {
		head, t, u := (*[headSize]byte)(data[at:at+headSize]), s.headSpread, s.valueSpread
		p := &s.head
		differs := (le.Uint64(head[0:])^p[0].want)&p[0].mask | (le.Uint64(head[8:])^p[1].want)&p[1].mask |
			(le.Uint64(head[16:])^p[2].want)&p[2].mask | (le.Uint64(head[24:])^p[3].want)&p[3].mask
		if differs != 0 {
			break
		}
		differs = (le.Uint64(head[32:])^p[4].want)&p[4].mask | (le.Uint64(head[40:])^p[5].want)&p[5].mask |
			(le.Uint64(head[48:])^p[6].want)&p[6].mask | (le.Uint64(head[56:])^p[7].want)&p[7].mask
		for i, w := range s.tail {
			differs |= (le.Uint64(head[uint8(64+8*i):]) ^ w.want) & w.mask
		}
		if differs != 0 {
			break
		}
		time, step := le.Uint64(head[timeAt:]), le.Uint64(head[stepAt:])&s.stepMask
		value := le.Uint64(head[uint8(s.first.at):]) & s.first.mask
		// Zeros add nothing. The tests for them also keep the compiler from starting all lookups at once, and running out of registers.
		if change := uint32(time>>32) ^ s.era; change != 0 {
			s.blankCRC ^= t[4][byte(change)] ^ t[5][byte(change>>8)] ^ t[6][byte(change>>16)] ^ t[7][byte(change>>24)]
			s.era ^= change
		}
		crc := s.blankCRC ^ t[0][byte(time)] ^ t[1][byte(time>>8)] ^ t[2][byte(time>>16)] ^ t[3][byte(time>>24)]
		if step != 0 {
			crc ^= t[9][byte(step)] ^ t[10][byte(step>>8)] ^ t[11][byte(step>>16)] ^ t[12][byte(step>>24)]
		}
		if value != 0 {
			crc ^= u[0][byte(value)] ^ u[1][byte(value>>8)] ^ u[2][byte(value>>16)] ^ u[3][byte(value>>24)]
		}
		if (step|value)>>32 != 0 {
			crc ^= t[13][byte(step>>32)] ^ t[14][byte(step>>40)] ^ t[15][byte(step>>48)] ^ t[16][byte(step>>56)] ^
				u[4][byte(value>>32)] ^ u[5][byte(value>>40)] ^ u[6][byte(value>>48)] ^ u[7][byte(value>>56)]
		}
		if mask(crc) != le.Uint32(head[uint8(s.size-footerSize):]) {
			break
		}
		point := series.Point{Step: packedVarint(step), Time: math.Float64frombits(time), Value: s.first.value(value)}
		if !s.first.column.AddIfRoom(point) {
			break
		}
		at, last, s = at+s.size, s, s.next
	}
	return at, last
}

// read takes the record that data starts with, and returns its size. It is 0 for a record of another shape.
func (s *shape) read(data []byte) int {
	le := binary.LittleEndian
	if s.size > len(data) || !matches(data[:64], s.head[:]) || !matches(data[64:s.size+64], s.tail) || !payloadIntact(data[:s.size]) {
		return 0
	}
	point := series.Point{
		Step: packedVarint(le.Uint64(data[stepAt:]) & s.stepMask), Time: math.Float64frombits(le.Uint64(data[timeAt:])),
		Value: s.first.value(le.Uint64(data[s.first.at:])),
	}
	s.first.column.Add(point)
	for i := range s.others {
		slot := &s.others[i]
		if point.Value = slot.value(le.Uint64(data[slot.at:])); !slot.column.AddIfRoom(point) {
			slot.column.Add(point)
		}
	}
	return s.size
}
