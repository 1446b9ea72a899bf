// Package rows turns rows of named cells into series, whatever file they came from.
package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/text"
	"github.com/podium-ml/podium/series"
)

// MaxParts bounds the trainings in one file.
const MaxParts = 10_000

// ErrTooManyParts is returned for a file beyond MaxParts.
var ErrTooManyParts = fmt.Errorf("it holds more than %d runs, the limit for one file", MaxParts)

// Collector turns rows into logs. It holds the first rows back, to learn from them what the columns are for.
type Collector struct {
	// Notes holds damage until there is a log to carry it.
	Notes series.Log

	name    string
	columns map[string]*Column
	// head is nil once it has been learned from.
	head      []row
	headCells int
	numbered  bool
	parts     map[string]*part
	logs      []*series.Log
	tags      int
	// strays are the latest rows with no step or epoch. They belong to the row before them, unless they close the log.
	strays  []row
	carried bool
	last    target
}

type row struct {
	// line is 0 where a row that is left out needs no note.
	line  int
	cells []Cell
}

// target is where a row's values go.
type target struct {
	part *part
	step int64
}

// NewCollector starts on the rows of a file.
func NewCollector(name string) *Collector {
	return &Collector{name: name, columns: map[string]*Column{}, parts: map[string]*part{}, head: []row{}}
}

// Column returns the one column of a name.
func (t *Collector) Column(name string) *Column {
	found := t.columns[name]
	if found == nil {
		name = strings.Clone(name)
		found = new(Describe(name))
		t.columns[name] = found
	}
	return found
}

// Empty reports whether no row has been added.
func (t *Collector) Empty() bool { return len(t.head) == 0 && len(t.logs) == 0 }

// Add takes one row, and keeps no hold on cells. It returns text.ErrNotALog once the rows prove to be something else.
func (t *Collector) Add(line int, cells []Cell) error {
	const headRows, headCells = 1000, 100_000
	if len(t.columns) > series.MaxTags {
		return series.ErrTooManyTags
	}
	if t.head == nil {
		return t.add(row{line, cells})
	}
	t.head, t.headCells = append(t.head, row{line, slices.Clone(cells)}), t.headCells+len(cells)
	if len(t.head) < headRows && t.headCells < headCells {
		return nil
	}
	return t.release()
}

func (t *Collector) release() error {
	head := withoutSettings(t.head)
	t.head = nil
	if t.numbered = learn(head); !t.numbered && len(head) > 0 && !holdsScores(t.name, head) {
		return text.ErrNotALog
	}
	for _, r := range head {
		if err := t.add(r); err != nil {
			return err
		}
	}
	return nil
}

func (t *Collector) add(r row) error {
	l := labelsOf(r.cells)
	if t.numbered && l.step == nil && l.epoch == nil {
		if l.uncounted || t.last.part == nil {
			t.leaveOut(r)
		} else {
			t.strays = append(t.strays, row{r.line, slices.Clone(r.cells)})
		}
		return nil
	}
	t.carry(len(t.strays))
	p, err := t.part(l.part)
	if err != nil {
		return err
	}
	step, ok := p.advance(l)
	if !ok {
		t.leaveOut(r)
		return nil
	}
	t.last = target{p, step}
	if t.record(r.cells, l); t.tags > series.MaxTags {
		return series.ErrTooManyTags
	}
	return nil
}

func (t *Collector) leaveOut(r row) {
	if r.line > 0 {
		t.Notes.Damagef("line %d has no step or epoch, and was left out", r.line)
	}
}

// carry gives the first strays the step of the row before them, and leaves out the rest.
func (t *Collector) carry(count int) {
	for i, r := range t.strays {
		if i < count {
			t.record(r.cells, labelsOf(r.cells))
			t.carried = true
		} else {
			t.leaveOut(r)
		}
	}
	t.strays = nil
}

// record adds a row's values at the last target.
func (t *Collector) record(cells []Cell, l labels) {
	log := t.last.part.log
	scores := t.mention(l)
	if l.isRecord && l.file == "" {
		log.Mentions = append(log.Mentions, series.Mention{Best: true, Step: new(t.last.step)})
	}
	before := len(log.Columns)
	for i := range cells {
		c := &cells[i]
		point := series.Point{Step: t.last.step, Time: l.time, Value: c.Number}
		switch {
		case !c.Numeric:
		case c == l.epoch:
			log.Column("epoch").Add(point)
		case c.Column.Role == Value:
			tag := l.split + t.tag(c.Column.Name, l)
			if scores != nil && c.Column.Quality && series.Finite(c.Number) {
				scores[tag] = c.Number
			}
			if t.numbered || l.file == "" {
				log.Column(tag).Add(point)
			}
		}
	}
	t.tags += len(log.Columns) - before
}

// mention notes the checkpoint that a row names, and returns the map for its scores. A name that rows go on
// repeating is the latest checkpoint, and belongs to the first of them.
func (t *Collector) mention(l labels) map[string]float64 {
	p := t.last.part
	if l.file == "" || l.file == p.file && t.numbered && t.last.step != p.fileStep {
		return nil
	}
	if l.file != p.file {
		mention := series.Mention{Name: text.Slashed(l.file), Values: map[string]float64{}}
		if t.numbered {
			mention.Step = new(t.last.step)
		}
		p.file, p.fileStep, p.log.Mentions = l.file, t.last.step, append(p.log.Mentions, mention)
	}
	return p.log.Mentions[len(p.log.Mentions)-1].Values
}

// tag names the values of a column. TensorBoard's downloads have only "Value", and the metric in the file's name.
func (t *Collector) tag(name string, l labels) string {
	switch {
	case len(name) != len("value") || !strings.EqualFold(name, "value"):
		return name
	case l.tag != "":
		return l.tag
	}
	stem := text.Stem(t.name)
	if _, tag, downloaded := strings.Cut(stem, "-tag-"); downloaded {
		return tag
	}
	if metric.Describe(stem).Mode != "" {
		return stem
	}
	return name
}

func (t *Collector) part(name string) (*part, error) {
	if t.parts[name] == nil {
		if len(t.parts) == MaxParts {
			return nil, ErrTooManyParts
		}
		t.parts[name] = &part{log: &series.Log{Part: name, Unnumbered: !t.numbered}}
		t.logs = append(t.logs, t.parts[name].log)
	}
	return t.parts[name], nil
}

// Finish returns a log for each training in the rows.
func (t *Collector) Finish() ([]*series.Log, error) {
	if t.head != nil {
		if err := t.release(); err != nil {
			return nil, err
		}
	}
	if t.carried {
		t.carry(1)
	}
	t.carry(0)
	if len(t.logs) == 0 {
		t.logs = []*series.Log{{}}
	}
	if len(t.logs) == 1 {
		t.logs[0].Part = ""
	}
	t.logs[0].Damage, t.logs[0].Unfinished = t.Notes.Damage, t.Notes.Unfinished
	for _, log := range t.logs {
		if epochs := log.Lookup([]byte("epoch")); epochs != nil && equalsSteps(epochs) {
			epochs.Kind, log.StepsAreEpochs = series.Other, true
		}
	}
	return t.logs, nil
}

// equalsSteps reports whether a column only repeats the axis.
func equalsSteps(column *series.Column) bool {
	for point := range column.Points().All() {
		if point.Value != float64(point.Step) {
			return false
		}
	}
	return true
}
