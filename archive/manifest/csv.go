package manifest

import (
	"bytes"
	"cmp"
	"encoding/csv"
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

// CSV returns the ranking as a table.
func (m *Manifest) CSV() []byte {
	out := CSVRow("rank", "group", "path", "run", "step", "value", "metric", "size", "flags")
	for _, c := range m.Checkpoints {
		out = append(out, CSVRow(
			strconv.Itoa(c.Rank), TextCell(c.Group), TextCell(cmp.Or(c.Path, c.Name)), TextCell(c.Run), c.StepText(),
			strconv.FormatFloat(c.Value, 'g', -1, 64), TextCell(m.Metric), strconv.FormatInt(c.Size(), 10), strings.Join(c.Flags, "; "),
		)...)
	}
	return out
}

// StepText returns the step, or "" where it is not known.
func (c *Checkpoint) StepText() string {
	if c.Step == nil {
		return ""
	}
	return strconv.FormatInt(*c.Step, 10)
}

// Size returns the bytes in a checkpoint's files.
func (c *Checkpoint) Size() int64 {
	var total int64
	for _, file := range c.Files {
		total += file.Size
	}
	return total
}
