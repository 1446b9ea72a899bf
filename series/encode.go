package series

import (
	"encoding/binary"
	"math"
	"slices"
)

// EncodedSize is the bytes of a stored point: its step, time and value, each in eight, little-endian.
const EncodedSize = 24

// AppendEncoded appends points in their stored form.
func AppendEncoded(data []byte, points []Point) []byte {
	le, start := binary.LittleEndian, len(data)
	data = slices.Grow(data, len(points)*EncodedSize)[:start+len(points)*EncodedSize]
	for i, point := range points {
		to := (*[EncodedSize]byte)(data[start+i*EncodedSize:])
		le.PutUint64(to[:], uint64(point.Step))
		le.PutUint64(to[8:], math.Float64bits(point.Time))
		le.PutUint64(to[16:], math.Float64bits(point.Value))
	}
	return data
}

// AddEncoded adds the points that AppendEncoded wrote.
func (b *Builder) AddEncoded(data []byte) {
	for le := binary.LittleEndian; len(data) >= EncodedSize; data = data[EncodedSize:] {
		point := Point{int64(le.Uint64(data)), math.Float64frombits(le.Uint64(data[8:])), math.Float64frombits(le.Uint64(data[16:]))}
		if !b.AddIfRoom(point) {
			b.Add(point)
		}
	}
}
