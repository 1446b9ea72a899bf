package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Usual is the reason that people mostly write their loops so.
type Usual struct{}

var _ = register(Habit, func(c *Case, h *Hypothesis) Finding {
	finding := Finding{Reason: Usual{}}
	if h.Tie.Shift+h.Tie.Offset == 0 {
		finding.Bits += 0.5
	}
	if h.Counter == NoCounter || !isPointwise(h.Axis) && h.Axis.Spacing != 1 {
		return finding
	}
	numbers := numberingOf(c.sample, h.Counter)
	if numbers.complete && numbers.gap == 1 && h.steps[0] == h.Axis.First().Step && (h.steps[0] > 0 || h.Axis.Spacing == 1 && c.startsUntrained(h.Axis) == no) {
		finding.Bits += 2
	}
	if h.fitted || isEnd(h.Axis, h.last()) {
		finding.Bits += 2
	} else if numbers.complete && numbers.gap == 1 && h.Axis.Spacing == 1 && 2*len(c.Accounts) <= h.Axis.Len() {
		// A loop that saves every epoch does not stop doing so half-way.
		finding.Bits -= 2
	}
	// Saving every few epochs comes out even: 4, 9, 14 count from 0, and 5, 10, 15 from 1.
	if done, _ := slices.BinarySearch(h.Axis.Steps(), h.last()+1); numbers.regular && numbers.low > 0 && numbers.gap > 1 && h.Axis.Spacing < numbers.gap && int64(done)%numbers.gap == 0 {
		finding.Bits++
	}
	if !numbers.regular && c.isBest(h.Axis, h.last()) {
		finding.Bits += 2.5
	}
	if h.Tie.Via == trainer.EpochTag && h.Tie.Number == trainer.Epoch {
		finding.Bits++
	}
	return finding
})
