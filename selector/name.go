package selector

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podium-ml/podium/metric"
)

// name is a checkpoint's name, taken apart.
type name struct {
	// full ends in / for a folder; stem has no extension. Neither has Lightning's -v suffix.
	full, stem string
	numbers    []number
	// skeleton is the name with its numbers blanked. Siblings share it.
	skeleton string
	// version is the n of -v{n}: how many earlier files had the same name.
	version int
}

// kind is what the text around a number says that it is.
type kind int

const (
	unlabelled kind = iota
	stepKind
	epochKind
	// valueKind is a decimal; settingKind and foldKind tell trainings apart; identityKind is part of a model's name.
	valueKind
	settingKind
	foldKind
	identityKind
	timeKind
)

type number struct {
	// start and end locate it in the stem.
	start, end int
	kind       kind
	whole      int64
	value      float64
	decimals   int
	// label is the text before it, back to the previous number; word is the last word of that.
	label, word string
	// glued says that no punctuation stands between the word and the number.
	glued bool
}

var (
	clashSuffix = regexp.MustCompile(`-v(\d+)$`)
	timestamp   = regexp.MustCompile(`20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_T ]{0,2}[0-2]\d[-_:.]?[0-5]\d(?:[-_:.]?[0-5]\d)?)?|1[4-9]\d{8}(?:\.\d+)?`)
)

// nameParser remembers what the words of each skeleton say, since thousands of siblings share one. It may be nil.
type nameParser map[string]*name

func parseName(stem, extension string) name { return nameParser(nil).parse(stem, extension) }

func (known nameParser) parse(stem, extension string) name {
	n := name{stem: stem}
	if strings.EqualFold(extension, ".ckpt") && strings.Contains(stem, "=") {
		if clash := clashSuffix.FindStringSubmatch(stem); clash != nil {
			n.version, _ = strconv.Atoi(clash[1])
			n.stem = strings.TrimSuffix(stem, clash[0])
		}
	}
	n.full = n.stem + extension
	n.findNumbers()

	var skeleton strings.Builder
	var kinds []byte
	done := 0
	for i := range n.numbers {
		num := &n.numbers[i]
		num.label = n.stem[done:num.start]
		if num.kind == valueKind && (strings.HasSuffix(num.label, "=-") || strings.HasSuffix(num.label, "_-")) {
			num.label, num.value = strings.TrimSuffix(num.label, "-"), -num.value
		}
		skeleton.WriteString(num.label)
		skeleton.WriteByte('#')
		kinds = append(kinds, byte(num.kind))
		done = num.end
	}
	n.skeleton = skeleton.String() + n.stem[done:] + extension
	key := n.skeleton + string(kinds)
	if sibling := known[key]; sibling != nil && len(sibling.numbers) == len(n.numbers) {
		for i, num := range sibling.numbers {
			n.numbers[i].kind, n.numbers[i].word, n.numbers[i].glued = num.kind, num.word, num.glued
		}
	} else if n.labelNumbers(); known != nil {
		known[key] = new(n)
	}
	return n
}

func (n *name) findNumbers() {
	var times [][]int
	if countDigits(n.stem) >= len("20240101") {
		times = slices.DeleteFunc(timestamp.FindAllStringIndex(n.stem, -1), func(at []int) bool {
			before, _ := lastWord(n.stem[:at[0]])
			return digitAt(n.stem, at[0]-1) || digitAt(n.stem, at[1]) || at[0] > 1 && n.stem[at[0]-1] == '.' && digitAt(n.stem, at[0]-2) ||
				stepWords[before] || strings.HasPrefix(n.stem[at[1]:], "_steps")
		})
	}
	done := 0
	for _, at := range append(times, []int{len(n.stem), len(n.stem)}) {
		for start := done; start < at[0]; start++ {
			if digitAt(n.stem, start) {
				end := endOfNumber(n.stem[:at[0]], start)
				n.addRun(start, end)
				start = end
			}
		}
		if done = at[1]; at[0] < at[1] {
			n.numbers = append(n.numbers, number{start: at[0], end: at[1], kind: timeKind})
		}
	}
}

// endOfNumber returns the end of digits that are joined by dots, and of an exponent such as e-4.
func endOfNumber(text string, at int) int {
	for digitAt(text, at) || digitAt(text, at+1) && text[at] == '.' {
		at++
	}
	if digitAt(text, at+2) && text[at]|0x20 == 'e' && (text[at+1] == '-' || text[at+1] == '+') {
		at += 2
		for digitAt(text, at) {
			at++
		}
	}
	return at
}

func countDigits(text string) int {
	count := 0
	for i := range len(text) {
		if digitAt(text, i) {
			count++
		}
	}
	return count
}

func digitAt(text string, i int) bool {
	return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9'
}

