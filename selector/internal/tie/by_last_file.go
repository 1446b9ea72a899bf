package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
)

// LastIsLater is the reason that the file called last has weights of its own, so that the numbered ones stop short
// of the end: the loop may save before each epoch, not after it.
type LastIsLater struct{}

var _ = register(Numbers, func(c *Case, h *Hypothesis) Finding {
	last := c.Known.called[calling{c.Dir, discover.Last}]
	if h.Counter < 0 || h.steps[0] != -1 || !isEnd(h.Axis, h.last()+1) ||
		slices.ContainsFunc(c.Accounts, func(a *inside.Account) bool { return !a.Differs(last) }) {
		return Finding{}
	}
	// This keeps the hypothesis standing, and no more: the last file may as well be an average.
	return Finding{Bits: decisive - 1, Reason: LastIsLater{}}
})
