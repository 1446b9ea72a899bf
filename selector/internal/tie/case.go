// Package tie decides which logged point each checkpoint stands for. For a family and a training it lists every
// plausible hypothesis, lets each kind of evidence weigh them, and keeps those that no evidence rules out.
//
// Each kind of evidence is one file whose name starts with by_. It registers itself, and knows of no other.
package tie

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/pair"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Question asks where a family lies on one training.
type Question struct {
	inside.Kin
	Training *training.Training
	// Offer is how the training came to be asked about.
	Offer pair.Offer
	// Claims are what the checkpoints hint was monitored.
	Claims     []training.Claim
	Correction Correction
	// Stage, if not 0, says from which time that the log's steps started the files are, counting from 1.
	Stage  int
	Known  *Known
	Reader *inside.Reader
}

// Case is a question with what all hypotheses about it share.
type Case struct {
	Question
	// Trainer and Convention are the row and the way of naming that the log bears out. Either may be nil.
	Trainer    *trainer.Trainer
	Convention *trainer.Convention
	Slots      discover.Slots
	// Metric is what the family would be ranked by on this training; its axis is where conventions hold.
	Metric training.Choice
	Mode   metric.Mode
	// Usable says that Metric can tell checkpoints apart. If not, it still serves as an axis.
	Usable bool

	// sample is the members that hypotheses are tried on, in order.
	sample []*inside.Account
	clock  clock
	// criteria are the evaluations that a trainer may have kept files by, with Metric first.
	criteria []criterion
}

type criterion struct {
	*training.Axis
	mode metric.Mode
}

const (
	// sampleSize bounds how many files a hypothesis is tried on.
	sampleSize = 48
	// mostJudges bounds the metrics that files are suspected of being kept by.
	mostJudges = 4
)

// ConventionOf returns the first convention of a family that needs no log, or that a training bears out.
func ConventionOf(f *discover.Family, t *training.Training) (discover.Match, bool) {
	i := slices.IndexFunc(f.Matches, func(m discover.Match) bool {
		return t.WrittenBy(m.Trainer) && (t.Trainer == m.Trainer || !m.Convention.State) || m.Convention.Distinct
	})
	if i < 0 {
		return discover.Match{}, false
	}
	return f.Matches[i], true
}

func newCase(q Question) (*Case, bool) {
	c := &Case{Question: q, Slots: q.Slots, sample: spread(q.Accounts, sampleSize)}
	if m, ok := ConventionOf(q.Family, q.Training); ok {
		c.Trainer, c.Convention, c.Slots = m.Trainer, m.Convention, c.Slots.Pinned(m.Pins())
	}
	c.Slots = q.Correction.slots(c.Slots, q.First())
	if c.Metric, c.Usable = q.Training.Choose(cmp.Or(c.Trainer, q.Known.trainers[q.Dir]), q.Claims); c.Metric.Source.Decoy {
		return nil, false
	}
	if c.Mode = c.Metric.Mode; c.Mode == "" {
		c.Mode, _ = c.Metric.Source.Direction(c.Trainer)
	}
	c.criteria = []criterion{{q.Training.OfModel(c.Metric.Source, discover.DistinctWords(q.Model)).Axis(), c.Mode}}
	for _, s := range q.Training.Judges() {
		if len(c.criteria) == mostJudges || !s.IsEvaluation() {
			break
		}
		if s != c.anchor().Source && !slices.Contains(c.Metric.Source.Terms(), s) && (s.Mode != "" || s.Split.HeldOut()) && !s.Decoy && !s.IsFact() && !s.IsCopy() && s.Axis().SharesSteps(c.anchor()) {
			mode, _ := s.Direction(c.Trainer)
			c.criteria = append(c.criteria, criterion{s.Axis(), mode})
		}
	}
	c.clock = readClock(q)
	return c, true
}

