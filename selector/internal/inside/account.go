// Package inside gathers what each checkpoint says of itself: in its contents, in its name, in a state file beside
// it, and in log lines that name it.
package inside

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// Account is what is known of one checkpoint, apart from any log's curves.
type Account struct {
	*discover.Checkpoint
	// Looked says that its contents were seen.
	Looked bool
	// Step and Epoch are as it stores them.
	Step, Epoch *int64
	// History is the log stored in it, if any. Step is then on that log's axis.
	History *series.Run
	// Scores are its own. Records are the best so far, which an earlier checkpoint may have set.
	Scores, Records []Score
	// Curves are the lists that it stores, whose last entries are among Scores.
	Curves  map[string][]float64
	Monitor training.Claim
	// Modified is its file's time, and Started the time that it gives for its training's start, in seconds or 0.
	Modified, Started float64
	Digest, Layout    weights.Digest
	Content           weights.Content
	// Size is that of its first file of weights.
	Size int64
	// Target is the path that it is a link to, or "".
	Target string
	// Flaw is what is wrong with the file FlawIn. Lacks is a file that an index names and that is not there.
	Flaw          weights.Flaw
	FlawIn, Lacks string
}

// Origin is where a score was found.
type Origin int

// The origins.
const (
	InFile Origin = iota
	InName
	InLine
)

// UnlabelledValue names the metric of files that hold a value without saying which.
const UnlabelledValue = "value in name"

// Score is one measure of a checkpoint.
type Score struct {
	Tag string
	metric.Meaning
	Value float64
	// Rounding is how far off the value may be, from how it was written.
	Rounding float64
	Origin   Origin
	// Record says that it is the best so far, taken for a best file's own.
	Record bool
}

// isInitial reports whether a record is the value that a loop starts with, which any score beats.
func (s *Score) isInitial() bool {
	const huge = 999
	return !series.Finite(s.Value) || s.Value == math.Trunc(s.Value) && (math.Abs(s.Value) >= huge || s.Value <= 0 && s.Mode == metric.Max)
}

// Score returns the checkpoint's own measure with a meaning, or nil.
func (a *Account) Score(meaning metric.Meaning) *Score { return find(a.Scores, meaning) }

func find(scores []Score, meaning metric.Meaning) *Score {
	for i := range scores {
		if s := &scores[i]; s.Quantity == meaning.Quantity && s.Split == meaning.Split && s.EMA == meaning.EMA {
			return s
		}
	}
	return nil
}

// Differs reports whether another checkpoint, which may be nil, is known to hold other weights of the same model.
func (a *Account) Differs(other *Account) bool {
	return other != nil && a.Digest != 0 && other.Digest != 0 && a.Digest != other.Digest && a.Layout == other.Layout
}

// Rounds returns the length of the longest stored curve of an evaluation, which counts the epochs done, or 0.
func (a *Account) Rounds() int {
	rounds := 0
	for _, curve := range a.Curves {
		rounds = max(rounds, len(curve))
	}
	return rounds
}

// add keeps a score, unless it is bookkeeping or one with its meaning is there.
func (r *Reader) add(a *Account, score Score) {
	tag := r.tagOf(score.Tag, a.Monitor.Tag)
	score.Tag, score.Meaning = tag.name, tag.Meaning
	measures := score.Mode != "" || tag.record && score.Value != math.Trunc(score.Value) || score.Split.HeldOut() || score.Tag == a.Monitor.Tag || score.Quantity == "metric" || score.Origin == InName
	list := &a.Scores
	if tag.record {
		list = &a.Records
	}
	if measures && !score.Decoy && find(*list, score.Meaning) == nil {
		*list = append(*list, score)
	}
}

// storedTag is a key of a checkpoint, read as a metric.
type storedTag struct {
	name string
	metric.Meaning
	record bool
}

func (r *Reader) tagOf(key, monitor string) storedTag {
	tag, known := r.tags[key]
	if !known {
		tag.name = key
		if rest, isRecord := training.WithoutRecord(key); isRecord {
			tag.name, tag.record = rest, true
		} else if words := metric.Words(key); len(words) > 1 && metric.Mode(words[0]) == metric.Describe(key).Mode {
			// As in min_val_loss and max_acc.
			tag.name, tag.record = strings.Join(words[1:], "_"), true
		}
		tag.Meaning = metric.Describe(tag.name)
		r.tags[key] = tag
	}
	if monitor != "" && (tag.Quantity == "metric" || tag.Quantity == "score") {
		named := r.tagOf(monitor, "")
		tag.name, tag.Meaning = named.name, named.Meaning
	}
	return tag
}

