package tie

import (
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Correction is the user's word on one family. Its zero value says nothing.
type Correction struct {
	// Number is which number in the name counts, from 1.
	Number   int
	Unit     trainer.Unit
	Offset   *int64
	Scale    float64
	Template *discover.Template
	// Log is the name of the training that the files are from.
	Log string
	// At is AtBest or AtEnd for an unnumbered file, and otherwise Direct.
	At trainer.Via
}

func (c Correction) changesTie() bool {
	return c.Number > 0 || c.Unit != "" || c.Offset != nil || c.Scale != 0 || c.At != trainer.Direct
}

// Fits reports whether the correction can be about names like this one.
func (c Correction) Fits(f *discover.Family) bool {
	if c.At != trainer.Direct {
		return !f.Counts() && len(f.Members) == 1
	}
	_, matches := c.Template.Match(f.First())
	return (c.Template == nil || matches) && c.Number <= len(f.First().Numbers) && (f.Counts() || c.Number > 0 || c.Template != nil || !c.changesTie())
}

func (c Correction) slots(s discover.Slots, name *discover.Name) discover.Slots {
	if pins, ok := c.Template.Match(name); ok {
		s = s.Pinned(pins)
	}
	slot, unit := s.Main(), c.Unit
	switch {
	case c.Number > 0:
		slot = c.Number - 1
		if kind := name.Numbers[slot].Kind; unit == "" && (kind == discover.StepKind || slot == s.Step) {
			unit = trainer.Step
		} else if unit == "" && (kind == discover.EpochKind || slot == s.Epoch) {
			unit = trainer.Epoch
		}
	case unit == trainer.Epoch && s.Epoch >= 0:
		slot = s.Epoch
	case unit == "":
		return s
	}
	s.Step, s.Epoch, s.Counter, s.Unclear = -1, -1, -1, false
	*map[trainer.Unit]*int{trainer.Step: &s.Step, trainer.Epoch: &s.Epoch, "": &s.Counter}[unit] = slot
	return s
}

// applyTo puts the user's offset and scale into a rule.
func (c Correction) applyTo(tie trainer.Tie) trainer.Tie {
	if c.Scale != 0 {
		tie.Scale = c.Scale
	}
	if c.Offset != nil {
		if tie.Shift, tie.Offset = *c.Offset, 0; tie.Via == trainer.Direct {
			tie.Shift, tie.Offset = 0, *c.Offset
		}
	}
	return tie
}
