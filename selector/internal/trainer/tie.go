package trainer

import (
	"cmp"
	"fmt"
	"strings"
)

// Unit is what a number in a name counts.
type Unit string

// The units.
const (
	Step  Unit = "step"
	Epoch Unit = "epoch"
)

// Via is how a checkpoint is found on a log.
type Via int

// The ways from a number n, after its shift and scale, to a step.
const (
	// Direct takes n as the step.
	Direct Via = iota
	// EpochTag takes the last point logged while the epoch tag was n.
	EpochTag
	// Count takes the n-th logged point, from 1.
	Count
	// TrainCount takes the step of the n-th point of the training loss that is logged once an epoch.
	TrainCount
	// NextLogged takes the first point at or after n.
	NextLogged
	// Samples multiplies n by the batch size, which is the spacing of the log.
	Samples
	// OrNext takes n, or n + 1 where only that was logged.
	OrNext
)

// The ways that need no number.
const (
	// AtBest takes the best point of a metric.
	AtBest Via = iota + OrNext + 1
	// AtEnd takes the last point.
	AtEnd
	// AtTime takes the point that was logged when the file was written.
	AtTime
	// AtValue takes the point with the score that the checkpoint holds.
	AtValue
	// AtMention takes the place where the log names the file.
	AtMention
)

// Tie is a rule from a number to a logged step: Via((number + Shift) × Scale) + Offset.
type Tie struct {
	Number Unit
	Via    Via
	Shift  int64
	// Scale is 1 where it is 0.
	Scale  float64
	Offset int64
}

// String describes the rule in a few words.
func (t Tie) String() string {
	return t.Of("the " + cmp.Or(string(t.Number), "number") + " in its name")
}

// Of describes the rule, given the words for its number.
func (t Tie) Of(n string) string {
	n += signed(t.Shift)
	if t.Shift != 0 && t.Scale != 0 {
		n = "(" + n + ")"
	}
	switch {
	case t.Scale > 1:
		n += fmt.Sprintf(" × %.4g", t.Scale)
	case t.Scale > 0 && t.Scale < 1:
		n += fmt.Sprintf(" ÷ %.4g", 1/t.Scale)
	}
	switch t.Via {
	case EpochTag:
		return "the end of " + n
	case Count:
		return "the n-th logged point, where n is " + n
	case TrainCount:
		return "the end of the n-th epoch in the training log, where n is " + n
	case NextLogged:
		return "the first logged step at or after " + n
	case Samples:
		return n + " × the batch size"
	case OrNext:
		return n + ", or the step after it"
	default:
		return n + signed(t.Offset)
	}
}

func signed(n int64) string {
	if n == 0 {
		return ""
	}
	return strings.NewReplacer("+", " + ", "-", " − ").Replace(fmt.Sprintf("%+d", n))
}
