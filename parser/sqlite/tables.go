package sqlite

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	table "github.com/podium-ml/podium/parser/internal/rows"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/parser/sqlite/rows"
	"github.com/podium-ml/podium/series"
)

// readTables reads a database of someone's own making. Each table with a step or an epoch, and a score, is read as a CSV is.
func readTables(db *database) ([]*series.Log, error) {
	const query = `SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.rootpage > 0`
	var names []string
	headers := map[string][]string{}
	if err := db.each(query, func(row []rows.Cell) {
		name := row[0].String()
		if headers[name] == nil {
			names = append(names, name)
		}
		headers[name] = append(headers[name], row[1].String())
	}); err != nil {
		return nil, err
	}
	var all []*series.Log
	for _, name := range names {
		logs, err := readTable(db, name, headers[name])
		if err != nil && !errors.Is(err, text.ErrNotALog) {
			return nil, err
		}
		for _, log := range logs {
			log.Part = path.Join(name, log.Part)
		}
		all = append(all, slices.DeleteFunc(logs, func(log *series.Log) bool { return log.Len() == 0 })...)
	}
	if len(all) == 1 {
		all[0].Part = ""
	}
	return all, nil
}

func readTable(db *database, name string, header []string) ([]*series.Log, error) {
	quoted := func(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
	collector := table.NewCollector(name)
	columns, selected := make([]*table.Column, len(header)), make([]string, len(header))
	for i, column := range header {
		columns[i], selected[i] = collector.Column(column), quoted(column)
	}
	if !table.HasAxis(columns) || !table.HasQuality(columns) {
		return nil, nil
	}
	var cells []table.Cell
	var refused error
	err := db.each(fmt.Sprintf("SELECT %s FROM %s NOT INDEXED", strings.Join(selected, ", "), quoted(name)), func(row []rows.Cell) {
		cells = cells[:0]
		for i, field := range row {
			if len(field.Text) > 0 {
				// With the decimal mark known, no number is ambiguous.
				cell, _ := columns[i].Read(field.String(), table.PointDecimals)
				cells = append(cells, cell)
			} else if !math.IsNaN(field.Number) {
				cells = append(cells, columns[i].Cell(field.Number))
			}
		}
		if refused == nil {
			refused = collector.Add(0, cells)
		}
	})
	if err := errors.Join(err, refused); err != nil {
		return nil, err
	}
	return collector.Finish()
}
