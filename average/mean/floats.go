package mean

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/x448/float16"

	"github.com/podium-ml/podium/internal/pickle"
)

// sums accumulates one chunk of a tensor in float64.
type sums struct {
	high []float64
	// low holds the rounding errors of float64 sums, which makes those twice as precise too.
	low []float64
}

var halves = sync.OnceValue(func() *[1 << 16]float32 {
	table := new([1 << 16]float32)
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return table
})

// canSum reports whether a type is one of the four that sums knows.
func canSum(dtype pickle.Dtype) bool { return dtype.IsFloat() && dtype.Width() > 1 }

func (s *sums) add(dtype pickle.Dtype, data []byte) {
	le := binary.LittleEndian
	high := s.high[:int64(len(data))/dtype.Width()]
	switch dtype {
	case "F64":
		for i, held := range high {
			v := math.Float64frombits(le.Uint64(data[8*i:]))
			high[i] = held + v
			taken := high[i] - held
			s.low[i] += (held - (high[i] - taken)) + (v - taken)
		}
	case "F32":
		addFloat32s(high, data)
	case "F16":
		table := halves()
		for i := range high {
			high[i] += float64(table[le.Uint16(data[2*i:])])
		}
	default:
		for i := range high {
			high[i] += float64(math.Float32frombits(uint32(le.Uint16(data[2*i:])) << 16))
		}
	}
}

// addFloat32s takes four at a time, so that one check of bounds serves them all.
func addFloat32s(sums []float64, data []byte) {
	at := func(data []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(data))) }
	for ; len(sums) >= 4 && len(data) >= 16; sums, data = sums[4:], data[16:] {
		sums[0] += at(data[0:4])
		sums[1] += at(data[4:8])
		sums[2] += at(data[8:12])
		sums[3] += at(data[12:16])
	}
	for i := range sums {
		sums[i] += at(data[4*i:])
	}
}

// divideInto writes the means, rounded to the nearest even, and clears the sums.
func (s *sums) divideInto(dtype pickle.Dtype, data []byte, count float64) {
	le := binary.LittleEndian
	high := s.high[:int64(len(data))/dtype.Width()]
	switch dtype {
	case "F64":
		for i, sum := range high {
			mean := sum / count
			if !math.IsNaN(s.low[i]) {
				mean += (math.FMA(-mean, count, sum) + s.low[i]) / count
			}
			le.PutUint64(data[8*i:], math.Float64bits(mean))
		}
		clear(s.low[:len(high)])
	case "F32":
		for i, sum := range high {
			le.PutUint32(data[4*i:4*i+4], math.Float32bits(float32(sum/count)))
		}
	case "F16":
		for i, sum := range high {
			le.PutUint16(data[2*i:], float16.Fromfloat32(math.Float32frombits(roundToOdd(sum/count))).Bits())
		}
	default:
		for i, sum := range high {
			bits := roundToOdd(sum / count)
			if math.IsNaN(sum) {
				bits = 0x7fc00000
			}
			le.PutUint16(data[2*i:], uint16((bits+0x7fff+bits>>16&1)>>16))
		}
	}
	clear(high)
}

// roundToOdd returns float32 bits that keep a trace of what was cut off, so that rounding them again is exact.
func roundToOdd(v float64) uint32 {
	const cut = 1<<29 - 1
	bits := math.Float64bits(v)
	sticky := (bits&cut + cut) & (cut + 1)
	return math.Float32bits(float32(math.Float64frombits(bits&^cut | sticky)))
}
