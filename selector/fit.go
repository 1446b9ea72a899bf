package selector

import (
	"cmp"
	"fmt"
	"slices"
)

// Override is the user's correction of how names are tied to steps. Its zero value changes nothing.
type Override struct {
	// Number is which number in the name to use, from 1.
	Number int    `json:"number,omitempty"`
	Unit   Unit   `json:"unit,omitempty"`
	Offset *int64 `json:"offset,omitempty"`
	// Scale multiplies the number, as 0.5 does where two optimizers each count a step.
	Scale float64 `json:"scale,omitempty"`
	// Log is the name of the training that the files are from.
	Log string `json:"log,omitempty"`
	// Family is the Explanation.Family that the correction is for. If empty, it is for the names that lead without it.
	Family string `json:"family,omitempty"`
	// Template is a name pattern such as {model}_s{step}.pth.
	Template string `json:"template,omitempty"`
}

const userEvidence = "your setting"

// sampleSize bounds how many names a rule is tried on.
const sampleSize = 48

// fit is a rule for one family, and the evidence for it.
type fit struct {
	tie  Tie
	axis *axis
	// evidence completes "…, by": how the rule is known. doubt says why it is a guess, or is "".
	evidence, doubt string
	// equals are the rules that fit as well as this one.
	equals []Tie
	// checked is the number in the names that holds the axis's value, or -1; percent says it is 100 times that.
	checked  int
	percent  bool
	agreeing int
	// checksEpoch says that the names' epoch must agree with the log's.
	checksEpoch bool
}

// fitter finds the rule for one family against one training.
type fitter struct {
	family   *family
	training *Training
	override Override
	slots
	sample []*Checkpoint
}

func newFitter(f *family, training *Training, override Override) *fitter {
	t := &fitter{family: f, training: training, override: override, slots: f.slots, sample: f.members}
	if count := len(f.members); count > sampleSize {
		t.sample = make([]*Checkpoint, sampleSize)
		for i := range t.sample {
			t.sample[i] = f.members[i*(count-1)/(sampleSize-1)]
		}
	}
	if override.Template != "" {
		if pins, ok := compileTemplate(override.Template).match(f.first()); ok {
			t.pin(pins)
		}
	}
	slot := t.main()
	if n := override.Number; n > 0 && n <= len(f.first().numbers) {
		slot = n - 1
		t.step, t.epoch, t.counter = -1, -1, slot
		if kind := f.first().numbers[slot].kind; override.Unit == "" && (kind == stepKind || slot == f.step) {
			t.step, t.counter = slot, -1
		} else if override.Unit == "" && (kind == epochKind || slot == f.epoch) {
			t.epoch, t.counter = slot, -1
		}
	}
	switch {
	case override.Unit == Step:
		t.step, t.epoch, t.counter = slot, -1, -1
	case override.Unit == Epoch && (t.epoch < 0 || override.Number > 0):
		t.step, t.epoch, t.counter = -1, slot, -1
	case override.Unit == Epoch:
		t.step, t.counter = -1, -1
	}
	return t
}

func (t *fitter) overridden() bool {
	return t.override.Number > 0 || t.override.Unit != "" || t.override.Offset != nil
}

// bind points a table's tie at the family's number for its unit.
func (t *fitter) bind(tie Tie) (Tie, bool) {
	tie.slot = map[Unit]int{Step: t.step, Epoch: t.epoch}[tie.Number]
	if tie.slot < 0 {
		tie.slot = t.counter
	}
	return tie, tie.slot >= 0
}

func (t *fitter) conventionTies() []Tie {
	var ties []Tie
	if c := t.family.convention; c != nil {
		for _, tie := range c.Ties {
			if bound, ok := t.bind(tie); ok {
				ties = append(ties, bound)
			}
		}
	}
	return ties
}

func (t *fitter) trainer() *Trainer { return cmp.Or(t.family.trainer, t.training.trainer) }

func (t *fitter) axis(source *Source) *axis { return t.training.axis(source, t.trainer()) }

// checksEpoch reports whether a tie by step can be checked against the epoch in the same name.
func (t *fitter) checksEpoch(tie Tie) bool {
	return tie.slot == t.step && t.epoch >= 0 && t.family.convention != nil && t.family.first().numbers[t.epoch].assigned()
}

// tally is how a rule fares on the sample.
type tally struct {
	// exact names fall on a logged step, inside ones within the log; negative says that one falls before step 0.
	exact, inside int
	negative      bool
	last          int64
}

