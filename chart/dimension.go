package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/podium-ml/podium/selector"
)

// dimension lays out the values of one hyperparameter: as numbers if all are, and otherwise side by side.
type dimension struct {
	Scale
	// positions holds where each value lies, by its text.
	positions map[string]float64
	// named has a tick for each value.
	named   []Tick
	numeric bool
}

func newDimension(trials []Trial, name string) dimension {
	d := dimension{positions: map[string]float64{}, numeric: true}
	for _, trial := range trials {
		text := trial.Settings[name]
		if _, seen := d.positions[text]; !seen {
			number, err := strconv.ParseFloat(text, 64)
			d.numeric = d.numeric && err == nil && math.Abs(number) < largest
			d.positions[text], d.named = number, append(d.named, Tick{number, text})
		}
	}
	slices.SortStableFunc(d.named, func(a, b Tick) int {
		return cmp.Or(cmp.Compare(a.At, b.At), selector.NaturalCompare(a.Label, b.Label))
	})
	all := noExtent()
	for i := range d.named {
		tick := &d.named[i]
		if !d.numeric {
			tick.At, d.positions[tick.Label], tick.Label = float64(i), float64(i), cmp.Or(tick.Label, notSet)
		}
		all.include(tick.At)
	}
	if !d.numeric {
		d.Scale = extent{-0.5, all.high + 0.5}.scale(0, sameValue, false)
		return d
	}
	// Rates and sizes are swept by factors.
	const wide = 16
	d.Scale = all.scale(marginOfY, sameValue, all.low > 0 && all.high >= wide*all.low)
	return d
}

// ladder labels the values themselves where they are few, or are no numbers.
func (d dimension) ladder() ladder {
	const few = 6
	if d.numeric && len(d.named) > few {
		return d.numbers(0)
	}
	return func(yield func([]Tick) bool) {
		for stride := len(d.named); stride > 0; stride /= 2 {
			ticks := []Tick{}
			for i := 0; i < len(d.named); i += stride {
				if d.holds(d.named[i].At) {
					ticks = append(ticks, d.named[i])
				}
			}
			if !yield(ticks) {
				return
			}
		}
	}
}
