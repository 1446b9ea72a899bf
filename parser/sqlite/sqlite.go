// Package sqlite reads the runs in SQLite databases: MLflow's, ai-toolkit's, and home-made ones.
//
// It takes no lock and makes no file, so a trainer that has the database open never notices.
// SQLite itself is in package driver.
package sqlite

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser/sqlite/rows"
	"github.com/podium-ml/podium/series"
)

// Select runs a query as driver.Select does. The page sets it to a call into a module that it loads when first needed.
var Select = func(*io.SectionReader, string, io.Writer) error { return errors.ErrUnsupported }

const magic = "SQLite format 3\x00"

// Match reports whether a path is named as a database is.
func Match(name string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".sqlite3", ".db3"}, strings.ToLower(path.Ext(name)))
}

// schema is a layout of tables that a tracker writes.
type schema struct {
	// columns are those that it must have, as table.column.
	columns string
	read    func(*database) ([]*series.Log, error)
}

var schemas = []schema{
	{"runs.run_uuid runs.artifact_uri metrics.run_uuid metrics.key metrics.step metrics.is_nan", readMLflow},
	{"steps.step steps.wall_time metrics.step metrics.key metrics.value_real", readToolkit},
}

// Parse returns a log for each run of a database, and none for a file that holds no metrics.
// files, which may be nil, holds the database at name, and what lies around it.
func Parse(file *io.SectionReader, files fs.FS, name string) ([]*series.Log, error) {
	head := make([]byte, len(magic))
	if _, err := file.ReadAt(head, 0); errors.Is(err, io.EOF) || err == nil && string(head) != magic {
		return nil, nil
	}
	return readSteadily(file, files, name)
}

// database is one state of a database.
type database struct {
	*view
	files fs.FS
	name  string
	// columns holds table.column for each stored column of each table.
	columns map[string]bool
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

func (db *database) has(columns string) bool {
	return !slices.ContainsFunc(strings.Fields(columns), func(column string) bool { return !db.columns[column] })
}

// scan visits the rows of a table in the order in which they were written. A table that lacks one of the columns has no rows.
func (db *database) scan(table, columns string, visit func(row []rows.Cell)) error {
	names := strings.Fields(columns)
	if !db.has(table + "." + strings.Join(names, " "+table+".")) {
		return nil
	}
	return db.each(fmt.Sprintf(`SELECT "%s" FROM %s NOT INDEXED`, strings.Join(names, `", "`), table), visit)
}

func (db *database) each(query string, visit func(row []rows.Cell)) error {
	from, to := io.Pipe()
	go func() { to.CloseWithError(Select(io.NewSectionReader(db.view, 0, db.size), query, to)) }()
	if err := rows.Each(from, visit); err != nil {
		return fmt.Errorf("the database cannot be read: %w", err)
	}
	return nil
}

// column is Log.Column for a tag that is met over and over.
func column(log *series.Log, tag []byte) *series.Column {
	if found := log.Lookup(tag); found != nil {
		return found
	}
	return log.Column(string(tag))
}
