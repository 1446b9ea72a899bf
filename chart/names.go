package chart

import (
	"slices"
	"strings"
	"unicode"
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
		default:
			name[i].Worth = OwnWords
		}
	}
	return name.merged().promoted(SharedWords).promoted(OwnWords)
}

// promoted raises the short parts of a worth, where an ellipsis would save nothing.
func (n Name) promoted(worth Worth) Name {
	const worthShortening = 6
	for i, part := range n {
		if part.Worth == worth && len(part.Text) < worthShortening {
			n[i].Worth++
		}
	}
	return n.merged()
}

func (n Name) merged() Name {
	merged := n[:1]
	for _, part := range n[1:] {
		if last := &merged[len(merged)-1]; last.Worth == part.Worth {
			last.Text += part.Text
		} else {
			merged = append(merged, part)
		}
	}
	return merged
}

// splitWords cuts a text into runs of letters, numbers with their decimal points, and single other signs.
func splitWords(text string) []string {
	var words []string
	start, previous := 0, ' '
	for i, r := range text {
		isPoint := r == '.' && i+1 < len(text) && unicode.IsDigit(rune(text[i+1]))
		inNumber := unicode.IsDigit(previous) && (unicode.IsDigit(r) || isPoint)
		if i > 0 && !inNumber && (!unicode.IsLetter(previous) || !unicode.IsLetter(r)) {
			words, start = append(words, text[start:i]), i
		}
		if !inNumber {
			previous = r
		}
	}
	return append(words, text[start:])
}
