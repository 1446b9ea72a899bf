package chart

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Tick is a labelled position on a scale.
type Tick struct {
	At    float64 `json:"at"`
	Label string  `json:"label"`
}

// ladder yields ever finer sets of ticks for a scale.
type ladder = iter.Seq[[]Tick]

// The room that labels need, in pixels.
const letterWidth, labelGap, rowGap = 7, 36, 30

func (s *Scale) tickAcross(pixels int, rungs ladder) {
	s.tick(rungs, func(a, b Tick) bool {
		letters := utf8.RuneCountInString(a.Label + b.Label)
		return (s.share(b.At)-s.share(a.At))*float64(pixels) >= float64(labelGap+letterWidth*letters/2)
	})
}

func (s *Scale) tickUp(pixels int, rungs ladder) {
	s.tick(rungs, func(a, b Tick) bool { return (s.share(b.At)-s.share(a.At))*float64(pixels) >= rowGap })
}

// tick takes the finest rung whose labels keep apart, or else the first with two, without which a scale cannot be read.
func (s *Scale) tick(rungs ladder, apart func(a, b Tick) bool) {
	for ticks := range rungs {
		for i := 1; i < len(ticks) && len(s.Ticks) >= 2; i++ {
			if !apart(ticks[i-1], ticks[i]) {
				return
			}
		}
		if len(ticks) >= len(s.Ticks) {
			s.Ticks = ticks
		}
	}
}

// ladder returns the ticks that suit what an axis counts.
func (a Axis) ladder(s Scale) ladder {
	// A thousand years of seconds are no time of a training.
	const longest = 3e10
	switch {
	case a == Step:
		return s.numbers(1)
	case a == Epoch, s.Log, max(-s.Range[0], s.Range[1]) > longest, a == Relative && max(-s.Range[0], s.Range[1]) > longest/10:
		return s.numbers(0)
	case a == Wall:
		_, offset := time.Unix(int64(s.Range[0]), 0).Zone()
		return s.times(float64(offset), clockLabel)
	}
	return s.times(0, durationLabel)
}

// numbers yields round numbers that are at least finest apart.
func (s Scale) numbers(finest float64) ladder {
	if s.Log && s.Range[1] >= 10*s.Range[0] {
		return s.decades(finest)
	}
	return func(yield func([]Tick) bool) {
		size := max(math.Abs(s.Range[0]), math.Abs(s.Range[1]))
		top := magnitude(max(s.Range[1]-s.Range[0], finest))
		// Three powers of ten are more ticks than any screen has room for.
		for power := top; power > top-3; power-- {
			for _, digit := range []float64{5, 2, 1} {
				step := digit * math.Pow10(power)
				label := func(v float64) string { return numberLabel(v, magnitude(size)-power+1, size) }
				if step < finest || !yield(s.multiples(step, 0, label)) {
					return
				}
			}
		}
	}
}

func (s Scale) multiples(step, offset float64, label func(float64) string) []Tick {
	ticks := []Tick{}
	for n := math.Ceil((s.Range[0] + offset) / step); n*step-offset <= s.Range[1]; n++ {
		if at := n*step - offset; s.holds(at) {
			ticks = append(ticks, Tick{at, label(at)})
		}
	}
	return ticks
}

func (s Scale) decades(finest float64) ladder {
	rungs := []struct {
		stride int
		digits []float64
	}{{100, nil}, {50, nil}, {20, nil}, {10, nil}, {5, nil}, {2, nil}, {1, nil}, {1, []float64{3}}, {1, []float64{2, 5}}}
	return func(yield func([]Tick) bool) {
		for _, rung := range rungs {
			ticks := []Tick{}
			for power := magnitude(s.Range[0]); power <= magnitude(s.Range[1])+1; power++ {
				for _, digit := range append([]float64{1}, rung.digits...) {
					if at := digit * math.Pow10(power); power%rung.stride == 0 && s.holds(at) && at >= finest {
						ticks = append(ticks, Tick{at, numberLabel(at, 1, at)})
					}
				}
			}
			if !yield(ticks) {
				return
			}
		}
	}
}

const minute, hour, day = 60, 3600, 86400

var timeSteps = []float64{
	100_000 * day, 20_000 * day, 5000 * day, 1000 * day, 365 * day, 90 * day, 28 * day, 7 * day, 2 * day, day,
	12 * hour, 6 * hour, 2 * hour, hour, 30 * minute, 10 * minute, 5 * minute, 2 * minute, minute,
	30, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001,
}

func (s Scale) times(offset float64, label func(seconds, step float64) string) ladder {
	return func(yield func([]Tick) bool) {
		for _, step := range timeSteps {
			if !yield(s.multiples(step, offset, func(v float64) string { return label(v, step) })) {
				return
			}
		}
	}
}

func clockLabel(seconds, step float64) string {
	layout := "15:04:05.999"
	switch {
	case step > 28*day:
		layout = "Jan 2006"
	case step >= day:
		layout = "Jan 2"
	case step >= minute:
		layout = "Jan 2 15:04"
	}
	return time.UnixMilli(int64(math.Round(1000 * seconds))).Format(layout)
}

var zeroUnits = strings.NewReplacer("h0m0s", "h", "m0s", "m")

func durationLabel(seconds, step float64) string {
	if step >= day && seconds != 0 {
		return strconv.Itoa(int(seconds/day)) + "d"
	}
	return zeroUnits.Replace((time.Duration(math.Round(1000*seconds)) * time.Millisecond).String())
}

func magnitude(v float64) int { return int(math.Floor(math.Log10(v) + 1e-12)) }

var shortExponent = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e")

// numberLabel writes at most some significant digits of v, in the notation that suits numbers of a size.
func numberLabel(v float64, digits int, size float64) string {
	write := func(v float64, notation byte) string {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', max(digits-1, 0), 64), 64)
		return strconv.FormatFloat(rounded, notation, -1, 64)
	}
	switch {
	case v == 0:
		return "0"
	case size < 1e-3 || size >= 1e15:
		return shortExponent.Replace(write(v, 'e'))
	case size >= 1e4:
		thousands := magnitude(size) / 3
		return write(v/math.Pow10(3*thousands), 'f') + " kMBT"[thousands:thousands+1]
	}
	return write(v, 'f')
}
