package printed

import (
	"strings"
)

// layout is a journal whose axis is known.
type layout struct {
	*journal
	// axis is epoch or step, or absent where the log counts nothing.
	axis int
	has  [counters]bool
	// named says that its folds are trainings with names.
	named bool
}

// position returns where a row stands on the axis. What comes before the first step is at 0.
func (l *layout) position(r *row) (float64, bool) {
	switch {
	case l.axis == absent:
		return 0, true
	case l.axis == step && missing(r.at[step]):
		return 0, !missing(r.at[epoch]) || !l.has[epoch]
	}
	return r.at[l.axis], !missing(r.at[l.axis])
}

// together reports whether two rows were printed at one position of one training.
func (l *layout) together(a, b *row) bool {
	return l.axis != absent && same(a.at[l.axis], b.at[l.axis]) && same(a.at[fold], b.at[fold])
}

// follows reports whether a row was printed further on in the same training as another.
func (l *layout) follows(r, earlier *row) bool {
	if l.axis == absent {
		return true
	}
	now, _ := l.position(r)
	before, _ := l.position(earlier)
	return now > before && same(r.at[fold], earlier.at[fold])
}

// takesMeans reports whether the running mean in "0.5 (0.6)" is the result: in a line that counts batches or says that it averages.
func (k *kind) takesMeans() bool { return k.batch || k.bar || strings.HasPrefix(k.title, "Averag") }

// valuesOf yields the index and the value of each of a row's fields.
func (j *journal) valuesOf(r *row) func(yield func(int, float64) bool) {
	return func(yield func(int, float64) bool) {
		k, next := j.kinds[r.kind], int(r.values)
		for i := range k.fields {
			value := j.values[next]
			if next++; k.fields[i].mean != absent {
				if next++; k.takesMeans() {
					value = j.values[next-1]
				}
			}
			if !yield(i, value) {
				return
			}
		}
	}
}
