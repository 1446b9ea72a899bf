package chart

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Name is a text in parts, of which a view shortens those of the least worth first.
type Name []Part

// Part is a stretch of a name.
type Part struct {
	Text  string `json:"text"`
	Worth Worth  `json:"worth"`
}

// Worth says how much a part does to tell a name from those beside it.
type Worth int

// A word still tells names apart by its first letters, but a number only as a whole.
const (
	SharedWords Worth = iota
	OwnWords
	Vital
)

func plainName(text string) Name { return Name{{text, OwnWords}} }

// With returns the name with a remark after it.
func (n Name) With(remark string) Name { return append(slices.Clip(n), Part{" · " + remark, Vital}) }

func (n Name) String() string {
	var text strings.Builder
	for _, part := range n {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Names splits texts that are shown together. A word that all of them hold equally often tells none apart.
func Names(texts []string) []Name {
	words := make([][]string, len(texts))
	var shared map[string]int
	for i, text := range texts {
		words[i] = splitWords(text)
		counts := map[string]int{}
		for _, word := range words[i] {
			counts[word]++
		}
		if i == 0 {
			shared = counts
		}
		for word, count := range shared {
			if counts[word] != count {
				delete(shared, word)
			}
		}
	}
	names := make([]Name, len(texts))
	for i := range texts {
		names[i] = joinWords(words[i], shared)
	}
	return names
}

func joinWords(words []string, shared map[string]int) Name {
	name := make(Name, len(words))
	for i, word := range words {
		switch name[i].Text = word; {
		case shared[word] > 0:
		case strings.ContainsAny(word, "0123456789"):
			name[i].Worth = Vital
			name[:i].keepLabel()
		default:
			name[i].Worth = OwnWords
		}
	}
	return name.merged().promoted(SharedWords).promoted(OwnWords)
}

// keepLabel raises the word at the end, as in lr or lr=, without which the number after it would say nothing.
func (n Name) keepLabel() {
	for i := len(n) - 1; i >= 0; i-- {
		if first, _ := utf8.DecodeRuneInString(n[i].Text); first == '=' || unicode.IsLetter(first) {
			n[i].Worth = max(n[i].Worth, OwnWords)
		}
		if n[i].Text != "=" {
			return
		}
	}
}

// promoted raises the short parts of a worth, where an ellipsis would save nothing.
func (n Name) promoted(worth Worth) Name {
	const worthShortening = 7
	for i, part := range n {
		if part.Worth == worth && len(part.Text) < worthShortening {
			n[i].Worth++
		}
	}
	return n.merged()
}

func (n Name) merged() Name {
	merged := n[:0]
	for _, part := range n {
		if last := len(merged) - 1; last >= 0 && merged[last].Worth == part.Worth {
			merged[last].Text += part.Text
		} else {
			merged = append(merged, part)
		}
	}
	return merged
}

// splitWords cuts a text into runs of letters, whole numbers such as 2.5e-4, and single other signs.
func splitWords(text string) []string {
	var words []string
	for text != "" {
		_, sign := utf8.DecodeRuneInString(text)
		end := cmp.Or(numberLength(text), len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter)), sign)
		words, text = append(words, text[:end]), text[end:]
	}
	return words
}

// numberLength returns the length of the number that a text starts with, or 0.
func numberLength(text string) int {
	digits := func(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
	end := digits(text)
	for _, mark := range []string{".", "e-", "e+"} {
		if rest, found := strings.CutPrefix(text[end:], mark); found && end > 0 && digits(rest) > 0 {
			end += len(mark) + digits(rest)
		}
	}
	return end
}
