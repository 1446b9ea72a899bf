package tie

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// resumption returns the hypothesis that the log began anew at a resume while the names counted on, or nil.
// It needs a file for every epoch, past the log's end.
func (c *Case) resumption(axis *training.Axis, counter Counter, unit trainer.Unit) *Hypothesis {
	numbers, first := numberingOf(c.Accounts, counter), axis.First().Step
	end := axis.Curve.LastStep()
	if numbers.gap != 1 || !numbers.regular || numbers.high <= end+1 || axis.Spacing != 1 || first > 1 || numbers.count < axis.Len() || c.Convention != nil && !c.Convention.Likely || c.Correction.changesTie() {
		return nil
	}
	h := &Hypothesis{Axis: axis, Counter: counter, Tie: trainer.Tie{Number: unit, Offset: axis.Curve.Line().Last().Step - numbers.high}, resumed: true}
	if b := axis.Curve.Branches; len(b) == 2 && b[1].Training > 0 && numbers.low <= 1 && b[0].Own.Len()+b[1].Own.Len() == numbers.count {
		h.firstLeg = new(first - numbers.low)
		return h
	}
	if before, timed := c.savesBeforeLogEnds(counter); numbers.low > end+1 && numbers.count <= axis.Len()+1 || timed && math.Abs(before) < shareBefore {
		return h
	}
	return nil
}

// beforeResume reports whether a hypothesis has a file saved before the log began anew.
func (h *Hypothesis) beforeResume(a *inside.Account) bool {
	number, ok := h.Counter.of(a)
	return h.resumed && ok && number+h.Tie.Offset < h.Axis.First().Step
}

// inItsLeg keeps the points from the file's side of the resume, where the log has both.
func (h *Hypothesis) inItsLeg(a *inside.Account, points []training.Occurrence) []training.Occurrence {
	return slices.DeleteFunc(points, func(o training.Occurrence) bool { return h.firstLeg != nil && h.beforeResume(a) != (o.Branch == 0) })
}

// TieOf returns the rule that leads to one file's step.
func (h *Hypothesis) TieOf(a *inside.Account) trainer.Tie {
	own := h.Tie
	if h.firstLeg != nil && h.beforeResume(a) {
		own.Offset = *h.firstLeg
	}
	return own
}
