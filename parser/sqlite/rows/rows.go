// Package rows carries the result of a query as bytes, since in the page SQLite runs in a module of its own.
//
// A row is its number of cells as a varint, then each cell: a float64, which is NaN unless the cell is a number,
// and a length followed by that much text.
package rows

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// Cell is one value. A number has no text.
type Cell struct {
	Number float64
	Text   []byte
}

// Int returns the cell as a whole number, or 0.
func (c Cell) Int() int64 {
	if math.Abs(c.Number) < 1<<62 {
		return int64(c.Number)
	}
	return 0
}

func (c Cell) String() string { return string(c.Text) }

// Append encodes a row.
func Append(to []byte, row []Cell) []byte {
	to = binary.AppendUvarint(to, uint64(len(row)))
	for _, cell := range row {
		to = binary.LittleEndian.AppendUint64(to, math.Float64bits(cell.Number))
		to = append(binary.LittleEndian.AppendUint32(to, uint32(len(cell.Text))), cell.Text...)
	}
	return to
}

// Each calls visit with each row, which is valid until it returns.
func Each(from io.Reader, visit func(row []Cell)) error {
	in := bufio.NewReader(from)
	var cells []Cell
	var head [8 + 4]byte
	for {
		count, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		for i := 0; i < int(count) && err == nil; i++ {
			if i == len(cells) {
				cells = append(cells, Cell{})
			}
			if _, err = io.ReadFull(in, head[:]); err == nil {
				cell := &cells[i]
				cell.Number = math.Float64frombits(binary.LittleEndian.Uint64(head[:]))
				cell.Text = append(cell.Text[:0], make([]byte, binary.LittleEndian.Uint32(head[8:]))...)
				_, err = io.ReadFull(in, cell.Text)
			}
		}
		if err != nil {
			return err
		}
		visit(cells[:count])
	}
}
