package tie

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// Place is where one checkpoint lies on a hypothesis's axis.
type Place struct {
	Step int64
	// Branch wrote the file, or is -1 where none logged its step. Others may have, too.
	Branch int
	Others []int
	Miss   Miss
	// Lag is how many seconds after its point the file was written, where times can be trusted.
	Lag *float64
	// Old says that the file seems older than the log, though times cannot be trusted to more than that.
	Old bool
	// Differs is the series that does not have the file's score, with Logged in its place.
	Differs *Binding
	Logged  float64

	// passedOver is a later point than the one that the file's time singles out, or nil.
	passedOver *training.Occurrence
}

// Miss is why a checkpoint has no place.
type Miss int

// The misses.
const (
	NoMiss Miss = iota
	// NotInLog says that its number leads to no step.
	NotInLog
	// WrongEpoch, WrongScore and WrongTime say that it is from another training.
	WrongEpoch
	WrongScore
	WrongTime
	// MidEpoch says that a later file has the same epoch, whose evaluation is that one's.
	MidEpoch
	// NoEarlierTraining says that its name was taken when it was saved, by a training that the log does not have.
	NoEarlierTraining
)

// placer places the members of a family under one hypothesis. Each step of its work narrows the points that a
// file may stand for, by weaker evidence than the step before.
type placer struct {
	*Case
	h     *Hypothesis
	bound []Binding
	fits  []timeFit
	// saves are the steps of all members.
	saves []int64
}

// boundBy returns the scores that single out a file's point under a hypothesis, the most telling first.
func (c *Case) boundBy(h *Hypothesis) []Binding {
	bound := slices.DeleteFunc(append(c.bindings(h, false), c.bindings(h, true)...), func(b Binding) bool { return b.Agreeing == 0 && !b.binds })
	slices.SortStableFunc(bound, func(a, b Binding) int { return cmp.Compare(b.bits, a.bits) })
	return bound
}

func (p *placer) place(a *inside.Account, step int64) (Place, []training.Occurrence) {
	place := Place{Step: step, Branch: -1}
	switch {
	case step == nowhere:
		return Place{Branch: -1, Miss: NotInLog}, nil
	case !p.Correction.changesTie() && !p.inItsEpoch(p.h, a, step):
		place.Miss = WrongEpoch
		return place, nil
	}
	points := p.h.inItsLeg(a, p.pointsInStage(p.h, step))
	if p.Correction.Log != "" {
		points = slices.DeleteFunc(points, func(o training.Occurrence) bool { return p.h.Axis.LogOf(o.Branch, o.Step).Name != p.Correction.Log })
	}
	points, proven := p.byScore(a, &place, points)
	if place.Miss == NoMiss && a.Started > 0 {
		points = p.byStart(a, points)
	}
	if place.Miss == NoMiss {
		points = p.byTime(a, &place, points, proven)
	}
	if place.Miss == NoMiss && len(points) > 1 {
		points = p.byEpoch(a, points)
	}
	if place.Miss == NoMiss && !proven && place.Lag == nil {
		points = p.byVersion(a, &place, points)
	}
	if place.Miss != NoMiss {
		return place, nil
	}
	return place, points
}

// byScore keeps the points that have the file's own score.
func (p *placer) byScore(a *inside.Account, place *Place, points []training.Occurrence) (kept []training.Occurrence, proven bool) {
	for i := range p.bound {
		b := &p.bound[i]
		score, axis := a.Score(b.Score), b.Source.Axis()
		if score == nil {
			continue
		}
		logged := candidatePoints(p.h, axis, place.Step)
		if len(logged) == 0 || p.isRunningBest(score, axis, logged) && !agrees(score, axis, logged[len(logged)-1].Value) {
			continue
		}
		instead := logged[len(logged)-1].Value
		logged = slices.DeleteFunc(logged, func(o training.Occurrence) bool { return !agrees(score, axis, o.Value) })
		if len(logged) == 0 {
			if (b.binds || b.Origin == inside.InName && b.Agreeing >= b.Differing) && !proven {
				place.Miss, place.Differs, place.Logged = WrongScore, b, instead
				return nil, false
			}
			continue
		}
		if own := logged[len(logged)-1]; axis.SharesSteps(p.h.Axis) && own.Step != place.Step {
			place.Step, points = own.Step, p.h.points(own.Step)
		}
		same := slices.DeleteFunc(slices.Clone(points), func(o training.Occurrence) bool {
			return !slices.ContainsFunc(logged, func(own training.Occurrence) bool { return p.h.Axis.BranchOf(axis, own) == o.Branch })
		})
		if proven = true; len(same) > 0 {
			points = same
		}
	}
	return points, proven
}

