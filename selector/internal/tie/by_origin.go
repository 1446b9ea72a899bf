package tie

import (
	"maps"
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// OddOrigin is the reason that a counter would have to start at another number than the one it can start at.
type OddOrigin struct{}

// Counters start at 0 or at 1, and a log's first point is the first epoch or an evaluation before it.
var _ = register(Numbers, func(c *Case, h *Hypothesis) Finding {
	if slices.ContainsFunc(h.steps, func(step int64) bool { return step < -1 && step != nowhere }) {
		return Finding{Veto: true, Reason: OddOrigin{}}
	}
	first, ok := c.numberOfFirstPoint(h)
	if !ok || h.resumed || slices.Contains(c.conventionTies(), h.Tie) {
		return Finding{}
	}
	origins, mayResume := c.origins(h.Counter)
	finding := c.weighOrigins(h, first, origins)
	if h.Counter == StoredEpoch {
		mayResume = c.countsAsPlacedFiles(h) || c.Nickname == discover.Best && c.isBest(h.Axis, h.last()) || c.Nickname == discover.Last && isEnd(h.Axis, h.last())
	}
	if !finding.Veto || !mayResume {
		return finding
	}
	// A loop that counts from 1 may store the epoch to resume from. That is rare, unless the log counts as the names do.
	origin, bits := int64(1), -1.0
	if h.Counter == StoredEpoch {
		origin = 2
	} else if h.Tie.Shift+h.Tie.Offset != 0 || h.Tie.Via == trainer.Count {
		bits = -decisive
	}
	finding = c.weighOrigins(h, first, []int64{origin})
	finding.Bits, finding.Reason = finding.Bits+bits, OddOrigin{}
	return finding
})

// weighOrigins weighs the number that a hypothesis gives the first point against those that it may have.
func (c *Case) weighOrigins(h *Hypothesis, first int64, origins []int64) Finding {
	switch untrained := c.startsUntrained(h.Axis); {
	case slices.Contains(origins, first) && untrained != yes:
		return Finding{}
	case slices.Contains(origins, first+1) && untrained != no:
		return Finding{}
	case slices.Contains(origins, first), slices.Contains(origins, first+1) && h.Axis.First().Step == 0 && isEnd(h.Axis, h.last()):
		// The untrained model may have been saved, or measured on the training data too.
		return Finding{Bits: 2 - decisive, Reason: OddOrigin{}}
	}
	return Finding{Veto: true, Reason: OddOrigin{}}
}

// numberOfFirstPoint returns the number that a file would have at the log's first point, if the log is whole.
func (c *Case) numberOfFirstPoint(h *Hypothesis) (int64, bool) {
	switch frame := c.frame(h.Axis); {
	case h.Tie.Scale != 0:
	case h.Tie.Via == trainer.Direct && frame.Spacing <= 1:
		first := min(frame.First().Step, h.Axis.First().Step)
		return first - h.Tie.Offset, first <= 1
	case h.Tie.Via == trainer.EpochTag:
		first := h.Axis.Epochs().Axis().First().Value
		return int64(first) - h.Tie.Shift, first <= 1 && first == math.Trunc(first)
	case h.Tie.Via == trainer.Count:
		return 1 - h.Tie.Shift, true
	}
	return 0, false
}

// origins returns the numbers that a counter may give the first epoch. What a file stores can settle it, unless that
// may be the epoch to resume from.
func (c *Case) origins(counter Counter) (origins []int64, mayResume bool) {
	votes := map[int64]int{}
	for _, a := range c.sample {
		number, ok := counter.of(a)
		switch rounds := int64(a.Rounds()); {
		case !ok:
		case a.Epoch != nil && number == *a.Epoch+1 && counter >= 0:
			votes[1]++
		case rounds > 0 && number == rounds-1 && c.Training.Loss() == nil:
			votes[0]++
		case a.Epoch != nil && number == *a.Epoch-1 && counter >= 0:
			votes[0]++
			mayResume = true
		case a.Epoch != nil && number > *a.Epoch+1 && counter >= 0:
			// What it stores is the epoch of something else, such as its best.
			return []int64{0, 1}, false
		}
	}
	fromZero := numberingOf(c.sample, counter).low == 0
	if len(votes) != 1 || votes[1] > 0 && fromZero {
		return []int64{0, 1}, false
	}
	return slices.Collect(maps.Keys(votes)), mayResume && !fromZero
}

type answer int

const (
	unknown answer = iota
	yes
	no
)

// startsUntrained reports whether an axis's first point was logged before any training.
func (c *Case) startsUntrained(axis *training.Axis) answer {
	first, loss := axis.First(), c.Training.Loss()
	switch {
	case first.Step != 0, !isPointwise(axis), axis.Source.Run.Unnumbered && loss != nil && loss.Len() >= axis.Source.Len():
		return no
	case loss == nil || loss == axis.Source:
		return unknown
	}
	trained := loss.Axis().First()
	shared := loss.Axis().SharesSteps(axis)
	switch {
	case shared && axis.Len() == loss.Axis().Len()+1 && first.Time < trained.Time:
		// It has one point more than there are epochs, and that came first.
		return yes
	case shared && loss.Axis().Spacing == axis.Spacing && trained.Step == 0 && !math.IsNaN(trained.Value):
		return no
	case shared && (trained.Step > 0 || math.IsNaN(trained.Value)) && loss.Axis().Spacing == axis.Spacing:
		return yes
	case first.Time == 0 || trained.Time == 0 || loss.Axis().Len() < 2:
		return unknown
	case first.Time < trained.Time && loss.Axis().Len() > 2*axis.Len():
		return yes
	case loss.Axis().Len() > 2*axis.Len() && first.Time > loss.Axis().Curve.Branches[0].Own.At(min(1, loss.Axis().Curve.Branches[0].Own.Len()-1)).Time && len(axis.Curve.Branches) == 1:
		return no
	}
	return unknown
}
