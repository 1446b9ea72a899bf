// Package text holds what the readers of text files share: decoding, lines, and what names say.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// HeadSize is how much of a file usually decides whether it is a log.
	HeadSize = 64 << 10
	// MaxLine is the longest line that is read.
	MaxLine = 16 << 20
)

// ErrLongLine is returned for a line beyond MaxLine.
var ErrLongLine = errors.New("it has a line longer than 16 MiB")

// decode returns a file's text as UTF-8, from its start.
func decode(file *io.SectionReader) io.Reader {
	raw := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), int(min(file.Size(), HeadSize)))
	return transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
}

// Head returns up to size bytes of a file's text, and whether that is all of it. NULs at its end, which a crash
// leaves, are dropped.
func Head(file *io.SectionReader, size int64) (head string, whole bool, err error) {
	var text strings.Builder
	text.Grow(int(min(size, file.Size())))
	read, err := io.Copy(&text, io.LimitReader(decode(file), size))
	return strings.TrimRight(text.String(), "\x00"), read < size, err
}

// HeadLines returns the filled lines of a head, less a last one that may be cut.
func HeadLines(head string, whole bool) []string {
	found := strings.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	if !whole && len(found) > 1 {
		found = found[:len(found)-1]
	}
	return found
}

// IsBinary reports whether a head is not text. A few runs of NULs are the holes that crashes leave in a log.
func IsBinary(head string) bool {
	const mostHoles = 3
	for range mostHoles {
		_, head, _ = strings.Cut(head, "\x00")
		head = strings.TrimLeft(head, "\x00")
	}
	return strings.Contains(head, "\x00")
}

// Lines scans the lines of a file, whichever of CR, LF and CRLF ends them.
type Lines struct {
	*bufio.Scanner
	// Number is that of the current line, from 1. Offset is where the next one starts.
	Number int
	Offset int64
	// Unterminated says that the current line is the last and has no end, so that it may have been cut.
	Unterminated bool
	// clear is how many of the coming bytes are known to hold no LF.
	clear int
}

// NewLines starts before the first line.
func NewLines(file *io.SectionReader) *Lines {
	lines := &Lines{Scanner: bufio.NewScanner(decode(file))}
	lines.Buffer(make([]byte, min(file.Size()+1, HeadSize)), MaxLine)
	lines.Split(lines.split)
	return lines
}

func (l *Lines) split(data []byte, atEOF bool) (int, []byte, error) {
	// A progress bar draws thousands of lines before its LF, which must not be searched for anew each time.
	if feed := bytes.IndexByte(data[l.clear:], '\n'); feed >= 0 {
		l.clear += feed
	} else {
		l.clear = len(data)
	}
	end, next := l.clear, l.clear+1
	switch cr := bytes.IndexByte(data[:end], '\r'); {
	case cr >= 0 && cr < end-1:
		end, next = cr, cr+1
	case end == len(data) && (!atEOF || end == 0):
		return 0, nil, nil
	case cr >= 0:
		end = cr
	}
	l.Unterminated = end == len(data)
	next = min(next, len(data))
	l.Number, l.Offset, l.clear = l.Number+1, l.Offset+int64(next), max(l.clear-next, 0)
	line := data[:end]
	if end > 0 && (line[0] == 0 || line[end-1] == 0) {
		if line = bytes.Trim(line, "\x00"); line == nil {
			line = data[:0]
		}
	}
	return next, line, nil
}

// Err returns what ended the scan early, if anything did.
func (l *Lines) Err() error {
	if errors.Is(l.Scanner.Err(), bufio.ErrTooLong) {
		return ErrLongLine
	}
	return l.Scanner.Err()
}

// LooksCut reports whether the number that a file ends in was cut short, going by an earlier one in its place.
func LooksCut(last, earlier string) bool {
	// More decimals than these come and go as Python prints a float, and losing them changes little.
	const telling = 4
	decimals := func(number string) int {
		if mark := strings.LastIndexAny(number, ".,"); mark >= 0 {
			return min(len(number)-mark-1, telling)
		}
		return -1
	}
	lostExponent := strings.Contains(earlier, "e-") && strings.HasSuffix(strings.TrimRight(last, "-0"), "e")
	return strings.HasSuffix(last, ".") || lostExponent || !strings.ContainsAny(last, "eEnN") && decimals(last) < decimals(earlier)
}