func (t *fitter) try(tie Tie, a *axis) tally {
	var found tally
	for _, c := range t.sample {
		step, ok := a.locate(tie, c.name.numbers[tie.slot].whole)
		if !ok || t.checksEpoch(tie) && !a.inEpoch(step, c.name.numbers[t.epoch].whole) {
			continue
		}
		found.negative = found.negative || step < 0
		if a.reaches(step) {
			found.inside++
			found.last = max(found.last, step)
		}
		if a.curve.Has(step) {
			found.exact++
		}
	}
	return found
}

// fit returns the best rule on an anchor series, by the strongest evidence there is.
func (t *fitter) fit(anchor *Source) (fit, bool) {
	if !t.counts() {
		return fit{}, false
	}
	if t.overridden() {
		return t.byUser(t.axis(anchor))
	}
	if found, ok := t.byValues(); ok {
		return found, true
	}
	found, ok := t.byConvention(t.axis(anchor))
	if !ok {
		found, ok = t.byNumbers(t.axis(anchor))
	}
	if ok {
		if t.unclear {
			found.doubt = "no sibling shows which number in the name counts"
		}
		t.doubtUnconfirmedValues(&found)
	}
	return found, ok
}

func (t *fitter) byUser(a *axis) (fit, bool) {
	found, ok := t.byConvention(a)
	if !ok || t.override.Unit != "" || t.override.Number > 0 && t.main() != t.family.main() {
		found, ok = t.byNumbers(a)
	}
	if !ok || t.override.Unit == Step && (found.tie.Via != Direct || found.tie.Scale != 0) {
		found = fit{tie: t.direct(0), axis: a}
	}
	if offset := t.override.Offset; offset != nil {
		if found.tie.Shift, found.tie.Offset = *offset, 0; found.tie.Via == Direct {
			found.tie.Shift, found.tie.Offset = 0, *offset
		}
		found.doubt = ""
	}
	found.evidence, found.checked, found.equals, found.checksEpoch = userEvidence, -1, nil, false
	return found, true
}

func (t *fitter) direct(offset int64) Tie {
	tie := Tie{slot: t.main(), Offset: offset}
	switch {
	case t.step >= 0:
		tie.Number = Step
	case t.epoch >= 0:
		tie.Number = Epoch
	}
	return tie
}

func (t *fitter) byConvention(a *axis) (fit, bool) {
	ties := t.conventionTies()
	if len(ties) == 0 || t.family.convention.Likely {
		return fit{}, false
	}
	if ties[0].Via == EpochTag && t.training.Epochs() == nil {
		return fit{}, false
	}
	chosen, first := ties[0], t.try(ties[0], a)
	if fails := first.exact == 0 && (a.source.Split.HeldOut() || a.source.PerEpoch || first.inside < len(t.sample)); fails || first.negative {
		for _, tie := range ties[1:] {
			other := t.try(tie, a)
			if !other.negative && (other.exact == len(t.sample) || first.negative && other.exact > 0 ||
				!a.source.Split.HeldOut() && tie.Scale != 0 && other.inside == len(t.sample) && t.checksEpoch(tie) && t.training.Epochs() != nil) {
				chosen = tie
				break
			}
		}
	}
	found := fit{tie: chosen, axis: a, checked: -1, checksEpoch: t.checksEpoch(chosen)}
	found.evidence = fmt.Sprintf("the convention of %s", t.family.trainer.Name)
	if chosen.Scale != 0 && (!found.checksEpoch || t.training.Epochs() == nil) {
		found.doubt = "the log has no epoch tag to confirm the number of optimizers"
	}
	if chosen.Via == TrainCount && t.training.byName["train/"+a.source.Tag] == nil {
		found.doubt = "the training log that marks the ends of epochs is missing"
	}
	return found, true
}

// candidates lists the simple rules, the likeliest first.
func (t *fitter) candidates() []Tie {
	ties := t.conventionTies()
	for _, offset := range []int64{0, -1, 1} {
		ties = append(ties, t.direct(offset))
	}
	if slot := max(t.epoch, t.counter); slot >= 0 && t.training.Epochs() != nil {
		var byTag []Tie
		for _, shift := range []int64{0, -1, 1} {
			byTag = append(byTag, Tie{Number: Epoch, Via: EpochTag, Shift: shift, slot: slot})
		}
		if t.step < 0 && t.epoch >= 0 {
			return slices.Concat(t.conventionTies(), byTag, ties[len(t.conventionTies()):])
		}
		ties = append(ties, byTag...)
	}
	return ties
}
