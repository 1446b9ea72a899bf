package page

import (
	"fmt"
	"math"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// RunTable is the tab with a row for each run.
type RunTable struct {
	Metric  string   `json:"metric"`
	Metrics []string `json:"metrics"`
	// Columns follow the run's name.
	Columns []Column       `json:"columns"`
	Rows    Window[RunRow] `json:"rows"`
	// Sorted is the order by name.
	Sorted  Order  `json:"sorted"`
	Summary string `json:"summary"`
	// Choices are the columns that the search finds; MoreChoices says how many of those are not listed.
	Choices     []Column `json:"choices"`
	MoreChoices string   `json:"moreChoices"`
	// Hyperparameters are those that differ. Values holds those of each that a condition names.
	Hyperparameters []string            `json:"hyperparameters"`
	Values          map[string][]string `json:"values"`
	// Against is the scatter's hyperparameter, or "" where there is nothing to plot.
	Against string `json:"against"`
	// Shared lists the hyperparameters that are the same in every run, as name and value.
	Shared [][2]string `json:"shared"`
}

// RunRow is one run.
type RunRow struct {
	ID     string     `json:"id"`
	Name   chart.Name `json:"name"`
	Colour int        `json:"colour"`
	Cells  []string   `json:"cells"`
}

func (s *Session) runTable() *RunTable {
	h, runs, all := s.cache().hyperparameters(), s.listedRuns(), s.columns()
	table := &RunTable{
		Metric: s.Result.Metric, Metrics: s.metricChoices(), Against: s.against(), Shared: [][2]string{}, Values: map[string][]string{},
		Columns:         slices.DeleteFunc(slices.Clone(all), func(c Column) bool { return !c.Shown }),
		Hyperparameters: append([]string{}, slices.Concat(h.varied, h.partial, h.incidental)...),
	}
	table.Summary = fmt.Sprintf("%d of %s · %d of %s", len(runs), human.Count(len(h.of), "run"), len(table.Columns), human.Count(len(all), "column"))
	table.addChoices(all, s.Settings.ColumnFilter)
	for _, condition := range s.Settings.Having {
		table.Values[condition.Name] = append([]string{}, h.values[condition.Name]...)
	}
	for _, name := range h.shared {
		table.Shared = append(table.Shared, [2]string{name, h.values[name][0]})
	}
	s.sortRuns(table, runs)
	names := namesOf(runs, func(run chart.Run) string { return run.Label })
	runs, table.Rows = window[chart.Run, RunRow](s, "runs", runs)
	for i, run := range runs {
		row := RunRow{ID: run.Name, Name: names[table.Rows.First+i], Colour: run.Colour, Cells: []string{}}
		for _, c := range table.Columns {
			row.Cells = append(row.Cells, c.cell(run.Training).text)
		}
		table.Rows.Rows = append(table.Rows.Rows, row)
	}
	return table
}

func (table *RunTable) addChoices(all []Column, search string) {
	const most = 100
	passes := human.Filter(search)
	found := slices.DeleteFunc(slices.Clone(all), func(c Column) bool { return !passes(c.Kind + " " + c.Title) })
	if table.Choices = found[:min(len(found), most)]; len(found) > most {
		table.MoreChoices = fmt.Sprintf("Search to find the other %s.", human.Comma(int64(len(found)-most)))
	}
}

// sortRuns goes by the best value, unless the user chose a column that is still there.
func (s *Session) sortRuns(table *RunTable, runs []chart.Run) {
	find := func(key string) int {
		return slices.IndexFunc(table.Columns, func(c Column) bool { return c.Key == key })
	}
	index, descending := find(s.Settings.SortBy), s.Settings.Descending
	if index < 0 && s.Settings.SortBy != "run" {
		index = find("best")
		descending = index >= 0 && s.Result.Mode == metric.Max
	}
	sorted, cellOf := &table.Sorted, func(t *selector.Training) cell { return cell{text: s.label(t.Name)} }
	if index >= 0 {
		sorted, cellOf = &table.Columns[index].Sorted, table.Columns[index].cell
	}
	if *sorted = Ascending; descending {
		*sorted = Descending
	}
	keys := make(map[*selector.Training]cell, len(runs))
	for _, run := range runs {
		keys[run.Training] = cellOf(run.Training)
	}
	slices.SortStableFunc(runs, func(a, b chart.Run) int { return compareCells(keys[a.Training], keys[b.Training], descending) })
}

// plottedHyperparameters returns those that vary and are in the table.
func (s *Session) plottedHyperparameters() []string {
	return slices.DeleteFunc(slices.Clone(s.cache().hyperparameters().varied), func(name string) bool {
		shown, chosen := s.Settings.RunColumns[settingKey+name]
		return chosen && !shown
	})
}

// against returns the hyperparameter for the scatter, or "" if none differs.
func (s *Session) against() string {
	h := s.cache().hyperparameters()
	candidates := slices.Concat(s.plottedHyperparameters(), h.varied, h.partial, h.incidental)
	switch {
	case len(candidates) == 0 || s.Result.Metric == "":
		return ""
	case slices.Contains(candidates, s.Settings.Against):
		return s.Settings.Against
	}
	return candidates[0]
}

func (s *Session) sweep() chart.Sweep {
	sweep := chart.Sweep{Metric: s.Result.Metric, Mode: s.Result.Mode}
	best := pointCell(sweep.Metric, bestPoint(sweep.Mode), valueOf)
	for _, run := range s.listedRuns() {
		trial := chart.Trial{Label: run.Label, Settings: s.cache().hyperparameters().of[run.Training], Result: math.NaN()}
		if result := best(run.Training).number; result != nil {
			trial.Result, trial.Diverged = *result, !series.Finite(run.Line(run.Find(sweep.Metric)).Last().Value)
		}
		sweep.Trials = append(sweep.Trials, trial)
	}
	return sweep
}
