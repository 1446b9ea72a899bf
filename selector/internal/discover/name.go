package discover

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
)

// Name is a checkpoint's name, taken apart.
type Name struct {
	// Full ends in / for a folder; Stem has no extension. Neither has the -v suffix of a name that was taken.
	Full, Stem string
	Numbers    []Number
	// Skeleton is the name with its numbers blanked. Siblings share it.
	Skeleton string
	// Version is the n of -v{n}: how many earlier files had the same name.
	Version int
}

// Kind is what the text around a number says that it is.
type Kind int

// The kinds of number.
const (
	unlabelled Kind = iota
	StepKind
	EpochKind
	// ValueKind is a decimal; settingKind and foldKind tell trainings apart; identityKind is part of a model's name.
	ValueKind
	settingKind
	foldKind
	identityKind
	timeKind
)

// Number is one number in a name.
type Number struct {
	// Start and End locate it in the stem.
	Start, End int
	Kind       Kind
	Whole      int64
	Value      float64
	Decimals   int
	// Label is the text before it, back to the previous number; Word is the last word of that.
	Label, Word string
	// Glued says that no punctuation stands between the word and the number.
	Glued bool
	// suffix is the metric that stands right after a value, as in 0.91acc, or "".
	suffix string
}

var (
	clashSuffix = lazy.Regexp(`.(-v(\d+))$`)
	// hashSuffix ends the names of published weights.
	hashSuffix = lazy.Regexp(`-[0-9a-f]{8}$`)
	// timestamp also matches a long id, which tells as little about the step.
	timestamp = lazy.Regexp(`[0-9a-f]{24,}|20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_T +]{0,2}[0-2]\d[-_:.]?[0-5]\d(?:[-_:.]?[0-5]\d)?)?|1[4-9]\d{8}(?:\.\d+)?`)
)

// mostNames bounds the whole names that are remembered. It is more than one run of a sweep has.
const mostNames = 500

// nameParser remembers what the words of each skeleton say, since thousands of siblings share one, and whole names,
// which the runs of a sweep repeat. It may be nil.
type nameParser map[nameKey]*Name

// nameKey is a whole name, or a skeleton.
type nameKey struct{ stem, extension, skeleton string }

// ParseName takes a name apart.
func ParseName(stem, extension string) Name { return nameParser(nil).parse(stem, extension) }

func (known nameParser) parse(stem, extension string) Name {
	if seen := known[nameKey{stem: stem, extension: extension}]; seen != nil {
		return *seen
	}
	n := Name{Stem: stem}
	if strings.EqualFold(extension, ".ckpt") {
		if clash := clashSuffix().FindStringSubmatch(stem); clash != nil {
			n.Version, _ = strconv.Atoi(clash[2])
			n.Stem = strings.TrimSuffix(stem, clash[1])
		}
	}
	n.Full = n.Stem + extension
	n.findNumbers()
	for i := len(n.Numbers) - 2; i >= 0; i-- {
		if n.Numbers[i+1].Kind == ValueKind && n.isInLabel(&n.Numbers[i]) {
			n.Numbers = slices.Delete(n.Numbers, i, i+1)
		}
	}

	var skeleton strings.Builder
	var kinds []byte
	done := 0
	for i := range n.Numbers {
		num := &n.Numbers[i]
		num.Label = n.Stem[done:num.Start]
		if n.isNegative(i) {
			num.Label, num.Value = strings.TrimSuffix(num.Label, "-"), -num.Value
		}
		skeleton.WriteString(num.Label)
		skeleton.WriteByte('#')
		kinds = append(kinds, byte(num.Kind))
		done = num.End
	}
	n.Skeleton = skeleton.String() + n.Stem[done:] + extension
	key := nameKey{skeleton: n.Skeleton + string(kinds)}
	if sibling := known[key]; sibling != nil && len(sibling.Numbers) == len(n.Numbers) {
		for i, num := range sibling.Numbers {
			n.Numbers[i].Kind, n.Numbers[i].Word, n.Numbers[i].Glued, n.Numbers[i].suffix = num.Kind, num.Word, num.Glued, num.suffix
		}
	} else if n.labelNumbers(); known != nil {
		known[key] = new(n)
	}
	if known != nil && len(known) < mostNames {
		known[nameKey{stem: stem, extension: extension}] = new(n)
	}
	return n
}

func (n *Name) findNumbers() {
	var times [][]int
	if countDigits(n.Stem) >= len("20240101") {
		times = slices.DeleteFunc(timestamp().FindAllStringIndex(n.Stem, -1), func(at []int) bool {
			return digitAt(n.Stem, at[0]-1) || digitAt(n.Stem, at[1]) || at[0] > 1 && n.Stem[at[0]-1] == '.' && digitAt(n.Stem, at[0]-2) ||
				stepWords[wordBefore(n.Stem, at[0])] || strings.HasPrefix(n.Stem[at[1]:], "_steps")
		})
	}
	if at := strings.LastIndex(n.Stem, "-"); times == nil && len(n.Stem)-at == len("-0676ba61") && hashSuffix().MatchString(n.Stem) && strings.ContainsAny(n.Stem[at:], "abcdf") {
		times = [][]int{{at + 1, len(n.Stem)}}
	}
	done := 0
	for _, at := range append(times, []int{len(n.Stem), len(n.Stem)}) {
		for start := done; start < at[0]; start++ {
			if digitAt(n.Stem, start) {
				end := endOfNumber(n.Stem[:at[0]], start)
				if n.Stem[start:end] == "0" && digitAt(n.Stem, end+1) && standsForPoint(n.Stem[end]) && metric.Describe(wordBefore(n.Stem, start)).Mode != "" {
					end = endOfNumber(n.Stem[:at[0]], end+1)
				}
				n.addRun(start, end)
				start = end
			}
		}
		if done = at[1]; at[0] < at[1] {
			n.Numbers = append(n.Numbers, Number{Start: at[0], End: at[1], Kind: timeKind})
		}
	}
}

