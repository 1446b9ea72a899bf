package tie

import (
	"cmp"

	"github.com/podium-ml/podium/selector/internal/discover"
)

// SameWeights is the reason that a numbered file is also the one called best, or last, and lies there.
type SameWeights struct{ Nickname discover.Nickname }

// OtherWeights is the reason that the step already has a file, with different weights.
type OtherWeights struct{}

var _ = register(Twin, func(c *Case, h *Hypothesis) Finding {
	var finding Finding
	for a, step := range c.placed(h) {
		if occupant := c.Known.occupants[spot{h.Axis, step}]; h.byNameAlone() && occupant != nil &&
			a.Digest != 0 && occupant.Digest != 0 && a.Digest != occupant.Digest && a.Layout == occupant.Layout {
			return Finding{Veto: true, Reason: OtherWeights{}}
		}
		nickname := cmp.Or(c.Known.nicknames[a.Digest], c.Known.nicknames[a.Path])
		if c.Counts() && (nickname == discover.Best && c.isBest(h.Axis, step) || nickname == discover.Last && isPointwise(h.Axis) && isEnd(h.Axis, step)) {
			finding.Bits, finding.Reason, finding.Confirms = finding.Bits+decisive, SameWeights{nickname}, true
			if nickname == discover.Best {
				finding.KeptBy = c.bestBy(h.Axis, step)
			}
		}
	}
	return finding
})
