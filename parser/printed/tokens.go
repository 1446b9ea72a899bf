package printed

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/text"
)

type tokenType uint8

const (
	// nothing lies before the first token and after the last.
	nothing tokenType = iota
	word
	punctuation
	integer
	fractional
	// opaque is a time, a bar or a file's name, which ends a label.
	opaque
)

// token is a piece of a skeleton.
type token struct {
	is   tokenType
	text string
	// lower is text in lower case.
	lower string
	// slot is a number's index among those of its line, and unit what is written after it.
	slot int
	unit string
}

func (t token) isNumber() bool { return t.is == integer || t.is == fractional }

func (t token) isOneOf(marks string) bool {
	return t.is == punctuation && strings.Contains(marks, t.text)
}

// tokens is a line's skeleton in pieces.
type tokens []token

func (t tokens) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{}
	}
	return t[i]
}

// spell reports whether the tokens from i on are as in a sketch, in which 1 is an integer and 2 any other number.
func (t tokens) spell(i int, sketch string) bool {
	for j, c := range sketch {
		switch found := t.at(i + j); {
		case c == '1' && found.is == integer, c == '2' && found.is == fractional, found.is == punctuation && found.text == string(c):
		default:
			return false
		}
	}
	return true
}

// find returns the index of the first word that is in a set, or -1.
func (t tokens) find(words metric.WordSet) int {
	return slices.IndexFunc(t, func(found token) bool { return found.is == word && words[found.lower] })
}

var (
	levelWords = metric.SetOf("INFO DEBUG WARNING WARN NOTICE SUCCESS CRITICAL")
	monthWords = metric.SetOf("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
	dayWords   = metric.SetOf("Mon Tue Wed Thu Fri Sat Sun")
	// unitWords may stand apart from their number.
	unitWords = metric.SetOf(timeUnitNames + " db mb gb mib gib it/s s/it %")
	timeUnits = metric.SetOf(timeUnitNames)

	fileName = lazy.Regexp(`(?i)[^\s'"(\[,:|]*[^\s'"(\[,:|=](?:` + text.WeightsExtension + `|` + otherExtension + `)\b(?::\x01|\[?(?: |line:)\x01[\])])?`)
	// fileExtension is much quicker than fileName, and finds all that it does.
	fileExtension = lazy.Regexp(`(?i)(?:` + text.WeightsExtension + `|` + otherExtension + `)\b`)
)

const timeUnitNames = "s ms us sec secs second seconds min mins minutes h hr hrs hours 秒"

const otherExtension = `\.(?:py|png|jpe?g|bmp|tiff?|wav|gz|csv|json|txt|log|ya?ml|np[yz])`

// tokenize cuts a skeleton into tokens. It leaves out what a logger put in front, but not what stands between.
func tokenize(skeleton string) tokens {
	var files [][]int
	if fileExtension().MatchString(skeleton) {
		files = fileName().FindAllStringIndex(skeleton, -1)
	}
	var all tokens
	for i, slot := 0, 0; i < len(skeleton); {
		next := readToken(skeleton[i:])
		if len(files) > 0 && i >= files[0][0] {
			next, files = token{is: opaque, text: skeleton[i:max(files[0][1], i+1)]}, files[1:]
		}
		next.lower, next.slot = strings.ToLower(next.text), slot
		slot += strings.Count(next.text, string(markInteger)) + strings.Count(next.text, string(markReal))
		last := all.at(len(all) - 1)
		switch attached := i > 0 && skeleton[i-1] <= markReal; {
		case strings.TrimSpace(next.text) == "":
		case last.isNumber() && last.unit == "" && (unitWords[next.lower] || attached && next.is == word && next.text[0] < utf8.RuneSelf):
			all[len(all)-1].unit = next.lower
		case levelWords[next.text] && !slices.ContainsFunc(all, func(t token) bool { return t.is == fractional && t.unit != "" }):
			all = all[:0]
		case next.text == string(markTime) && last.is == integer && monthWords[all.at(len(all)-2).text]:
			// The day in "Dec 16 22:43:20" counts nothing.
			all = append(all[:len(all)-2], next)
		case next.is == integer && last.text == string(markTime) && dayWords[all.at(len(all)-2).text]:
			// Nor does the year in "Mon Dec 16 22:43:20 2024".
		default:
			all = append(all, next)
		}
		i += len(next.text)
	}
	return all
}

func readToken(rest string) token {
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case first == markInteger:
		return token{is: integer, text: rest[:1]}
	case first == markReal:
		return token{is: fractional, text: rest[:1]}
	case first == markTime, first == markBar:
		return token{is: opaque, text: rest[:1]}
	case !inWord(first):
		return token{is: punctuation, text: rest[:size]}
	}
	end := 0
	for end < len(rest) {
		r, size := utf8.DecodeRuneInString(rest[end:])
		following, _ := utf8.DecodeRuneInString(rest[end+size:])
		joins := strings.ContainsRune(`/\-.+$`, r) && inWord(following) || r == ':' && unicode.IsDigit(following) || r == '/' && following == ' ' || r == '\'' && strings.HasPrefix(rest[end:], "'s ")
		if !inWord(r) && !joins {
			break
		}
		end += size
	}
	return token{is: word, text: rest[:end]}
}

