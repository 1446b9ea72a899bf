package page

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// mostColumns bounds the facts, and the hyperparameters, in the table of runs.
const mostColumns = 40

// RunTable is the tab with a row for each run.
type RunTable struct {
	Columns []Column       `json:"columns"`
	Rows    Window[RunRow] `json:"rows"`
	// Shared lists the hyperparameters that are the same in every run, as name and value.
	Shared [][2]string `json:"shared"`
}

// Column is a heading of that table.
type Column struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	// Kind is a word above the title.
	Kind string `json:"kind"`
	// Sorted is "ascending", "descending" or "".
	Sorted string `json:"sorted"`

	cell func(*selector.Training) cell
}

// RunRow is one run. Its first cell is its name.
type RunRow struct {
	Name   string   `json:"name"`
	Colour int      `json:"colour"`
	Cells  []string `json:"cells"`
}

type cell struct {
	text   string
	number *float64
}

func numberCell(text string, number float64) cell { return cell{text, &number} }

func (s *Session) runTable() *RunTable {
	runs := s.listedRuns()
	trainings := make([]*selector.Training, len(runs))
	for i, run := range runs {
		trainings[i] = run.Training
	}
	table := &RunTable{Columns: s.fixedColumns(), Shared: [][2]string{}}
	table.addFacts(trainings)
	table.addHyperparameters(trainings)

	sortBy, descending := s.Settings.SortBy, s.Settings.Descending
	index := slices.IndexFunc(table.Columns, func(c Column) bool { return c.Key == sortBy })
	if index < 0 {
		index, descending = 1, s.Result.Mode == metric.Max
	}
	column := &table.Columns[index]
	column.Sorted = map[bool]string{false: "ascending", true: "descending"}[descending]
	keys := make(map[*selector.Training]cell, len(runs))
	for _, t := range trainings {
		keys[t] = column.cell(t)
	}
	slices.SortStableFunc(runs, func(a, b chart.Run) int { return compareCells(keys[a.Training], keys[b.Training], descending) })

	runs, table.Rows = window[chart.Run, RunRow](s, "runs", runs)
	for _, run := range runs {
		row := RunRow{Name: run.Name, Colour: run.Colour}
		for _, c := range table.Columns {
			row.Cells = append(row.Cells, c.cell(run.Training).text)
		}
		table.Rows.Rows = append(table.Rows.Rows, row)
	}
	return table
}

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

func (s *Session) fixedColumns() []Column {
	tag, mode := s.Result.Metric, s.Result.Mode
	ofMetric := func(read func(t *selector.Training, source *selector.Source) cell) func(*selector.Training) cell {
		return func(t *selector.Training) cell {
			if source := t.Find(tag); source != nil {
				return read(t, source)
			}
			return cell{}
		}
	}
	ofBest := func(read func(series.Point) cell) func(*selector.Training) cell {
		return ofMetric(func(t *selector.Training, source *selector.Source) cell {
			if best, ok := t.Best(source, mode); ok {
				return read(best)
			}
			return cell{}
		})
	}
	value := func(p series.Point) cell { return numberCell(human.Number(p.Value), p.Value) }
	step := func(p series.Point) cell { return numberCell(human.Comma(p.Step), float64(p.Step)) }
	return []Column{
		{Key: "run", Title: "Run", cell: func(t *selector.Training) cell { return cell{text: s.label(t)} }},
		{Key: "best", Title: "Best", Kind: tag, cell: ofBest(value)},
		{Key: "step", Title: "At step", cell: ofBest(step)},
		{Key: "last", Title: "Last", Kind: tag, cell: ofMetric(func(t *selector.Training, source *selector.Source) cell { return value(t.Line(source).Last()) })},
		{Key: "duration", Title: "Duration", cell: duration},
	}
}

func duration(t *selector.Training) cell {
	var first, last float64
	for _, run := range t.Runs {
		if start, end := run.Span(); start > 0 {
			first, last = min(cmp.Or(first, start), start), max(last, end)
		}
	}
	if first == 0 {
		return cell{}
	}
	return numberCell(human.Duration(last-first), last-first)
}

func (table *RunTable) addFacts(trainings []*selector.Training) {
	names := map[string]bool{}
	for _, t := range trainings {
		for _, source := range t.Sources {
			// Lightning's hp_metric is -1 until the user sets it.
			if source.IsFact() && !source.IsCopy() && (source.Tag != "hp_metric" || t.Line(source).Last().Value != -1) {
				names[source.Name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names))[:min(len(names), mostColumns)] {
		table.Columns = append(table.Columns, Column{Key: "fact:" + name, Title: name, Kind: "logged once", cell: func(t *selector.Training) cell {
			source := t.Find(name)
			if source == nil || source.Name != name {
				return cell{}
			}
			value := t.Line(source).Last().Value
			return numberCell(human.Number(value), value)
		}})
	}
}

func (table *RunTable) addHyperparameters(trainings []*selector.Training) {
	settings := make(map[*selector.Training]map[string]string, len(trainings))
	shared := map[string]string{}
	for _, t := range trainings {
		settings[t] = engine.Hyperparameters(t)
		maps.Copy(shared, settings[t])
	}
	for i, name := range differingHyperparameters(trainings) {
		if delete(shared, name); i >= mostColumns {
			continue
		}
		table.Columns = append(table.Columns, Column{Key: "setting:" + name, Title: name, Kind: "hyperparameter", cell: func(t *selector.Training) cell {
			if number, err := strconv.ParseFloat(settings[t][name], 64); err == nil {
				return numberCell(settings[t][name], number)
			}
			return cell{text: settings[t][name]}
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(shared))[:min(len(shared), mostChoices)] {
		table.Shared = append(table.Shared, [2]string{name, shared[name]})
	}
}
