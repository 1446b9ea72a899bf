// Package synth writes log files for tests, benchmarks, and the page's example and warm-up.
// It shares no code with the parsers, so that each checks the other.
package synth

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Bytes encodes a length-delimited protobuf field whose content is the parts joined.
func Bytes(number protowire.Number, parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	out := protowire.AppendTag(make([]byte, 0, size+12), number, protowire.BytesType)
	out = protowire.AppendVarint(out, uint64(size))
	for _, part := range parts {
		out = append(out, part...)
	}
	return out
}

// Text encodes a string field.
func Text(number protowire.Number, text string) []byte { return Bytes(number, []byte(text)) }

// Varint encodes an integer field.
func Varint(number protowire.Number, value int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), uint64(value))
}

// Float encodes a float32 field.
func Float(number protowire.Number, value float64) []byte {
	return protowire.AppendFixed32(protowire.AppendTag(nil, number, protowire.Fixed32Type), math.Float32bits(float32(value)))
}

// Double encodes a float64 field.
func Double(number protowire.Number, value float64) []byte {
	return protowire.AppendFixed64(protowire.AppendTag(nil, number, protowire.Fixed64Type), math.Float64bits(value))
}

// Simple is a summary value as PyTorch writes it.
func Simple(tag string, value float64) []byte { return Bytes(1, Text(1, tag), Float(2, value)) }

// Plugin is the metadata field of a summary value.
func Plugin(name string) []byte { return Bytes(9, Bytes(1, Text(1, name))) }

// Tensor is a summary value as TensorFlow 2 writes it.
func Tensor(tag string, value float64) []byte {
	content := binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(value)))
	return Bytes(1, Text(1, tag), Bytes(8, Varint(1, 1), Bytes(2), Bytes(4, content)), Plugin("scalars"))
}

// Integer is a scalar of type int64, which is a varint.
func Integer(tag string, value int64) []byte {
	return Bytes(1, Text(1, tag), Bytes(8, Varint(1, 9), Bytes(2), Bytes(10, protowire.AppendVarint(nil, uint64(value)))), Plugin("scalars"))
}

// Image is a summary value that holds an encoded image.
func Image(tag string, encoded []byte) []byte {
	return Bytes(1, Text(1, tag), Bytes(4, Bytes(4, encoded)))
}

// Audio is a summary value that holds an encoded sound.
func Audio(tag string, encoded []byte) []byte {
	return Bytes(1, Text(1, tag), Bytes(6, Bytes(4, encoded), Text(5, "audio/wav")))
}

// Prose is a summary value that holds text.
func Prose(tag, text string) []byte {
	return Bytes(1, Text(1, tag), Bytes(8, Varint(1, 7), Text(8, text)), Plugin("text"))
}

// Hyperparameter is a summary value that starts an hparams session with one setting.
func Hyperparameter(name string, value float64) []byte {
	session := Bytes(3, Bytes(1, Text(1, name), Bytes(2, Double(2, value))))
	return Bytes(1, Text(1, "_hparams_/session_start_info"), Bytes(9, Bytes(1, Text(1, "hparams"), Bytes(2, session))))
}

// Events is an event file being written.
type Events struct {
	Data []byte
	// Time is the wall time of the next event. It moves on a little with each.
	Time float64

	payload []byte
}

// NewEvents starts a file, with its version record, at a wall time.
func NewEvents(time float64) *Events {
	events := &Events{Time: time}
	return events.Event(0, Text(3, "brain.Event:2"))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func appendChecksum(out, data []byte) []byte {
	crc := crc32.Checksum(data, castagnoli)
	return binary.LittleEndian.AppendUint32(out, (crc>>15|crc<<17)+0xa282ead8)
}

// Header returns the frame that precedes a payload of the given length.
func Header(length uint64) []byte {
	header := binary.LittleEndian.AppendUint64(make([]byte, 0, 12), length)
	return appendChecksum(header, header)
}

// Record appends any payload in a valid frame.
func (e *Events) Record(payload []byte) *Events {
	e.Data = append(append(e.Data, Header(uint64(len(payload)))...), payload...)
	e.Data = appendChecksum(e.Data, payload)
	return e
}

// Event appends an event with one encoded field after its time and step.
func (e *Events) Event(step int64, field []byte) *Events {
	e.payload = append(e.payload[:0], Double(1, e.Time)...)
	if step != 0 {
		e.payload = append(e.payload, Varint(2, step)...)
	}
	e.payload = append(e.payload, field...)
	e.Time += 0.013
	return e.Record(e.payload)
}

// Summary appends one event that holds the values.
func (e *Events) Summary(step int64, values ...[]byte) *Events {
	return e.Event(step, Bytes(5, values...))
}

// Scalar appends one point.
func (e *Events) Scalar(tag string, step int64, value float64) *Events {
	return e.Summary(step, Simple(tag, value))
}

// Curve appends values at evenly spaced steps.
func (e *Events) Curve(tag string, first, stride int64, values ...float64) *Events {
	for i, value := range values {
		e.Scalar(tag, first+int64(i)*stride, value)
	}
	return e
}

// Start appends a restart marker.
func (e *Events) Start(step int64) *Events { return e.Event(step, Bytes(7, Varint(1, 1))) }
