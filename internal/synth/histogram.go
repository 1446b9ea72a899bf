package synth

import "math"

// Histogram is a summary value as PyTorch writes it, with buckets of equal width from low to high.
func Histogram(tag string, low, high float64, counts ...float64) []byte {
	var limits, packedCounts []byte
	for i, count := range counts {
		limits = append(limits, Double(1, low+(high-low)*float64(i+1)/float64(len(counts)))[1:]...)
		packedCounts = append(packedCounts, Double(1, count)[1:]...)
	}
	return Bytes(1, Text(1, tag), Bytes(5, Double(1, low), Double(2, high), Bytes(6, limits), Bytes(7, packedCounts)))
}

// Bell is a Histogram of a normal distribution, out to four standard deviations.
func Bell(tag string, mean, deviation float64, buckets int) []byte {
	counts := make([]float64, buckets)
	for i := range counts {
		z := 8*(float64(i)+0.5)/float64(buckets) - 4
		counts[i] = math.Ceil(1000 * math.Exp(-z*z/2))
	}
	return Histogram(tag, mean-4*deviation, mean+4*deviation, counts...)
}
