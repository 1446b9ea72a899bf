package discover

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/metric"
)

func (n *Name) findNumbers() {
	var times [][]int
	if countDigits(n.Stem) >= len("20240101") {
		times = slices.DeleteFunc(timestamp().FindAllStringIndex(n.Stem, -1), func(at []int) bool {
			return digitAt(n.Stem, at[0]-1) || digitAt(n.Stem, at[1]) || at[0] > 1 && n.Stem[at[0]-1] == '.' && digitAt(n.Stem, at[0]-2) ||
				stepWords[wordBefore(n.Stem, at[0])] || strings.HasSuffix(n.Stem[:at[0]], "seed") || strings.HasPrefix(n.Stem[at[1]:], "_steps")
		})
	}
	if at := strings.LastIndex(n.Stem, "-"); times == nil && len(n.Stem)-at == len("-0676ba61") && hashSuffix().MatchString(n.Stem) && strings.ContainsAny(n.Stem[at:], "abcdf") {
		times = [][]int{{at + 1, len(n.Stem)}}
	}
	if times == nil && isShortID(n.Stem) {
		times = [][]int{{0, len(n.Stem)}}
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

// isShortID tells a name such as bff8e23f, whose e is no epoch.
func isShortID(stem string) bool {
	const shortest = 7
	return len(stem) >= shortest && strings.Trim(stem, "0123456789abcdef") == "" && strings.ContainsAny(stem, "abcdf") && countDigits(stem) > 0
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
		return (glued || beforeValue) && head != "0" && !settingWords[word] && metric.Describe(word).Mode == "" && !metric.IsSplitWord(word)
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
