// Package table reads logs that are tables with a step or epoch column: CSV in its dialects, JSON Lines and JSON arrays.
// It looks at the start of a file first, so that a data set is never read whole.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

const (
	// sniffSize is how much of a file decides whether it is a log.
	sniffSize = 64 << 10
	maxLine   = 16 << 20
)

// ErrNotALog is returned for a file that is no table, or a table of something else.
var ErrNotALog = errors.New("it is not a table of metrics with a step or epoch column")

var logWords = strings.Fields("log logs metric metrics result results history progress scalars stats summary loss losses curve curves")

// Match reports whether a file is worth a look. Plain .txt and .json files need a telling name,
// because data sets hold them by the thousand.
func Match(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".csv", ".tsv", ".jsonl", ".ndjson", ".log":
		return true
	case ".txt", ".json":
		return NamedAsLog(name) || metric.SplitOf(metric.Words(path.Base(name))) != metric.Unstated
	}
	return false
}

// NamedAsLog reports whether a file's name has a word such as "log" or "metrics".
func NamedAsLog(name string) bool {
	return slices.ContainsFunc(metric.Words(path.Base(name)), func(word string) bool { return slices.Contains(logWords, word) })
}

// Parse reads a table. It returns several logs where a column such as "fold" tells trainings apart.
func Parse(name string, file *io.SectionReader) ([]*series.Log, error) {
	decoded := transform.NewReader(bufio.NewReaderSize(file, sniffSize), unicode.BOMOverride(transform.Nop))
	text := bufio.NewReaderSize(decoded, sniffSize)
	head, err := text.Peek(sniffSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, ErrNotALog
	}
	rows := newCollector(name)
	start, read := strings.TrimSpace(string(head)), readCSV
	switch {
	case strings.HasPrefix(start, "[") && strings.HasPrefix(strings.TrimSpace(start[1:]), "{"):
		read = readJSONArray
	case strings.HasPrefix(start, "{"), strings.Count(start, "\n{") > strings.Count(start, "\n")/2:
		read = readJSONLines
	}
	if err := read(text, string(head), rows); err != nil {
		return nil, err
	}
	return rows.finish()
}

// lines yields the lines of text to visit, whichever of CR, LF and CRLF ends them.
func lines(text io.Reader, visit func(number int, line []byte, last bool) error) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, sniffSize), maxLine)
	unterminated := false
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexByte(data, '\n')
		if cr := bytes.IndexByte(data[:max(end, 0)], '\r'); cr >= 0 && cr < end-1 || end < 0 {
			if cr = bytes.IndexByte(data, '\r'); cr >= 0 && (cr+1 < len(data) || atEOF) {
				return cr + 1, data[:cr], nil
			}
		}
		unterminated = end < 0 && atEOF
		return bufio.ScanLines(data, atEOF)
	})
	for number := 1; scanner.Scan(); number++ {
		if err := visit(number, scanner.Bytes(), unterminated); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errors.New("it has a line longer than 16 MiB")
	}
	return scanner.Err()
}

// headLines returns the lines in a file's first bytes, less a last one that may be cut.
func headLines(head string) []string {
	found := strings.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(head) == sniffSize && len(found) > 1 {
		found = found[:len(found)-1]
	}
	return found
}
