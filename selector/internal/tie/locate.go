package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/series"
)

// locate returns the step that a hypothesis gives a checkpoint, or nowhere.
func (c *Case) locate(h *Hypothesis, a *inside.Account) int64 {
	step, ok := int64(0), false
	switch h.Tie.Via {
	case trainer.AtBest:
		best := h.Axis.BestOf(h.branch, h.mode)
		step, ok = best.Step, series.Finite(best.Value)
	case trainer.AtEnd:
		step, ok = h.Axis.Curve.Branches[h.branch].Line.Last().Step, true
	case trainer.AtTime:
		step, ok = c.clock.stepAt(h.Axis, a.Modified)
	case trainer.AtValue:
		if step, ok = stepWithScore(h.Axis, a); !ok {
			step, ok = c.rowWithSettings(h.Axis)
		}
	case trainer.AtMention:
		step, ok = c.mentionedAt(h.Axis, a)
	default:
		if step, ok = h.Counter.of(a); ok {
			step, ok = h.Axis.Locate(h.TieOf(a), step)
			ok = ok && (h.firstLeg != nil || !h.beforeResume(a))
		}
	}
	if !ok {
		return nowhere
	}
	return step
}

// countsAsPlacedFiles reports whether a hypothesis on stored epochs also holds for the files that are placed already.
func (c *Case) countsAsPlacedFiles(h *Hypothesis) bool {
	placed := c.Known.placed[c.Training]
	return h.Counter == StoredEpoch && len(placed) > 0 &&
		!slices.ContainsFunc(placed, func(p placedFile) bool { return p.axis != h.Axis || c.locate(h, p.Account) != p.step })
}
