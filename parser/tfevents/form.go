package tfevents

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// form lists the fixed bytes of one value, between the lengths of the messages that enclose its content:
//
//	value{ lead content{ tensorLead last{…} } trail }
//
// Only a tensor has the innermost part, and a simple number has no length.
type form struct {
	// lead ends with the key of the content, and tensorLead with that of the tensor's last field.
	lead, tensorLead, trail literal
	// points is where the value goes. It is nil for a kind of sample of which only the first is kept.
	points *series.Builder

	// sampled and track are set for a sample.
	sampled *sampledTag
	track   *series.Track

	// A number is simple, or else a tensor's element of some type, which is raw in tensor_content.
	simple, raw bool
	element     dtype
	// number is that of the record in hand.
	number float64
}

const (
	// maxFixed bounds each fixed part of a form. Anything longer is content, which will not come again.
	maxFixed   = 256
	simpleSize = 4
)

// formOf reports false unless a message, which has just been decoded into v and kept, is laid out as above.
func formOf(message []byte, v *value) (f form, ok bool) {
	switch {
	case v.numeric:
		f.points, f.simple = &v.column.Builder, v.field == valueSimple
	case v.sampled == nil || v.content == nil:
		return f, false
	default:
		if f.sampled, f.track = v.sampled, v.sampled.track; keepsAll(f.track.Kind) {
			f.points = &f.track.Builder
		}
	}
	if f.lead, f.trail, ok = around(message, v.content, !f.simple); ok && v.field == valueTensor {
		ok = f.readTensorLead(v.content)
	}
	return f, ok
}

// around returns the bytes of a message before a field's content and its length, and those after.
func around(message, content []byte, hasLength bool) (lead, trail literal, ok bool) {
	leadEnd := indexIn(message, content)
	end := leadEnd + len(content)
	if hasLength {
		leadEnd -= protowire.SizeVarint(uint64(len(content)))
	}
	if leadEnd < 1 || leadEnd > maxFixed || end > len(message) || len(message)-end > maxFixed || message[leadEnd-1] >= 0x80 {
		return lead, trail, false
	}
	return literalOf(message[:leadEnd]), literalOf(message[end:]), true
}

// readTensorLead takes what comes before a tensor's last field, if that alone shows whether the tensor is a scalar.
func (f *form) readTensorLead(tensor []byte) (ok bool) {
	var last wire.Reader
	r, contents := wire.Read(tensor), 0
	for r.Next() {
		if last = r; r.Number > tensorShape {
			contents++
		}
	}
	element, numeric := dtypeOf(tensor)
	switch {
	case r.Err() != nil || last.Type != protowire.BytesType || last.Number <= tensorShape:
		return false
	case f.sampled != nil && numeric && hasOneElement(wire.Find(tensor, tensorShape)), f.sampled == nil && contents > 1:
		return false
	}
	f.element, f.raw = element, last.Number == tensorContent
	f.tensorLead, _, ok = around(tensor, last.Bytes, true)
	return ok
}

// readNumber reports whether a value's innermost content is one number.
func (f *form) readNumber(content []byte) (ok bool) {
	if f.simple {
		f.number = readFloat(content)
		return true
	}
	f.number, ok = f.element.read(content, f.raw)
	return ok
}
