package page

import (
	"slices"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// mostColumns bounds the columns that are shown without being asked for.
const mostColumns = 100

// settingKey starts the key of a hyperparameter's column.
const settingKey = "setting:"

// Column is a heading of the table of runs.
type Column struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	// Kind is a word above the title.
	Kind   string `json:"kind"`
	Shown  bool   `json:"shown"`
	Sorted Order  `json:"sorted"`

	cell func(*selector.Training) cell
}

// Order is how the table is sorted by a column, or "" if it is not.
type Order string

// The orders, in the words of aria-sort.
const (
	Ascending  Order = "ascending"
	Descending Order = "descending"
)

// columns returns every column that could be shown, the most telling first.
func (s *Session) columns() []Column {
	var all []Column
	shown := 0
	add := func(key, kind, title string, usual bool, cell func(*selector.Training) cell) {
		wanted, chosen := s.Settings.RunColumns[key]
		if usual = usual && shown < mostColumns; usual {
			shown++
		}
		all = append(all, Column{Key: key, Kind: kind, Title: title, Shown: wanted || usual && !chosen, cell: cell})
	}
	h := s.cache().hyperparameters()
	addSettings := func(names []string) {
		for _, name := range names {
			add(settingKey+name, "hyperparameter", name, true, func(t *selector.Training) cell { return valueCell(h.of[t][name]) })
		}
	}
	tag, best := s.Result.Metric, bestPoint(s.Result.Mode)
	add("best", "best", tag, true, pointCell(tag, best, valueOf))
	add("step", "", "At step", true, pointCell(tag, best, stepOf))
	add("last", "last", tag, true, pointCell(tag, lastPoint, valueOf))
	var facts []string
	for _, source := range s.metrics {
		name, mode := source.Name, s.modeOf(source)
		switch {
		case name == tag:
		case !s.anyNamed(name, func(one *selector.Source) bool { return !one.IsFact() }):
			facts = append(facts, name)
		case mode != "":
			add("best:"+name, "best", name, false, pointCell(name, bestPoint(mode), valueOf))
			add("there:"+name, "at the best step", name, false, pointCell(name, atBest(tag, best), valueOf))
			fallthrough
		default:
			add("last:"+name, "last", name, false, pointCell(name, lastPoint, valueOf))
		}
	}
	addSettings(h.varied)
	add("duration", "", "Duration", true, duration)
	for _, name := range facts {
		add("fact:"+name, "logged once", name, s.anyNamed(name, isSet), pointCell(name, lastPoint, valueOf))
	}
	addSettings(h.partial)
	addSettings(h.incidental)
	return all
}

// anyNamed reports whether any run has a series of a name that passes a test.
func (s *Session) anyNamed(name string, test func(*selector.Source) bool) bool {
	return slices.ContainsFunc(s.Workspace.Catalog().Trainings, func(t *selector.Training) bool {
		source := t.Find(name)
		return source != nil && source.Name == name && test(source)
	})
}

// pointPicker takes one point from a run's series.
type pointPicker func(*selector.Training, *selector.Source) (series.Point, bool)

func bestPoint(mode metric.Mode) pointPicker {
	return func(t *selector.Training, source *selector.Source) (series.Point, bool) { return t.Best(source, mode) }
}

func lastPoint(t *selector.Training, source *selector.Source) (series.Point, bool) {
	return t.Line(source).Last(), true
}

// atBest takes the point at the step where another tag is best, if both count steps alike.
func atBest(tag string, best pointPicker) pointPicker {
	return func(t *selector.Training, source *selector.Source) (series.Point, bool) {
		ranked := t.Find(tag)
		if ranked == nil || !t.SharesSteps(ranked, source) {
			return series.Point{}, false
		}
		top, found := best(t, ranked)
		point, logged := t.Line(source).AtStep(top.Step)
		return point, found && logged
	}
}

func valueOf(p series.Point) cell { return numberCell(human.Number(p.Value), p.Value) }
func stepOf(p series.Point) cell  { return numberCell(human.Comma(p.Step), float64(p.Step)) }

// pointCell says so where a run has the tag only under another name.
func pointCell(tag string, pick pointPicker, show func(series.Point) cell) func(*selector.Training) cell {
	return func(t *selector.Training) cell {
		source := t.Find(tag)
		if source == nil {
			return cell{}
		}
		point, ok := pick(t, source)
		if !ok {
			return cell{}
		}
		c := show(point)
		if source.Name != tag {
			c.text = "(" + source.Name + ") " + c.text
		}
		return c
	}
}

func duration(t *selector.Training) cell {
	first, last := engine.Span(t)
	if first == 0 {
		return cell{}
	}
	return numberCell(human.Duration(last-first), last-first)
}
