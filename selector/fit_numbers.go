package selector

import (
	"slices"
)

// numbering sums up the counter in a family's names.
type numbering struct {
	low, high int64
	// stride is the largest number that divides them all.
	stride int64
	// complete says that every multiple of stride is there, from the first.
	complete bool
	// consecutive says that they go up by one.
	consecutive bool
}

func (t *fitter) numbering(slot int) numbering {
	numbers := make([]int64, len(t.family.members))
	n := numbering{}
	for i, c := range t.family.members {
		numbers[i] = c.name.numbers[slot].whole
		n.stride = gcd(n.stride, numbers[i])
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	n.low, n.high, n.stride = numbers[0], numbers[len(numbers)-1], max(n.stride, 1)
	n.complete = n.low <= n.stride && (n.high-n.low)/n.stride == int64(len(numbers)-1)
	n.consecutive = n.high-n.low == int64(len(numbers)-1) && (len(numbers) > 1 || n.high < 100)
	return n
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// byNumbers finds the offset or scale under which the numbers in the names fit the logged steps.
func (t *fitter) byNumbers(a *axis) (fit, bool) {
	numbers := t.numbering(t.main())
	if c := t.family.convention; c != nil && c.Counter && !t.overridden() && numbers.consecutive && (numbers.low > 0 || t.family.members[0].folder) {
		found, ok := t.byCount(a, numbers, true)
		found.doubt = "the numbers count saves, and only their count matches the log"
		return found, ok
	}
	simple, result := t.bySimpleRule(a, numbers)
	end := a.curve.LastStep()
	// Epochs 1 to 12 fall on a log of 6,000 steps too, but only at its very start.
	tooEarly := t.step < 0 && simple.tie.Via == Direct && !a.source.Split.HeldOut() && result.last < end/8 && end > 100 ||
		t.step < 0 && t.epoch >= 0 && simple.tie.Via == Direct && a.spacing > 1 && result.exact < len(t.sample) && numbers.high < end/2
	if result.exact == len(t.sample) && !tooEarly {
		return simple, true
	}
	otherAxis := numbers.high > 2*(end+1) || 2*numbers.high < end
	useless := tooEarly || result.inside == 0 || result.exact == 0 && a.source.Split.HeldOut()
	if otherAxis && simple.tie.Via == Direct && t.override.Unit != Step {
		if found, ok := t.byCount(a, numbers, !useless || t.step >= 0 || !a.source.Split.HeldOut()); ok && (useless || numbers.complete) {
			return found, true
		}
		if useless && !a.source.Split.HeldOut() && t.step < 0 && numbers.high < end {
			return t.byScale(a, numbers), true
		}
	}
	return simple, !tooEarly
}

// bySimpleRule picks among the offsets and the epoch tag.
func (t *fitter) bySimpleRule(a *axis, numbers numbering) (fit, tally) {
	ties := t.candidates()
	tallies := make([]tally, len(ties))
	best := -1
	for i, tie := range ties {
		if tallies[i] = t.try(tie, a); tallies[i].negative {
			continue
		}
		if best < 0 || t.beats(tie, tallies[i], ties[best], tallies[best], a) {
			best = i
		}
	}
	found := fit{tie: ties[best], axis: a, checked: -1, evidence: "how the numbers fit the logged steps"}
	if found.tie.Via == EpochTag {
		found.evidence = "the log's epoch tag"
	}
	for i, tie := range ties {
		if !tallies[i].negative && tallies[i].exact == tallies[best].exact && tallies[i].exact > 0 &&
			tie.Via == found.tie.Via && !t.sameSteps(tie, found.tie, a) && couldCountSo(tie, a) {
			found.equals = append(found.equals, tie)
		}
	}
	t.judge(&found, tallies[best], numbers)
	return found, tallies[best]
}

// beats reports whether a later rule is enough better than an earlier one to replace it.
func (t *fitter) beats(tie Tie, result tally, held Tie, heldResult tally, a *axis) bool {
	if tie.Via != held.Via {
		if held.Via == EpochTag && heldResult.inside > 0 {
			return false
		}
		return result.exact > heldResult.exact || result.exact == heldResult.exact && result.last > 2*heldResult.last && t.step < 0
	}
	if result.exact <= heldResult.exact {
		return false
	}
	// Some names hit a neighbouring step by chance, so a shifted rule must explain them all, or be the only one to explain any.
	if a.source.Split.HeldOut() && heldResult.exact == 0 {
		return true
	}
	return result.exact == len(t.sample) || result.exact >= result.inside-1 && result.exact > 2*heldResult.exact
}

// couldCountSo rules out a shift that the start of the log speaks against: one that counts from 0 has no use for +1.
func couldCountSo(tie Tie, a *axis) bool {
	first := float64(a.curve.Branches[0].Line.First().Step)
	if tie.Via == EpochTag {
		first = a.training.Epochs().Curve().Line().First().Value
	}
	shift := tie.Shift + tie.Offset
	return shift == 0 || shift < 0 && first != 1 || shift > 0 && first != 0
}

// judge says whether a simple rule is a guess.
func (t *fitter) judge(found *fit, result tally, numbers numbering) {
	a, shifted := found.axis, found.tie.Shift+found.tie.Offset != 0
	everyStep := a.spacing == 1 || found.tie.Via == EpochTag
	// A step more or less does not move the mean of a long window.
	if !a.source.Split.HeldOut() && found.tie.Via == Direct && (numbers.stride >= 20*max(a.spacing, 1) || a.spacing > 2 || t.step >= 0 && a.curve.Line().Len() > 20*len(t.family.members)) {
		found.equals = nil
		return
	}
	switch {
	case len(found.equals) > 0:
		found.doubt = "the names fit the log equally well one " + unitWord(found.tie) + " apart"
		ties := append([]Tie{found.tie}, found.equals...)
		found.tie, found.equals = t.likeliest(a, ties), ties
	case everyStep && (!numbers.complete || result.exact < len(t.sample)) && (shifted || result.exact < len(t.sample)):
		found.doubt = "only the ends of the log show where the names start counting"
	case shifted && result.exact < min(3, len(t.sample)):
		found.doubt = "few names fall on a logged step"
	}
}

func unitWord(tie Tie) string {
	if tie.Number == "" {
		return "step"
	}
	return string(tie.Number)
}

// countTies lists the rules that take the n-th evaluation.
func (t *fitter) countTies(a *axis) []Tie {
	const most = 100_000
	if a.curve.Line().Len() > most {
		return nil
	}
	base := t.direct(0)
	base.Via = Count
	fromZero, byStride := base, base
	fromZero.Shift = 1
	numbers := t.numbering(base.slot)
	if numbers.stride == 1 {
		return []Tie{base, fromZero}
	}
	byStride.Scale = 1 / float64(numbers.stride)
	if numbers.low == 0 {
		byStride.Shift = numbers.stride
	}
	return []Tie{base, fromZero, byStride}
}

// byCount pairs names with evaluations in order. If strict, the last name must be the last evaluation.
func (t *fitter) byCount(a *axis, numbers numbering, strict bool) (fit, bool) {
	found := fit{axis: a, checked: -1, evidence: "the number of evaluations", doubt: "only the number of evaluations ties the names to the log"}
	ties := slices.DeleteFunc(t.countTies(a), func(tie Tie) bool { return tie.Shift == 0 && numbers.low == 0 })
	if len(ties) == 0 {
		return fit{}, false
	}
	steps := a.steps()
	for _, tie := range ties {
		if last, ok := a.locate(tie, numbers.high); ok && last == steps[len(steps)-1] && (tie.Scale == 0 || len(t.sample) > 1) && (tie.Shift != 1 || numbers.low == 0 || !numbers.complete) {
			if found.tie = tie; numbers.complete && len(t.sample) > 2 && (tie.Scale != 0 || numbers.stride == 1) {
				found.doubt = ""
			}
			return found, true
		}
	}
	if strict {
		return fit{}, false
	}
	found.tie = t.likeliest(a, slices.DeleteFunc(ties, func(tie Tie) bool { return tie.Scale != 0 }))
	epochs := numbers.high + found.tie.Shift
	if perEpoch := int64(len(steps)) / epochs; numbers.complete && epochs > 2 && int64(len(steps))%epochs == 0 && perEpoch > 1 {
		found.tie.Scale = float64(perEpoch)
	}
	return found, epochs <= int64(len(steps))+1
}

// byScale spreads epochs evenly over a log of steps, taking the last file for the end of the log.
func (t *fitter) byScale(a *axis, numbers numbering) fit {
	tie := t.direct(0)
	if numbers.low == 0 {
		tie.Shift = 1
	}
	line := a.curve.Line()
	end := line.Last().Step
	if line.First().Step == 0 {
		end, tie.Offset = end+a.spacing, -1
	}
	tie.Scale = float64(end) / float64(numbers.high+tie.Shift)
	return fit{
		tie: tie, axis: a, checked: -1, evidence: "the length of the log",
		doubt: "the log does not say how long an epoch is, so the last file was taken for its end",
	}
}
