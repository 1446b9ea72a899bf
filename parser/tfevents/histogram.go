package tfevents

import (
	"io"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// Field numbers, from histogram.proto.
const (
	histogramMin    = 1
	histogramMax    = 2
	histogramLimits = 6
	histogramCounts = 7
)

// ReadHistogram returns a logged histogram without its empty buckets. It has none if an edge or a count is not finite.
func ReadHistogram(file *io.SectionReader, sample series.Sample) (series.Histogram, error) {
	values, err := readValues(file, sample)
	if err != nil {
		return nil, err
	}
	var buckets series.Histogram
	if v := values[len(values)-1]; v.field == valueHistogram {
		buckets = messageBuckets(v.content)
	} else {
		buckets = tensorBuckets(v.content)
	}
	if slices.ContainsFunc(buckets, func(b series.Bucket) bool { return !series.Finite(b.High-b.Low) || !series.Finite(b.Count) }) {
		return nil, nil
	}
	return buckets, nil
}

// messageBuckets reads a HistogramProto, as PyTorch and TensorFlow 1 write it. It holds only right edges,
// and the outer ones may be the largest float, so the ends are the least and the greatest value.
func messageBuckets(message []byte) series.Histogram {
	limits, counts := floats(message, histogramLimits, 8), floats(message, histogramCounts, 8)
	buckets := make(series.Histogram, 0, len(counts))
	for i, count := range counts[:min(len(counts), len(limits))] {
		if !(count <= 0) {
			buckets = append(buckets, series.Bucket{Low: limits[max(i-1, 0)], High: limits[i], Count: count})
		}
	}
	if len(buckets) > 0 {
		buckets[0].Low = math.Float64frombits(wire.Uint(message, histogramMin))
		buckets[len(buckets)-1].High = math.Float64frombits(wire.Uint(message, histogramMax))
	}
	return buckets
}

// tensorBuckets reads rows of left edge, right edge and count, as TensorFlow 2 writes them.
func tensorBuckets(tensor []byte) series.Histogram {
	kind, numeric := dtypeOf(tensor)
	if !numeric || kind.number != nil {
		return nil
	}
	numbers := floats(tensor, tensorContent, kind.size)
	if len(numbers) == 0 {
		numbers = floats(tensor, kind.field, kind.size)
	}
	var buckets series.Histogram
	for ; len(numbers) >= 3; numbers = numbers[3:] {
		if !(numbers[2] <= 0) {
			buckets = append(buckets, series.Bucket{Low: numbers[0], High: numbers[1], Count: numbers[2]})
		}
	}
	return buckets
}

// floats returns a repeated field of floats of a size, packed or not.
func floats(message []byte, field protowire.Number, size int) []float64 {
	var numbers []float64
	for r := wire.Read(message); r.Next(); {
		if r.Number == field {
			numbers = slices.Grow(numbers, len(r.Bytes)/size)
			for data := r.Bytes; len(data) >= size; data = data[size:] {
				numbers = append(numbers, readFloat(data[:size]))
			}
		}
	}
	return numbers
}
