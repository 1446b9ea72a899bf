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
	if s.average = blend(s.weight, s.average, v); s.settled() {
		return s.average
	}
	s.bias *= s.weight
	return s.average / (1 - s.bias)
}

func blend(weight, average, v float64) float64 { return weight*average + (1-weight)*v }

// settled reports whether the divisor has reached 1. Multiplying on would lead to slow denormal numbers.
func (s *Smoother) settled() bool { return s.bias < 1e-17 }
