package series

// Smoother applies TensorBoard's debiased moving average, one value at a time.
type Smoother struct {
	weight, average float64
	// bias is weight to the power of the values seen.
	bias float64
}

// NewSmoother returns a smoother with a weight from 0 (none) to just below 1.
func NewSmoother(weight float64) Smoother { return Smoother{weight: weight, bias: 1} }

// Next returns the smoothed value after v. NaN and infinities pass through and leave no trace.
func (s *Smoother) Next(v float64) float64 {
	if !Finite(v) {
		return v
	}
	s.average = s.weight*s.average + (1-s.weight)*v
	// Past this the divisor is 1, and multiplying on would reach slow denormal numbers.
	if s.bias < 1e-17 {
		return s.average
	}
	s.bias *= s.weight
	return s.average / (1 - s.bias)
}
