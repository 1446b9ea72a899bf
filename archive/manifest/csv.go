package manifest

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// TextCell keeps a spreadsheet from running users' text as a formula, by putting an apostrophe before it.
func TextCell(text string) string {
	if trimmed := strings.TrimLeft(text, " "); trimmed != "" && strings.ContainsRune("=+-@\t\r\n", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}

// CSVRow encodes fields as one line, with its line end.
func CSVRow(fields ...string) []byte {
	var out bytes.Buffer
	// Writing to memory cannot fail.
	_ = csv.NewWriter(&out).WriteAll([][]string{fields})
	return out.Bytes()
}

var rankingHeader = []string{"rank", "group", "path", "run", "step", "value", "metric", "size", "flags"}

// CSV returns the chosen checkpoints as a table.
func (m *Manifest) CSV() []byte {
	header, columns := slices.Clone(rankingHeader), m.Columns()
	for _, name := range columns {
		header = append(header, TextCell(name))
	}
	out := CSVRow(header...)
	for _, c := range m.Checkpoints {
		out = append(out, CSVRow(append([]string{
			strconv.Itoa(c.Rank), TextCell(c.Group), TextCell(cmp.Or(c.Path, c.Name)), TextCell(c.Run), c.StepText(), fmt.Sprint(c.Value),
			TextCell(cmp.Or(c.Metric, m.Metric)), fmt.Sprint(Size(c.Files)), TextCell(strings.Join(c.Remarks(), "; ")),
		}, c.Cells(columns, "%v")...)...)...)
	}
	for _, c := range m.Extras() {
		row := []string{"", "", TextCell(c.Path), "", "", "", "", fmt.Sprint(Size(c.Files)), TextCell(c.Reason)}
		out = append(out, CSVRow(append(row, make([]string, len(columns))...)...)...)
	}
	return out
}

// Cells formats the checkpoint's values of some metrics. One that it lacks is "".
func (c *Checkpoint) Cells(columns []string, format string) []string {
	cells := make([]string, len(columns))
	for i, name := range columns {
		if value, ok := c.Values[name]; ok {
			cells[i] = fmt.Sprintf(format, value)
		}
	}
	return cells
}

// StepText returns the step, or "" where it is not known.
func (c *Checkpoint) StepText() string {
	if c.Step == nil {
		return ""
	}
	return strconv.FormatInt(*c.Step, 10)
}

// Size returns the bytes in files.
func Size(files []File) int64 {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	return total
}
