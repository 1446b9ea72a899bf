// Package wire walks the fields of a protobuf message without reflection.
// It leaves out groups, which no log format uses, and knows no schema.
package wire

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrMalformed is returned for bytes that are not a protobuf message.
var ErrMalformed = errors.New("wire: malformed message")

// Reader steps through one message.
type Reader struct {
	// Number and Type describe the current field.
	Number protowire.Number
	Type   protowire.Type
	// Bytes is the field's content within the message: a length-delimited field's payload, or a number's encoding.
	Bytes []byte
	// Uint is the value of a varint, or the bits of a fixed-width number.
	Uint uint64

	rest   []byte
	failed bool
}

// Read starts before the first field of message.
func Read(message []byte) Reader { return Reader{rest: message} }

// Next moves to the next field. It returns false at the end, and on malformed bytes.
func (r *Reader) Next() bool {
	if len(r.rest) == 0 {
		return false
	}
	// Most fields have a key and a length of one byte each. The library's two calls are dear in WebAssembly.
	if key := r.rest[0]; key >= 1<<3 && key < 0x80 && protowire.Type(key&7) == protowire.BytesType && len(r.rest) > 1 {
		if end := 2 + int(r.rest[1]); r.rest[1] < 0x80 && end <= len(r.rest) {
			r.Number, r.Type, r.Uint, r.Bytes, r.rest = protowire.Number(key>>3), protowire.BytesType, 0, r.rest[2:end], r.rest[end:]
			return true
		}
	}
	var n int
	if r.Number, r.Type, n = protowire.ConsumeTag(r.rest); n < 0 {
		return r.fail()
	}
	body := r.rest[n:]
	r.Uint = 0
	switch r.Type {
	case protowire.VarintType:
		r.Uint, n = protowire.ConsumeVarint(body)
	case protowire.Fixed64Type:
		r.Uint, n = protowire.ConsumeFixed64(body)
	case protowire.Fixed32Type:
		var bits uint32
		bits, n = protowire.ConsumeFixed32(body)
		r.Uint = uint64(bits)
	case protowire.BytesType:
		r.Bytes, n = protowire.ConsumeBytes(body)
	default:
		n = -1
	}
	if n < 0 {
		return r.fail()
	}
	if r.Type != protowire.BytesType {
		r.Bytes = body[:n]
	}
	r.rest = body[n:]
	return true
}

func (r *Reader) fail() bool {
	r.failed, r.rest = true, nil
	return false
}

// Is reports whether the current field has this number and holds bytes, text or a message.
func (r *Reader) Is(number protowire.Number) bool {
	return r.Number == number && r.Type == protowire.BytesType
}

// Err returns ErrMalformed if Next stopped early.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

// Find follows field numbers into nested messages and returns the last one's bytes, or nil.
func Find(message []byte, path ...protowire.Number) []byte {
	for _, number := range path {
		var found []byte
		for r := Read(message); r.Next(); {
			if r.Is(number) {
				found = r.Bytes
			}
		}
		message = found
	}
	return message
}

// Uint returns the value of a numeric field, which is 0 if it is absent.
func Uint(message []byte, number protowire.Number) uint64 {
	var value uint64
	for r := Read(message); r.Next(); {
		if r.Number == number {
			value = r.Uint
		}
	}
	return value
}
