// Package driver runs a query on the bytes of a database. It is all that links SQLite in, so that the page can load it apart.
package driver

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync/atomic"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs/readervfs"

	"github.com/podium-ml/podium/parser/sqlite/rows"
)

// maxCell bounds one value, and so what a computed column can make of a small file.
const maxCell = 16 << 20

// A table's rows take less than a tenth of this when encoded. More means pages that are linked in more than once.
const maxOutputRatio = 100

var errRepeatedPages = errors.New("it yields more rows than it has room for")

var opened atomic.Int64

// Select writes the result of a query to out, as package rows encodes it. It writes to no file.
func Select(db *io.SectionReader, query string, out io.Writer) (err error) {
	defer func() {
		// The library panics when SQLite runs out of memory, which one bad file must not turn into the end of all.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("SQLite gave up: %v", failure)
		}
	}()
	name, source := strconv.FormatInt(opened.Add(1), 10), &cache{file: db}
	readervfs.Create(name, source)
	defer readervfs.Delete(name)
	connection, err := sqlite3.OpenFlags("file:"+name+"?vfs=reader&_pragma=temp_store(memory)&_pragma=trusted_schema(off)", sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return errors.Join(source.err, err)
	}
	defer func() { err = errors.Join(source.err, err, connection.Close()) }()
	connection.Limit(sqlite3.LIMIT_LENGTH, maxCell)
	statement, _, err := connection.Prepare(query)
	if err != nil {
		return err
	}
	err = write(statement, out, maxOutputRatio*db.Size())
	// Closing repeats the error of the last step.
	if closing := statement.Close(); err == nil {
		return closing
	}
	return err
}

func write(statement *sqlite3.Stmt, out io.Writer, room int64) error {
	const piece = 64 << 10
	var encoded []byte
	for row := make([]rows.Cell, statement.ColumnCount()); statement.Step(); {
		for i := range row {
			switch statement.ColumnType(i) {
			case sqlite3.INTEGER, sqlite3.FLOAT:
				row[i] = rows.Cell{Number: statement.ColumnFloat(i)}
			default:
				row[i] = rows.Cell{Number: math.NaN(), Text: statement.ColumnRawText(i)}
			}
		}
		if encoded = rows.Append(encoded, row); len(encoded) < piece {
			continue
		}
		if room -= int64(len(encoded)); room < 0 {
			return errRepeatedPages
		}
		if _, err := out.Write(encoded); err != nil {
			return err
		}
		encoded = encoded[:0]
	}
	if err := statement.Err(); err != nil {
		return err
	}
	_, err := out.Write(encoded)
	return err
}

// cache reads in large blocks. SQLite asks for 4 KB at a time, and each read is slow in a browser.
type cache struct {
	file   *io.SectionReader
	blocks [32]struct {
		start int64
		data  []byte
	}
	// err is a failure to read, of which SQLite would pass on only a code.
	err error
}

func (c *cache) Size() (int64, error) { return c.file.Size(), nil }

// ReadAt serves reads within one page, which never span two blocks.
func (c *cache) ReadAt(p []byte, offset int64) (int, error) {
	const blockSize = 256 << 10
	if offset+int64(len(p)) > c.file.Size() {
		return 0, io.EOF
	}
	start := offset - offset%blockSize
	block := &c.blocks[offset/blockSize%int64(len(c.blocks))]
	if block.data == nil || block.start != start {
		block.start, block.data = start, append(block.data[:0], make([]byte, min(blockSize, c.file.Size()-start))...)
		if n, err := c.file.ReadAt(block.data, start); n < len(block.data) {
			block.data, c.err = nil, err
			return 0, err
		}
	}
	return copy(p, block.data[offset-start:]), nil
}
