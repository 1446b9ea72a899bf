package tfevents

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// outline is the shape of a record that holds one sample. Such records differ in length, so it lists the fixed
// bytes between the lengths of the messages that enclose the sample's content:
//
//	time, step, summary{ value{ lead content{ tensorLead last{…} } trail } }
//
// Only a tensor has the innermost part.
type outline struct {
	// lead ends with the key of the content, and tensorLead with that of the tensor's last field.
	lead, tensorLead, trail literal
	tag                     *sampledTag
	track                   *series.Track
	// readable says that every sample is kept, and not only the first.
	readable bool
}

// maxFixed bounds each fixed part of an outline. Anything longer is content, which will not come again.
const maxFixed = 256

// newOutline returns nil unless the record, which has just been decoded into e, is laid out as above.
func newOutline(record []byte, e *event) *outline {
	if len(e.values) != 1 {
		return nil
	}
	v := &e.values[0]
	if v.sampled == nil || v.content == nil || !v.sampled.goesOn(v.sampled.track) {
		return nil
	}
	message := wire.Find(record[headerSize:len(record)-footerSize], eventSummary, summaryValue)
	o := &outline{tag: v.sampled, track: v.sampled.track, readable: keepsAll(v.sampled.track.Kind)}
	var ok bool
	if o.lead, o.trail, ok = around(message, v.content); ok && v.field == valueTensor {
		o.tensorLead, ok = leadOfTensor(v.content)
	}
	if !ok {
		return nil
	}
	if _, size := o.match(record); size != len(record) {
		return nil
	}
	return o
}

// around returns the bytes of a message before a field's length, and after its content.
func around(message, content []byte) (lead, trail literal, ok bool) {
	start := indexIn(message, content)
	leadEnd, end := start-protowire.SizeVarint(uint64(len(content))), start+len(content)
	if leadEnd < 1 || leadEnd > maxFixed || end > len(message) || len(message)-end > maxFixed || message[leadEnd-1] >= 0x80 {
		return lead, trail, false
	}
	return literalOf(message[:leadEnd]), literalOf(message[end:]), true
}

// leadOfTensor returns what comes before a tensor's last field, if that alone shows that the tensor is no scalar.
func leadOfTensor(tensor []byte) (lead literal, ok bool) {
	var last wire.Reader
	r := wire.Read(tensor)
	for r.Next() {
		last = r
	}
	_, numeric := dtypeOf(tensor)
	if r.Err() != nil || last.Type != protowire.BytesType || last.Number <= tensorShape || numeric && hasOneElement(wire.Find(tensor, tensorShape)) {
		return lead, false
	}
	lead, _, ok = around(tensor, last.Bytes)
	return lead, ok
}

// read takes the record that data starts with, which is at offset in the file, and returns its size. It is 0 for any other record.
func (o *outline) read(data []byte, offset int64) int {
	point, size := o.match(data)
	if size == 0 || !o.tag.goesOn(o.track) {
		return 0
	}
	if point.Value = float64(offset); o.readable && !o.track.AddIfRoom(point) {
		o.track.Add(point)
	}
	return size
}

// lengthCRC is the checksum of a length of 0.
var lengthCRC = crc32.Checksum(make([]byte, 8), castagnoli)

// match returns the step, time and size of the record that data starts with, if it has this outline.
// There must be headSize bytes of capacity.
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
	if at = afterLength(data, at+1, end); at < 0 || data[at] != valueKey {
		return point, 0
	}
	if at = afterLength(data, at+1, end); at < 0 || !matches(data[at:], o.lead.pattern) {
		return point, 0
	}
	contentEnd := end - o.trail.size
	if at += o.lead.size; at >= contentEnd {
		return point, 0
	}
	if at = afterLength(data, at, contentEnd); at < 0 || o.trail.size > 0 && !matches(data[contentEnd:], o.trail.pattern) {
		return point, 0
	}
	if inner := at + o.tensorLead.size; inner > at && (inner >= contentEnd || !matches(data[at:], o.tensorLead.pattern) || afterLength(data, inner, contentEnd) < 0) {
		return point, 0
	}
	return point, end + footerSize
}

// afterLength returns the index after the length at an index, if that length reaches exactly to end, or else -1.
func afterLength(data []byte, at, end int) int {
	length := int(data[at])
	if at++; length >= 0x80 {
		if length, at = length&0x7f|int(data[at])<<7, at+1; length >= 1<<14 {
			return -1
		}
	}
	if at+length != end {
		return -1
	}
	return at
}

// sampledTag is a tag that has had samples. Its track is that of the kind which it stated last.
type sampledTag struct {
	column *series.Column
	track  *series.Track
}

// goesOn reports whether the tag's samples go to a track, and none of its records can be a damaged scalar.
func (t *sampledTag) goesOn(track *series.Track) bool {
	return t.track == track && t.column.Kind == series.Other && t.column.Len() == 0
}
