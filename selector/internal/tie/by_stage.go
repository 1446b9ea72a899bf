package tie

import "slices"

// FillsStage is the reason that the files end where their stage of the log does.
type FillsStage struct{}

var _ = register(Numbers, func(c *Case, h *Hypothesis) Finding {
	if c.Stage == 0 {
		return Finding{}
	}
	if slices.ContainsFunc(h.steps, func(step int64) bool { return len(c.pointsInStage(h, step)) == 0 }) {
		return Finding{Veto: true}
	}
	if h.Counter == NoCounter {
		return Finding{}
	}
	if len(c.pointsInStage(h, h.last()+max(h.Axis.Spacing, 1))) > 0 {
		return Finding{Doubt: SharedLog}
	}
	return Finding{Bits: 1, Reason: FillsStage{}}
})
