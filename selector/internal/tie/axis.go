package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// isPointwise reports whether each point of an axis stands for a model, so that a file should fall on one.
func isPointwise(a *training.Axis) bool { return a.Source.IsEvaluation() || a.Source.PerEpoch }

// isEnd reports whether a step is at the end of a branch.
func isEnd(a *training.Axis, step int64) bool {
	return slices.ContainsFunc(a.Curve.Branches, func(b series.Branch) bool { return b.Own.Len() > 0 && b.Own.Last().Step == step })
}
