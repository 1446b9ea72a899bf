package chart

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/series"
)

// Histograms is one tag's histograms in one run.
type Histograms struct {
	// Unit is what the steps count.
	Unit string
	// Steps rise. Read returns the histograms at some of their indexes, with nil for one that cannot be read.
	Steps []int64
	Read  func(indexes []int) ([]series.Histogram, error)
	// Checkpoints are markers with their steps as X, the most important first.
	Checkpoints []Marker
	Colour      int
	Notes       []string
	// Beside are the tag's histograms in other runs. All get one axis of values, so that they can be compared.
	Beside []Histograms
}

// slice is a histogram that has been read.
type slice struct {
	step int64
	series.Histogram
}

// budget is how many histograms a chart reads. Each takes a browser a millisecond, so only an enlarged chart gets many.
func budget(view View) int {
	const card, enlarged, tall = 32, 96, 400
	if view.Height > tall {
		return enlarged
	}
	return card
}

// read takes at most some histograms from a range of steps: those of the best checkpoints, and others evenly spaced.
func (f Histograms) read(c *Chart, steps extent, most int) []slice {
	c.Notes = append(c.Notes, f.Notes...)
	from, to := Nearest(f.Steps, steps.low), Nearest(f.Steps, steps.high)
	var indexes []int
	for _, m := range f.Checkpoints {
		if m.Number > 0 && m.X >= steps.low && m.X <= steps.high && len(indexes) < most/4 {
			indexes = append(indexes, Nearest(f.Steps, m.X))
		}
	}
	total, spaced := to-from+1, most-len(indexes)
	if total <= most {
		spaced = total
	}
	for i := range spaced {
		indexes = append(indexes, from+i*(total-1)/max(spaced-1, 1))
	}
	slices.Sort(indexes)
	if indexes = slices.Compact(indexes); len(indexes) < total {
		c.notef("%d of %s are drawn.", len(indexes), human.Count(total, f.Unit))
	}
	histograms, err := f.Read(indexes)
	if err != nil {
		c.notef("Not available: %v.", err)
	}
	var read []slice
	for i, h := range histograms {
		if len(h) > 0 {
			read = append(read, slice{f.Steps[indexes[i]], h})
		} else if err == nil {
			c.notef("Histograms that are empty, or not finite, are left out.")
		}
	}
	return read
}

// valuesBeside returns the range of values that the other runs' cards draw.
func (f Histograms) valuesBeside(most int) extent {
	values := noExtent()
	for _, other := range f.Beside {
		values.includeAll(other.read(newChart(""), other.allSteps(), most))
	}
	return values
}

func (e *extent) includeAll(read []slice) {
	for _, s := range read {
		e.include(s.Quantile(0))
		e.include(s.Quantile(1))
	}
}

// Nearest returns the index of the nearest of some sorted steps, of two the earlier.
func Nearest[T int64 | float64](steps []int64, step T) int {
	i, _ := slices.BinarySearchFunc(steps, step, func(s int64, step T) int { return cmp.Compare(T(s), step) })
	if i == len(steps) || i > 0 && step-T(steps[i-1]) <= T(steps[i])-step {
		i--
	}
	return i
}

func (f Histograms) allSteps() extent {
	return extent{float64(f.Steps[0]), float64(f.Steps[len(f.Steps)-1])}
}

// mark adds the checkpoints that lie within a range of steps.
func (f Histograms) mark(c *Chart, steps extent, position func(step float64) (x, y float64)) {
	const most = 100
	inView := slices.DeleteFunc(slices.Clone(f.Checkpoints), func(m Marker) bool { return m.X < steps.low || m.X > steps.high })
	if len(inView) > most {
		c.notef("The best %d of %s are marked.", most, human.Count(len(inView), "checkpoint"))
	}
	for _, m := range slices.Backward(inView[:min(len(inView), most)]) {
		m.X, m.Y = position(m.X)
		c.addMarker(m)
	}
}
