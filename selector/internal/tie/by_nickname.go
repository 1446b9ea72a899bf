package tie

import (
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Nicknamed is the reason that a file called best lies on the best point, or one called last at the end.
type Nicknamed struct{ Nickname discover.Nickname }

// Restored is the reason that a file called final has other weights than the last step's, and so may hold the best.
type Restored struct{}

var _ = register(Conventional, func(c *Case, h *Hypothesis) Finding {
	if h.byNameAlone() {
		finding := Finding{Doubt: NameAlone, Reason: Nicknamed{c.Nickname}}
		if c.clock.isOld(c.Training, c.sample[0]) || c.clock.isBefore(h.Axis, c.sample[0]) {
			return Finding{Veto: true}
		}
		if c.Nickname != discover.NoNickname {
			finding.Bits = decisive
		}
		switch {
		case c.Nickname == discover.Best:
			finding.KeptBy = h.Axis.Source
		case c.Nickname == discover.Last && h.Tie.Via == trainer.AtBest:
			finding.Reason = Restored{}
		}
		// With one point there is nowhere else for it to be.
		finding.Confirms = h.Axis.Source.Len() == 1 && !h.Axis.Source.IsFact()
		return finding
	}
	// A numbered family that is called best ends with the best.
	switch last := h.last(); {
	case last == nowhere, h.Tie.Via == trainer.AtTime && c.Counts():
	case c.Nickname == discover.Best && c.isBest(h.Axis, last):
		return Finding{Bits: decisive, Reason: Nicknamed{c.Nickname}, Confirms: true, KeptBy: c.bestBy(h.Axis, last)}
	case c.Nickname == discover.Best && h.Counter >= 0 && isPointwise(h.Axis) && 4*last < h.Axis.Curve.LastStep():
		// Numbers that stop so early, and not at the best, may count folds or improvements.
		return Finding{Doubt: UnclearNumber}
	case c.Nickname == discover.Last && !c.Counts() && isPointwise(h.Axis) && isEnd(h.Axis, last):
		return Finding{Bits: decisive, Reason: Nicknamed{c.Nickname}, Confirms: true}
	}
	return Finding{}
})
