package printed

import (
	"bytes"
	"math"
	"strconv"
	"time"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func (s *scan) readNumber(out, line []byte, start int) ([]byte, int) {
	i, sign := start, 1.0
	if line[i] == '-' {
		i, sign = i+1, -1
	}
	first := i
	whole, i := accumulate(0, line, i)
	digits, decimals, mark := i-first, 0, byte(markInteger)
	if c := at(line, i); c == ':' || c == '-' || c == '/' {
		if end := s.readTime(line, first, i); end > 0 {
			return append(out, markTime), end
		}
	}
	for grouped := digits <= 3 && line[first] != '0'; grouped && at(line, i) == ',' && skip(line, i+1, digit) == i+4 && at(line, i+4) != '/'; digits += 3 {
		whole, i = accumulate(whole, line, i+1)
	}
	if at(line, i) == '.' && is(line, i+1, digit) {
		point := i
		whole, i = accumulate(whole, line, i+1)
		decimals, mark = i-point-1, markReal
	}
	scale := int64(decimals)
	if signed := at(line, i+1); at(line, i)|0x20 == 'e' && (signed == '-' || signed == '+') && is(line, i+2, digit) {
		var exponent int64
		if exponent, i = accumulate(0, line, i+2); signed == '+' {
			exponent = -exponent
		}
		scale, mark = scale+exponent, markReal
	}
	// Up to 15 digits and their power of ten are exact, so that one division rounds as strconv does.
	var value float64
	if digits+decimals < len(powersOfTen) && scale >= 0 && scale < int64(len(powersOfTen)) {
		value = sign * float64(whole) / powersOfTen[scale]
	} else {
		value = parse(line[start:i])
	}
	s.numbers = append(s.numbers, number{value, int32(start), int32(i)})
	return append(out, mark), i
}

func accumulate(whole int64, line []byte, i int) (int64, int) {
	for ; i < len(line) && line[i]-'0' < 10; i++ {
		whole = whole*10 + int64(line[i]-'0')
	}
	return whole, i
}

// parse returns NaN for what is no number, and an infinity for one out of range.
func parse(written []byte) float64 {
	if bytes.IndexByte(written, ',') >= 0 {
		written = bytes.ReplaceAll(written, []byte(","), nil)
	}
	value, err := strconv.ParseFloat(string(written), 64)
	if err != nil && value == 0 {
		return math.NaN()
	}
	return value
}

// readTime passes over a date, a time of day or a duration whose first digits are line[start:i].
// It returns its end, or 0 if there is none.
func (s *scan) readTime(line []byte, start, i int) int {
	if line[i] == ':' {
		_, end := readClock(line, start)
		return end
	}
	month := skip(line, i+1, digit)
	end := skip(line, month+1, digit)
	// A third part of any other length is a count, as in 1/2/300.
	if at(line, month) != line[i] || month-i-1 != 2 || end-month-1 != 2 && end-month-1 != 4 {
		return 0
	}
	seconds, clockEnd := readClock(line, end+1)
	if clockEnd == 0 {
		return end
	}
	// Only a date that starts with its year is read in one way everywhere.
	if s.time == 0 && i-start == len("2006") {
		s.time = s.dates.midnight(line[start:end]) + seconds
		if zone := at(line, clockEnd); zone == '+' || zone == '-' {
			if offset, zoneEnd := readClock(line, clockEnd+1); zoneEnd > 0 {
				if zone == '+' {
					offset = -offset
				}
				s.time, clockEnd = s.time+offset, zoneEnd
			}
		}
	}
	return clockEnd
}

// readClock reads 9:05 or 19:13:18,755 as hours and so on. The end is 0 if neither stands at start.
func readClock(line []byte, start int) (seconds float64, end int) {
	hours, i := accumulate(0, line, start)
	seconds, parts := float64(hours)*3600, 1
	for unit := 60.0; i > start && parts < 3 && at(line, i) == ':' && skip(line, i+1, digit) == i+3; unit, parts = 1, parts+1 {
		var part int64
		part, i = accumulate(0, line, i+1)
		seconds += unit * float64(part)
	}
	fraction := (at(line, i) == '.' || at(line, i) == ',') && is(line, i+1, digit)
	switch {
	case parts == 1, parts == 2 && fraction && line[i] == '.':
		return 0, 0
	case parts == 3 && fraction:
		part, end := accumulate(0, line, i+1)
		return seconds + float64(part)/math.Pow10(end-i-1), end
	}
	return seconds, i
}

// calendar remembers the last date, which most lines share.
type calendar struct {
	date    string
	seconds float64
}

func (c *calendar) midnight(date []byte) float64 {
	if string(date) != c.date {
		year, i := accumulate(0, date, 0)
		month, i := accumulate(0, date, i+1)
		day, _ := accumulate(0, date, i+1)
		c.date, c.seconds = string(date), float64(time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC).Unix())
	}
	return c.seconds
}
