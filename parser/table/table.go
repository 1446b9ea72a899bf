// Package table reads logs that are tables: CSV in its dialects, JSON Lines and JSON arrays.
// It looks at the start of a file first, so that a data set is never read whole.
package table

import (
	"io"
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
