package chart

import (
	"math"
	"slices"
)

// OutlierKind says why a point is marked at the edge.
type OutlierKind string

// The kinds of outlier.
const (
	Above      OutlierKind = "above"
	Below      OutlierKind = "below"
	NotANumber OutlierKind = "nan"
)

// Outlier is a point that the range of y leaves out.
type Outlier struct {
	X      float64     `json:"x"`
	Kind   OutlierKind `json:"kind"`
	Colour int         `json:"colour"`
}

// fitY sets the range of y from what is in view, and marks what falls outside.
func (c *Chart) fitY(keepOutliers bool) {
	const samples, fewest = 4000, 12
	var sample []float64
	stride, seen := 1+len(c.Data)/2/samples, 0
	c.eachInView(func(_ Line, _, y float64) {
		if seen++; seen%stride == 0 {
			sample = append(sample, y)
		}
	})
	floor, ceiling := math.Inf(-1), math.Inf(1)
	if slices.Sort(sample); !keepOutliers && len(sample) >= fewest {
		tail := max(1, len(sample)/20)
		if low, high := sample[tail], sample[len(sample)-1-tail]; c.LogY && low < high {
			floor, ceiling = low*low/high, high*high/low
		} else if low < high {
			floor, ceiling = 2*low-high, 2*high-low
		}
	}
	low, high := math.Inf(1), math.Inf(-1)
	c.eachInView(func(_ Line, _, y float64) {
		if y < low && y >= floor {
			low = y
		}
		if y > high && y <= ceiling {
			high = y
		}
	})
	for _, marker := range c.Markers {
		if marker.Chosen || marker.Kind == Unsaved {
			low, high = min(low, marker.Y), max(high, marker.Y)
		}
	}
	if low > high {
		// Zoomed in between two points: the line passes through, from one side to the other.
		for i := 1; i < len(c.Data); i += 2 {
			low, high = min(low, c.Data[i]), max(high, c.Data[i])
		}
	}
	c.Y = pad(low, high, 0.08, c.LogY)
	c.markOutliers()
}

func (c *Chart) eachInView(visit func(line Line, x, y float64)) {
	for _, line := range c.Lines {
		for data := c.Data[2*line.From : 2*(line.From+line.Count)]; len(data) > 1; data = data[2:] {
			if data[0] >= c.X[0] && data[0] <= c.X[1] {
				visit(line, data[0], data[1])
			}
		}
	}
}

// markOutliers leaves one mark of a kind in each hundredth of the width.
func (c *Chart) markOutliers() {
	c.eachInView(func(line Line, x, y float64) {
		switch {
		case line.Style == Golden || line.Style == Spread:
		case y > c.Y[1]:
			c.Outliers = append(c.Outliers, Outlier{x, Above, line.Colour})
		case y < c.Y[0]:
			c.Outliers = append(c.Outliers, Outlier{x, Below, line.Colour})
		}
	})
	seen := map[Outlier]bool{}
	c.Outliers = slices.DeleteFunc(c.Outliers, func(o Outlier) bool {
		key := Outlier{X: math.Floor(100 * c.shareOfX(o.X)), Kind: o.Kind}
		crowded := seen[key]
		seen[key] = true
		return crowded
	})
}

func (c *Chart) shareOfX(x float64) float64 {
	if c.LogX {
		return math.Log(x/c.X[0]) / math.Log(c.X[1]/c.X[0])
	}
	return (x - c.X[0]) / (c.X[1] - c.X[0])
}
