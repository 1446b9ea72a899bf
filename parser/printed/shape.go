package printed

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/parser/internal/rows"
)

// absent is the slot of a number that a line does not have.
const absent = -1

// The things that a line may count.
const (
	epoch = iota
	step
	fold
	counters
)

// shape is what a skeleton's words say about its numbers. It is worked out once for all lines that share it.
type shape struct {
	// counter holds the slots of the epoch, the step and the fold, and total that of the step's end.
	counter [counters]int
	total   int
	// stepName is the step's label, or "" for a bare count such as [10/500]. stepRank is lower for a better name.
	stepName string
	stepRank int
	fields   []field
	// scores says that one of the fields is a measure of quality.
	scores bool
	// heading is the split that the whole line is about, and section the one that it announces for the next lines.
	heading, section string
	// title holds the words that belong to no number. They tell "EMA: acc 0.9" from "acc 0.8".
	title string
	// opens says that the line starts with its counter, and closes that it reports on an epoch that is over.
	opens, closes bool
	// bar marks a progress bar, boxed a row of a drawn table, and unlabelled a row of bare numbers.
	bar, boxed, unlabelled bool
	// isTrial says that its fold is a trial of a search.
	isTrial bool
	// glued says that something was printed right behind a bar.
	glued bool
	// header says that the line may name the columns of the lines below it.
	header bool
	// given marks the lines of a user's pattern, which need not prove themselves.
	given   bool
	mention mentioning
	// isMention marks the copy of a shape that stands for its mentions, and has no fields.
	isMention bool

	// kinds and said are those of its values and of its mentions.
	kinds []sectionKind
	said  *kind
}

// field is a labelled number.
type field struct {
	name string
	// split is the one that the line implies, where the name has none.
	split string
	// named says that the name has its own split, quality that it measures the model, and decoy that it is bookkeeping.
	named, quality, decoy bool
	// slot is its number. It is divided by over in "9897/10000", and followed by mean in "0.5 (0.6)" or "0.5 (avg 0.6)".
	slot, over, mean int
	// more counts the numbers after it in a list, such as one score a class, of which it stands for the mean.
	more    int
	percent bool
}

var (
	// elsewhereWords make a counter one of another time: "best so far at epoch 3".
	elsewhereWords = metric.SetOf("best since from last previous per every max num total warmup load loaded loading resume resumed resuming restored restoring")
	closingWords   = metric.SetOf("done finished complete completed end ended took summary")
	// changeWords make a value a comparison, which repeats an earlier one.
	changeWords = metric.SetOf("improved improve improvement decreased increased reduced reducing from to than by")
	// proseWords are in labels that only tell how long something takes.
	proseWords   = metric.SetOf("eta etc remaining remain left elapsed took in")
	timeUnits    = metric.SetOf("s ms sec secs seconds min mins minutes")
	prepositions = metric.SetOf("at for after in on of the")
	innerWords   = metric.SetOf("batch batches minibatch it idx")
)

// reading is the state of one pass over a line's tokens.
type reading struct {
	*shape
	tokens
	// carried is the split that was last named in a label, and goes for the labels after it.
	carried string
	// quantity is the measure that labels which name only a split are of: "loss: train 0.5, val 0.6".
	quantity string
	// stranded is what stood before a counter, and may be the label of the number after it: "loss at epoch 3: 0.4".
	stranded []string
	bare     []int
	reals    int
	titles   []string
}

var noCounters = [counters]int{absent, absent, absent}

func newShape() *shape { return &shape{counter: noCounters, total: absent} }

// cocoSummary is the one of COCO's twelve lines that is reported as the result.
const cocoSummary = "Average Precision (AP) @IoU-0.50-0.95_area-all_maxDets-100"

// interpret works out the shape of a skeleton.
func interpret(skeleton string) *shape {
	s := newShape()
	s.boxed = strings.HasPrefix(skeleton, "|")
	s.bar, s.glued = isBar(skeleton)
	r := reading{shape: s, tokens: tokenize(strings.Replace(skeleton, cocoSummary, "val/mAP", 1)).withoutWindows().pairTuples()}
	s.mention = r.mentioning()
	done := 0
	for i := 0; i < len(r.tokens); i++ {
		if r.tokens[i].isNumber() {
			l := r.labelBefore(i)
			r.readWords(r.tokens[done:max(done, l.from)])
			i = r.readNumber(i, l)
			done = i + 1
		}
	}
	if len(s.fields) == 0 {
		r.readWords(r.tokens[min(done, len(r.tokens)):])
	}
	r.finish(skeleton)
	return s
}

// readWords takes note of words that label no number.
func (r *reading) readWords(between tokens) {
	for _, t := range between {
		if t.is == word && !strings.ContainsAny(t.text, "0123456789") {
			r.readWord(t.text)
		}
	}
}

func (r *reading) readWord(written string) {
	words := metric.Words(written)
	r.closes = r.closes || closingWords.AnyExact(words)
	if split := splitOf(words); split != "" && len(words) <= 2 {
		if len(r.fields) == 0 {
			r.heading = split
		}
		r.carried, r.section = split, split
		return
	}
	r.quantity = written
	if len(r.fields) == 0 {
		r.titles = append(r.titles, written)
	}
}

