package printed

import (
	"bytes"
	"math"
	"unicode/utf8"
)

// A skeleton is a line with a mark in place of each thing that changes from one printing to the next.
const (
	markInteger = '\x01'
	markReal    = '\x02'
	// markTime is a date, a time of day or a duration.
	markTime = '\x03'
	// markBar is the drawing of a progress bar.
	markBar = '\x04'
)

// number is one of a line's numbers, and where it is written.
type number struct {
	value    float64
	from, to int32
}

// scan is a line taken apart. Every line passes through here, so it makes one pass and allocates nothing.
type scan struct {
	skeleton []byte
	numbers  []number
	// time is the line's first date with a time of day, or 0.
	time  float64
	dates calendar
	// foreign says that the line has a character beyond ASCII, other than those that draw bars and boxes.
	foreign bool
}

func (s *scan) read(line []byte) {
	s.numbers, s.time, s.foreign = s.numbers[:0], 0, false
	out := s.skeleton[:0]
	for i := skip(line, 0, blank); i < len(line); {
		switch c := line[i]; classes[c] {
		case plain:
			out, i, s.foreign = append(out, c), i+1, s.foreign || c >= utf8.RuneSelf
		case blank:
			out, i = append(out, ' '), skip(line, i+1, blank)
		case letter:
			start := i
			for ; i < len(line) && classes[line[i]] == letter; i++ {
				out = append(out, line[i])
			}
			if next := at(line, i); i-start == len("nan") && c|0x20 >= 'i' || next == '-' || classes[next] == digit {
				out, i = s.endWord(out, line, start, i)
			}
		case digit:
			if startsName(line, i) {
				out, i = append(out, c), i+1
			} else {
				out, i = s.readNumber(out, line, i)
			}
		case special:
			out, i = s.readSpecial(out, line, i)
		}
	}
	s.skeleton = out
}

// startsName reports whether the digit at i is the start of a name, as in 3D and 3px_error, and no number with a unit.
func startsName(line []byte, i int) bool {
	if !is(line, i+1, letter) {
		return false
	}
	rest := line[i+1 : skip(line, i+1, letter)]
	unit, name, _ := bytes.Cut(rest, []byte("_"))
	return bytes.EqualFold(unit, []byte("d")) || len(unit) > 0 && len(unit) <= len("px") && len(name) > 0
}

// endWord decides about a word that may be a number, as "nan" is, or have one attached, as "top-5" and "epoch5" have.
func (s *scan) endWord(out, line []byte, start, end int) ([]byte, int) {
	word, digits := line[start:end], end
	if at(line, end) == '-' {
		digits++
	}
	if !is(line, digits, digit) {
		value, ok := nonFinite(word)
		if next := at(line, end); !ok || next == '=' || next == ':' {
			return out, end
		}
		if out = out[:len(out)-len(word)]; at(line, start-1) == '-' && len(out) > 0 {
			out, value = out[:len(out)-1], -value
		}
		s.numbers = append(s.numbers, number{value, int32(start), int32(end)})
		return append(out, markReal), end
	}
	last := skip(line, digits, digit)
	fraction := at(line, last) == '.' && is(line, last+1, digit)
	if fraction {
		last = skip(line, last+1, digit)
	}
	next := at(line, last)
	inName := classes[next] == letter || next == '.' && is(line, last+1, letter)
	if fraction && !inName && next != ':' && next != '=' && line[end-1] != '_' || !fraction && !inName && isCounterWord(word) {
		return s.readNumber(append(out, ' '), line, digits)
	}
	return appendSuffix(out, line, end)
}

// appendSuffix keeps the digits that belong to a name, as in F1, mAP50-95 and mAP@0.5:0.95.
func appendSuffix(out, line []byte, from int) ([]byte, int) {
	end := from
	for {
		c := at(line, end)
		switch {
		case classes[c] == digit, (c == '.' || c == '-') && is(line, end+1, digit):
			end++
		case c == ':' && endsRange(line[end:]):
			end++
		default:
			return append(out, line[from:end]...), end
		}
	}
}

