package printed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
)

// A label has at most so many words: longestName, or longestSentence if it names a score.
const longestName, longestSentence = 4, 10

// readValue takes a labelled number, and returns the index of the last token that belongs to it.
func (r *reading) readValue(i int, l label) int {
	if r.spell(i, "2/2") {
		if labels := slashedLabels(l.String()); len(labels) > 1 && r.spell(i, strings.Repeat("2/", len(labels)-1)+"2") {
			for n, words := range labels {
				r.readValue(i+2*n, label{words: words, assigned: true})
			}
			return i + 2*len(labels) - 2
		}
	}
	switch last := len(l.words) - 1; {
	case !metric.IsSplitWord(strings.ToLower(l.words[last])):
		r.quantity = ""
	case last > 0:
		r.quantity = strings.Join(l.words[:last], " ")
	case rows.IsScore(r.quantity):
		l.words = []string{r.quantity, l.words[0]}
	}
	number, name := r.tokens[i], l.String()
	if meaning := metric.Describe(name); timeUnits[number.unit] && (meaning.Loss || meaning.Split != metric.Unstated && meaning.Mode == "" && !meaning.Decoy) {
		// As in "cost 9.1 sec" and "validation needed 9.1 sec".
		name += " time"
	}
	// As in "Trial 3 finished with value: 0.4. Best is trial 1 with value: 0.2".
	objective := r.foldWord == "trial" && l.words[len(l.words)-1] == "value"
	if objective && i > r.mention.record {
		name = "best value"
	} else if objective {
		name = "value"
	}
	meaning, words := metric.Describe(name), metric.Words(name)
	measured := number.is == fractional || number.unit == "%"
	f := field{name: name, slot: number.slot, over: absent, mean: absent, named: meaning.Split != metric.Unstated, decoy: meaning.Decoy}
	f.quality = objective || !meaning.Decoy && (meaning.Mode != "" || f.named && meaning.Quantity == "" && measured)
	switch {
	case !f.quality && (!measured || len(l.words) > longestName && meaning.Mode == "" || proseWords.AnyExact(words) || name == "best"),
		// In "accuracy of 10000 images" the number is no accuracy.
		!measured && !l.assigned && r.at(i+1).is == word && !r.at(i+2).isNumber() && r.at(i+2).is != punctuation,
		len(l.words) > longestSentence, changeWords.AnyExact(strings.Fields(strings.ToLower(name))):
		r.readLabel(l.words)
		return i
	case r.spell(i, "1/1"):
		if i += 2; !f.quality {
			return i
		}
		f.over, f.percent = r.tokens[i].slot, r.at(i+1).text == "(" && r.at(i+2).unit == "%"
	case r.spell(i+1, "(2)") && r.at(i+2).unit == number.unit:
		f.mean, i = r.tokens[i+2].slot, i+3
	case r.at(i+1).text == "(" && averageWords[r.at(i+2).lower] && r.spell(i+3, "2)"):
		f.mean, i = r.tokens[i+3].slot, i+4
	case f.quality:
		f.more, i = r.listAround(i)
	}
	if standing := splitOf(metric.Words(l.words[0])); f.named && !f.decoy {
		r.carried, r.section = "", splitOf(words)
		if len(metric.Words(l.words[0])) == 1 {
			r.carried = standing
		}
	} else if !f.decoy {
		f.split = r.carried
	}
	r.fields = append(r.fields, f)
	return i
}

// splitNamesakes gives a label that comes twice the split of the label before it: "train_loss 1.3 acc 0.5 | val_loss 0.9 acc 0.2".
func (r *reading) splitNamesakes() {
	for i := 1; i < len(r.fields); i++ {
		f, before := &r.fields[i], r.fields[i-1]
		isNamesake := func(other field) bool { return other.name == f.name && other.slot != f.slot }
		if f.split == "" && !f.named && f.quality && slices.ContainsFunc(r.fields, isNamesake) {
			f.split = cmp.Or(splitOf(metric.Words(before.name)), before.split)
		}
	}
}

var slashedWords = lazy.Regexp(`\(?([\pL\d_]+(?:/[\pL\d_]+)+)\)?`)

// slashedLabels returns the labels in "loss (train/val)" or "P/R/F1": one for each split, or for each measure.
func slashedLabels(name string) (labels [][]string) {
	found := slashedWords().FindStringSubmatch(name)
	if found == nil {
		return nil
	}
	parts := strings.Split(found[1], "/")
	for _, part := range parts {
		if metric.IsSplitWord(strings.ToLower(part)) != metric.IsSplitWord(strings.ToLower(parts[0])) {
			return nil
		}
		labels = append(labels, strings.Fields(strings.Replace(name, found[0], part, 1)))
	}
	return labels
}
