package table

import (
	"fmt"
	"io"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/parser/internal/text"
)

// source is a file and its first lines.
type source struct {
	name string
	file *io.SectionReader
	head string
	// whole says that head is all of it.
	whole bool
}

func (s source) lines() []string { return text.HeadLines(s.head, s.whole) }

var counterName = lazy.Regexp(`(?i)\b(epoch|step|iter)`)

// open reads a file's head: more than usual where a log's first lines are too wide for that.
func open(name string, file *io.SectionReader) (s source, err error) {
	const enoughLines, nameWithin = 3, 4 << 10
	s = source{name: name, file: file}
	for size := int64(text.HeadSize); ; size *= 16 {
		s.head, s.whole, err = text.Head(file, size)
		if err != nil || s.whole || size >= text.MaxLine || len(s.lines()) >= enoughLines ||
			strings.HasPrefix(s.head, "[") || !counterName().MatchString(s.head[:min(len(s.head), nameWithin)]) {
			return s, err
		}
	}
}

func cutOff(line int) string {
	return fmt.Sprintf("it is cut off in line %d; the lines before it were kept", line)
}
