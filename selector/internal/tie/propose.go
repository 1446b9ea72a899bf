package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// proposer collects the hypotheses of a case. Of those that place every file alike, it keeps the first.
type proposer struct {
	*Case
	all []*Hypothesis
}

func (c *Case) hypotheses() []*Hypothesis {
	p := &proposer{Case: c}
	if c.Correction.At != trainer.Direct {
		p.add(Hypothesis{Axis: c.anchor(), Counter: NoCounter, Tie: trainer.Tie{Via: c.Correction.At}, branch: c.lastBranch(c.anchor()), mode: c.Mode})
		return p.all
	}
	if first := c.sample[0]; first.History != nil && first.Step != nil && !c.Correction.changesTie() {
		p.add(Hypothesis{Axis: c.anchor(), Counter: StoredStep, Tie: trainer.Tie{Number: trainer.Step}})
		return p.all
	}
	axes := []*training.Axis{c.anchor()}
	if loss := c.Training.Loss(); loss != nil && !loss.Axis().SharesSteps(c.anchor()) {
		axes = append(axes, loss.Axis())
	}
	for _, axis := range axes {
		for _, tie := range c.conventionTies() {
			p.add(Hypothesis{Axis: axis, Counter: c.counterFor(tie.Number), Tie: tie})
		}
	}
	// One point with no step is a closing result, which no counter can fall on.
	for counter, unit := range c.counters() {
		for _, axis := range axes {
			if axis.Len() > 1 || !axis.Source.Run.Unnumbered {
				p.byCounter(axis, counter, unit)
			}
		}
	}
	if !c.Correction.changesTie() {
		p.byLandmarks()
	}
	return p.all
}

func (p *proposer) add(h Hypothesis) {
	if h.Tie.Via == trainer.EpochTag && h.Axis.Epochs() == nil || h.Counter == NoCounter && h.Tie.Via < trainer.AtBest {
		return
	}
	h.Tie = p.Correction.applyTo(h.Tie)
	h.steps = make([]int64, len(p.sample))
	for i, a := range p.sample {
		h.steps[i] = p.locate(&h, a)
	}
	if !slices.ContainsFunc(h.steps, func(step int64) bool { return step != nowhere }) || h.Counter == NoCounter && !p.keepsPace(&h) {
		return
	}
	for _, other := range p.all {
		if other.Axis == h.Axis && slices.Equal(other.steps, h.steps) && (!h.byNameAlone() || !other.byNameAlone() || other.branch == h.branch) {
			return
		}
		if other.Axis == p.anchor() && !h.Axis.SharesSteps(other.Axis) && h.Counter != NoCounter && len(h.steps) > 1 && slices.EqualFunc(h.steps, other.steps, h.leadsTo(other.Axis)) {
			other.corroborated = true
			return
		}
	}
	p.all = append(p.all, &h)
}

// keepsPace reports whether steps that were found without the names' counter still go up with it, at one rate.
// They may start again once, where a resumed training went on numbering its files but not its log.
func (c *Case) keepsPace(h *Hypothesis) bool {
	// Batches are logged only now and then, so the rate is not exact.
	const unevenness = 1.25
	var rates []float64
	restarts, previous := 0, -1
	for i, step := range h.steps {
		if step == nowhere || !c.Counts() {
			continue
		}
		if previous >= 0 {
			counted := c.sample[i].Name.Numbers[c.Family.Main()].Whole - c.sample[previous].Name.Numbers[c.Family.Main()].Whole
			if moved := step - h.steps[previous]; moved < 0 && len(h.Axis.Curve.Branches) > 1 {
				restarts++
			} else if counted > 0 {
				rates = append(rates, float64(moved)/float64(counted))
			}
		}
		previous = i
	}
	return restarts < len(h.Axis.Curve.Branches) && restarts <= len(rates)/2 && (rates == nil || slices.Min(rates) > 0 && slices.Max(rates) <= unevenness*slices.Min(rates))
}

