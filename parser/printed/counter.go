package printed

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
)

// looksCounted reports whether an integer with no counter's name stands as counters do: 3/10, [3], [1, 2000], or first.
func (r *reading) looksCounted(i, end int) bool {
	first := !slices.ContainsFunc(r.tokens[:i], func(t token) bool { return t.is == word || t.isNumber() })
	return end > i || first || r.spell(i-1, "[1]") || r.spell(i-1, "[1,1") || r.spell(i-3, "[1,1]") || r.spell(i+1, "[1/1")
}

// countsItsLoss reports whether a line's first number stands between a loss and its value: "Validation loss 300: 0.45".
func (r *reading) countsItsLoss(i int, l label) bool {
	return (r.spell(i, "12") || r.spell(i, "1:2")) && r.tokens[i].unit == "" && !l.assigned &&
		!slices.ContainsFunc(r.tokens[:i], token.isNumber) && metric.Describe(l.String()).Loss
}

// readCounter takes a number whose label says that it is an epoch, a step or a fold.
func (r *reading) readCounter(i, end int, l label) bool {
	number := r.tokens[i]
	words := slices.DeleteFunc(slices.Clone(l.words), func(written string) bool { return metric.IsSplitWord(strings.ToLower(strings.Trim(written, "()"))) })
	counts, rank, length := counterOf(words, r.at(end+1).text)
	if counts == absent || number.unit != "" || number.is == fractional && (counts != epoch || len(words) > length) {
		return false
	}
	before := l.words[:slices.Index(l.words, words[len(words)-length])]
	if elsewhereWords.AnyExact(metric.Words(strings.Join(before, " "))) || r.mention.recalls(i) {
		return true
	}
	if meaning := metric.Describe(strings.Join(before, " ")); meaning.Mode != "" {
		r.stranded = slices.DeleteFunc(slices.Clone(before), func(written string) bool { return prepositions[strings.ToLower(written)] })
	}
	r.readLabel(slices.DeleteFunc(slices.Clone(l.words), func(written string) bool { return slices.Contains(words[len(words)-length:], written) }))
	if r.counter[counts] == absent || counts == step && rank < r.stepRank {
		r.opens = r.opens || len(r.fields) == 0 && !slices.ContainsFunc(r.tokens[:l.from], token.isNumber)
		if last := strings.ToLower(words[len(words)-1]); counts == fold && namesPart(last) {
			r.foldWord = last
		}
		if r.counter[counts] = number.slot; counts == step {
			r.stepName, r.stepRank, r.total = strings.ToLower(words[len(words)-1]), rank, absent
			if end > i {
				r.total = r.tokens[end].slot
			}
		}
	}
	return true
}

// readCounterAhead takes a count that starts a line and is named after it: "3rd epoch", "After 100 training steps".
func (r *reading) readCounterAhead(i int, l label) bool {
	name := i + 1
	if metric.IsSplitWord(r.at(name).lower) {
		name++
	}
	if r.tokens[i].is != integer || r.at(name).is != word || len(l.words) > 1 || len(l.words) == 1 && !prepositions[strings.ToLower(l.words[0])] ||
		slices.ContainsFunc(r.tokens[:i], token.isNumber) || r.at(name+1).isNumber() || r.at(name+2).is == integer {
		return false
	}
	counts, rank, _ := counterOf([]string{r.tokens[name].text}, "")
	if counts == absent || !slices.ContainsFunc(r.tokens[name:], func(t token) bool { return t.is == word && rows.IsScore(t.text) }) {
		return false
	}
	if r.counter[counts], r.opens = r.tokens[i].slot, true; counts == step {
		r.stepName, r.stepRank = r.tokens[name].lower, rank
	}
	return true
}

// namesPart reports whether a word counts trainings, as "fold" does.
func namesPart(word string) bool { return word == "trial" || metric.DataUnit(word) != "" }

// innerRank puts a count of batches behind every name of a step.
const innerRank = 100

// counterOf returns what the last words of a label count, how good a name that is, and how many words it has.
func counterOf(words []string, following string) (counts, rank, length int) {
	for length = min(2, len(words)); length > 0; length-- {
		name := strings.ToLower(strings.Join(words[len(words)-length:], " "))
		switch column := rows.Describe(name); {
		case column.Role == rows.Epoch, name == "e":
			return epoch, column.Rank, length
		case column.Role == rows.Step:
			return step, column.Rank, length
		case innerWords[name]:
			return step, innerRank, length
		case name == "fold", namesPart(name):
			return fold, 0, length
		case strings.HasSuffix(name, "第") && length == 1:
			// Chinese names what is counted after the number.
			for unit, counted := range map[string]int{"步": step, "批": step, "折": fold} {
				if strings.HasPrefix(strings.TrimPrefix(following, "个"), unit) {
					return counted, 0, length
				}
			}
			return epoch, 0, length
		}
	}
	return absent, 0, 0
}

// nameBareCounts makes counts with no name the epoch and the step, in that order, where the line lacks those.
func (r *reading) nameBareCounts() {
	if len(r.bare) == 0 {
		return
	}
	before := r.counter[step] != absent && r.bare[0] < r.counter[step]
	if r.counter[epoch] == absent && (before || len(r.bare) > 1 && r.counter[step] == absent && !r.bar) {
		r.counter[epoch] = r.bare[0]
	}
	if r.counter[step] == absent {
		r.counter[step], r.stepRank = r.bare[len(r.bare)-1], innerRank+1
	}
	r.opens = true
}
