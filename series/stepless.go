package series

import "slices"

// Stepless reports whether a series was logged with no step, for which TensorBoard and MLflow write 0 every time.
func (s *Series) Stepless() bool {
	// Fewer points in a file may be one evaluation, repeated.
	const fewest = 3
	if s.Raw.Len() < fewest*(len(s.fileStarts)+1) {
		return false
	}
	for point := range s.Raw.All() {
		if point.Step != 0 {
			return false
		}
	}
	return true
}

// numbered returns Raw or, if that has no steps, its points counted from 0 in each file.
func (s *Series) numbered() Points {
	if !s.Stepless() {
		return s.Raw
	}
	points, starts := slices.Collect(s.Raw.All()), s.fileStarts
	for i := 1; i < len(points); i++ {
		if len(starts) > 0 && starts[0].index == i {
			starts = starts[1:]
		} else {
			points[i].Step = points[i-1].Step + 1
		}
	}
	return PointsOf(points)
}
