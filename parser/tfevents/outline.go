package tfevents

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// outline is the shape of records that differ in length: those with samples, or with integers. It has a form for each value.
type outline struct {
	forms []form
	// checked says that the record yields more than the offset of one sample, so that its checksum must hold.
	checked bool
}

// newOutline returns nil unless the record, which has just been decoded into e, is a time, perhaps a step, and values that have forms.
func newOutline(record []byte, e *event) *outline {
	o := &outline{checked: e.used()}
	seen := map[*series.Column]bool{}
	for r := wire.Read(wire.Find(record[headerSize:len(record)-footerSize], eventSummary)); r.Next(); {
		if !r.Is(summaryValue) || len(o.forms) == len(e.values) {
			return nil
		}
		v := &e.values[len(o.forms)]
		f, ok := formOf(r.Bytes, v)
		// A tag's second value in one event could change what its first one is.
		if !ok || seen[v.column] {
			return nil
		}
		o.forms, seen[v.column] = append(o.forms, f), true
	}
	if _, size := o.match(record); size != len(record) || len(o.forms) == 0 {
		return nil
	}
	return o
}

// read takes the record that data starts with, which is at offset in the file, and returns its size. It is 0 for any other record.
func (o *outline) read(data []byte, offset int64) int {
	point, size := o.match(data)
	if size == 0 || o.checked && !payloadIntact(data[:size]) {
		return 0
	}
	for i := range o.forms {
		f := &o.forms[i]
		if point.Value = f.number; f.sampled != nil {
			point.Value = float64(offset)
		}
		if f.points != nil && !f.points.AddIfRoom(point) {
			f.points.Add(point)
		}
	}
	return size
}

// lengthCRC is the checksum of a length of 0.
var lengthCRC = crc32.Checksum(make([]byte, 8), castagnoli)

// match returns the step, time and size of the record that data starts with, if it has this outline, and leaves each
// number in its form. There must be headSize bytes of capacity.
func (o *outline) match(data []byte) (point series.Point, size int) {
	const timeKey, valueKey = eventTime<<3 | 1, summaryValue<<3 | 2
	le, head := binary.LittleEndian, (*[headSize]byte)(data[:headSize])
	length, spread := le.Uint64(head[:]), (*[2][256]uint32)(spreadTables[maxSpread-8:])
	if length > largeRecord || int(length)+frameSize > len(data) || head[headerSize] != timeKey ||
		mask(lengthCRC^spread[0][head[0]]^spread[1][head[1]]) != le.Uint32(head[8:]) {
		return point, 0
	}
	point.Time = math.Float64frombits(le.Uint64(head[timeAt:]))
	at, end := stepAt-1, headerSize+int(length)
	if head[at] == stepKey {
		bits := le.Uint64(head[stepAt:])
		// The first byte without a continuation bit is the varint's last.
		last := ^bits & 0x8080808080808080
		if last == 0 {
			return point, 0
		}
		used := last ^ (last - 1)
		point.Step = packedVarint(bits & used)
		at += 1 + int((used&0x0101010101010101)*0x0101010101010101>>56)
	}

	// Every read below is within the window's slack of an index before end.
	data = data[:end+headSize]
	if data[at] != summaryKey {
		return point, 0
	}
	at, valueEnd := delimited(data, at+1)
	if valueEnd != end {
		return point, 0
	}
	for i := range o.forms {
		f := &o.forms[i]
		if at >= end || data[at] != valueKey {
			return point, 0
		}
		if at, valueEnd = delimited(data, at+1); valueEnd > end || !matches(data[at:], f.lead.pattern) {
			return point, 0
		}
		contentEnd := valueEnd - f.trail.size
		if at += f.lead.size; at >= contentEnd || f.trail.size > 0 && !matches(data[contentEnd:], f.trail.pattern) {
			return point, 0
		}
		reach := at + simpleSize
		if !f.simple {
			at, reach = delimited(data, at)
		}
		if f.tensorLead.size > 0 && reach == contentEnd {
			if at+f.tensorLead.size >= contentEnd || !matches(data[at:], f.tensorLead.pattern) {
				return point, 0
			}
			at, reach = delimited(data, at+f.tensorLead.size)
		}
		if reach != contentEnd || f.sampled != nil && !f.sampled.goesOn(f.track) || f.sampled == nil && !f.readNumber(data[at:contentEnd]) {
			return point, 0
		}
		at = valueEnd
	}
	if at != end {
		return point, 0
	}
	return point, end + footerSize
}

// delimited reads the length at an index, and returns the bounds of what it measures. A length of more than two bytes
// reaches beyond any record that has an outline.
func delimited(data []byte, at int) (start, end int) {
	length := int(data[at])
	if at++; length >= 0x80 {
		length, at = length&0x7f|int(data[at])<<7, at+1
	}
	return at, at + length
}