// isNegative reports whether a dash before a value is its sign. Right after "reward" it is, unless dashes part the
// name's earlier numbers from their words too.
func (n *Name) isNegative(i int) bool {
	num := &n.Numbers[i]
	switch {
	case !strings.HasSuffix(num.Label, "-"):
		return false
	case strings.HasSuffix(num.Label, "=-"), strings.HasSuffix(num.Label, "_-"):
		return num.Kind == ValueKind || num.MetricLabel() != ""
	}
	return i > 0 && strings.Count(n.Stem[:num.Start], "-") == 1 && metric.Describe(num.MetricLabel()).Reward
}

// cutOffs are the numbers that end the names of metrics.
var cutOffs = metric.SetOf("1 2 3 5 10 20 50 75")

// isInLabel reports whether a number before a value is part of that value's label, as in val_f1=0.9 or map50_0.4.
func (n *Name) isInLabel(num *Number) bool {
	if num.Kind != unlabelled {
		return false
	}
	word, glued := lastWord(strings.TrimSuffix(n.Stem[:num.Start], "@"))
	digits := n.Stem[num.Start:num.End]
	return strings.HasPrefix(n.Stem[num.End:], "=") || glued && cutOffs[digits] && metric.Describe(word+digits).Mode != "" && !metric.Describe(word).Loss
}

// standsForPoint tells the marks by which people keep dots out of names, as in acc_0_91.
func standsForPoint(mark byte) bool { return mark == '_' || mark == 'p' || mark == ',' }

func countDigits(text string) int {
	count := 0
	for i := range len(text) {
		if digitAt(text, i) {
			count++
		}
	}
	return count
}

// addRun adds digits that are joined by dots. Only the last dot can be a decimal point, and in resnet50.03 none is.
func (n *Name) addRun(start, end int) {
	text := n.Stem[start:end]
	if len(text) > 2 && standsForPoint(text[1]) {
		text = text[:1] + "." + text[2:]
	}
	head, rest, dotted := strings.Cut(text, ".")
	if word, glued := lastWord(n.Stem[:start]); dotted && glued && len(head) > 1 && len(word) == 1 && metric.Describe(word+head[:1]).Mode != "" {
		// In f10.896 the 1 is the metric's.
		n.addRun(start+1, end)
		return
	}
	endsAName := func() bool {
		word, glued := lastWord(n.Stem[:start])
		// The usual .{epoch}-{value} makes a decimal of a name that ends in a digit.
		after := n.Stem[end:]
		beforeValue := digitAt(after, 1) && after[0] == '-' && strings.Contains(after[:endOfNumber(after, 1)], ".") && word != ""
		return (glued || beforeValue) && head != "0" && !settingWords[word] && metric.Describe(word).Mode == ""
	}
	if second := strings.Index(rest, "."); head == "0" && second > 0 {
		// A decimal setting, and then a counter.
		head = text[:len("0.")+second]
	}
	if dotted && (strings.Contains(rest, ".") || len(head) > 1 && head[0] == '0' || endsAName()) {
		n.addRun(start, start+len(head))
		n.addRun(start+len(head)+1, end)
		return
	}
	num := Number{Start: start, End: end}
	var err error
	if num.Whole, err = strconv.ParseInt(text, 10, 62); err == nil {
		if thousands := n.Stem[end:]; len(thousands) > 0 && thousands[0]|0x20 == 'k' && !hasLetterAt(thousands, 1) && (len(thousands) == 1 || stepWords[wordBefore(n.Stem, start)]) && num.Whole < 1e12 {
			num.Whole *= 1000
		}
		// This far up it is a time in milliseconds, unless a word says otherwise.
		const earliestMilliseconds = 1.4e12
		if num.Value = float64(num.Whole); num.Value > earliestMilliseconds && !stepWords[wordBefore(n.Stem, start)] {
			num.Kind = timeKind
		}
	} else if num.Value, _ = strconv.ParseFloat(text, 64); isDigits(text) {
		num.Kind = timeKind // Too long to be a step.
	} else {
		mantissa, exponent, _ := strings.Cut(strings.ToLower(rest), "e")
		power, _ := strconv.Atoi(exponent)
		num.Kind, num.Decimals = ValueKind, len(mantissa)-power
	}
	n.Numbers = append(n.Numbers, num)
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
}

// numberAt returns the index of the number that covers an offset of the stem, or -1.
func (n *Name) numberAt(offset int) int {
	return slices.IndexFunc(n.Numbers, func(num Number) bool { return num.Start <= offset && offset < num.End })
}

// Text returns a number as it is written.
func (n *Name) Text(i int) string { return n.Stem[n.Numbers[i].Start:n.Numbers[i].End] }

// isSetting reports whether a decimal follows a word that is no metric, as in temp0.7.
func (num *Number) isSetting() bool { return num.Glued && num.MetricLabel() == "" }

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
	found := strings.Join(parts[from:], "_")
	if meaning := metric.Describe(found); meaning.Mode != "" || num.Kind == ValueKind && (meaning.Split.HeldOut() || meaning.Quantity == "metric") {
		return found
	}
	return ""
}