func inWord(r rune) bool { return r == '_' || r == '@' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// label is the words that name a number.
type label struct {
	words []string
	// from is the index of its first token.
	from int
	// assigned says that a colon or the like joins it to the number.
	assigned bool
}

func (l label) String() string { return strings.Join(l.words, " ") }

// linkWords join a label to its number and say nothing: "loss is tensor(0.5)".
var linkWords = metric.SetOf("is was of reached tensor tf.tensor array np.float16 np.float32 np.float64 np.int64 为 是")

// labelBefore returns the label of the number at i.
func (t tokens) labelBefore(i int) label {
	const longestLink = 6
	var l label
	end, loose := i-1, false
	for ; i-end <= longestLink; end-- {
		link := t.at(end)
		if link.is == word && linkWords[link.lower] {
			l.assigned = true
			continue
		}
		if !link.isOneOf(`:=：[('"#->→|,*`) {
			break
		}
		l.assigned = l.assigned || link.isOneOf(":=：")
		loose = loose || link.isOneOf("|,")
	}
	l.words, l.from = t.phraseEndingAt(end)
	// Commas and strokes part one thing from the next, unless they part everything: "epoch,3,loss,0.5".
	if loose && (l.assigned || len(l.words) == 0 || l.from > 0 && !t[l.from-1].isOneOf("|,")) {
		return label{from: i}
	}
	l.assigned = l.assigned || loose
	return l
}

// listAround returns how many numbers follow the one at i in a list that it starts, and the index of the list's end.
func (t tokens) listAround(i int) (more, end int) {
	inList := func(found token) bool {
		return found.is == word && linkWords[found.lower] || found.isOneOf("(),'")
	}
	start := i - 1
	for inList(t.at(start)) {
		start--
	}
	for end = i + 1; t.at(start).text == "[" && (inList(t.at(end)) || t.at(end).isNumber()); end++ {
		if t[end].isNumber() {
			more++
		}
	}
	if t.at(start).text != "[" || t.at(end).text != "]" {
		return 0, i
	}
	return more, end
}

var dataWords = metric.SetOf("batches images samples examples")

// phraseEndingAt returns the words up to end, with any remark in brackets, and the index of the first.
func (t tokens) phraseEndingAt(end int) (words []string, from int) {
	const longestAside = 4
	for from = end + 1; ; {
		switch last := t.at(from - 1); {
		case last.is == word:
			words, from = append(words, last.text), from-1
			continue
		case last.is == integer && last.unit == "" && len(words) > 0 && (t.at(from-2).lower == "the" || dataWords[strings.ToLower(words[0])] && prepositions[t.at(from-2).lower]):
			// "Accuracy on the 10000 test images", "Loss of 258 batches"
			from--
			continue
		case last.text == ")" || last.text == "]":
			open := from - 2
			for from-open < longestAside+2 && (t.at(open).is == word || t.at(open).text == "%") {
				open--
			}
			if opener := t.at(open).text; (opener == "(" || opener == "[") && t.at(open-1).is == word && open < from-2 {
				var remark []string
				for _, inner := range t[open+1 : from-1] {
					remark = append(remark, inner.text)
				}
				words, from = append(words, "("+strings.Join(remark, " ")+")"), open
				continue
			}
		}
		slices.Reverse(words)
		return words, from
	}
}

// withoutWindows leaves out over how many values a mean was taken, as in "Average score (last 100 episodes): 3.5".
func (t tokens) withoutWindows() tokens {
	for i := 0; i < len(t); i++ {
		inBrackets := t.at(i-1).text == "(" && t.at(i+1).is == word && t.at(i+2).text == ")" && t.at(i+3).isOneOf(":=")
		if t[i].is == integer && (inBrackets || t.at(i-1).lower == "last") && t[:i].find(averageWords) >= 0 {
			t = slices.Delete(t, i, i+1)
		}
	}
	return t
}