// addRun adds digits that are joined by dots. Only the last dot can be a decimal point, and in resnet50.03 none is.
func (n *name) addRun(start, end int) {
	text := n.stem[start:end]
	head, rest, dotted := strings.Cut(text, ".")
	endsAName := func() bool {
		word, glued := lastWord(n.stem[:start])
		// Keras's usual .{epoch}-{value} makes a decimal of a name that ends in a digit.
		after := n.stem[end:]
		beforeValue := digitAt(after, 1) && after[0] == '-' && strings.Contains(after[:endOfNumber(after, 1)], ".") && word != ""
		return (glued || beforeValue) && head != "0" && !settingWords[word] && metric.Describe(word).Mode == ""
	}
	if dotted && (strings.Contains(rest, ".") || len(head) > 1 && head[0] == '0' || endsAName()) {
		n.addRun(start, start+len(head))
		n.addRun(start+len(head)+1, end)
		return
	}
	num := number{start: start, end: end}
	var err error
	if num.whole, err = strconv.ParseInt(text, 10, 62); err == nil {
		if thousands := n.stem[end:]; strings.EqualFold(thousands, "k") && num.whole < 1e12 {
			num.whole *= 1000
		}
		num.value = float64(num.whole)
	} else if num.value, _ = strconv.ParseFloat(text, 64); isDigits(text) {
		num.kind = timeKind // Too long to be a step.
	} else {
		mantissa, exponent, _ := strings.Cut(strings.ToLower(rest), "e")
		power, _ := strconv.Atoi(exponent)
		num.kind, num.decimals = valueKind, len(mantissa)-power
	}
	n.numbers = append(n.numbers, num)
}

// lastWord returns the last word of text, and whether text ends with it.
func lastWord(text string) (word string, glued bool) {
	trimmed := strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	letters := trimmed[len(strings.TrimRightFunc(trimmed, unicode.IsLetter)):]
	if words := metric.Words(letters); len(words) > 0 {
		return words[len(words)-1], trimmed == text
	}
	return "", false
}

func firstWord(text string) (word string, glued bool) {
	first, _ := utf8.DecodeRuneInString(text)
	if words := metric.Words(text); len(words) > 0 {
		return words[0], unicode.IsLetter(first)
	}
	return "", false
}

func kindOfWord(word string) kind {
	switch {
	case stepWords[word]:
		return stepKind
	case epochWords[word]:
		return epochKind
	case foldWords[word]:
		return foldKind
	case settingWords[word]:
		return settingKind
	case identityWords[word]:
		return identityKind
	}
	return unlabelled
}

// labelNumbers reads each number's kind from the word before it or, as in 200e and 500_steps, after it.
func (n *name) labelNumbers() {
	if len(n.numbers) == 0 {
		return
	}
	closing, _ := firstWord(n.stem[n.numbers[len(n.numbers)-1].end:])
	wordsFollow := stepWords[closing] || epochWords[closing]
	taken := false
	for i := range n.numbers {
		num := &n.numbers[i]
		if taken && len(metric.Words(num.label)) == 1 {
			num.word = ""
		} else {
			num.word, num.glued = lastWord(num.label)
		}
		end := len(n.stem)
		if i+1 < len(n.numbers) {
			end = n.numbers[i+1].start
		}
		after, attached := firstWord(n.stem[num.end:end])
		before, following := kindOfWord(num.word), kindOfWord(after)
		counts := following == stepKind || following == epochKind
		taken = num.kind == unlabelled && (!num.glued || before == unlabelled && attached) && before != stepKind && before != epochKind &&
			(counts && (attached || wordsFollow) || following == foldKind && end == len(n.stem))
		switch {
		case taken:
			num.kind = following
		case num.kind == unlabelled && (len(num.word) > 1 || num.glued || before != identityKind):
			num.kind = before
		case num.kind == valueKind && before == settingKind:
			num.kind = settingKind
		}
	}
}

// numberAt returns the index of the number that covers an offset of the stem, or -1.
func (n *name) numberAt(offset int) int {
	return slices.IndexFunc(n.numbers, func(num number) bool { return num.start <= offset && offset < num.end })
}

func (n *name) text(i int) string { return n.stem[n.numbers[i].start:n.numbers[i].end] }

// isSetting reports whether a decimal follows a word that is no metric, as in temp0.7.
func (num *number) isSetting() bool { return num.glued && num.metricLabel() == "" }

// assigned reports whether the number follows an = sign, so that its label is a tag exactly as logged.
func (num *number) assigned() bool { return strings.HasSuffix(num.label, "=") }

// metricLabel returns the metric that a value is labelled with, such as "val_loss", or "".
func (num *number) metricLabel() string {
	label := strings.Trim(num.label, "-_=.:, ([")
	if cut := strings.LastIndexAny(label, "-,"); cut >= 0 && num.assigned() {
		label = label[cut+1:]
	}
	if num.assigned() {
		return label
	}
	// Without an = sign, the label is the words at the end that say something of a metric.
	parts := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	from := len(parts)
	for from > 0 {
		if meaning := metric.Describe(parts[from-1]); meaning.Mode == "" && meaning.Split == metric.Unstated && parts[from-1] != "neg" {
			break
		}
		from--
	}
	if found := strings.Join(parts[from:], "_"); metric.Describe(found).Mode != "" {
		return found
	}
	return ""
}
