package discover

import (
	"cmp"
	"slices"
)

// Slots says which numbers of a family's names do what. Each is an index into Name.Numbers, or -1.
type Slots struct {
	Step, Epoch int
	// Counter is a number that counts something which the name does not state.
	Counter int
	// Within is a position within the epoch. It is never the first number, so 0 says that there is none.
	Within int
	Values []int
	// Unclear says that another number could be the counter just as well.
	Unclear bool
	// identity numbers tell trainings or models apart.
	identity []int
}

// Counts reports whether the names have a counter of any kind.
func (s *Slots) Counts() bool { return s.Main() >= 0 }

// Main returns the most exact counter, or -1.
func (s *Slots) Main() int {
	for _, slot := range []int{s.Step, s.Epoch} {
		if slot >= 0 {
			return slot
		}
	}
	return s.Counter
}

// Pinned returns the slots with a template's word taken for which number is which.
func (s *Slots) Pinned(p Pins) Slots {
	pinned := *s
	if p.value >= 0 {
		pinned.Values = []int{p.value}
	}
	if !p.loose && max(p.step, p.epoch) >= 0 {
		pinned.Step, pinned.Epoch, pinned.Counter, pinned.Unclear = p.step, p.epoch, -1, false
	}
	return pinned
}

// uncounted returns the slots with all numbers but the values taken for part of the model's name.
func (s *Slots) uncounted(n *Name) Slots {
	plain := Slots{Step: -1, Epoch: -1, Counter: -1, Values: s.Values}
	for i, num := range n.Numbers {
		if !slices.Contains(s.Values, i) && !bestWords[num.Word] {
			plain.identity = append(plain.identity, i)
		}
	}
	return plain
}

// readSlots works out what each number does, from its label and from how it varies among siblings.
// namesRuns says that a bare number in them is that of a run.
func readSlots(siblings []*Checkpoint, conventions []Match, namesRuns bool) Slots {
	first := &siblings[0].Name
	distinct := make([]int, len(first.Numbers))
	for i := range distinct {
		distinct[i] = countDistinct(siblings, i)
	}
	s := chooseCounters(siblings, distinct, conventions)
	if namesRuns {
		s.Counter = -1
	}
	if namesRuns && len(siblings) > 1 && s.Counts() && distinct[s.Main()] == 1 {
		// What every run's one file has is a setting, as the planned epochs are.
		return s.uncounted(first)
	}
	modelEnd := 0
	if i := slices.IndexFunc(conventions, func(m Match) bool {
		return m.pins.modelEnd > 0 && (m.Trainer.NamedRun || m.Convention.Distinct)
	}); i >= 0 && s.Counts() {
		modelEnd = min(conventions[i].pins.modelEnd, first.Numbers[s.Main()].Start)
	}
	counterRepeats := !s.Counts() || distinct[s.Main()] < len(siblings)
	for i, num := range first.Numbers {
		switch {
		case i == s.Step || i == s.Epoch || i == s.Counter:
		case num.Kind == ValueKind && distinct[i] == 1 && num.MetricLabel() != "" && (len(siblings) > 2 || num.Value == 0):
			// A score that never changes is a template's placeholder.
		case num.Kind == ValueKind && (distinct[i] > 1 || len(siblings) == 1 && num.Decimals > 1 || num.MetricLabel() != "") && (!counterRepeats || !s.Counts() || !num.mayBeSetting()):
			s.Values = append(s.Values, i)
		case num.Kind == unlabelled && distinct[i] > 1 && s.Counts() && num.MetricLabel() != "":
			s.Values = append(s.Values, i)
		case num.End <= modelEnd, num.Kind == foldKind, num.Kind == identityKind, num.Word == "s" && s.Step < 0:
			s.identity = append(s.identity, i)
		case counterRepeats && s.Counts() && i > s.Main() && countsBatches(siblings, i):
			s.Within = i
		case num.Kind == StepKind, num.Kind == EpochKind, i > s.Main() && s.Counts() && num.Word == "batch":
		case num.Kind == timeKind:
			// A time that siblings share is their training's; one of their own is only when they were saved.
			if distinct[i] < len(siblings) && (distinct[i] == 1 || counterRepeats) || namesRuns {
				s.identity = append(s.identity, i)
			}
		case distinct[i] == 1 && (num.Word != "" || i < s.Main() || !s.Counts()), distinct[i] > 1 && counterRepeats,
			num.Kind == settingKind && num.Word != "lr", num.Kind == unlabelled && num.Glued && !saveWords[num.Word] && i < s.Main() && (distinct[i] < len(siblings) || distinct[i] <= mostSizes):
			s.identity = append(s.identity, i)
		}
	}
	return s
}

// countsBatches reports whether a number runs through the multiples of a round one, as batches within an epoch do.
func countsBatches(siblings []*Checkpoint, slot int) bool {
	const round = 10
	least := slices.MinFunc(siblings, func(a, b *Checkpoint) int { return cmp.Compare(a.Name.Numbers[slot].Whole, b.Name.Numbers[slot].Whole) }).Name.Numbers[slot]
	return (least.Kind == unlabelled || least.Word == "batch") && least.Whole >= round && countDistinct(siblings, slot) > 1 &&
		!slices.ContainsFunc(siblings, func(c *Checkpoint) bool { return c.Name.Numbers[slot].Whole%least.Whole != 0 })
}

