package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

type csvReader struct {
	dialect
	rows    *collector
	columns []column
	fields  []string
	cells   []cell
}

func readCSV(text io.Reader, head string, rows *collector) error {
	found, ok := sniff(headLines(head), NamedAsLog(rows.stem))
	if !ok {
		return ErrNotALog
	}
	r := csvReader{dialect: found, rows: rows}
	return lines(text, func(number int, line []byte, last bool) error {
		if r.columns != nil {
			return r.row(number, string(line), last)
		}
		if string(line) == r.header {
			return r.setHeader(number, r.header)
		}
		return nil
	})
}

func (r *csvReader) setHeader(number int, line string) error {
	r.columns = r.dialect.columns(line)
	seen := map[string]bool{}
	for _, c := range r.columns {
		if c.role == roleValue && seen[c.name] {
			return fmt.Errorf("line %d: two columns are named %q; rename one", number, c.name)
		}
		seen[c.name] = true
	}
	return nil
}

func (r *csvReader) row(number int, line string, last bool) error {
	if r.fields = r.split(line, r.fields); allBlank(r.fields) || strings.HasPrefix(line, "#") {
		return nil
	}
	if err := r.readCells(number); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.cells, func(c cell) bool { return c.numeric }) {
		// A header in the middle starts a training that was appended, perhaps with other columns.
		if hasAxis(r.dialect.columns(line)) {
			return r.setHeader(number, line)
		}
		return nil
	}
	switch extra := r.fields[min(len(r.fields), len(r.columns)):]; {
	case !allBlank(extra):
		hint := ""
		if r.separator == ',' {
			hint = "; if its numbers have commas in them, save it with semicolons or decimal points"
		}
		if len(r.rows.logs) == 0 {
			return fmt.Errorf("line %d has %d fields but the header has %d%s", number, len(r.fields), len(r.columns), hint)
		}
		r.rows.notes.Damagef("line %d has %d fields but the header has %d, and was left out%s", number, len(r.fields), len(r.columns), hint)
		return nil
	case len(r.fields) < len(r.columns) && last:
		r.rows.notes.Unfinished = fmt.Sprintf("it is cut off in line %d; the lines before it were kept", number)
		return nil
	case len(r.fields) < len(r.columns) && r.separator == ' ':
		r.rows.notes.Damagef("line %d has too few fields to tell which are missing, and was left out", number)
		return nil
	}
	placed, err := r.rows.add(r.cells)
	if !placed {
		r.rows.notes.Damagef("line %d has no step or epoch, and was left out", number)
		return err
	}
	for _, c := range r.cells {
		if !c.numeric && c.column.role == roleValue && (c.column.numeric || c.column.quality) {
			r.rows.notes.Damagef("line %d: %q in column %q is not a number, and was left out", number, c.text, c.column.name)
		}
	}
	return nil
}

func (r *csvReader) readCells(line int) error {
	r.cells = r.cells[:0]
	for i, field := range r.fields[:min(len(r.fields), len(r.columns))] {
		column := &r.columns[i]
		if field == "" || column.role == roleIgnored {
			continue
		}
		var number float64
		var err error
		if column.role == roleStep || column.role == roleEpoch {
			number, err = parsePosition(field, r.decimals)
		} else {
			number, err = r.decimals.parse(field)
		}
		if errors.Is(err, errAmbiguous) {
			return fmt.Errorf("line %d: %q in column %q %w", line, field, column.name, err)
		}
		if err == nil || !isBlank(field) {
			r.cells = append(r.cells, cell{column: column, numeric: err == nil, number: number, text: field})
		}
		column.numeric = column.numeric || err == nil
	}
	return nil
}
