// Package table reads logs that are tables: CSV in its dialects, JSON Lines and JSON arrays.
// It looks at the start of a file first, so that a data set is never read whole.
package table

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// Match reports whether a file is worth a look.
func Match(name string) bool {
	switch text.Extension(name) {
	case ".csv", ".tsv", ".jsonl", ".ndjson", ".log":
		return true
	case ".txt", ".json":
		return !text.NamedAsOther(name)
	}
	return false
}

// MayBePrinted reports whether a table of this name may stand among printed lines.
func MayBePrinted(name string) bool {
	return text.Extension(name) == ".log" || text.Extension(name) == ".txt"
}

// source is a file and its first lines.
type source struct {
	name string
	file *io.SectionReader
	head string
	// whole says that head is all of it.
	whole bool
}

func (s source) lines() []string { return text.HeadLines(s.head, s.whole) }

var counterName = regexp.MustCompile(`(?i)\b(epoch|step|iter)`)

// open reads a file's head: more than usual where a log's first lines are too wide for that.
func open(name string, file *io.SectionReader) (s source, err error) {
	const enoughLines, nameWithin = 3, 4 << 10
	s = source{name: name, file: file}
	for size := int64(text.HeadSize); ; size *= 16 {
		s.head, s.whole, err = text.Head(file, size)
		if err != nil || s.whole || size >= text.MaxLine || len(s.lines()) >= enoughLines ||
			strings.HasPrefix(s.head, "[") || !counterName.MatchString(s.head[:min(len(s.head), nameWithin)]) {
			return s, err
		}
	}
}

// Parse reads a table. It returns several logs where a column such as "fold" tells trainings apart.
func Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	s, err := open(name, file)
	if err != nil || text.IsBinary(s.head) {
		return nil, err
	}
	start, read := pyjson.Unwrap(s.head), readCSV
	switch {
	case strings.HasPrefix(start, "[") && strings.HasPrefix(strings.TrimSpace(start[1:]), "{"):
		read = readJSONArray
	case strings.HasPrefix(start, "{'"), strings.Contains(start, "\n{'"):
		// Python's dictionaries were printed.
		return nil, nil
	case strings.HasPrefix(start, "{"), strings.Count(start, "\n{") > strings.Count(start, "\n")/2:
		read = readJSONLines
	}
	collector := rows.NewCollector(name)
	if err := read(s, collector); err != nil {
		return nil, err
	}
	logs, err := collector.Finish()
	if err == nil && MayBePrinted(name) && logs[0].Len() == 0 && logs[0].Mentions == nil && len(s.lines()) > 1 && logs[0].Unfinished == "" {
		// What looked like a header was a printed line.
		return nil, nil
	}
	return logs, err
}

func cutOff(line int) string {
	return fmt.Sprintf("it is cut off in line %d; the lines before it were kept", line)
}
