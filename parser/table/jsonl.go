package table

import (
	"bytes"
	"errors"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
)

// maxArray bounds a JSON array, which is read whole.
const maxArray = 256 << 20

// jsonRows turns JSON objects into rows.
type jsonRows struct {
	*rows.Collector
	cells []rows.Cell
}

// areLog reports whether a file's first records are those of a log.
func areLog(records []string, name string) bool {
	reader := jsonRows{Collector: rows.NewCollector(name)}
	var seen []*rows.Column
	for _, record := range records {
		if record = strings.TrimSpace(record); isObject(record) {
			if reader.add(record) != nil {
				break
			}
			for _, cell := range reader.cells {
				seen = append(seen, cell.Column)
			}
		}
	}
	_, err := reader.Finish()
	return !errors.Is(err, text.ErrNotALog) && (rows.HasQuality(seen) || rows.HasAxis(seen) && text.NamedAsLog(name))
}

// readJSONArray reads what json.dump makes of a list of rows.
func readJSONArray(s source, collector *rows.Collector) error {
	var first []string
	for _, record := range pyjson.Parse(pyjson.Unwrap(s.head)).Members() {
		first = append(first, string(record))
	}
	if !areLog(first, s.name) {
		return text.ErrNotALog
	}
	all, whole, err := text.Head(s.file, maxArray+1)
	switch {
	case err != nil:
		return err
	case !whole:
		return errors.New("it is a JSON array of more than 256 MiB; write one object a line instead")
	}
	array, reader := pyjson.Parse(pyjson.Unwrap(all)), jsonRows{Collector: collector}
	if !array.Whole() {
		collector.Notes.Unfinished = "it is cut off; the whole rows were kept"
	}
	for _, record := range array.Members() {
		if isObject(string(record)) {
			if err := reader.add(string(record)); err != nil {
				return err
			}
		}
	}
	return nil
}

func readJSONLines(s source, collector *rows.Collector) error {
	if !areLog(s.lines(), s.name) {
		return text.ErrNotALog
	}
	reader, lines := jsonRows{Collector: collector}, text.NewLines(s.file)
	for lines.Scan() {
		switch line := string(bytes.TrimSpace(lines.Bytes())); {
		case isObject(line):
			if err := reader.add(line); err != nil {
				return err
			}
		case line == "", line == pyjson.Fence, collector.Empty() && line[0] != '{':
			// A title may stand above the first row.
		case lines.Unterminated:
			collector.Notes.Unfinished = cutOff(lines.Number)
		default:
			collector.Notes.Damagef("line %d is not a JSON object, and was left out", lines.Number)
		}
	}
	return lines.Err()
}

func isObject(line string) bool { return pyjson.Value(line).IsObject() && pyjson.Value(line).Whole() }

func (j *jsonRows) add(record string) error {
	j.cells = j.cells[:0]
	j.flatten("", pyjson.Value(record), 0)
	return j.Add(0, j.cells)
}

func (j *jsonRows) flatten(prefix string, object pyjson.Value, depth int) {
	for key, value := range object.Members() {
		name := prefix + key
		if number, ok := value.Number(); ok {
			j.cells = append(j.cells, j.Column(name).Cell(number))
		} else if content, ok := value.Text(); ok {
			// With the decimal mark known, no number is ambiguous.
			cell, _ := j.Column(name).Read(content, rows.PointDecimals)
			j.cells = append(j.cells, cell)
		} else if value.IsArray() {
			j.cells = j.AppendList(j.cells, name, numbersOf(value))
		} else if value.IsObject() && depth < rows.MaxDepth {
			j.flatten(name+"/", value, depth+1)
		}
	}
}

// numbersOf returns the items of a short array of numbers.
func numbersOf(array pyjson.Value) (numbers []float64) {
	for _, item := range array.Members() {
		number, ok := item.Number()
		if !ok || len(numbers) == rows.MaxList {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}