// leadsTo returns a test of whether a step of the hypothesis was logged together with one of another axis.
func (h *Hypothesis) leadsTo(axis *training.Axis) func(own, other int64) bool {
	return func(own, other int64) bool {
		carried, _, ok := h.Axis.Carry(own, axis)
		return ok && carried == other && h.Axis.First().Time > 0
	}
}

func (c *Case) conventionTies() []trainer.Tie {
	if c.Convention == nil || c.Correction.Unit != "" || c.Correction.Number > 0 && c.Slots.Main() != c.Main() {
		return nil
	}
	return c.Convention.Ties
}

// counterFor returns the number in the names that counts a unit.
func (c *Case) counterFor(unit trainer.Unit) Counter {
	for _, slot := range []int{map[trainer.Unit]int{trainer.Step: c.Slots.Step, trainer.Epoch: c.Slots.Epoch}[unit], c.Slots.Counter} {
		if slot >= 0 {
			return Counter(slot)
		}
	}
	return NoCounter
}

// counters yields each number that could place the files, with what it counts if that is known.
func (c *Case) counters() func(yield func(Counter, trainer.Unit) bool) {
	return func(yield func(Counter, trainer.Unit) bool) {
		units := []trainer.Unit{trainer.Step, trainer.Epoch, ""}
		for i, slot := range []int{c.Slots.Step, c.Slots.Epoch, c.Slots.Counter} {
			if slot >= 0 && !yield(Counter(slot), units[i]) {
				return
			}
		}
		for i, stored := range []Counter{StoredStep, StoredEpoch} {
			if !c.Correction.changesTie() && c.addsToNames(stored) && !yield(stored, units[i]) {
				return
			}
		}
	}
}

// addsToNames reports whether a stored counter tells files apart, and is more than a number in their names again.
func (c *Case) addsToNames(stored Counter) bool {
	seen, repeated := map[int64]bool{}, 0
	for _, a := range c.sample {
		number, ok := stored.of(a)
		if !ok && a.Looked || ok && seen[number] {
			return false
		}
		if seen[number] = ok; ok && slices.ContainsFunc(a.Name.Numbers, func(n discover.Number) bool {
			return n.Kind != discover.ValueKind && c.Counts() && abs(n.Whole-number) <= 1
		}) {
			repeated++
		}
	}
	return numberingOf(c.sample, stored).count > repeated && !slices.ContainsFunc(c.sample, func(a *inside.Account) bool { return !a.Looked })
}

// byCounter proposes the ways in which a number may lead to a step.
func (p *proposer) byCounter(axis *training.Axis, counter Counter, unit trainer.Unit) {
	numbers, end := numberingOf(p.Accounts, counter), axis.Curve.LastStep()
	propose := func(tie trainer.Tie, fitted bool) {
		tie.Number = unit
		p.add(Hypothesis{Axis: axis, Counter: counter, Tie: tie, fitted: fitted})
	}
	if p.Convention != nil && p.Convention.Counter && counter >= 0 && numbers.gap <= 1 && !p.Correction.changesTie() {
		p.byCount(axis, numbers, true, propose)
		return
	}
	if unit != trainer.Step {
		for _, shift := range []int64{0, -1, 1} {
			propose(trainer.Tie{Via: trainer.EpochTag, Shift: shift}, false)
		}
	}
	// A step more or less does not move the mean of a long window.
	const longWindow = 10
	offsets := []int64{0, -1, 1}
	if !isPointwise(axis) && (numbers.gap >= longWindow || numbers.count == 1 && end > longWindow*longWindow || axis.Spacing > 1 && unit == trainer.Step) && !axis.Source.Run.StepsAreEpochs && unit != trainer.Epoch {
		offsets = offsets[:1]
	}
	if epochs := axis.Epochs(); unit == trainer.Epoch && epochs != nil && float64(end) > 2*(epochs.Curve().Line().Last().Value+1) && !p.Correction.changesTie() {
		// The log counts its epochs itself, and they are not its steps.
		offsets = nil
	}
	for _, offset := range offsets {
		propose(trainer.Tie{Offset: offset}, false)
	}
	if h := p.resumption(axis, counter, unit); h != nil {
		p.add(*h)
	}
	// Numbers of another order than the log's steps count something else.
	oneEach := numbers.complete && numbers.count == axis.Len() && numbers.high > end+1
	twoEach := numbers.complete && 2*numbers.count == axis.Len() && axis.Source.Run.Unnumbered
	otherOrder := numbers.high > 2*(end+1) || 2*numbers.high < end || oneEach || twoEach
	switch {
	case !otherOrder && p.Correction.Unit != trainer.Epoch, p.Correction.Unit == trainer.Step, axis != p.anchor() && isPointwise(p.anchor()):
	case isPointwise(axis) || axis.Len() <= int(numbers.high)+2 && axis == p.anchor():
		p.byCount(axis, numbers, unit == trainer.Step || p.countsEpochs(axis), propose)
		if unit != trainer.Step && counter >= 0 && numbers.complete && p.Nickname != discover.Best && axis.Spacing > 1 && int64(axis.Len()) > 2*numbers.high && int64(axis.Len())%(numbers.high+1-min(numbers.low, 1)) != 0 {
			// There are several evaluations an epoch, and not always as many.
			propose(stretched(axis, numbers), true)
		}
	case unit != trainer.Step && numbers.high < end && !p.countsEpochs(axis) && counter >= 0:
		propose(stretched(axis, numbers), true)
	}
}

