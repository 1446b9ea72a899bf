package tie

import (
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// YourWord is the reason of a correction.
type YourWord struct{}

var _ = register(Corrected, func(c *Case, h *Hypothesis) Finding {
	if c.Correction.At != trainer.Direct {
		return Finding{Reason: YourWord{}, Bits: 1, Confirms: true}
	}
	if !c.Correction.changesTie() {
		return Finding{}
	}
	// On a log of steps, an epoch is not the step itself, unless the user gives the length of one.
	epochAsStep := c.Correction.Unit == trainer.Epoch && h.Tie.Via == trainer.Direct && h.Tie.Scale == 0 && !c.countsEpochs(h.Axis) &&
		2*numberingOf(c.sample, h.Counter).high < h.Axis.Curve.LastStep()
	scaled := c.Correction.Scale != 0 && h.Tie.Via == trainer.EpochTag
	finding := Finding{Veto: epochAsStep || scaled, Reason: YourWord{}, Bits: 1, Confirms: c.Correction.Offset != nil || c.Correction.Scale != 0}
	if h.Axis == c.anchor() && finding.Confirms && (h.Tie.Via == trainer.Direct || h.Tie.Via == trainer.EpochTag) && h.last() != nowhere && 4*h.last() > h.Axis.Curve.LastStep() {
		// The plain reading of the user's numbers fits, so no other is meant.
		finding.Bits += decisive
	}
	return finding
})
