package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
)

type csvReader struct {
	dialect
	*rows.Collector
	lines   *text.Lines
	columns []*rows.Column
	cells   []rows.Cell
	// shortest is the number in the last column that has the fewest decimals so far.
	shortest string
}

func readCSV(s source, collector *rows.Collector) error {
	found, err := sniff(s.name, s.lines())
	if err != nil {
		return err
	}
	r := csvReader{dialect: found, Collector: collector, lines: text.NewLines(s.file)}
	for reached := r.header == ""; !reached && r.lines.Scan(); {
		reached = r.lines.Text() == r.header
	}
	if err := r.setHeader(r.names); err != nil {
		return err
	}
	for next := r.records(r.lines); ; {
		start := r.lines.Number + 1
		fields, err := next()
		if errors.Is(err, io.EOF) {
			return r.lines.Err()
		}
		if err == nil {
			err = r.row(fields)
		}
		if err != nil {
			return err
		}
		if last := len(fields) - 1; last >= 0 && len(fields) != len(r.columns) && strings.Contains(fields[last], "\n") {
			r.Notes.Damagef("a quote that opens in line %d or soon after is not closed, and took in the lines up to %d", start, r.lines.Number)
		}
	}
}

func (r *csvReader) setHeader(names []string) error {
	r.columns, r.shortest = nil, ""
	seen := map[*rows.Column]bool{}
	for _, name := range names {
		column := r.Column(name)
		if column.Role == rows.Value && seen[column] {
			return fmt.Errorf("line %d: two columns are named %q; rename one", r.lines.Number, column.Name)
		}
		r.columns, seen[column] = append(r.columns, column), true
	}
	return nil
}

// isHeader tells a header in the middle, which starts a training that was appended, perhaps with other columns.
func (r *csvReader) isHeader(fields []string) bool {
	return slices.Equal(fields, r.names) || rows.HasAxis(describe(fields))
}

// isComment tells a comment from a spreadsheet's error, such as #N/A or #DIV/0!.
func isComment(field string) bool {
	return strings.HasPrefix(field, "#") && !strings.HasSuffix(field, "!") && !rows.IsBlank(field)
}

func (r *csvReader) row(fields []string) error {
	if allBlank(fields) || isComment(fields[0]) {
		return nil
	}
	if err := r.readCells(fields); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.cells, func(c rows.Cell) bool { return c.Numeric }) {
		if r.isHeader(fields) {
			return r.setHeader(fields)
		}
		return nil
	}
	if fits, err := r.fitsHeader(fields); !fits {
		return err
	}
	r.checkLastNumber(fields)
	for _, c := range r.cells {
		if !c.Numeric && c.Column.Role == rows.Value && (c.Column.Numeric || c.Column.Quality) {
			r.Notes.Damagef("line %d: %q in column %q is not a number, and was left out", r.lines.Number, c.Text, c.Column.Name)
		}
	}
	return r.Add(r.lines.Number, r.cells)
}

// fitsHeader reports whether it is certain which column each field belongs to, and notes why not.
func (r *csvReader) fitsHeader(fields []string) (bool, error) {
	line := r.lines.Number
	switch extra := fields[min(len(fields), len(r.columns)):]; {
	case !allBlank(extra):
		hint := ""
		if r.separator == ',' {
			hint = "; if its numbers have commas in them, save it with semicolons or decimal points"
		}
		if r.Empty() {
			return false, fmt.Errorf("line %d has %d fields but the header has %d%s", line, len(fields), len(r.columns), hint)
		}
		r.Notes.Damagef("line %d has %d fields but the header has %d, and was left out%s", line, len(fields), len(r.columns), hint)
		return false, nil
	case len(fields) >= len(r.columns):
		return true, nil
	case r.lines.Unterminated:
		r.Notes.Unfinished = cutOff(line)
		return false, nil
	}
	return r.keepCertain(fields), nil
}

// keepCertain drops the cells of a short row that may stand in another's column, and reports whether any are left.
func (r *csvReader) keepCertain(fields []string) bool {
	const note = "line %d has too few fields to tell which are missing, and was left out"
	if r.separator == ' ' {
		r.Notes.Damagef(note, r.lines.Number)
		return false
	}
	from := r.firstDoubtful(fields)
	if from < len(fields) {
		r.Notes.Damagef(note+" from column %q on", r.lines.Number, r.columns[from].Name)
		r.cells = slices.DeleteFunc(r.cells, func(c rows.Cell) bool { return slices.Contains(r.columns[from:], c.Column) })
	}
	return len(r.cells) > 0
}

// firstDoubtful returns the first column that a short row may lack. What a writer skips is an evaluation, so the
// row is as it seems if only scores follow it, or if it marks its gaps with empty fields.
func (r *csvReader) firstDoubtful(fields []string) int {
	skippable := isHeldOut
	if !slices.ContainsFunc(r.columns, isHeldOut) {
		trainingLoss := slices.IndexFunc(r.columns, func(c *rows.Column) bool { return c.Quality })
		skippable = func(c *rows.Column) bool { return c.Quality && c != r.columns[trainingLoss] }
	}
	first := slices.IndexFunc(r.columns, skippable)
	shifted := slices.ContainsFunc(r.columns[len(fields):], func(c *rows.Column) bool { return c.Name != "" && !skippable(c) })
	if first < 0 || !shifted || slices.Contains(fields[1:], "") {
		return len(fields)
	}
	return first
}

// checkLastNumber drops the number that a file with no final line end stops in, if it looks cut.
func (r *csvReader) checkLastNumber(fields []string) {
	last := &r.cells[len(r.cells)-1]
	if len(fields) != len(r.columns) || last.Column != r.columns[len(fields)-1] {
		return
	}
	switch shorter := text.LooksCut(last.Text, r.shortest); {
	case r.lines.Unterminated && shorter:
		r.Notes.Unfinished = fmt.Sprintf("it seems cut off in line %d, so %q in column %q was left out", r.lines.Number, last.Text, last.Column.Name)
		r.cells = r.cells[:len(r.cells)-1]
	case last.Numeric && (shorter || r.shortest == ""):
		r.shortest = last.Text
	}
}

func (r *csvReader) readCells(fields []string) error {
	r.cells = r.cells[:0]
	for i, field := range fields[:min(len(fields), len(r.columns))] {
		column := r.columns[i]
		if field == "" {
			continue
		}
		cell, err := column.Read(field, r.decimals)
		switch {
		case err != nil:
			return fmt.Errorf("line %d: %q in column %q %w", r.lines.Number, field, column.Name, err)
		case cell.Numeric:
			r.cells = append(r.cells, cell)
		case field[0] == '[' && numbersOf(pyjson.Value(field)) != nil:
			r.cells = r.AppendList(r.cells, column.Name, numbersOf(pyjson.Value(field)))
		case !rows.IsBlank(field):
			r.cells = append(r.cells, cell)
		}
	}
	return nil
}
