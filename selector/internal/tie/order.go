package tie

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
)

// A log without times still has its file's, and the checkpoints have theirs among each other.

func byModified(a, b *inside.Account) int { return cmp.Compare(a.Modified, b.Modified) }

func isInOrder(accounts []*inside.Account) bool {
	for i := 1; i < len(accounts); i++ {
		if accounts[i].Modified <= accounts[i-1].Modified {
			return false
		}
	}
	return accounts[0].Modified > 0
}

// firstStale returns the index from which the members are left over from an earlier training, or their count.
// A second training that saved over the first few leaves two stretches in order, the later numbers the older.
func (c *Case) firstStale() int {
	// One new file may only have been touched.
	const fewestFresh = 2
	all := c.Accounts
	oldest := slices.Index(all, slices.MinFunc(all, byModified))
	byTime := slices.Concat(all[oldest:], all[:oldest])
	// A copy goes through the names in their order as text, where 10 comes before 5.
	copied := slices.IsSortedFunc(byTime, func(a, b *inside.Account) int { return cmp.Compare(a.Path, b.Path) })
	if !c.Counts() || oldest < fewestFresh || !isInOrder(byTime) || copied || c.clock.logFile < all[0].Modified {
		return len(all)
	}
	return oldest
}

// savesBeforeLogEnds returns by how many of its counter the last file was written before the log's own file.
func (c *Case) savesBeforeLogEnds(counter Counter) (float64, bool) {
	// The latest saves tell the pace, which a pause for a restart would not.
	latest := c.sample[max(0, len(c.sample)-severalFiles):]
	if len(latest) < severalFiles || counter < 0 || !isInOrder(c.sample) || c.clock.logFile == 0 || c.clock.end != 0 {
		return 0, false
	}
	pace := func(from, to *inside.Account) float64 {
		return (to.Modified - from.Modified) / float64(to.Name.Numbers[counter].Whole-from.Name.Numbers[counter].Whole)
	}
	const unevenness = 0.25
	earlier, later := pace(latest[0], latest[1]), pace(latest[1], latest[2])
	return (c.clock.logFile - latest[2].Modified) / later, math.Abs(earlier-later) < unevenness*later
}
