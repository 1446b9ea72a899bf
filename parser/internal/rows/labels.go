package rows

import (
	"path"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// labels are the cells that say where and what a row is.
type labels struct {
	step, epoch, index     *Cell
	time                   float64
	split, tag, part, file string
	// uncounted says that the step or epoch is a word, as in a closing row "best".
	uncounted bool
	isRecord  bool
}

func labelsOf(cells []Cell) labels {
	var l labels
	for i := range cells {
		c := &cells[i]
		switch role := c.Column.Role; {
		case role == Value:
		case role.Counts() && !c.Numeric:
			l.uncounted = true
		case role == Step && (l.step == nil || c.Column.Rank < l.step.Column.Rank):
			l.step = c
		case role == Epoch && (l.epoch == nil || c.Column.Rank < l.epoch.Column.Rank):
			l.epoch = c
		case role == Index && c.Numeric:
			l.index = c
		case role == Time && c.Numeric:
			l.time = c.Number
		case role == Split && !wholeWords[strings.ToLower(c.Text)]:
			l.split += c.label() + "/"
		case role == Tag && !c.Numeric:
			l.tag = c.Text
		case role == Part:
			l.part = path.Join(l.part, c.label())
		case role == File && !c.Numeric:
			l.file = c.Text
		case role == Record:
			l.isRecord = l.isRecord || yesWords[strings.ToLower(c.Text)]
		}
	}
	return l
}

// wholeWords name the row of all classes among those of single ones.
var wholeWords = metric.SetOf("all overall total mean average avg")
