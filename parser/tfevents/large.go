package tfevents

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	// maxSlim bounds what is left of a record once its media are taken out.
	maxSlim = 64 << 20
	// maxLeaf is the largest content that could be one number.
	maxLeaf = 1 << 10
	// maxDescription bounds a tag, and the metadata in which hyperparameters are kept.
	maxDescription = 1 << 20
)

var errTooLarge = errors.New("holds more than 64 MiB of values, the limit for one record")

// slim copies the message in [from, to), going down through the fields on path and emptying other large ones.
func (d *decoder) slim(from, to int64, path ...protowire.Number) ([]byte, error) {
	var out []byte
	for from < to {
		head := d.window.peek(from, int(min(to-from, 2*binary.MaxVarintLen64)))
		number, kind, n := protowire.ConsumeTag(head)
		if n < 0 {
			return nil, errNotEvent
		}
		if kind != protowire.BytesType {
			if _, _, n = protowire.ConsumeField(head); n < 0 {
				return nil, errNotEvent
			}
			out, from = append(out, head[:n]...), from+int64(n)
		} else {
			length, m := protowire.ConsumeVarint(head[n:])
			if from += int64(n + m); m < 0 || length > uint64(to-from) {
				return nil, errNotEvent
			}
			content, err := d.slimField(number, from, int64(length), path)
			if err != nil {
				return nil, err
			}
			out = protowire.AppendBytes(protowire.AppendTag(out, number, kind), content)
			from += int64(length)
		}
		if len(out) > maxSlim {
			return nil, errTooLarge
		}
	}
	return out, nil
}

func (d *decoder) slimField(number protowire.Number, from, length int64, path []protowire.Number) ([]byte, error) {
	describesValue := len(path) == 0 && (number == valueTag || number == valueNodeName || number == valueMetadata)
	switch {
	case length <= maxLeaf:
		return d.window.peek(from, int(length)), nil
	case describesValue && length <= maxDescription:
		var content []byte
		for end := from + length; from < end; from += windowSize {
			content = append(content, d.window.peek(from, int(min(end-from, windowSize)))...)
		}
		return content, nil
	case len(path) > 0 && number == path[0]:
		return d.slim(from, from+length, path[1:]...)
	}
	return nil, nil
}

func (d *decoder) intact(from, to int64) bool {
	var crc uint32
	for from < to {
		chunk := d.window.peek(from, int(min(to-from, windowSize)))
		if len(chunk) == 0 {
			return false
		}
		crc, from = crc32.Update(crc, castagnoli, chunk), from+int64(len(chunk))
	}
	footer := d.window.peek(to, footerSize)
	return len(footer) == footerSize && mask(crc) == binary.LittleEndian.Uint32(footer)
}
