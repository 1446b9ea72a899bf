package training

import (
	"strings"

	"github.com/podium-ml/podium/metric"
)

// Find returns the source with a name, or else the one that means the same, as eval_loss does for eval/loss.
// A name with a * stands for the mean of its matches. The training may be nil.
func (t *Training) Find(name string) *Source {
	if t == nil || name == "" {
		return nil
	}
	if source := t.byName[name]; source != nil {
		return source
	}
	if strings.Contains(name, "*") {
		return t.meanOf(name)
	}
	return t.Like(metric.Describe(name))
}

// Like returns the best judge with a meaning, or nil.
func (t *Training) Like(meaning metric.Meaning) *Source {
	for _, s := range t.byQuantity[meaning.Quantity] {
		if s.Decoy == meaning.Decoy && s.EMA == meaning.EMA && (s.Split == meaning.Split || s.Split == metric.Unstated && meaning.Split == metric.Training) {
			return s
		}
	}
	return nil
}

// OfQuantity returns the sources that measure a quantity, the best judge first.
func (t *Training) OfQuantity(quantity string) []*Source { return t.byQuantity[quantity] }

// Counterpart returns the training curve of the same quantity as a held-out source, or nil.
func (t *Training) Counterpart(source *Source) *Source {
	if !source.Split.HeldOut() || source.Decoy {
		return nil
	}
	for _, other := range t.byQuantity[source.Quantity] {
		if !other.Split.HeldOut() && other.Len() > 1 && t.SharesSteps(source, other) {
			return other
		}
	}
	return nil
}
