package sqlite

import (
	"errors"
	"io/fs"

	"github.com/podium-ml/podium/parser/sqlite/rows"
	"github.com/podium-ml/podium/series"
)

// schema is a layout of tables that a tracker writes.
type schema struct {
	// columns are those that it must have, as table.column.
	columns string
	read    func(*database) ([]*series.Log, error)
}

var schemas = []schema{
	{"runs.run_uuid runs.artifact_uri metrics.run_uuid metrics.key metrics.step metrics.value metrics.is_nan", readMLflow},
	{"steps.step steps.wall_time metrics.step metrics.key metrics.value_real", readToolkit},
}

func read(v *view, files fs.FS, name string) ([]*series.Log, error) {
	db := &database{view: v, files: files, name: name, columns: map[string]bool{}}
	// Views, virtual tables and computed columns could run for ever, and are not listed.
	const query = `SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.rootpage > 0 AND t.name IN ('runs', 'metrics', 'params', 'tags', 'inputs', 'logged_models', 'logged_model_metrics', 'steps')`
	if err := db.each(query, func(row []rows.Cell) { db.columns[row[0].String()] = true }); err != nil {
		return nil, err
	}
	for _, s := range schemas {
		if db.has(s.columns) {
			return s.read(db)
		}
	}
	if logs, err := readTables(db); len(logs) > 0 || err != nil {
		return logs, err
	}
	if v.lacksWAL() {
		return nil, errors.New("it holds no tables yet; while a trainer has it open they are in the -wal file beside it, so add the whole folder")
	}
	return nil, nil
}
