package tie

import (
	"math"

	"github.com/podium-ml/podium/selector/internal/trainer"
)

// EndsWithLog is the reason that the last file was written as long before the log's own file as its point lies before the end.
type EndsWithLog struct{}

// A copy writes files at an even pace too, so this only orders the hypotheses.
var _ = register(Habit, func(c *Case, h *Hypothesis) Finding {
	before, ok := c.savesBeforeLogEnds(h.Counter)
	last := h.steps[len(h.steps)-1]
	if !ok || last == nowhere || h.Tie.Via != trainer.Direct && before >= shareBefore {
		return Finding{}
	}
	if math.Abs(float64(c.frame(h.Axis).Curve.Line().Last().Step-last)-before) >= shareBefore {
		return Finding{}
	}
	return Finding{Bits: decisive - 1, Reason: EndsWithLog{}}
})
