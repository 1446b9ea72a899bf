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

func (a declaredAxis) covers(tag string) bool {
	prefix, glob := strings.CutSuffix(a.pattern, "*")
	return tag == a.pattern || glob && strings.HasPrefix(tag, prefix)
}

// moveToTrainingPosition replaces each column's row numbers, which count calls to log(), with the position logged beside them.
func moveToTrainingPosition(log *series.Log, declared []declaredAxis, rows int) {
	// A longer pattern is the more specific one.
	slices.SortStableFunc(declared, func(a, b declaredAxis) int { return len(b.pattern) - len(a.pattern) })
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
	for _, column := range log.Columns {
		if i := slices.IndexFunc(axes, func(axis declaredAxis) bool { return axis.covers(column.Tag) }); i >= 0 {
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
	next, position := 0, int64(0)
	for point := range points.All() {
		for ; next < positions.Len() && positions.At(next).Step <= point.Step; next++ {
			position = int64(positions.At(next).Value)
		}
		point.Step = position
		moved.Add(point)
	}
	return moved
}
