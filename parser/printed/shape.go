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
	// starts says that the line opens a training and names it; heads, that it may.
	starts, heads bool
	// foldWord is what it calls its fold where that is another thing, such as a trial of a search or a subject.
	foldWord string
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
	if s.starts = trainingName().MatchString(skeleton); s.starts {
		return s
	}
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
	s.heads = !s.scores && !s.bar && s.counter[epoch] == absent && headingVerb().MatchString(skeleton)
	return s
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
	case r.countsItsLoss(i, l):
		r.counter[step], r.stepName, r.stepRank, r.opens, r.stranded = number.slot, "step", innerRank, true, l.words
	case len(l.words) > 0:
		return r.readValue(i, l)
	}
	return end
}

func (r *reading) finish(skeleton string) {
	r.title = strings.Join(r.titles, " ")
	r.nameBareCounts()
	// "Subject 2, epoch 5" is of a training. Without the epoch, or after it, the line is about a part of the data.
	if metric.DataUnit(r.foldWord) != "" && r.counter[epoch] < r.counter[fold] {
		r.counter[fold], r.foldWord = absent, ""
	}
	r.unlabelled = len(r.fields) == 0 && r.reals > 0 && !r.bar
	r.header = !strings.ContainsAny(skeleton, string([]rune{markInteger, markReal})) &&
		slices.ContainsFunc(r.tokens, func(t token) bool {
			return t.is == word && (metric.Describe(t.text).Loss || rows.Describe(t.text).Role.Counts())
		})
	r.splitNamesakes()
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

// referenceMark heads the score that the real data gets, which is not the model's.
var referenceMark = lazy.Regexp(`\[(?i:ground[ _]truth|gt|real)\]`)

// isSample tells the name of an image or a sound, whose score is not the model's.
func isSample(t token) bool {
	return t.is == opaque && slices.ContainsFunc([]string{".png", ".jpg", ".jpeg", ".bmp", ".tif", ".wav", ".gz"}, func(ending string) bool {
		return strings.Contains(t.lower, ending)
	})
}
