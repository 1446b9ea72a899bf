package printed

import (
	"slices"

	"github.com/podium-ml/podium/internal/lazy"
)

// trainingName finds the name in a line such as ">>> start training : ETTh1_96_0 >>>". The underscore tells it from prose.
var trainingName = lazy.Regexp(`(?i)\b(?:start|starting|begin) training ?[:：] *([^\s>=*]+_[^\s>=*]+)[\s>=*]*$`)

// start is where the journal takes up a named training.
type start struct {
	row  int
	name string
}

func (r *reader) addStart(line []byte) {
	if found := trainingName().FindSubmatch(line); found != nil {
		r.starts, r.bars = append(r.starts, start{len(r.rows), string(found[1])}), r.bars[:0]
	}
}

// countTrainings gives the rows of each named training a fold of their own, which is the index of its first start.
// It reports false, and does nothing, unless the log names several.
func (j *journal) countTrainings() bool {
	if !slices.ContainsFunc(j.starts, func(s start) bool { return s.name != j.starts[0].name }) {
		return false
	}
	first := map[string]int{}
	for i, s := range slices.Backward(j.starts) {
		first[s.name] = i
	}
	current := 0
	for i := range j.rows {
		for current+1 < len(j.starts) && j.starts[current+1].row <= i {
			current++
		}
		j.rows[i].at[fold] = float64(first[j.starts[current].name])
	}
	return true
}