// mostSizes is in how many sizes a model comes, as ResNet does. A number that varies more is a counter.
const mostSizes = 5

// looksCounted tells the counter in unet_dice_5.pt from a score: it is evenly spaced, or starts with 0, 1, 2 or 1, 2, 3.
func looksCounted(siblings []*Checkpoint, slot int) bool {
	const fewest = 4
	numbers := make([]int64, len(siblings))
	for i, c := range siblings {
		numbers[i] = c.Name.Numbers[slot].Whole
	}
	if slices.Sort(numbers); len(numbers) >= fewest && numbers[0] <= 1 && numbers[1] == numbers[0]+1 && numbers[2] == numbers[0]+2 {
		return true
	}
	for i := 2; i < len(numbers); i++ {
		if numbers[i]-numbers[i-1] != numbers[1]-numbers[0] {
			return false
		}
	}
	return len(numbers) >= fewest && numbers[0] < numbers[1] && numbers[0] <= numbers[1]-numbers[0]
}

// isScoreBeside reports whether a number goes up and down while another goes up at a steadier pace, as in m_65357_316.
func isScoreBeside(siblings []*Checkpoint, slot, counter int) bool {
	const fewest = 4
	// unevenness is the ratio of the widest gap to the narrowest, and infinite where a number repeats.
	unevenness := func(slot int) (ratio float64, order []*Checkpoint) {
		order = slices.SortedStableFunc(slices.Values(siblings), func(a, b *Checkpoint) int { return cmp.Compare(a.Name.Numbers[slot].Whole, b.Name.Numbers[slot].Whole) })
		gaps := make([]float64, len(order)-1)
		for i := range gaps {
			gaps[i] = float64(order[i+1].Name.Numbers[slot].Whole - order[i].Name.Numbers[slot].Whole)
		}
		return slices.Max(gaps) / slices.Min(gaps), order
	}
	if len(siblings) < fewest {
		return false
	}
	own, byOwn := unevenness(slot)
	others, byOthers := unevenness(counter)
	return others < own && !slices.Equal(byOwn, byOthers)
}

func chooseCounters(siblings []*Checkpoint, distinct []int, conventions []Match) Slots {
	n, s := &siblings[0].Name, Slots{Step: -1, Epoch: -1, Counter: -1}
	for i, num := range n.Numbers {
		// Of two with one label, the one that varies wins, and then the one on the right.
		later := func(held int) bool { return held < 0 || distinct[i] > 1 || distinct[held] == 1 }
		switch {
		case num.Kind == StepKind && later(s.Step):
			s.Step = i
		case num.Kind == EpochKind && later(s.Epoch):
			s.Epoch = i
		case num.Kind == identityKind && (s.Counter < 0 || distinct[s.Counter] == 1) && !pieceWords[num.Word] && (distinct[i] > 2 && !num.Glued || distinct[i] > mostSizes):
			s.Counter = i
		case num.Kind == unlabelled && (s.Counter < 0 || distinct[i] >= distinct[s.Counter] && !isScoreBeside(siblings, i, s.Counter)) && (num.MetricLabel() == "" || looksCounted(siblings, i)):
			s.Counter = i
		}
	}
	// There cannot be fewer steps than epochs, so in m_s42_e3 the s is a seed.
	if s.Step >= 0 && s.Epoch >= 0 && distinct[s.Step] < distinct[s.Epoch] && n.Numbers[s.Step].Word == "s" {
		s.Step = -1
	}
	if s.Step >= 0 && s.Epoch >= 0 && s.Counter > max(s.Step, s.Epoch) && n.Numbers[s.Step].Whole < n.Numbers[s.Epoch].Whole {
		s.Step, s.Epoch = -1, -1
	}
	for _, m := range conventions {
		if p := m.pins; !p.loose && p.step >= 0 && p.epoch >= 0 && (s.Step >= 0 || n.Numbers[p.step].Kind != StepKind) && n.Numbers[p.step].Kind != ValueKind {
			return Slots{Step: p.step, Epoch: p.epoch, Counter: -1}
		}
	}
	if s.Counter < 0 {
		return s
	}
	num := n.Numbers[s.Counter]
	partOfName := num.Glued && !saveWords[num.Word] || hasLetterAt(n.Stem, num.End) && (s.Counter+1 == len(n.Numbers) || n.Numbers[s.Counter+1].Label == "x")
	switch labelled := max(s.Step, s.Epoch); {
	case labelled >= 0 && (distinct[s.Main()] > 1 || distinct[s.Counter] == 1 || partOfName || s.Counter < labelled),
		labelled < 0 && distinct[s.Counter] == 1 && partOfName:
		s.Unclear = labelled >= 0 && s.Counter > labelled && !partOfName && distinct[s.Main()] == 1 && len(n.Numbers[labelled].Word) == 1
		s.Counter = -1
	case labelled >= 0:
		// As in ep100_7.pt: the labelled number is a setting, since it never changes.
		s.Step, s.Epoch = -1, -1
	}
	return s
}

func countDistinct(siblings []*Checkpoint, slot int) int {
	seen := make(map[string]bool, len(siblings))
	for _, c := range siblings {
		seen[c.Name.Text(slot)] = true
	}
	return len(seen)
}
