package series

// Settings returns the value that a column has in each training of a log whose steps start again for each, as a
// learning rate has in the table of a sweep. It returns nil unless the value changes, and only between trainings.
func (s *Series) Settings() []float64 {
	if s.Raw.Len() == 0 || s.Raw.First().Value == s.Raw.Last().Value {
		return nil
	}
	var values []float64
	var previous Point
	for point := range s.Raw.All() {
		if values == nil || point.Step < previous.Step {
			values = append(values, point.Value)
		} else if point.Value != previous.Value {
			return nil
		}
		previous = point
	}
	return values
}
