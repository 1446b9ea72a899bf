package tfevents

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"sync"

	"github.com/podium-ml/podium/series"
)

// A log repeats a few records that differ only in time, step and values. The general decoder teaches
// the cache each such shape; a record whose other bytes are equal, and whose checksum holds, is then
// read by offsets. Anything else goes back to the general decoder, so the cache never changes a result.
//
// The code is flat and unrolled because calls and loops are dear in WebAssembly.

const (
	timeAt = headerSize + 1
	stepAt = timeAt + 8 + 1
	// maxSpread is the longest payload whose checksum comes from spreadTables.
	maxSpread = 256
)

type shape struct {
	// size is the record's length; span is how far reading it may reach.
	size, span int
	pattern    []patternBlock
	stepMask   uint64
	slots      []slot
	// blankCRC is the payload's checksum with time, step and values zeroed.
	blankCRC uint32
	// spread holds the tables for the time's bytes, the step's key, and the step's bytes. It is nil for a long payload.
	spread *[17][256]uint32
	// next is the shape that followed this one last time.
	next *shape
}

type patternBlock struct{ want, mask [4]uint64 }

type slot struct {
	at     int
	wide   bool
	spread *[8][256]uint32
	column *series.Column
}

type shapeCache struct {
	byFirstTag map[string]*shape
	last       *shape
	// disabled lets tests compare the cache with the general decoder.
	disabled bool
}

// spreadTables()[i][b] is what byte b adds to a CRC when maxSpread-1-i bytes follow it. A CRC is
// linear, so a record's checksum is its shape's blank one plus the terms of the few bytes that vary.
var spreadTables = sync.OnceValue(func() *[maxSpread + 16][256]uint32 {
	tables := new([maxSpread + 16][256]uint32)
	for b := range 256 {
		term := castagnoli[b]
		for i := maxSpread - 1; i >= 0; i-- {
			tables[i][b] = term
			term = castagnoli[byte(term)] ^ term>>8
		}
	}
	return tables
})

// learn remembers the shape of a record that the general decoder has just read into e.
func (c *shapeCache) learn(record []byte, e *event) {
	// The decoder's slices share the record's memory, so capacity gives their place.
	place := func(part []byte) int { return cap(record) - cap(part) }
	_, tag := firstValue(record[headerSize:])
	if c.disabled || tag == nil || e.start || len(e.values) == 0 || place(e.timeBytes) != timeAt ||
		len(e.stepBytes) > 8 || e.stepBytes != nil && place(e.stepBytes) != stepAt {
		return
	}
	for i := range e.values {
		if e.values[i].floatBytes == nil {
			return
		}
	}

	end := len(record) - footerSize
	blocks := (end + 31) / 32
	s := &shape{size: len(record), span: blocks*32 + 8, pattern: make([]patternBlock, blocks)}
	fixed := make([]byte, blocks*32)
	for i := range end {
		fixed[i] = 0xff
	}
	clear(fixed[timeAt : timeAt+8])
	for i := range e.stepBytes {
		fixed[stepAt+i] = 0x80 // The continuation bits fix the varint's length.
		s.stepMask |= 0x7f << (8 * i)
	}
	tables := spreadTables()[max(0, maxSpread-(end-headerSize)):]
	if end-headerSize <= maxSpread {
		s.spread = (*[17][256]uint32)(tables[timeAt-headerSize:])
	}
	for i := range e.values {
		v := &e.values[i]
		at := place(v.floatBytes)
		clear(fixed[at : at+len(v.floatBytes)])
		s.slots = append(s.slots, slot{at: at, wide: len(v.floatBytes) == 8, column: v.column})
		if s.spread != nil {
			s.slots[i].spread = (*[8][256]uint32)(tables[at-headerSize:])
		}
	}
	s.setPattern(record[:end], fixed)

	if c.byFirstTag == nil {
		c.byFirstTag = map[string]*shape{}
	}
	c.byFirstTag[string(tag)] = s
	if s.next = s; c.last != nil {
		c.last.next = s
	}
	c.last = s
}

