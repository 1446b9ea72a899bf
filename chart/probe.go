package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/podium-ml/podium/series"
)

// Reading is one run's point nearest to the cursor, formatted.
type Reading struct {
	KeyEntry
	Step  int64  `json:"step"`
	Value string `json:"value"`
	// Smoothed and Elapsed are "" where they do not apply.
	Smoothed string `json:"smoothed"`
	Elapsed  string `json:"elapsed"`

	value float64
}

// Probe returns each run's point nearest to x, the highest value first.
func Probe(request Request, x float64) []Reading {
	p := newPlan(request)
	readings := make([]Reading, len(p.tracks))
	for n, t := range p.tracks {
		line := t.source.Curve().Line()
		i := min(line.Search(func(point series.Point) bool { return t.scale.x(point) >= x }), line.Len()-1)
		if i > 0 && math.Abs(t.scale.x(line.At(i-1))-x) < math.Abs(t.scale.x(line.At(i))-x) {
			i--
		}
		i = line.Through(line.At(i).Step) - 1
		point := line.At(i)
		t.Group = ""
		readings[n] = Reading{KeyEntry: KeyEntry{p.label(t), t.Colour, t.dashed}, Step: point.Step, Value: Number(point.Value), value: point.Value}
		if t.weight > 0 {
			readings[n].Smoothed = Number(series.SmoothedAt(line, i, t.weight))
		}
		if start := line.First().Time; start > 0 {
			readings[n].Elapsed = Duration(point.Time - start)
		}
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.value, a.value) })
	return readings
}

// Number formats a value to six significant digits. Trailing zeros stay, so that a column lines up.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case v == math.Trunc(v) && size < 1e9, !series.Finite(v):
		return strconv.FormatFloat(v, 'f', -1, 64)
	case size < 1e-4 || size >= 1e9:
		return strconv.FormatFloat(v, 'e', 4, 64)
	default:
		return strconv.FormatFloat(v, 'f', max(0, 5-int(math.Floor(math.Log10(size)))), 64)
	}
}

// Duration formats seconds as 1h2m3s.
func Duration(seconds float64) string {
	if !(seconds >= 0 && seconds < 1e9) {
		return ""
	}
	unit := time.Second
	if seconds < 10 {
		unit = 10 * time.Millisecond
	}
	return time.Duration(seconds * 1e9).Round(unit).String()
}
