// Package human formats numbers for people.
package human

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Comma groups digits in threes.
func Comma(n int64) string {
	text := strconv.FormatInt(n, 10)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// Count puts a number before a noun that takes an s.
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Comma(int64(n)) + " " + noun
}

// Bytes formats a size in decimal units.
func Bytes(n int64) string {
	size, units := float64(n), []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for ; size >= 999.5; units = units[1:] {
		size /= 1000
	}
	if n >= 1000 && size < 9.95 {
		return fmt.Sprintf("%.1f %s", size, units[0])
	}
	return fmt.Sprintf("%.0f %s", size, units[0])
}

// Number formats a value to six significant digits. Trailing zeros stay, so that a column lines up.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case v == math.Trunc(v) && size < 1e9, math.IsNaN(v), math.IsInf(v, 0):
		return strconv.FormatFloat(v, 'f', -1, 64)
	case size < 1e-4 || size >= 1e9:
		return strconv.FormatFloat(v, 'e', 4, 64)
	default:
		return strconv.FormatFloat(v, 'f', max(0, 5-int(math.Floor(math.Log10(size)))), 64)
	}
}

// Duration formats seconds in their two largest units, as 2h13m, or as "" if they are no duration.
func Duration(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	if !(seconds >= 0 && seconds < 1e9) {
		return ""
	}
	if seconds < 10 {
		return time.Duration(seconds * 1e9).Round(10 * time.Millisecond).String()
	}
	units := []struct {
		seconds float64
		name    string
	}{{day, "d"}, {hour, "h"}, {minute, "m"}, {1, "s"}}
	for i, small := range units[1:] {
		large := units[i]
		count, perLarge := int(math.Round(seconds/small.seconds)), int(large.seconds/small.seconds)
		if count >= perLarge && count%perLarge == 0 {
			return fmt.Sprintf("%d%s", count/perLarge, large.name)
		} else if count > perLarge {
			return fmt.Sprintf("%d%s%d%s", count/perLarge, large.name, count%perLarge, small.name)
		}
	}
	return fmt.Sprintf("%.0fs", seconds)
}
