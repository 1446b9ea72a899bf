package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/podium-ml/podium/selector"
)

// Hyperparameters returns the settings of all of a training's runs.
func Hyperparameters(t *selector.Training) map[string]string {
	all := map[string]string{}
	for _, run := range t.Runs {
		maps.Copy(all, run.Hyperparameters)
	}
	return all
}

// Span returns the first and the last wall time of a training's runs, or zeros if they have none.
func Span(t *selector.Training) (first, last float64) {
	for _, run := range t.Runs {
		if start, end := run.Span(); start > 0 {
			first, last = min(cmp.Or(first, start), start), max(last, end)
		}
	}
	return first, last
}

// IsLogged reports whether any of some trainings has a metric.
func IsLogged(trainings []*selector.Training, name string) bool {
	return slices.ContainsFunc(trainings, func(t *selector.Training) bool { return t.Find(name) != nil })
}
