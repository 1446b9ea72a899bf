package wandb

import (
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// declaredAxis is a define_metric call: tags that match pattern are plotted against tag.
type declaredAxis struct{ pattern, tag string }

// knownAxes are the positions that trainers log without always declaring them, strongest first.
var knownAxes = []declaredAxis{
	{"epoch/*", "epoch/epoch"}, {"batch/*", "batch/batch_step"},
	{"*", "train/global_step"}, {"*", "trainer/global_step"}, {"*", "global_step"},
	{"*", "step"}, {"*", "iteration"}, {"*", "iter"},
}

// specificity puts a name before any glob, and a longer glob before a shorter one.
func (a declaredAxis) specificity() int {
	if strings.HasSuffix(a.pattern, "*") {
		return len(a.pattern)
	}
	return math.MaxInt
}

// firstCovering returns a function that gives the index of the first axis for a tag, or len(axes).
// W&B declares an axis for each tag that a glob matches, so trying them all in turn would take quadratic time.
func firstCovering(axes []declaredAxis) func(tag string) int {
	byPattern, prefixLengths := map[string]int{}, map[int]bool{}
	for i := len(axes) - 1; i >= 0; i-- {
		byPattern[axes[i].pattern] = i
		if prefix, glob := strings.CutSuffix(axes[i].pattern, "*"); glob {
			prefixLengths[len(prefix)] = true
		}
	}
	return func(tag string) int {
		first, named := byPattern[tag]
		if !named {
			first = len(axes)
		}
		for length := range prefixLengths {
			if length > len(tag) {
				continue
			}
			if i, found := byPattern[tag[:length]+"*"]; found {
				first = min(first, i)
			}
		}
		return first
	}
}

// moveToTrainingPosition replaces each column's row numbers, which count calls to log(), with the position logged beside them.
func moveToTrainingPosition(log *series.Log, declared []declaredAxis, rows int) {
	// As in W&B, a later declaration replaces an earlier one.
	slices.Reverse(declared)
	slices.SortStableFunc(declared, func(a, b declaredAxis) int { return b.specificity() - a.specificity() })
	axes := slices.Concat(declared, knownAxes)
	for _, column := range log.Columns {
		if prefix, synced := strings.CutSuffix(column.Tag, "/global_step"); synced {
			axes = append(axes, declaredAxis{prefix + "/*", column.Tag})
		}
	}
	if epochs := log.Lookup([]byte("epoch")); epochs != nil && epochs.Len() == rows && rises(epochs.Points()) {
		axes = append(axes, declaredAxis{"*", "epoch"})
	}

	positions := map[string]series.Points{}
	axes = slices.DeleteFunc(axes, func(axis declaredAxis) bool {
		if _, seen := positions[axis.tag]; !seen {
			positions[axis.tag] = wholeNumbers(log.Lookup([]byte(axis.tag)))
		}
		return positions[axis.tag].Len() == 0
	})
	axisOf := firstCovering(axes)
	for _, column := range log.Columns {
		if i := axisOf(column.Tag); i < len(axes) {
			column.Builder = reposition(column.Points(), positions[axes[i].tag])
		}
	}
}

func rises(points series.Points) bool {
	previous := math.Inf(-1)
	for point := range points.All() {
		if point.Value <= previous {
			return false
		}
		previous = point.Value
	}
	return true
}

// wholeNumbers returns a column's points if they can serve as steps.
func wholeNumbers(column *series.Column) series.Points {
	if column == nil {
		return series.Points{}
	}
	for point := range column.Points().All() {
		if point.Value != math.Trunc(point.Value) || math.Abs(point.Value) > 1<<62 {
			return series.Points{}
		}
	}
	return column.Points()
}

// reposition gives each point the position in its row, or the last one before it. Earlier points are at 0.
func reposition(points, positions series.Points) series.Builder {
	var moved series.Builder
	for point := range points.All() {
		position, _ := positions.AtOrBefore(point.Step)
		point.Step = int64(position.Value)
		moved.Add(point)
	}
	return moved
}