// spread picks evenly from all, with both ends and with the ones that were looked at.
func spread(all []*inside.Account, count int) []*inside.Account {
	if len(all) <= count {
		return all
	}
	var picked []*inside.Account
	looked := 0
	for i, a := range all {
		if i == len(all)-1 || i*(count-1)/(len(all)-1) != (i-1)*(count-1)/(len(all)-1) || i == 0 {
			picked = append(picked, a)
		} else if a.Looked && looked < count/4 {
			picked, looked = append(picked, a), looked+1
		}
	}
	return picked
}

func (c *Case) anchor() *training.Axis { return c.criteria[0].Axis }

// lastBranch returns the branch that the training, or the stage that is asked about, ended on.
func (c *Case) lastBranch(a *training.Axis) int {
	for b, branch := range slices.Backward(a.Curve.Branches) {
		if branch.Training+1 == c.Stage && branch.Line.Len() > 0 {
			return b
		}
	}
	return a.Curve.Current
}

// frame returns the series on an axis that has a point for every epoch or step, if there is one, or else the axis.
// A log that is evaluated only every few epochs still shows there how it counts.
func (c *Case) frame(a *training.Axis) *training.Axis {
	if loss := c.Training.Loss(); a.Spacing != 1 && loss != nil && loss.Axis().Spacing == 1 && loss.Axis().SharesSteps(a) {
		return loss.Axis()
	}
	return a
}

// bestBy returns the first criterion by which a branch did best at a step, or nil. Of equal points, any counts.
func (c *Case) bestBy(a *training.Axis, step int64) *training.Source {
	for _, j := range c.criteria {
		at, _, ok := a.Carry(step, j.Axis)
		if ok && slices.ContainsFunc(j.At(at), func(o training.Occurrence) bool { return o.Value == j.BestOf(o.Branch, j.mode).Value }) {
			return j.Source
		}
	}
	return nil
}

func (c *Case) isBest(a *training.Axis, step int64) bool { return c.bestBy(a, step) != nil }

// epochOf returns the epoch that a file gives besides the counter that a hypothesis goes by, and whether it is
// counted as the log's is.
func (c *Case) epochOf(h *Hypothesis, a *inside.Account) (epoch int64, exact, ok bool) {
	if h.Tie.Number == trainer.Epoch || h.Tie.Via == trainer.EpochTag || h.Axis.Epochs() == nil {
		return 0, false, false
	}
	if slot := c.Slots.Epoch; slot >= 0 {
		return a.Name.Numbers[slot].Whole, c.Convention != nil && a.Name.Numbers[slot].Assigned(), true
	}
	epoch, ok = StoredEpoch.of(a)
	return epoch, false, ok && a.History == nil
}

// inItsEpoch reports whether the log allows that a step lies in the epoch that a file gives.
func (c *Case) inItsEpoch(h *Hypothesis, a *inside.Account, step int64) bool {
	epoch, exact, ok := c.epochOf(h, a)
	return !ok || h.Axis.InEpoch(step, epoch) || !exact && (h.Axis.InEpoch(step, epoch-1) || h.Axis.InEpoch(step, epoch+1))
}

// countsEpochs reports whether an axis is known to count epochs, one by one.
func (c *Case) countsEpochs(axis *training.Axis) bool {
	// A loss may have a point for each batch as well as for each epoch.
	if c.frame(axis) != axis && !axis.Source.Run.StepsAreEpochs && c.stopsShortOf(axis) {
		return false
	}
	return c.frame(axis).Spacing == 1 && (isPointwise(axis) || axis.Source.Run.StepsAreEpochs)
}

// stopsShortOf reports whether the names count too few epochs for the steps of an axis: far too few, or just as
// many as it has evaluations.
func (c *Case) stopsShortOf(axis *training.Axis) bool {
	const farShort, short = 20, 4
	slot, end := max(c.Slots.Epoch, c.Slots.Counter), axis.Curve.LastStep()
	if slot < 0 {
		return false
	}
	numbers := numberingOf(c.Accounts, Counter(slot))
	spansEvaluations := numbers.complete && abs(numbers.high-int64(axis.Len())) <= numbers.gap
	return farShort*(numbers.high+1) < end || spansEvaluations && short*(numbers.high+1) < end
}
