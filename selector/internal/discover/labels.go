package discover

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podium-ml/podium/metric"
)

// lastWord returns the last word of text, and whether text ends with it.
func lastWord(text string) (word string, glued bool) {
	trimmed := strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	letters := trimmed[len(strings.TrimRightFunc(trimmed, unicode.IsLetter)):]
	if words := metric.Words(letters); len(words) > 0 {
		return words[len(words)-1], trimmed == text
	}
	return "", false
}

func wordBefore(text string, end int) string {
	word, _ := lastWord(text[:end])
	return word
}

func hasLetterAt(text string, i int) bool {
	_, attached := firstWord(text[i:])
	return attached
}

func firstWord(text string) (word string, glued bool) {
	first, _ := utf8.DecodeRuneInString(text)
	if words := metric.Words(text); len(words) > 0 {
		return words[0], unicode.IsLetter(first)
	}
	return "", false
}

func kindOfWord(word string) Kind {
	switch {
	case stepWords[word]:
		return StepKind
	case epochWords[word]:
		return EpochKind
	case foldWords[word], personWords[word]:
		return foldKind
	case settingWords[word]:
		return settingKind
	case identityWords[word]:
		return identityKind
	}
	return unlabelled
}

// labelNumbers reads each number's kind from the word before it or, as in 200e and 500_steps, after it.
func (n *Name) labelNumbers() {
	if len(n.Numbers) == 0 {
		return
	}
	closing, _ := firstWord(n.Stem[n.Numbers[len(n.Numbers)-1].End:])
	wordsFollow := stepWords[closing] || epochWords[closing]
	taken := false
	for i := range n.Numbers {
		num := &n.Numbers[i]
		if taken && len(metric.Words(num.Label)) == 1 {
			num.Word = ""
		} else {
			num.Word, num.Glued = lastWord(num.Label)
		}
		// Lightning writes a field's name in front of its value, so that epoch{epoch} becomes epochepoch=3.
		for _, field := range []string{"epoch", "step"} {
			if strings.HasSuffix(num.Label, field+"=") {
				num.Word = field
			}
		}
		end := len(n.Stem)
		if i+1 < len(n.Numbers) {
			end = n.Numbers[i+1].Start
		}
		after, attached := firstWord(n.Stem[num.End:end])
		if unnamed := num.MetricLabel() == "" || i > 0 && n.Numbers[i-1].suffix != ""; num.Kind == ValueKind && attached && unnamed && metric.Describe(after).Mode != "" {
			num.suffix, _, _ = strings.Cut(n.Stem[num.End:end], "_")
		}
		before, following := kindOfWord(num.Word), kindOfWord(after)
		counts := following == StepKind || following == EpochKind
		taken = num.Kind == unlabelled && (!num.Glued || before == unlabelled && attached) && before != StepKind && before != EpochKind &&
			(counts && (attached || wordsFollow) || following == foldKind && end == len(n.Stem))
		switch {
		case taken:
			num.Kind = following
		case num.Kind == unlabelled && num.Glued && len(num.Word) == 1 && attached && len(after) == 1 && !counts && after != "k":
			// As in i3d and t2v.
			num.Kind = identityKind
		case num.Kind == unlabelled && (len(num.Word) > 1 || num.Glued || before != identityKind):
			num.Kind = before
		case num.Kind == ValueKind && before == settingKind:
			num.Kind = settingKind
		}
	}
	n.labelSettings()
}

// labelSettings takes a short word beside a learning rate for another setting of a sweep, as in lr0.1_h64.
func (n *Name) labelSettings() {
	if !slices.ContainsFunc(n.Numbers, func(num Number) bool { return num.Word == "lr" }) {
		return
	}
	for i, num := range n.Numbers {
		if num.Kind == unlabelled && num.Glued && len(num.Word) <= len("nh") && !saveWords[num.Word] && num.MetricLabel() == "" {
			n.Numbers[i].Kind = settingKind
		}
	}
}

// IsSetting reports whether the number is known to set one training of a sweep apart.
func (num *Number) IsSetting() bool { return num.Kind == settingKind }

// mayBeSetting reports whether a decimal follows a word that is no metric, as in temp0.7.
func (num *Number) mayBeSetting() bool { return num.Glued && num.MetricLabel() == "" }

// Assigned reports whether the number follows an = sign, so that its label is a tag exactly as logged.
func (num *Number) Assigned() bool { return strings.HasSuffix(num.Label, "=") }

// MetricLabel returns the metric that a value is labelled with, such as "val_loss", or "".
func (num *Number) MetricLabel() string {
	if num.suffix != "" && !num.Assigned() {
		return num.suffix
	}
	label := strings.Trim(num.Label, "-_=.:, ([")
	if cut := strings.LastIndexAny(label, "-,"); cut >= 0 && num.Assigned() {
		label = label[cut+1:]
	}
	if num.Assigned() {
		return label
	}
	// Without an = sign, the label is the words at the end that say something of a metric.
	parts := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	from := len(parts)
	for from > 0 {
		if meaning := metric.Describe(parts[from-1]); meaning.Mode == "" && meaning.Split == metric.Unstated && parts[from-1] != "neg" && parts[from-1] != "metric" {
			break
		}
		from--
	}
	if from == len(parts) {
		return ""
	}
	found := strings.Join(parts[from:], "_")
	if meaning := metric.Describe(found); meaning.Mode != "" || num.Kind == ValueKind && (meaning.Split.HeldOut() || meaning.Quantity == "metric") {
		return found
	}
	return ""
}
