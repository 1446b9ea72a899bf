package tie

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Hypothesis is one way to lay a family on a log.
type Hypothesis struct {
	Axis    *training.Axis
	Counter Counter
	Tie     trainer.Tie

	// AtBest and AtEnd are about the line of one branch, and AtBest goes by a direction.
	branch int
	mode   metric.Mode
	// fitted says that the scale was chosen to reach the log's end; corroborated, that another series leads there too.
	corroborated bool
	fitted       bool
	// resumed says that the offset was chosen so, for a log that began anew while the names counted on.
	resumed bool
	// firstLeg is then the offset of the files from before, or nil if their part of the log is gone.
	firstLeg *int64
	// steps holds where it puts each file of the sample, or nowhere.
	steps []int64
}

// nowhere is the step of a file that a hypothesis cannot place.
const nowhere = math.MinInt64

// byNameAlone reports whether nothing but a word such as "best" speaks for the hypothesis.
func (h *Hypothesis) byNameAlone() bool {
	return h.Tie.Via == trainer.AtBest || h.Tie.Via == trainer.AtEnd
}

// agreesWith reports whether two hypotheses put every file at one point, though by way of different series.
func (h *Hypothesis) agreesWith(other *Hypothesis) bool {
	return slices.Equal(h.steps, other.steps) && h.Axis.SharesSteps(other.Axis) && len(h.Axis.Curve.Branches) == 1
}

// points returns what each branch logged at a step or, on an axis of batches, last before it.
func (h *Hypothesis) points(step int64) []training.Occurrence {
	switch {
	case step == nowhere:
		return nil
	case h.byNameAlone():
		// The point may be one that the branch took over from an earlier one.
		points := slices.DeleteFunc(h.Axis.At(step), func(o training.Occurrence) bool { return o.Branch > h.branch })
		return points[max(0, len(points)-1):]
	case isPointwise(h.Axis):
		return h.Axis.At(step)
	}
	return h.Axis.Passing(step)
}

// pointsInStage leaves out the points of other stages than the one that is asked about, if one is.
func (c *Case) pointsInStage(h *Hypothesis, step int64) []training.Occurrence {
	return slices.DeleteFunc(h.points(step), func(o training.Occurrence) bool {
		return c.Stage > 0 && h.Axis.Curve.Branches[o.Branch].Training+1 != c.Stage
	})
}

// placed yields the files of the sample that a hypothesis places, with their steps.
func (c *Case) placed(h *Hypothesis) func(yield func(*inside.Account, int64) bool) {
	return func(yield func(*inside.Account, int64) bool) {
		for i, step := range h.steps {
			if step != nowhere && !yield(c.sample[i], step) {
				return
			}
		}
	}
}

// last returns the highest step that a hypothesis gives a file within the log, or nowhere.
func (h *Hypothesis) last() int64 {
	last := int64(nowhere)
	for _, step := range h.steps {
		if h.Axis.Reaches(step) {
			last = max(last, step)
		}
	}
	return last
}

// mentionedAt returns the step at which the training's log last names a checkpoint.
func (c *Case) mentionedAt(axis *training.Axis, a *inside.Account) (int64, bool) {
	for _, run := range slices.Backward(c.Training.Runs) {
		mention := c.Reader.Mention(run, a.Checkpoint, c.mayBeBest())
		if mention == nil || mention.Step == nil {
			continue
		}
		if i := slices.IndexFunc(c.Training.Judges(), func(s *training.Source) bool { return s.Run == run }); i >= 0 {
			step, _, ok := c.Training.Judges()[i].Axis().Carry(*mention.Step, axis)
			return step, ok
		}
		return *mention.Step, true
	}
	return 0, false
}

// isMidEpoch reports whether a hypothesis goes by the epoch of a file that was saved before that epoch's end.
func (c *Case) isMidEpoch(h *Hypothesis, a *inside.Account) bool {
	slot := c.Slots.Within
	return slot > 0 && h.Counter >= 0 && int(h.Counter) != slot &&
		slices.ContainsFunc(c.sample, func(other *inside.Account) bool { return other.Name.Numbers[slot].Whole > a.Name.Numbers[slot].Whole })
}

// mayBeBest reports whether a line that says "saved the best model" can be about an unnumbered file.
func (c *Case) mayBeBest() bool {
	if len(c.Accounts) > 1 || c.Known.severalBest[c.Dir] && !c.Offer.Named {
		return false
	}
	return !c.Counts() && (c.Nickname == discover.Best || c.Nickname == discover.NoNickname && c.Known.called[calling{c.Dir, discover.Best}] == nil)
}
