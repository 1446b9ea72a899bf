package tie

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/trainer"
)

// NumbersFit is the reason that the files fall within the log, on its evaluations, and over its length.
type NumbersFit struct {
	// Counted says that the names count as far as there are evaluations.
	Counted bool
}

var _ = register(Numbers, func(c *Case, h *Hypothesis) Finding {
	finding := Finding{Reason: NumbersFit{}}
	if h.Counter == NoCounter {
		// A way that needs no number should still place every file.
		finding.Bits = outsideBits(c.outside(h))
		return finding
	}
	numbers, end := numberingOf(c.Accounts, h.Counter), h.Axis.Curve.LastStep()
	finding.Bits = outsideBits(c.outside(h)) + c.landingBits(h) + c.coverageBits(h, numbers)
	switch middle := h.steps[len(h.steps)/2]; {
	case h.corroborated:
		finding.Bits, finding.Confirms = max(finding.Bits, 0)+2*decisive, true
	case h.resumed:
		finding.Doubt = Resumed
	case h.fitted:
		finding.Bits, finding.Doubt = finding.Bits-1, Stretched
	case h.Tie.Via == trainer.Count:
		starts, ends := c.spansLog(h, numbers)
		for _, aligned := range []bool{starts && 2*h.last() > end, ends} {
			if aligned {
				finding.Bits += 3
			}
		}
		if finding.Reason = (NumbersFit{Counted: starts && ends}); !starts || !ends || numbers.count < 3 {
			finding.Doubt = CountAlone
		}
	case len(h.steps) > 2 && middle > 2*(end+h.Axis.Spacing):
		finding.Doubt = BeyondLog
	case h.Counter >= 0 && (c.Slots.Unclear || len(c.Accounts) == 1 && c.IsPlain()):
		finding.Doubt = UnclearNumber
	}
	return finding
})

// spansLog reports whether files that are paired with evaluations in order begin with the log, and end with it.
func (c *Case) spansLog(h *Hypothesis, numbers numbering) (starts, ends bool) {
	steps, gap := h.Axis.Steps(), 1
	if h.Tie.Scale == 0 {
		gap = int(max(numbers.gap, 1))
	}
	first, _ := slices.BinarySearch(steps, h.steps[0])
	last, _ := slices.BinarySearch(steps, h.last())
	if c.startsUntrained(h.Axis) != no && first > 0 {
		first--
	}
	return numbers.complete && first < gap, last+gap >= len(steps) && c.outside(h) == 0
}

// outside counts the files that a hypothesis puts where the training never was.
func (c *Case) outside(h *Hypothesis) int {
	count, frame := 0, c.frame(h.Axis)
	for _, step := range h.steps {
		// Epochs that came before a resumed log are not outside the training.
		early := frame.Spacing == 1 && step == 0 && min(frame.First().Step, h.Axis.First().Step) == 1
		if step == nowhere || early || !frame.Reaches(step) && !h.Axis.Curve.Has(step) {
			count++
		}
	}
	return count
}

// outsideBits makes one file outside the log rule a hypothesis out, unless all have some: an older run leaves many.
func outsideBits(count int) float64 {
	if count == 0 {
		return 0
	}
	return -decisive - 1 - min(float64(count-1), decisive+1)
}

// landingBits measures how unlikely it is by chance that the numbers fall on the steps of a sparse evaluation.
func (c *Case) landingBits(h *Hypothesis) float64 {
	if h.Axis.Spacing <= 1 || h.Tie.Via != trainer.Direct && h.Tie.Via != trainer.OrNext || h.fitted {
		return 0
	}
	hits := 0
	for _, step := range c.placed(h) {
		// Every way of counting has its 0.
		if h.Axis.Curve.Has(step) && (step != 0 || len(h.steps) == 1) {
			hits++
		}
	}
	// Among many files, some hit a step by chance.
	const rarely = 20
	if hits == 0 || 2*hits < len(h.steps) && int64(rarely*len(h.steps)) > h.Axis.Spacing*int64(hits) && 3*int64(len(h.steps)) > h.Axis.Spacing*int64(hits-2) {
		return 0
	}
	// Evenly spaced numbers hit together, so further hits say less than the first.
	return math.Log2(float64(h.Axis.Spacing)) + 2*min(float64(hits), 3)
}

// coverageBits counts against a hypothesis that crowds the files at the start of the log, as epochs taken for steps do.
func (c *Case) coverageBits(h *Hypothesis, numbers numbering) float64 {
	// A training may run this many times as long as to its last save.
	const slack = 2
	ratio := float64(h.Axis.Curve.LastStep()+1) / float64(max(h.last(), 0)+1)
	if ratio <= slack || h.last() == nowhere {
		return 0
	}
	bits := -min(math.Log2(ratio), 2*decisive)
	if !numbers.complete {
		// Files that were kept for their score may well be early ones.
		bits /= 2
	}
	if h.Tie.Number != trainer.Step && h.Tie.Via == trainer.Direct && !c.countsEpochs(h.Axis) && (h.Axis.Spacing > 1 || h.Axis.Len() > int(numbers.high)*2*decisive) && ratio > 2*slack {
		bits -= decisive - 1
	}
	return bits
}
