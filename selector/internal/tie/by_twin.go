package tie

import (
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// SameWeights is the reason that a numbered file is also the one called best, or last, and lies there.
type SameWeights struct{ Nickname discover.Nickname }

// OtherWeights is the reason that the step already has a file, with different weights.
type OtherWeights struct{}

var _ = register(Twin, func(c *Case, h *Hypothesis) Finding {
	var finding Finding
	for a, step := range c.placed(h) {
		if h.byNameAlone() && c.isTaken(h, a, step) {
			return Finding{Veto: true, Reason: OtherWeights{}}
		}
		nickname, hasTwin := c.Known.nicknames[likeness{path: a.Path}]
		if !hasTwin {
			nickname, hasTwin = c.Known.nicknames[likeness{weights: a.Digest}]
		}
		if !hasTwin || !c.Counts() {
			continue
		}
		// A twin with a bare name is one or the other.
		if best := c.bestBy(h.Axis, step); best != nil && nickname != discover.Last {
			finding.Bits, finding.Reason, finding.Confirms = finding.Bits+decisive, SameWeights{discover.Best}, true
			if nickname == discover.Best || !isEnd(h.Axis, step) {
				finding.KeptBy = best
			}
		} else if nickname != discover.Best && isPointwise(h.Axis) && isEnd(h.Axis, step) {
			finding.Bits, finding.Reason, finding.Confirms = finding.Bits+decisive, SameWeights{discover.Last}, true
		}
	}
	return finding
})

// isTaken reports whether other weights of the same model are at a step, or have the name that goes with it.
func (c *Case) isTaken(h *Hypothesis, a *inside.Account, step int64) bool {
	// The criteria share their steps, and the other files may have been placed on any of them.
	for _, axis := range []*training.Axis{h.Axis, c.anchor()} {
		if a.Differs(c.Known.occupants[spot{axis, step}]) && len(h.Axis.At(step)) == 1 {
			return true
		}
	}
	nickname := map[trainer.Via]discover.Nickname{trainer.AtBest: discover.Best, trainer.AtEnd: discover.Last}[h.Tie.Via]
	return c.Nickname == discover.NoNickname && a.Differs(c.Known.called[calling{c.Dir, nickname}])
}
