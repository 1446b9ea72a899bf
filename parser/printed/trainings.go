package printed

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
)

var (
	// trainingName finds the name in a line such as ">>> start training : ETTh1_96_0 >>>". The underscore tells it from prose.
	trainingName = lazy.Regexp(`(?i)\b(?:start|starting|begin) training ?[:：] *([^\s>=*]+_[^\s>=*]+)[\s>=*]*$`)
	// headingVerb starts a line such as "Training vgg16..." or "== Running with lr=0.1, bs=32 ==", and headingName follows it.
	headingVerb = lazy.Regexp(`(?i)(?:^|[^a-z ] *)(training|running|trying|experiment|model|(?:test )?(?:subject|session|site|patient|participant))(?: (?:with|for|model|experiment|config))*:? +`)
	headingName = lazy.Regexp(`^(\w[\w.-]*?|\w+ ?= ?[\w.-]+?(?:,? +\w+ ?= ?[\w.-]+?)*)(?: model)?[\s>=*.:#-]*$`)
)

// start is where the journal takes up a named training.
type start struct {
	row  int
	name string
	// verb is set for a heading, which counts as a start only where the epochs begin again below it.
	verb string
}

func (r *reader) addStart(line []byte) {
	if found := trainingName().FindSubmatch(line); found != nil {
		r.starts, r.bars = append(r.starts, start{row: len(r.rows), name: string(found[1])}), r.bars[:0]
	}
}

func (r *reader) addHeading(line []byte) {
	if at := headingVerb().FindSubmatchIndex(line); at != nil {
		if found := headingName().FindSubmatch(line[at[1]:]); found != nil {
			name, verb := string(found[1]), strings.TrimPrefix(strings.ToLower(string(line[at[2]:at[3]])), "test ")
			if metric.DataUnit(verb) != "" {
				name = verb + " " + name
			}
			r.headings = append(r.headings, start{len(r.rows), name, verb})
		}
	}
}

// headedStarts returns a heading of its own for each time that the epochs begin, or nil if one lacks that.
func (j *journal) headedStarts() []start {
	times := map[string]int{}
	for _, h := range j.headings {
		times[h.name]++
	}
	unique := slices.DeleteFunc(slices.Clone(j.headings), func(h start) bool { return times[h.name] > 1 })
	var starts []start
	first, previous, since := nowhere[epoch], nowhere[epoch], -1
	for i := range j.rows {
		now := j.rows[i].at[epoch]
		if missing(now) || now == previous {
			continue
		}
		if missing(first) || now == first {
			above, _ := slices.BinarySearchFunc(unique, i+1, func(h start, row int) int { return h.row - row })
			if above == 0 || unique[above-1].row <= since || starts != nil && unique[above-1].verb != starts[0].verb {
				return nil
			}
			starts, first = append(starts, unique[above-1]), now
		}
		previous, since = now, i
	}
	return starts
}

// countTrainings gives the rows of each named training a fold of their own, which is the index of its first start.
// It reports false, and does nothing, unless the log names several.
func (j *journal) countTrainings() bool {
	if j.starts == nil && len(j.headings) > 1 {
		j.starts = j.headedStarts()
	}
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