// verbs are what metric does not take for a split, because no tag is named so.
var verbs = map[string]string{"validating": "val", "evaluating": "val", "validated": "val"}

func splitOf(words []string) string {
	if split := metric.SplitOf(words); split != metric.Unstated || len(words) == 0 {
		return map[metric.Split]string{metric.Validation: "val", metric.Test: "test", metric.Training: "train"}[split]
	}
	return verbs[words[0]]
}

// readNumber gives the number at i its part, and returns the index of the last token that belongs to it.
func (r *reading) readNumber(i int, l label) int {
	number, end := r.tokens[i], i
	if r.spell(i+1, "/1") {
		end = i + 2
	} else if r.at(i+1).lower == "of" && r.at(i+2).is == integer {
		end = i + 2
	}
	if number.is == fractional {
		r.reals++
	}
	stranded := r.stranded
	r.stranded = nil
	switch {
	case number.unit == "%" && r.at(i+1).text == string(markBar):
		r.readLabel(l.words)
	case r.readCounter(i, end, l):
	case r.readCounterAhead(i, l):
		return i + 1
	case r.at(i+1).text == "(" && metric.IsSplitWord(r.at(i+2).lower) && r.at(i+3).text == ")" && len(l.words)+len(stranded) > 0:
		// "Accuracy: 0.9 (train) 0.8 (val)"
		if len(l.words) > 0 {
			stranded = l.words
		}
		r.readValue(i, label{words: append([]string{r.at(i + 2).text}, stranded...), assigned: true})
		r.stranded = stranded
		return i + 3
	case len(l.words) == 0 && len(stranded) > 0 && number.is == fractional:
		return r.readValue(i, label{words: stranded, assigned: true})
	case number.is == integer && number.unit == "" && len(r.fields) == 0 && !rows.IsScore(l.String()) && r.looksCounted(i, end):
		r.readLabel(l.words)
		if r.bare = append(r.bare, number.slot); end > i {
			r.total = r.tokens[end].slot
		}
	case len(l.words) > 0:
		return r.readValue(i, l)
	}
	return end
}

func (r *reading) readLabel(words []string) {
	for _, written := range words {
		r.readWord(written)
	}
}

// looksCounted reports whether an integer with no counter's name stands as counters do: 3/10, [3], [1, 2000], or first.
func (r *reading) looksCounted(i, end int) bool {
	first := !slices.ContainsFunc(r.tokens[:i], func(t token) bool { return t.is == word || t.isNumber() })
	return end > i || first || r.spell(i-1, "[1]") || r.spell(i-1, "[1,1") || r.spell(i-3, "[1,1]") || r.spell(i+1, "[1/1")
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
		if counts == fold {
			r.isTrial = strings.EqualFold(words[len(words)-1], "trial")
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
		case name == "fold", name == "trial":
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
	if timeUnits[number.unit] && metric.Describe(name).Loss {
		// As in "cost 9.1 sec".
		name += " time"
	}
	meaning, words := metric.Describe(name), metric.Words(name)
	measured := number.is == fractional || number.unit == "%"
	f := field{name: name, slot: number.slot, over: absent, mean: absent, named: meaning.Split != metric.Unstated, decoy: meaning.Decoy}
	f.quality = !meaning.Decoy && (meaning.Mode != "" || f.named && meaning.Quantity == "" && measured)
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

func (r *reading) finish(skeleton string) {
	r.title = strings.Join(r.titles, " ")
	r.nameBareCounts()
	r.unlabelled = len(r.fields) == 0 && r.reals > 0 && !r.bar
	r.header = !strings.ContainsAny(skeleton, string([]rune{markInteger, markReal})) &&
		slices.ContainsFunc(r.tokens, func(t token) bool {
			return t.is == word && (metric.Describe(t.text).Loss || rows.Describe(t.text).Role.Counts())
		})
	if slices.ContainsFunc(r.tokens, isSample) || referenceMark().MatchString(skeleton) {
		r.fields = nil
	}
	// "Train loss: 0.3, accuracy: 0.9" often gives the validation's accuracy, unless that is named as well.
	if r.section == "train" && r.heading != "train" {
		for i := range r.fields {
			r.fields[i].split = ""
		}
		r.section = ""
	}
	r.closes = r.closes || len(r.fields) > 0 && r.counter[step] == absent && !r.bar
	r.separateMention()
	r.scores = slices.ContainsFunc(r.fields, func(f field) bool { return f.quality })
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

// referenceMark heads the score that the real data gets, which is not the model's.
var referenceMark = lazy.Regexp(`\[(?i:ground[ _]truth|gt|real)\]`)

// isSample tells the name of an image or a sound, whose score is not the model's.
func isSample(t token) bool {
	return t.is == opaque && slices.ContainsFunc([]string{".png", ".jpg", ".jpeg", ".bmp", ".tif", ".wav", ".gz"}, func(ending string) bool {
		return strings.Contains(t.lower, ending)
	})
}
