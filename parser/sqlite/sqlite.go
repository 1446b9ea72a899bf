// Package sqlite reads the runs in SQLite databases: MLflow's, ai-toolkit's, and home-made ones.
//
// It takes no lock and makes no file, so a trainer that has the database open never notices.
// SQLite itself is in package driver.
package sqlite

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// Select runs a query as driver.Select does. The page sets it to a call into a module that it loads when first needed.
var Select = func(*io.SectionReader, string, io.Writer) error { return errors.ErrUnsupported }

const magic = "SQLite format 3\x00"

// Match reports whether a path is named as a database is.
func Match(name string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".sqlite3", ".db3"}, strings.ToLower(path.Ext(name)))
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
