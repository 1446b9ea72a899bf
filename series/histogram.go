package series

// Histogram is buckets in rising order. Values are taken to be spread evenly within each.
type Histogram []Bucket

// Bucket is a range, which may be a single value, and how many values fell into it.
type Bucket struct{ Low, High, Count float64 }

// Below returns how many values are less than v.
func (h Histogram) Below(v float64) float64 {
	count := 0.0
	for _, b := range h {
		switch {
		case v <= b.Low:
			return count
		case v >= b.High:
			count += b.Count
		default:
			count += b.Count * (v - b.Low) / (b.High - b.Low)
		}
	}
	return count
}

// Quantile returns the value that a share of the values lie below, as TensorBoard works it out. The histogram must not be empty.
func (h Histogram) Quantile(share float64) float64 {
	total := 0.0
	for _, b := range h {
		total += b.Count
	}
	wanted, below := share*total, 0.0
	for _, b := range h {
		if below+b.Count > wanted {
			return b.Low + (wanted-below)/b.Count*(b.High-b.Low)
		}
		below += b.Count
	}
	return h[len(h)-1].High
}