func (r *Reader) addFacts(a *Account, facts *weights.Facts, nickname discover.Nickname) {
	if a.Step == nil {
		a.Step = facts.Step
	}
	if a.Epoch == nil {
		a.Epoch = facts.Epoch
	}
	if !facts.Started.IsZero() {
		a.Started = float64(facts.Started.UnixMicro()) / 1e6
	}
	if !facts.Saved.IsZero() {
		// No copy changes this.
		a.Modified = float64(facts.Saved.UnixMicro()) / 1e6
	}
	if a.Monitor.Tag == "" {
		a.Monitor = training.Claim{Tag: facts.Monitor, Mode: facts.Mode}
	}
	// The shortest key goes first, so that val_loss stands before metrics/val_loss.
	byLength := func(a, b string) int { return 2*(len(a)-len(b)) + strings.Compare(a, b) }
	for _, key := range slices.SortedFunc(maps.Keys(facts.Values), byLength) {
		r.add(a, Score{Tag: key, Value: facts.Values[key]})
	}
	curves := r.curvesIn(a, facts)
	// A best file whose curves end on no record was saved after the training, from weights that were kept aside.
	reloaded := nickname == discover.Best && !slices.ContainsFunc(curves, func(key string) bool {
		curve, tag := facts.Histories[key], r.tagOf(key, "")
		return (tag.Split != metric.Training || len(curves) == 1) && curve[len(curve)-1] == extreme(curve, tag.Mode)
	})
	for _, key := range curves {
		curve := facts.Histories[key]
		if reloaded {
			r.add(a, Score{Tag: "best_" + key, Value: extreme(curve, r.tagOf(key, "").Mode)})
			continue
		}
		if a.Curves == nil {
			a.Curves = map[string][]float64{}
		}
		a.Curves[key] = curve
		r.add(a, Score{Tag: key, Value: curve[len(curve)-1]})
	}
}

// listWords mark a list that runs over something other than epochs.
var listWords = metric.SetOf("class classes per cls fold folds batch batches step steps iter")

// curvesIn returns the keys of the lists that have one score an epoch.
func (r *Reader) curvesIn(a *Account, facts *weights.Facts) []string {
	var keys []string
	for key, curve := range facts.Histories {
		tag := r.tagOf(key, "")
		perBatch := a.Epoch != nil && int64(len(curve)) > 2*(*a.Epoch+1)
		if len(curve) > 0 && tag.Mode != "" && !tag.Decoy && !tag.record && !perBatch && !listWords.AnyExact(strings.Fields(tag.Quantity)) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func extreme(values []float64, mode metric.Mode) float64 {
	best := math.NaN()
	for _, value := range values {
		if series.Finite(value) && (math.IsNaN(best) || mode.Better(value, best)) {
			best = value
		}
	}
	return best
}

// addHistory takes the step and the evaluations at that step from the log that a checkpoint holds.
func (r *Reader) addHistory(a *Account, run *series.Run) {
	if a.History = run; run.State == nil || run.State.Step < 0 {
		return
	}
	a.Step = &run.State.Step
	for _, s := range run.Series {
		// The first value at the step is the checkpoint's; a later one is a closing evaluation.
		if at := s.Raw.Search(func(p series.Point) bool { return p.Step >= *a.Step }); at < s.Raw.Len() && s.Raw.At(at).Step == *a.Step && r.tagOf(s.Tag, "").Split.HeldOut() {
			r.add(a, Score{Tag: s.Tag, Value: s.Raw.At(at).Value})
		}
	}
}

func (r *Reader) addName(a *Account, f *discover.Family) {
	for i, slot := range f.Values {
		number := &a.Name.Numbers[slot]
		score := Score{Tag: r.labelOf(f, slot), Value: number.Value, Rounding: 0.5 * math.Pow10(-number.Decimals), Origin: InName}
		if score.Tag == "" && i == 0 {
			score.Tag = UnlabelledValue
		}
		if score.Tag != "" {
			r.add(a, score)
		}
	}
}

// labelOf returns the metric that a value in a family's names is labelled with, by its name or by its trainer.
func (r *Reader) labelOf(f *discover.Family, slot int) string {
	for _, m := range f.Matches {
		if m.Convention.Distinct && m.Convention.Value.Tag != "" {
			return m.Convention.Value.Tag
		}
	}
	number := &f.First().Numbers[slot]
	label, known := r.labels[number.Label]
	if !known {
		// The value beside "best" in a name is the file's own.
		if label = number.MetricLabel(); strings.Contains(strings.ToLower(label), "best") {
			label, _ = training.WithoutRecord(label)
		}
		r.labels[number.Label] = label
	}
	return label
}