// byStart keeps the point of the first branch to log anything after the start that the file gives.
func (p *placer) byStart(a *inside.Account, points []training.Occurrence) []training.Occurrence {
	first := slices.IndexFunc(p.h.Axis.Curve.Branches, func(b series.Branch) bool { return b.Own.Len() > 0 && b.Own.First().Time >= a.Started })
	if i := slices.IndexFunc(points, func(o training.Occurrence) bool { return o.Branch == first }); i >= 0 {
		return points[i : i+1]
	}
	return points
}

// byTime keeps the point that was logged when the file was written.
func (p *placer) byTime(a *inside.Account, place *Place, points []training.Occurrence, proven bool) []training.Occurrence {
	if a.Modified == 0 || p.clock.logFile == 0 {
		return points
	}
	if len(p.fits) == 0 {
		place.Old = !proven && p.clock.isOld(p.Training, a)
		return points
	}
	var then []training.Occurrence
	for _, fit := range p.fits {
		if found, lag, ok := writtenAt(p.h.Axis, points, a.Modified-fit.skew.seconds); ok && !slices.Contains(then, found) {
			then, place.Lag = slices.Insert(then, 0, found), cmp.Or(place.Lag, &lag)
		}
	}
	if then == nil {
		if !proven && predates(p.Training, a.Modified-p.fits[0].skew.seconds) {
			place.Miss = WrongTime
		}
		return points
	}
	if latest := points[len(points)-1]; !proven && !slices.Contains(then, latest) && p.wouldOverwrite(then[0], latest) {
		place.passedOver = &latest
	}
	return then
}

// wouldOverwrite reports whether a later branch that saved at a step would have used the same name in the same folder.
func (p *placer) wouldOverwrite(earlier, later training.Occurrence) bool {
	sameLog := p.h.Axis.LogOf(earlier.Branch, earlier.Step) == p.h.Axis.LogOf(later.Branch, later.Step)
	return (sameLog || !p.Offer.Contested) && (p.h.Tie.Via != trainer.AtTime || !p.Counts())
}

// asStale keeps the points of earlier trainings, for a file that is older than the first of its family.
func (p *placer) asStale(place *Place, points []training.Occurrence) []training.Occurrence {
	// Fewer files come out of a copy in such an order by chance.
	const fewestToBeSure = 8
	curve := p.h.Axis.Curve
	if place.Old = len(p.Accounts) < fewestToBeSure; place.Old {
		return points
	}
	earlier := slices.DeleteFunc(points, func(o training.Occurrence) bool {
		return curve.Branches[o.Branch].Training == curve.Branches[curve.Current].Training
	})
	if len(earlier) == 0 {
		place.Miss = WrongTime
	}
	return earlier
}

// byEpoch keeps the points that lie in the epoch which the file gives.
func (p *placer) byEpoch(a *inside.Account, points []training.Occurrence) []training.Occurrence {
	epoch, exact, _ := p.epochOf(p.h, a)
	if p.h.Tie.Via == trainer.EpochTag && p.h.Tie.Scale == 0 {
		// A resumed log may count its steps from 0 again, and go on with its epochs.
		epoch, exact = p.h.Counter.of(a)
		epoch += p.h.Tie.Shift
	}
	if !exact {
		return points
	}
	epochs := p.h.Axis.Epochs().Axis()
	kept := slices.DeleteFunc(slices.Clone(points), func(o training.Occurrence) bool {
		logged, ok := epochs.Curve.Branches[epochs.BranchOf(p.h.Axis, o)].Line.AtStep(o.Step)
		return ok && logged.Value != float64(epoch)
	})
	if len(kept) == 0 {
		return points
	}
	return kept
}

// byVersion goes by the -v suffix of a trainer that never overwrites: the newest version is the newest point.
func (p *placer) byVersion(a *inside.Account, place *Place, points []training.Occurrence) []training.Occurrence {
	versions := p.Versions[a.Name.Full]
	if versions == 0 || len(points) == 0 {
		return points
	}
	i := len(points) - 1 - (versions - a.Name.Version)
	if i < 0 {
		place.Miss = NoEarlierTraining
		return nil
	}
	return points[i : i+1]
}

// Allows reports whether a new account of the i-th member agrees with its place, on its score and its time.
func (d *Decision) Allows(a *inside.Account, i int) bool {
	alone := *d.Case
	alone.sample, alone.clock = []*inside.Account{a}, readClock(d.Question)
	h := *d.Best
	h.steps = []int64{d.Places[i].Step}
	bits, _ := weighBindings(alone.bindings(&h, false))
	return bits >= 0 && (a.Modified == 0 || !predates(alone.Training, a.Modified))
}
