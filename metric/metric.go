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

// Opposite returns the other direction.
func (m Mode) Opposite() Mode {
	if m == Max {
		return Min
	}
	return Max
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
	// Mixed says that its words point both ways, so that Mode is only the likelier one.
	Mixed bool
	// Negated says that Mode was turned round by a word such as "neg".
	Negated bool
	Loss    bool
	// Decoy marks bookkeeping, such as a learning rate or a run time.
	Decoy bool
	// PerEpoch marks a value that is already averaged over an epoch.
	PerEpoch bool
	// Reward marks the return of reinforcement learning; Part marks one term of an objective, such as a value loss.
	Reward, Part bool
	// EMA marks a measure of the weights' moving average.
	EMA bool
	// Quantity is the tag without its split and punctuation: "loss" for eval/loss, val_loss and history/val_losses.
	Quantity string
}

// Describe interprets a tag.
func Describe(tag string) Meaning {
	all := Words(strings.Replace(tag, "^2", "2", 1))
	meaning := Meaning{Split: SplitOf(all)}
	if at := slices.Index(all, "vs"); at > 0 && at+1 < len(all) && IsSplitWord(all[at-1]) && IsSplitWord(all[at+1]) {
		// The title of a chart with a line for each split.
		meaning.Split, all = Unstated, slices.Delete(all, at, at+1)
	}
	words := slices.DeleteFunc(withoutDate(all), IsSplitWord)
	words, meaning.PerEpoch = without(words, epochWords)
	words, meaning.EMA = without(words, emaWords)
	words, _ = without(words, fillerWords)
	for i, word := range words {
		words[i] = spelling(word)
	}
	// Retrieval goes by the recall among the first few, as R@1 or Rank-1.
	retrieves := len(words) > 1 && retrievalWords[words[len(words)-2]] && strings.Trim(words[len(words)-1], "0123456789") == "" && strings.ContainsAny(tag, "@-")
	meaning.Quantity = strings.Join(words, " ")
	meaning.Mode, meaning.Loss, meaning.Mixed = direction(tag, words)
	if len(words) > 1 && negationWords[words[0]] && (meaning.Mode == Min || likelihoodWords.hasAny(words)) {
		meaning.Mode, meaning.Negated = meaning.Mode.Opposite(), meaning.Mode == Min
	}
	if meaning.Split == Unstated && evaluationWords.hasAny(words) && !meaning.Loss {
		meaning.Split = Validation
	}
	meaning.Reward, meaning.Part = rewardWords.hasAny(words) && !meaning.Loss, partWords.hasAny(words)
	if retrieves && meaning.Mode != Min && !bookkeepingWords.hasAny(words) {
		meaning.Mode, meaning.Part = Max, false
	}
	if meaning.Split == Unstated && meaning.Mode != "" && words[0] == "batch" {
		meaning.Split = Training
	}
	meaning.Decoy = isDecoy(tag, words, meaning.Mode)
	return meaning
}

// withoutDate drops the time that ends a tag which was made of a file's name.
func withoutDate(words []string) []string {
	from := len(words)
	for from > 0 && strings.Trim(words[from-1], "0123456789") == "" {
		from--
	}
	if digits := strings.Join(words[from:], ""); from > 0 && len(digits) >= len("20240131") && strings.HasPrefix(digits, "20") {
		return words[:from]
	}
	return words
}

// without takes a set's words out, unless they are all that there is.
func without(words []string, set WordSet) (rest []string, found bool) {
	if !set.AnyExact(words) || !slices.ContainsFunc(words, func(word string) bool { return !set[word] }) {
		return words, false
	}
	return slices.DeleteFunc(words, func(word string) bool { return set[word] }), true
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

// direction goes by the last word that has one, since that is the noun: top1_error, error_detection_f1.
func direction(tag string, words []string) (mode Mode, loss, mixed bool) {
	own := Words(tag[strings.LastIndex(tag, "/")+1:])
	if len(words) > 0 && accuracyWords.has(words[len(words)-1]) {
		return Max, false, false
	}
	if slices.ContainsFunc(words, isLossWord) {
		// People file all kinds of things under Loss/, but loss_dice is a loss.
		last := len(own) - 1
		return Min, true, lastDirection(own) == Max && !slices.ContainsFunc(own[max(last-1, 0):], isLossWord) &&
			(directionOf(own[last]) == Max || !slices.ContainsFunc(own, isLossWord))
	}
	// A section's name, as in val/ade/mIoU, counts only if the tag's own name says nothing.
	if lastDirection(own) != "" {
		words = own
	}
	if mode = lastDirection(words); mode == "" && vagueWords.hasAny(words) {
		return Max, false, false
	}
	return mode, false, mode != "" && slices.ContainsFunc(words, func(word string) bool { return directionOf(word) == mode.Opposite() })
}

func lastDirection(words []string) Mode {
	for _, word := range slices.Backward(words) {
		if mode := directionOf(spelling(word)); mode != "" {
			return mode
		}
	}
	return ""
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
	otherAxis := len(words) > 2 && words[len(words)-2] == "vs" && axisWords[words[len(words)-1]]
	return otherAxis || decoyWords.hasAny(words) || settingWords.has(words[len(words)-1]) ||
		factorWords.has(words[len(words)-1]) && (mode != Max || rewardWords.hasAny(words)) ||
		mode == "" && (bookkeepingWords.hasAny(own) || bookkeepingWords.has(words[0]))
}

// Meanings remembers what tags mean, since the runs of a sweep share them.
type Meanings map[string]Meaning

// Of is Describe.
func (known Meanings) Of(tag string) Meaning {
	meaning, ok := known[tag]
	if !ok {
		meaning = Describe(tag)
		known[tag] = meaning
	}
	return meaning
}
