package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

// hyperparameters is the settings of all runs, compared.
type hyperparameters struct {
	of map[*selector.Training]map[string]string
	// values holds the distinct values of each, in order.
	values map[string][]string
	// varied take several values, and the most telling come first; partial are missing from some runs, and incidental only tell repeats apart.
	varied, partial, incidental, shared []string
}

func compareHyperparameters(trainings []*selector.Training) *hyperparameters {
	h := &hyperparameters{of: map[*selector.Training]map[string]string{}, values: map[string][]string{}}
	described := 0
	for _, t := range trainings {
		h.of[t] = engine.Hyperparameters(t)
		described += min(len(h.of[t]), 1)
		for name, value := range h.of[t] {
			h.values[name] = append(h.values[name], value)
		}
	}
	setIn := map[string]int{}
	for _, name := range naturalKeys(h.values) {
		runs := len(h.values[name])
		setIn[name] = runs
		slices.Sort(h.values[name])
		values := slices.Compact(h.values[name])
		slices.SortStableFunc(values, compareValues)
		list := &h.varied
		switch h.values[name] = values; {
		case len(values) == 1 && runs == described:
			list = &h.shared
		case isSeed(name), len(values) == runs && namesTheRun(name):
			list = &h.incidental
		case len(values) == 1:
			list = &h.partial
		}
		*list = append(*list, name)
	}
	// What all runs set, and to many values, is what was swept.
	slices.SortStableFunc(h.varied, func(a, b string) int {
		return cmp.Or(cmp.Compare(setIn[b], setIn[a]), cmp.Compare(len(h.values[b]), len(h.values[a])))
	})
	return h
}

var (
	seedWords = metric.SetOf(`seed seeds rng`)
	// A setting names its run with one word of each: output_dir and run_id do, but model_path and output_dim do not.
	ownWords      = metric.SetOf(`output outputs out log logs logging logger save saving work root result results tensorboard tb wandb checkpoints run job exp experiment trial start`)
	identityWords = metric.SetOf(`dir directory path folder file name id time`)
	ownNames      = metric.SetOf(`logdir outdir savedir workdir timestamp date datetime pid uuid hostname`)
)

func hasWord(name string, set map[string]bool) bool {
	return slices.ContainsFunc(metric.Words(name), func(word string) bool { return set[word] })
}

func isSeed(name string) bool {
	words := metric.Words(name)
	return len(words) > 0 && seedWords[words[len(words)-1]] || slices.Equal(words, []string{"random", "state"})
}

func namesTheRun(name string) bool {
	return hasWord(name, ownNames) || hasWord(name, ownWords) && hasWord(name, identityWords)
}

// compareValues orders numbers by size, and before other text.
func compareValues(a, b string) int {
	return compareCells(valueCell(a), valueCell(b), false)
}

// Condition keeps the runs whose hyperparameter stands in a relation to a value: "=", "≠", "≤" or "≥".
type Condition struct {
	Name     string `json:"name"`
	Relation string `json:"relation"`
	Value    string `json:"value"`
}

// meets passes over a condition that has no value yet, or that was made for other runs.
func (h *hyperparameters) meets(t *selector.Training, conditions []Condition) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool {
		if c.Value == "" || h.values[c.Name] == nil {
			return false
		}
		value, set := h.of[t][c.Name]
		switch order := compareValues(value, c.Value); c.Relation {
		case "≠":
			return order == 0
		case "≤":
			return !set || order > 0
		case "≥":
			return !set || order < 0
		default:
			return order != 0
		}
	})
}

func naturalKeys[V any](m map[string]V) []string {
	keys := slices.Sorted(maps.Keys(m))
	slices.SortStableFunc(keys, selector.NaturalCompare)
	return keys
}