func endsRange(rest []byte) bool {
	rest, found := bytes.CutPrefix(bytes.TrimPrefix(rest[1:], []byte("0")), []byte(".95"))
	return found && len(bytes.TrimLeft(rest, " ")) > 1 && !is(rest, 0, digit) && rest[0] != ','
}

func nonFinite(word []byte) (float64, bool) {
	switch string(word) {
	case "nan", "NaN", "NAN":
		return math.NaN(), true
	case "inf", "Inf", "INF":
		return math.Inf(1), true
	}
	return 0, false
}

var counterWords = bytes.Fields([]byte("epoch ep e step iter iteration batch fold"))

func isCounterWord(word []byte) bool {
	word = bytes.TrimSuffix(word, []byte("_"))
	for _, counter := range counterWords {
		if len(word) == len(counter) && bytes.EqualFold(word, counter) {
			return true
		}
	}
	return false
}

func (s *scan) readSpecial(out, line []byte, i int) ([]byte, int) {
	c, next := line[i], at(line, i+1)
	afterWord := is(line, i-1, letter) && !endsEscape(line[:i]) || is(line, i-1, digit)
	switch {
	case c == 0x1b:
		return out, skipEscape(line, i)
	case c == '%' && next == '|':
		// What tqdm draws between its two strokes may hold digits.
		if length := bytes.IndexByte(line[i+2:], '|'); length > 0 && isDrawn(line[i+2:i+2+length]) {
			return append(out, '%', markBar), i + length + 3
		}
	case c == 0xe2 && next >= 0x94 && next <= 0x96:
		return readDrawing(out, line, i)
	case c == '@' && next == '[':
		// COCO's conditions, as in @[ IoU=0.50 | area=all ], are part of the name.
		if length := bytes.IndexByte(line[i:], ']'); length > 0 {
			return appendConditions(out, line[i+2:i+length]), i + length + 1
		}
	case c == '@':
		return appendSuffix(append(out, c), line, i+1)
	case !afterWord && (c == '-' || c == '.') && at(line, i-1) != c && classes[next] == digit:
		// A row of dashes or dots only leads to the number.
		return s.readNumber(out, line, i)
	}
	return append(out, c), i + 1
}

func isDrawn(bar []byte) bool { return bar[0] == 0xe2 || len(bytes.Trim(bar, " #0123456789")) == 0 }

func appendConditions(out, conditions []byte) []byte {
	out = append(out, '@')
	for _, c := range conditions {
		switch {
		case c == '|':
			out = append(out, '_')
		case c == '=', c == ':':
			out = append(out, '-')
		case classes[c] != blank:
			out = append(out, c)
		}
	}
	return out
}

// readDrawing passes over the characters that draw boxes and bars.
func readDrawing(out, line []byte, i int) ([]byte, int) {
	const width = len("│")
	for _, stroke := range []string{"│", "┃", "║"} {
		if bytes.HasPrefix(line[i:], []byte(stroke)) {
			return append(out, '|'), i + width
		}
	}
	start := i
	for at(line, i) == 0xe2 && at(line, i+1) >= 0x94 && at(line, i+1) <= 0x96 {
		i += width
	}
	mark := byte('-')
	if bytes.HasPrefix(line[start:], []byte("━━")) || bytes.HasPrefix(line[start:], []byte("██")) {
		mark = markBar
	}
	return append(out, mark), min(i, len(line))
}

// skipEscape passes over a code that sets a colour or moves the cursor.
func skipEscape(line []byte, i int) int {
	if at(line, i+1) != '[' {
		return i + 1
	}
	for i += 2; i < len(line); i++ {
		if line[i] >= '@' {
			return i + 1
		}
	}
	return len(line)
}

func endsEscape(before []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(before[:len(before)-1], "0123456789;"), []byte("\x1b["))
}
