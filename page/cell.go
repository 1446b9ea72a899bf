package page

import (
	"cmp"
	"strconv"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

type cell struct {
	text   string
	number *float64
}

func numberCell(text string, number float64) cell { return cell{text, &number} }

// compareCells puts empty cells and NaN last, whichever way the rest goes.
func compareCells(a, b cell, descending bool) int {
	class := func(c cell) int {
		switch {
		case c.number != nil && series.Finite(*c.number):
			return 0
		case c.number == nil && c.text != "":
			return 1
		}
		return 2
	}
	if class(a) != class(b) {
		return class(a) - class(b)
	}
	if descending {
		a, b = b, a
	}
	if class(a) == 0 {
		return cmp.Compare(*a.number, *b.number)
	}
	return selector.NaturalCompare(a.text, b.text)
}

func valueCell(text string) cell {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return numberCell(text, number)
	}
	return cell{text: text}
}
