package sqlite

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser/sqlite/rows"
	"github.com/podium-ml/podium/series"
)

// database is one state of a database.
type database struct {
	*view
	files fs.FS
	name  string
	// columns holds table.column for each stored column of each table.
	columns map[string]bool
}

func (db *database) has(columns string) bool {
	return !slices.ContainsFunc(strings.Fields(columns), func(column string) bool { return !db.columns[column] })
}

// scan visits the rows of a table in the order in which they were written. Releases differ in what they store,
// so a column that the table lacks is NULL, and a table that lacks the first has no rows.
func (db *database) scan(table, columns string, visit func(row []rows.Cell)) error {
	names := strings.Fields(columns)
	for i, name := range names {
		switch {
		case db.columns[table+"."+name]:
			names[i] = `"` + name + `"`
		case i == 0:
			return nil
		default:
			names[i] = "NULL"
		}
	}
	return db.each(fmt.Sprintf("SELECT %s FROM %s NOT INDEXED", strings.Join(names, ", "), table), visit)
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
