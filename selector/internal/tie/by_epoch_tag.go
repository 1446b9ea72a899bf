package tie

import (
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// OtherEpoch is the reason that the log has a file's step in another epoch than the file says.
type OtherEpoch struct{}

var _ = register(Logged, func(c *Case, h *Hypothesis) Finding {
	differing := 0
	for a, step := range c.placed(h) {
		if !c.inItsEpoch(h, a, step) || c.fallsShort(h, a, step) {
			differing++
		}
	}
	// Some files of another training may lie among the rest.
	if 2*differing <= len(c.sample) {
		return Finding{}
	}
	return Finding{Bits: mismatchBits, Reason: OtherEpoch{}}
})

// fallsShort reports whether a file that is placed by its epoch names too few steps for that. It may name more,
// where several optimizers each count theirs.
func (c *Case) fallsShort(h *Hypothesis, a *inside.Account, step int64) bool {
	byStep := len(c.conventionTies()) > 0 && c.conventionTies()[0].Number == trainer.Step
	return byStep && c.Slots.Step >= 0 && h.Tie.Via == trainer.EpochTag && 2*a.Name.Numbers[c.Slots.Step].Whole < step
}
