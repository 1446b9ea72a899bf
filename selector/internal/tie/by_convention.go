package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Convention is the reason that the trainer names its files so.
type Convention struct{ Trainer *trainer.Trainer }

var _ = register(Conventional, func(c *Case, h *Hypothesis) Finding {
	if h.byNameAlone() && c.bareVia() == h.Tie.Via {
		row := c.Known.trainers[c.Dir]
		for _, known := range []*trainer.Trainer{c.Training.Trainer, c.Trainer} {
			if known != nil && known.Bare == h.Tie.Via {
				row = known
			}
		}
		return Finding{Bits: decisive, Reason: Convention{row}, Confirms: true}
	}
	if len(c.conventionTies()) == 0 || !slices.Contains(c.conventionTies(), h.Tie) && !c.Correction.changesTie() {
		return Finding{}
	}
	if axis, tie, ok := c.usualTie(); !ok || axis != h.Axis || c.Correction.applyTo(tie) != h.Tie {
		return Finding{}
	}
	if c.Convention.Likely {
		return Finding{Bits: 2, Reason: Convention{c.Trainer}}
	}
	return Finding{Bits: decisive + 1, Reason: Convention{c.Trainer}, Confirms: true}
})

// usualTie returns the convention's first tie, unless that misses the log and a later one, or another axis, does not.
func (c *Case) usualTie() (*training.Axis, trainer.Tie, bool) {
	axes := []*training.Axis{c.anchor()}
	if loss := c.Training.Loss(); loss != nil && !loss.Axis().SharesSteps(c.anchor()) {
		axes = append(axes, loss.Axis())
	}
	ties := c.conventionTies()
	first := c.tally(axes[0], ties[0])
	if first.landing == len(c.sample) || first.landing > 0 && !first.negative && (first.inside == len(c.sample) || len(ties) == 1) {
		return axes[0], ties[0], true
	}
	for _, axis := range axes {
		for _, tie := range ties {
			if other := c.tally(axis, tie); other.landing == len(c.sample) || first.negative && !other.negative && other.landing > 0 {
				return axis, tie, true
			}
		}
	}
	return axes[0], ties[0], first.inside > 0
}

// tally counts the files that a tie puts within a log, and those that it puts on a point where that matters.
type tally struct {
	inside, landing int
	negative        bool
}

func (c *Case) tally(axis *training.Axis, tie trainer.Tie) tally {
	var found tally
	h := &Hypothesis{Axis: axis, Counter: c.counterFor(tie.Number), Tie: tie}
	for _, a := range c.sample {
		step := c.locate(h, a)
		found.negative = found.negative || step < 0 && step != nowhere
		if !axis.Reaches(step) || !c.inItsEpoch(h, a, step) {
			continue
		}
		if found.inside++; !isPointwise(axis) || axis.Curve.Has(step) {
			found.landing++
		}
	}
	return found
}
