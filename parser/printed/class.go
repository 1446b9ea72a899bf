package printed

type class uint8

const (
	plain class = iota
	letter
	digit
	blank
	// special bytes may start something longer: an escape code, a bar, a number.
	special
)

var classes = func() (table [256]class) {
	for c := range table {
		switch {
		case c == 0x1b, c == 0xe2, c == '%', c == '-', c == '.', c == '@':
			table[c] = special
		case c <= ' ':
			table[c] = blank
		case c >= '0' && c <= '9':
			table[c] = digit
		case c|0x20 >= 'a' && c|0x20 <= 'z', c == '_':
			table[c] = letter
		}
	}
	return table
}()

func is(line []byte, i int, wanted class) bool {
	return uint(i) < uint(len(line)) && classes[line[i]] == wanted
}

func at(line []byte, i int) byte {
	if uint(i) < uint(len(line)) {
		return line[i]
	}
	return 0
}

func skip(line []byte, i int, over class) int {
	for i < len(line) && classes[line[i]] == over {
		i++
	}
	return i
}