func (s *shape) setPattern(record, fixed []byte) {
	blank := make([]byte, len(fixed))
	for i, b := range record {
		blank[i] = b & fixed[i]
	}
	s.blankCRC = crc32.Checksum(blank[headerSize:len(record)], castagnoli)
	for word := range len(fixed) / 8 {
		block := &s.pattern[word/4]
		block.want[word%4] = binary.LittleEndian.Uint64(blank[8*word:])
		block.mask[word%4] = binary.LittleEndian.Uint64(fixed[8*word:])
	}
}

// consume reads records of known shapes that start within the first limit bytes of data, and returns their length.
func (c *shapeCache) consume(data []byte, limit int64) int {
	if c.last == nil {
		return 0
	}
	stop := int(min(limit, int64(len(data))))
	at, last := 0, c.last
	for {
		at, last = follow(data, at, stop, last)
		if at >= stop || len(data)-at < headerSize {
			break
		}
		_, tag := firstValue(data[at+headerSize:])
		s := c.byFirstTag[string(tag)]
		if s == nil || s == last.next {
			break
		}
		last.next = s
	}
	c.last = last
	return at
}

// follow reads records for as long as each has the shape that followed the one before last time.
func follow(data []byte, at, stop int, last *shape) (int, *shape) {
	le := binary.LittleEndian
	for at < stop {
		s := last.next
		record := data[at:]
		if len(record) < s.span {
			break
		}
		var differs uint64
		for i := range s.pattern {
			p, b := &s.pattern[i], (*[32]byte)(record[32*i:])
			differs |= (le.Uint64(b[0:])^p.want[0])&p.mask[0] | (le.Uint64(b[8:])^p.want[1])&p.mask[1] |
				(le.Uint64(b[16:])^p.want[2])&p.mask[2] | (le.Uint64(b[24:])^p.want[3])&p.mask[3]
		}
		if differs != 0 {
			break
		}
		head := (*[32]byte)(record)
		time, step := le.Uint64(head[timeAt:]), le.Uint64(head[stepAt:])&s.stepMask

		if t := s.spread; t == nil {
			if !payloadIntact(record[:s.size]) {
				break
			}
		} else {
			crc := s.blankCRC ^
				t[0][byte(time)] ^ t[1][byte(time>>8)] ^ t[2][byte(time>>16)] ^ t[3][byte(time>>24)] ^
				t[4][byte(time>>32)] ^ t[5][byte(time>>40)] ^ t[6][byte(time>>48)] ^ t[7][byte(time>>56)] ^
				t[9][byte(step)] ^ t[10][byte(step>>8)] ^ t[11][byte(step>>16)] ^ t[12][byte(step>>24)]
			if step>>32 != 0 {
				crc ^= t[13][byte(step>>32)] ^ t[14][byte(step>>40)] ^ t[15][byte(step>>48)] ^ t[16][byte(step>>56)]
			}
			for i := range s.slots {
				slot := &s.slots[i]
				v, t := le.Uint64(record[slot.at:]), slot.spread
				crc ^= t[0][byte(v)] ^ t[1][byte(v>>8)] ^ t[2][byte(v>>16)] ^ t[3][byte(v>>24)]
				if slot.wide {
					crc ^= t[4][byte(v>>32)] ^ t[5][byte(v>>40)] ^ t[6][byte(v>>48)] ^ t[7][byte(v>>56)]
				}
			}
			if mask(crc) != le.Uint32(record[s.size-footerSize:]) {
				break
			}
		}

		// Close the gaps that the varint's continuation bits leave.
		step = step&0x007f007f007f007f | step&0x7f007f007f007f00>>1
		step = step&0x00003fff00003fff | step&0x3fff00003fff0000>>2
		step = step&0x000000000fffffff | step&0x0fffffff00000000>>4
		for i := range s.slots {
			slot := &s.slots[i]
			bits := le.Uint64(record[slot.at:])
			number := float64(math.Float32frombits(uint32(bits)))
			if slot.wide {
				number = math.Float64frombits(bits)
			}
			slot.column.Add(series.Point{Step: int64(step), Time: math.Float64frombits(time), Value: number})
		}
		at, last = at+s.size, s
	}
	return at, last
}
