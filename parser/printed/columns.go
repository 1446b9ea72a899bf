package printed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
)

var (
	cellBreak = lazy.Regexp(`\s*[|│┃,;\t]\s*|\s{2,}`)
	// tuple holds several cells in one pair of brackets.
	tuple = lazy.Regexp(`\(([^()]*,[^()]*)\)`)
)

// cellsOf returns the cells of a line in a printed table, less the logger's words in front of them.
func cellsOf(line []byte) []string {
	plain := loggerPrefix().ReplaceAllString(escapeCode().ReplaceAllString(string(line), ""), "")
	plain = tuple().ReplaceAllString(plain, ",$1,")
	cells := slices.DeleteFunc(cellBreak().Split(strings.TrimSpace(plain), -1), func(cell string) bool { return cell == "" })
	if len(cells) == 1 {
		return strings.Fields(cells[0])
	}
	return cells
}

var loggerPrefix = lazy.Regexp(`^.*\b(?:INFO|DEBUG)\b[\]:| -]*|^\[?[\d/-]+[ T][\d:.,]+\]?[:| -]*`)

// labelCells writes a row of a printed table as a line of labelled values, or returns nil if it does not fit the header.
func labelCells(names []string, line []byte) (labelled []byte) {
	cells := cellsOf(line)
	if len(cells) != len(names) {
		if cells = strings.Fields(strings.Join(cells, " ")); len(cells) != len(names) {
			return nil
		}
	}
	for i, cell := range cells {
		labelled = fmt.Appendf(labelled, "%s: %s ; ", names[i], cell)
	}
	return labelled
}
