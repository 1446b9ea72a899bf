package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/series"
)

// maxDepth is how far nested objects are flattened into tags.
const maxDepth = 4

// jsonRows turns JSON objects into cells.
type jsonRows struct {
	columns map[string]*column
	cells   []cell
}

func readJSONLines(text io.Reader, head string, rows *collector) error {
	reader := jsonRows{columns: map[string]*column{}}
	for _, line := range headLines(head) {
		if line = strings.TrimSpace(line); isObject(line) {
			reader.read(line)
		}
	}
	var seen []column
	for _, c := range reader.columns {
		seen = append(seen, *c)
	}
	if !hasAxis(seen) || !hasQuality(seen) && !NamedAsLog(rows.stem) {
		return ErrNotALog
	}
	return lines(text, func(number int, raw []byte, last bool) error {
		switch line := string(bytes.TrimSpace(raw)); {
		case line == "":
		case isObject(line):
			if _, err := rows.add(reader.read(line)); err != nil {
				return err
			}
		case last:
			rows.notes.Unfinished = fmt.Sprintf("it is cut off in line %d; the lines before it were kept", number)
		default:
			rows.notes.Damagef("line %d is not a JSON object, and was left out", number)
		}
		if len(reader.columns) > series.MaxTags {
			return series.ErrTooManyTags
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
