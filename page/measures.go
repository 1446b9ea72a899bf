package page

import (
	"slices"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

// Measure is a further metric, which is a column of the ranking.
type Measure struct {
	Metric string `json:"metric"`
	Mode   string `json:"mode"`
	// Chooses says that its best are ticked too.
	Chooses bool `json:"chooses"`
}

// furtherMetrics returns those of the columns. Those that choose are among them, even if only a manifest named them.
func (s *Session) furtherMetrics() []string {
	q := &s.Result.Query
	return slices.Concat(q.Columns, slices.DeleteFunc(slices.Clone(q.Also), func(name string) bool { return slices.Contains(q.Columns, name) }))
}

func (s *Settings) keepMeasures(keep func(name string) bool) {
	for _, names := range []*[]string{&s.Columns, &s.Also} {
		*names = slices.DeleteFunc(slices.Clone(*names), func(name string) bool { return !keep(name) })
	}
}

func (s *Session) measures() []Measure {
	measures := []Measure{}
	for _, name := range s.furtherMetrics() {
		measures = append(measures, Measure{name, string(s.Result.ModeOf(name)), slices.Contains(s.Result.Query.Also, name)})
	}
	return measures
}

// values returns an entry's cells in the columns of the further metrics.
func (s *Session) values(e *selector.Entry) []string {
	columns := s.furtherMetrics()
	cells := make([]string, len(columns))
	for i, name := range columns {
		if value, ok := s.Result.Value(e, name); ok {
			cells[i] = human.Number(value)
		}
	}
	return cells
}

// versus returns the metric that is plotted against the first, or "".
func (s *Session) versus() string {
	columns := s.furtherMetrics()
	switch {
	case len(columns) == 0 || len(s.Result.Entries) == 0:
		return ""
	case slices.Contains(columns, s.Settings.Versus):
		return s.Settings.Versus
	}
	return columns[0]
}

func (s *Session) hasCurve() bool { return engine.IsLogged(s.Result.Trainings, s.Result.Metric) }

// modeOf returns which way a tag is better, or "" if neither the user nor its name says.
func (s *Session) modeOf(source *selector.Source) metric.Mode {
	given := s.Result.Query.Modes[source.Name]
	switch {
	case source.Name == s.Result.Metric:
		return s.Result.Mode
	case given != "" || source.Decoy:
		return given
	}
	return source.Mode
}
