package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// KeptFiles is the reason that the files are exactly the improvements on a metric, or exactly its best few points.
type KeptFiles struct{ Improvements bool }

var _ = register(Numbers, func(c *Case, h *Hypothesis) Finding {
	// Fewer files, or evenly spaced ones, are such a set by chance.
	const fewest = 3
	steps := numberingOfSteps(h.steps)
	if len(c.sample) < len(c.Accounts) || len(c.sample) < fewest || steps.low == nowhere || steps.regular {
		return Finding{}
	}
	for _, j := range c.criteria {
		if !j.SharesSteps(h.Axis) || !isPointwise(j.Axis) {
			continue
		}
		for b, branch := range j.Curve.Branches {
			// A file for every point shows no choice, even where each point is an improvement.
			if branch.Line.Len() <= len(h.steps) {
				continue
			}
			if records := j.RecordsOf(b, j.mode); (len(records) == len(h.steps) || len(records) > len(h.steps) && len(h.steps) > fewest) && slices.Equal(records[len(records)-len(h.steps):], h.steps) {
				return Finding{Bits: decisive + 1, Reason: KeptFiles{Improvements: true}, Confirms: true, KeptBy: j.Source}
			}
			top := training.BestPoints(branch.Line, j.mode, 0, len(h.steps))
			if len(top) == len(h.steps) && (len(top) > fewest || steps.gap == max(j.Spacing, 1)) && branch.Line.Len() > len(top)+2 && !slices.ContainsFunc(top, func(p series.Point) bool { return !slices.Contains(h.steps, p.Step) }) {
				return Finding{Bits: decisive, Reason: KeptFiles{}, Confirms: true, KeptBy: j.Source}
			}
		}
	}
	return Finding{}
})
