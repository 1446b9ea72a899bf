package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/series"
)

// maxDepth is how far nested objects are flattened into tags.
const maxDepth = 4

// maxArray bounds a JSON array, which is read whole.
const maxArray = 256 << 20

// jsonRows turns JSON objects into cells.
type jsonRows struct {
	columns map[string]*column
	cells   []cell
}

// sniffJSON returns a reader for a file whose first records are those of a log.
func sniffJSON(records []string, stem string) (*jsonRows, error) {
	reader := &jsonRows{columns: map[string]*column{}}
	for _, record := range records {
		if record = strings.TrimSpace(record); isObject(record) {
			reader.read(record)
		}
	}
	var seen []column
	for _, c := range reader.columns {
		seen = append(seen, *c)
	}
	if !hasAxis(seen) || !hasQuality(seen) && !NamedAsLog(stem) {
		return nil, ErrNotALog
	}
	return reader, nil
}

func (j *jsonRows) add(record string, rows *collector) error {
	_, err := rows.add(j.read(record))
	if len(j.columns) > series.MaxTags {
		return series.ErrTooManyTags
	}
	return err
}

// readJSONArray reads what json.dump makes of a list of rows.
func readJSONArray(text io.Reader, head string, rows *collector) error {
	var first []string
	for _, record := range pyjson.Parse(head).Members() {
		first = append(first, string(record))
	}
	reader, err := sniffJSON(first, rows.stem)
	if err != nil {
		return err
	}
	var whole strings.Builder
	if _, err := io.Copy(&whole, io.LimitReader(text, maxArray+1)); err != nil {
		return err
	}
	if whole.Len() > maxArray {
		return errors.New("it is a JSON array of more than 256 MiB; write one object a line instead")
	}
	array := pyjson.Parse(whole.String())
	if !array.Whole() {
		rows.notes.Unfinished = "it is cut off; the whole rows were kept"
	}
	for _, record := range array.Members() {
		if isObject(string(record)) {
			if err := reader.add(string(record), rows); err != nil {
				return err
			}
		}
	}
	return nil
}

func readJSONLines(text io.Reader, head string, rows *collector) error {
	reader, err := sniffJSON(headLines(head), rows.stem)
	if err != nil {
		return err
	}
	return lines(text, func(number int, raw []byte, last bool) error {
		switch line := string(bytes.TrimSpace(raw)); {
		case isObject(line):
			return reader.add(line, rows)
		case line == "", len(rows.logs) == 0 && line[0] != '{':
			// A title may stand above the first row.
		case last:
			rows.notes.Unfinished = fmt.Sprintf("it is cut off in line %d; the lines before it were kept", number)
		default:
			rows.notes.Damagef("line %d is not a JSON object, and was left out", number)
		}
		return nil
	})
}

func isObject(line string) bool { return pyjson.Value(line).IsObject() && pyjson.Value(line).Whole() }

// read returns a line's cells, valid until the next call.
func (j *jsonRows) read(line string) []cell {
	j.cells = j.cells[:0]
	j.flatten("", pyjson.Value(line), 0)
	return j.cells
}

func (j *jsonRows) flatten(prefix string, object pyjson.Value, depth int) {
	for key, value := range object.Members() {
		name := prefix + key
		if number, ok := value.Number(); ok {
			j.cells = append(j.cells, cell{column: j.column(name), numeric: true, number: number})
		} else if text, ok := value.Text(); ok {
			number, err := pointDecimals.parse(text)
			j.cells = append(j.cells, cell{column: j.column(name), numeric: err == nil, number: number, text: text})
		} else if value.IsObject() && depth < maxDepth {
			j.flatten(name+"/", value, depth+1)
		}
	}
}

func (j *jsonRows) column(name string) *column {
	found := j.columns[name]
	if found == nil {
		name = strings.Clone(name)
		found = new(describeColumn(name))
		j.columns[name] = found
	}
	return found
}
