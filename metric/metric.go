// Package metric reads meaning from the words of a tag: which data it was
// measured on, which way is better, and whether it says anything about quality.
package metric

import (
	"slices"
	"strings"
)

// Mode is the direction in which a metric improves. The zero value is unknown.
type Mode string

// The two directions.
const (
	Min Mode = "min"
	Max Mode = "max"
)

// Better reports whether a strictly beats b.
func (m Mode) Better(a, b float64) bool {
	if m == Max {
		return a > b
	}
	return a < b
}

// Split is the data that a metric was measured on. A lower one is a better judge of a model.
type Split int

// The splits, best judge first.
const (
	Validation Split = iota
	Test
	Unstated
	Training
)

// HeldOut reports whether the model was not trained on this data.
func (s Split) HeldOut() bool { return s < Unstated }

// Meaning is what a tag's words say about it.
type Meaning struct {
	Split Split
	Mode  Mode
	Loss  bool
	// Decoy marks bookkeeping, such as a learning rate or a run time.
	Decoy bool
	// PerEpoch marks a value that is already averaged over an epoch.
	PerEpoch bool
	// Reward marks the return of reinforcement learning; Part marks one term of an objective, such as a value loss.
	Reward, Part bool
	// Quantity is the tag without its split and punctuation: "loss" for both eval/loss and val_loss.
	Quantity string
}

// Describe interprets a tag.
func Describe(tag string) Meaning {
	all := Words(tag)
	meaning := Meaning{Split: SplitOf(all)}
	words := slices.DeleteFunc(all, IsSplitWord)
	if len(words) > 1 && slices.Contains(words, "epoch") {
		meaning.PerEpoch = true
		words = slices.DeleteFunc(words, func(word string) bool { return word == "epoch" })
	}
	meaning.Quantity = strings.Join(words, " ")
	meaning.Mode, meaning.Loss = direction(words)
	meaning.Reward, meaning.Part = rewardWords.hasAny(words) && !meaning.Loss, partWords.hasAny(words)
	meaning.Decoy = isDecoy(tag, words, meaning.Mode)
	return meaning
}

// SplitOf returns the best judge among the splits that the words name.
func SplitOf(words []string) Split {
	found := Unstated
	for _, word := range words {
		if split, ok := splitWords[word]; ok && (found == Unstated || split < found) {
			found = split
		}
	}
	return found
}

// IsSplitWord reports whether a lower-case word names a split, as "val" does.
func IsSplitWord(word string) bool {
	_, ok := splitWords[word]
	return ok
}

func direction(words []string) (mode Mode, loss bool) {
	// Order matters: dice_loss is a loss, top1_error an error, and fid_score a distance.
	switch {
	case len(words) > 0 && accuracyWords.has(words[len(words)-1]):
		mode = Max
	case slices.ContainsFunc(words, isLossWord):
		mode, loss = Min, true
	case lowerWords.hasAny(words):
		mode = Min
	case higherWords.hasAny(words) || accuracyWords.hasAny(words):
		mode = Max
	default:
		return "", false
	}
	if slices.Contains(words, "neg") || slices.Contains(words, "negative") {
		mode = map[Mode]Mode{Min: Max, Max: Min}[mode]
	}
	return mode, loss
}

func isLossWord(word string) bool {
	return lossWords.has(word) || strings.HasSuffix(word, "loss")
}

func isDecoy(tag string, words []string, mode Mode) bool {
	if len(words) == 0 {
		return false
	}
	// A section such as "time/" makes all its tags bookkeeping, but "per_step/" does not.
	own := Words(tag[strings.LastIndex(tag, "/")+1:])
	return decoyWords.hasAny(words) || settingWords.has(words[len(words)-1]) ||
		mode == "" && (bookkeepingWords.hasAny(own) || bookkeepingWords.has(words[0]))
}