// byCount pairs numbers with evaluations in order. If strict, the last file must be the last evaluation.
func (p *proposer) byCount(axis *training.Axis, numbers numbering, strict bool, propose func(trainer.Tie, bool)) {
	points := int64(axis.Len())
	try := func(tie trainer.Tie, fitted bool) {
		tie.Via = trainer.Count
		if last, ok := axis.Locate(tie, numbers.high); ok && last == axis.Curve.LastStep() || !strict && tie.Scale == 0 {
			propose(tie, fitted)
		}
	}
	shifts := []int64{0, 1}
	if axis.First().Step == 0 {
		// The first evaluation may be of the untrained model.
		shifts = append(shifts, 2)
	}
	for _, shift := range shifts {
		try(trainer.Tie{Shift: shift}, false)
		if numbers.complete && numbers.gap > 1 {
			try(trainer.Tie{Shift: (numbers.gap-numbers.low)%numbers.gap + shift*numbers.gap, Scale: 1 / float64(numbers.gap)}, false)
		}
		// There may be several evaluations for each number.
		saves := numbers.high + shift
		if numbers.complete && numbers.count > 2 && shift+numbers.low > 0 && shift < 2 && saves < points && points%saves == 0 && (!strict || axis.Source.Run.Unnumbered || p.Slots.Counter >= 0 || p.Convention != nil && p.Convention.Counter) {
			try(trainer.Tie{Shift: shift, Scale: float64(points / saves)}, true)
		}
	}
}

// stretched spreads epochs evenly over a log of steps, taking the last file for the end of the log.
func stretched(axis *training.Axis, numbers numbering) trainer.Tie {
	var tie trainer.Tie
	if numbers.low == 0 || numbers.gap > 1 && (numbers.low+1)%numbers.gap == 0 {
		tie.Shift = 1
	}
	end := axis.Curve.LastStep()
	if axis.First().Step == 0 {
		end, tie.Offset = end+axis.Spacing, -1
	}
	tie.Scale = float64(end) / float64(max(1, numbers.high+tie.Shift))
	return tie
}

