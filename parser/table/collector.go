package table

import (
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// maxParts bounds the trainings in one table.
const maxParts = 10_000

// cell is one filled field of a row: a number, or else text.
type cell struct {
	column  *column
	numeric bool
	number  float64
	text    string
}

// collector turns rows into logs.
type collector struct {
	// stem names the metric where the only column is "Value", as in TensorBoard's downloads.
	stem  string
	parts map[string]*part
	logs  []*series.Log
	// notes holds damage until there is a log to carry it.
	notes series.Log
	tags  int
}

// part is one training's log, and where its steps have got to.
type part struct {
	log  *series.Log
	rows int64
	// step and epoch are the last ones seen, as written.
	step, epoch float64
	hasStep     bool
	// base is added to steps that start again in every epoch.
	base int64
	// fractional is set once an epoch serves as the axis but is not a whole number.
	fractional bool
}

func newCollector(name string) *collector {
	base := path.Base(name)
	return &collector{stem: strings.TrimSuffix(base, path.Ext(base)), parts: map[string]*part{}}
}

// row holds the cells that say where and what a row is.
type row struct {
	step, epoch      *cell
	time             float64
	split, tag, part string
}

func describeRow(cells []cell) row {
	var r row
	for i := range cells {
		switch c := &cells[i]; {
		case c.column.role == roleStep && c.numeric && (r.step == nil || c.column.rank < r.step.column.rank):
			r.step = c
		case c.column.role == roleEpoch && c.numeric && (r.epoch == nil || c.column.rank < r.epoch.column.rank):
			r.epoch = c
		case c.column.role == roleTime && c.numeric:
			r.time = c.number
		case c.column.role == roleSplit && !c.numeric:
			r.split = c.text + "/"
		case c.column.role == roleTag && !c.numeric:
			r.tag = c.text
		case c.column.role == rolePart && c.numeric:
			r.part = path.Join(r.part, fmt.Sprintf("%s%v", strings.ToLower(c.column.name), c.number))
		case c.column.role == rolePart:
			r.part = path.Join(r.part, c.text)
		}
	}
	return r
}

// add takes one row. It reports false for a row that has no place on the axis.
func (t *collector) add(cells []cell) (bool, error) {
	r := describeRow(cells)
	if r.step == nil && r.epoch == nil {
		return false, nil
	}
	p, err := t.part(r.part)
	if err != nil {
		return false, err
	}
	step, ok := p.advance(r)
	if !ok {
		return false, nil
	}
	before := len(p.log.Columns)
	for i := range cells {
		c := &cells[i]
		switch {
		case !c.numeric:
		case c == r.epoch:
			p.log.Column("epoch").Add(series.Point{Step: step, Time: r.time, Value: c.number})
		case c.column.role == roleValue:
			p.log.Column(r.split + t.tag(c.column.name, r)).Add(series.Point{Step: step, Time: r.time, Value: c.number})
		}
	}
	if t.tags += len(p.log.Columns) - before; t.tags > series.MaxTags {
		return false, series.ErrTooManyTags
	}
	return true, nil
}

func (t *collector) tag(name string, r row) string {
	switch {
	case len(name) != len("value") || !strings.EqualFold(name, "value"):
		return name
	case r.tag != "":
		return r.tag
	}
	if _, tag, downloaded := strings.Cut(t.stem, "-tag-"); downloaded {
		return tag
	}
	if metric.Describe(t.stem).Mode != "" {
		return t.stem
	}
	return name
}

func (t *collector) part(name string) (*part, error) {
	if t.parts[name] == nil {
		if len(t.parts) == maxParts {
			return nil, fmt.Errorf("it holds more than %d runs, the limit for one table", maxParts)
		}
		t.parts[name] = &part{log: &series.Log{Part: name}}
		t.logs = append(t.logs, t.parts[name].log)
	}
	return t.parts[name], nil
}

// advance returns the step of a row.
func (p *part) advance(r row) (int64, bool) {
	for _, c := range []*cell{r.step, r.epoch} {
		if c != nil && !(math.Abs(c.number) < 1<<62) {
			return 0, false
		}
	}
	newEpoch := r.epoch != nil && p.rows > 0 && r.epoch.number > p.epoch
	if r.epoch != nil {
		if r.epoch.number < p.epoch {
			p.base = 0
		}
		p.epoch = r.epoch.number
	}
	p.rows++
	switch {
	case r.step != nil:
		// A step that falls back as the epoch rises counts batches within the epoch.
		if newEpoch && p.hasStep && (r.step.number < p.step || r.step.number == p.step && p.step > 0) {
			p.base += int64(p.step) + int64(1-min(r.step.number, 1))
		}
		p.step, p.hasStep = r.step.number, true
	case !p.hasStep:
		if !p.fractional && p.epoch != math.Trunc(p.epoch) {
			p.fractional = true
			p.base = int64(p.epoch)
		}
		if p.fractional {
			return p.base + p.rows, true
		}
		return int64(p.epoch), true
	}
	return p.base + int64(p.step), true
}

func (t *collector) finish() ([]*series.Log, error) {
	if len(t.logs) == 0 {
		t.logs = []*series.Log{{}}
	}
	if len(t.logs) == 1 {
		t.logs[0].Part = ""
	}
	t.logs[0].Damage, t.logs[0].Unfinished = t.notes.Damage, t.notes.Unfinished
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