// byLandmarks proposes the places that need no counter.
func (p *proposer) byLandmarks() {
	landmark := func(axis *training.Axis, via trainer.Via) {
		p.add(Hypothesis{Axis: axis, Counter: NoCounter, Tie: trainer.Tie{Via: via}})
	}
	if !p.Counts() && len(p.sample) == 1 && p.Nickname != discover.Blended && !p.saysWhereItIs() {
		p.byNickname()
	}
	for _, j := range p.criteria {
		landmark(j.Axis, trainer.AtValue)
	}
	landmark(p.anchor(), trainer.AtMention)
	if p.Slots.Step < 0 && !slices.ContainsFunc(p.all, func(h *Hypothesis) bool {
		return p.Counts() && h.Counter >= 0 && h.Tie.Via == trainer.Direct && !h.fitted && h.Axis.Spacing > 1 && 2*h.last() > h.Axis.Curve.LastStep()
	}) && p.timesArePlausible() {
		landmark(p.anchor(), trainer.AtTime)
	}
}

// saysWhereItIs reports whether a file's own counter places it, or shows that it is of another training.
func (p *proposer) saysWhereItIs() bool {
	return p.sample[0].Epoch != nil && p.countsEpochs(p.anchor()) && p.anchor().Len() > 1 || slices.ContainsFunc(p.all, func(h *Hypothesis) bool {
		return h.Counter == StoredStep && h.Tie.Via == trainer.Direct && h.Axis.Spacing > 1 && h.Axis.Curve.Has(h.steps[0])
	})
}

func (p *proposer) byNickname() {
	best := func() {
		criteria := p.criteria
		if p.Metric.Ground != training.Inferred {
			criteria = criteria[:1]
		}
		for _, j := range criteria {
			// A resumed training may have remembered a record of the branch that it abandoned.
			branches, current := j.Curve.Branches, p.lastBranch(j.Axis)
			for b := current; b >= 0 && branches[b].Training == branches[current].Training; b-- {
				if b == current || j.mode.Better(j.BestOf(b, j.mode).Value, j.BestOf(current, j.mode).Value) {
					p.add(Hypothesis{Axis: j.Axis, Counter: NoCounter, Tie: trainer.Tie{Via: trainer.AtBest}, branch: b, mode: j.mode})
				}
			}
		}
	}
	via := p.nicknameVia()
	atEnd := Hypothesis{Axis: p.anchor(), Counter: NoCounter, Tie: trainer.Tie{Via: trainer.AtEnd}, branch: p.lastBranch(p.anchor())}
	if via != trainer.AtBest {
		p.add(atEnd)
	}
	// A loop that stops early often puts its best weights back before the final save.
	if via != trainer.AtEnd || p.IsFinal() && p.isTaken(&atEnd, p.sample[0], p.locate(&atEnd, p.sample[0])) {
		best()
	}
}

// nicknameVia returns where a file's name or its trainer says that it lies: AtBest, AtEnd, or Direct for neither.
func (c *Case) nicknameVia() trainer.Via {
	switch c.Nickname {
	case discover.Best:
		return trainer.AtBest
	case discover.Last:
		return trainer.AtEnd
	default:
		return c.bareVia()
	}
}

// bareVia returns where the trainer of the log, or of the numbered files beside it, puts a file with a bare name.
func (c *Case) bareVia() trainer.Via {
	for _, row := range []*trainer.Trainer{c.Trainer, c.Training.Trainer, c.Known.trainers[c.Dir]} {
		if row != nil && row.Bare != trainer.Direct && c.Nickname == discover.NoNickname {
			return row.Bare
		}
	}
	return trainer.Direct
}

// timesArePlausible reports whether the files' times alone put each on the log, in their order, where its name allows.
func (p *proposer) timesArePlausible() bool {
	previous := int64(nowhere)
	for i, a := range p.sample {
		step, ok := p.clock.stepAt(p.anchor(), a.Modified)
		if !ok || p.Counts() && i > 0 && a.Modified <= p.sample[i-1].Modified {
			return false
		}
		previous = step
	}
	switch atEnd := isEnd(p.anchor(), previous); {
	case len(p.sample) > 1:
		return len(p.sample) >= severalFiles
	case p.Nickname == discover.Best:
		// A copy made as the training ended looks like a save at its end.
		return !atEnd && p.isBest(p.anchor(), previous)
	case p.Nickname == discover.NoNickname && !p.Counts():
		return true
	default:
		return atEnd && !p.Counts()
	}
}
