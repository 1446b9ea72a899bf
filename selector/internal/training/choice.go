package training

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/series"
)

// Ground is why a metric is the default. A lower one is the better claim.
type Ground int

// The grounds.
const (
	// Shown is what the kept files show that the run chose them by.
	Shown Ground = iota
	// Monitored is what the run says that it chose checkpoints by.
	Monitored
	// Conventional is the trainer's own measure.
	Conventional
	// Inferred is the best judge by the tags' words.
	Inferred
)

// Choice is a default metric.
type Choice struct {
	Source *Source
	// Mode is set where the run or its trainer states it.
	Mode   metric.Mode
	Ground Ground
}

// Compare puts the better claim first.
func (c Choice) Compare(other Choice) int {
	return cmp.Or(cmp.Compare(c.Ground, other.Ground), compareWorth(c.Source, other.Source))
}

// Claim is a hint, from a checkpoint or its name, at what the run monitored.
type Claim struct {
	// Tag may differ from the log's in its spelling, or leave out the split.
	Tag  string
	Mode metric.Mode
	// Record is the best value so far, where the claim is that and does not say of what.
	Record *float64
}

// Choose returns what a training would be ranked by. Claims are given strongest first; the trainer may be nil.
func (t *Training) Choose(row *trainer.Trainer, claims []Claim) (Choice, bool) {
	for _, tier := range [][]Claim{claims, t.ownClaims()} {
		for _, claim := range tier {
			if found, ok := t.honour(claim); ok {
				return found, true
			}
		}
	}
	best := t.judges[0]
	for _, row := range []*trainer.Trainer{row, t.Trainer} {
		if found, ok := t.conventional(row, best); ok {
			return found, true
		}
	}
	return Choice{Source: t.withPeers(best), Ground: Inferred}, !best.Decoy && !best.isFlat()
}

func (t *Training) conventional(row *trainer.Trainer, best *Source) (Choice, bool) {
	if row == nil {
		return Choice{}, false
	}
	for _, d := range row.Metrics {
		matches := slices.DeleteFunc(t.matching(d.Tag), func(s *Source) bool { return s.Decoy || s.IsFact() && !best.IsFact() })
		if len(matches) == 0 || d.Mode == "" {
			continue
		}
		switch source := t.withPeers(slices.MinFunc(matches, CompareJudges)); {
		case source.Split.HeldOut() || !source.Loss:
			return Choice{source, d.Mode, Conventional}, true
		case !best.Split.HeldOut() || best.IsFact():
			// The trainer's training loss does not beat an evaluation that the user added.
			return Choice{source, d.Mode, Inferred}, true
		}
	}
	return Choice{}, false
}

var (
	recordWords = metric.SetOf("best lowest highest")
	// monitorKeys are the settings that name the monitored metric, without their punctuation.
	monitorKeys = metric.SetOf(`monitor monitormetric metricforbestmodel bestcheckpointmetric earlystoppingmetric validationmetric
		metrictomonitor savebest bestmetric metricbest checkpointmetric selectionmetric mainindicator
		considermetric mainmetric primarymetric keymetric validmetric earlystopmetric modelselectionmetric monitorkey mntmetric`)
)

// WithoutRecord returns the metric that a running best such as best_val_acc is of, and whether it is one.
func WithoutRecord(tag string) (string, bool) {
	words := metric.Words(tag)
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return recordWords[word] })
	return strings.Join(rest, "_"), len(rest) < len(words)
}

// ownClaims returns what the logs and configs say was monitored.
func (t *Training) ownClaims() []Claim {
	var states, settings []Claim
	var goals, records []*Source
	for _, run := range t.Runs {
		if run.State != nil && run.State.Best != nil && states == nil {
			states = []Claim{{Record: run.State.Best}}
		}
		for tag := range run.Goals {
			if source := t.byName[tag]; source != nil {
				goals = append(goals, source)
			}
		}
		settings = append(settings, monitorSettings(run.Hyperparameters)...)
	}
	for _, s := range t.Sources {
		if s.Decoy && strings.Contains(s.Quantity, "best") {
			records = append(records, s)
		}
	}
	slices.SortFunc(goals, func(a, b *Source) int { return cmp.Or(CompareJudges(a, b), strings.Compare(a.Tag, b.Tag)) })
	for _, s := range goals {
		states = append(states, Claim{Tag: s.Name, Mode: s.Run.Goals[s.Tag]})
	}
	slices.SortStableFunc(records, CompareJudges)
	for _, s := range records {
		tag, _ := WithoutRecord(s.Tag)
		states = append(states, Claim{Tag: tag, Record: new(s.Curve().Line().Last().Value)})
	}
	return slices.Concat(states, settings, t.improvementClaims())
}

// Records returns the best values that the log states, by which another log of the training shows what was monitored.
func (t *Training) Records() []Claim {
	var records []Claim
	for _, claim := range t.ownClaims() {
		if claim.Record != nil {
			records = append(records, Claim{Record: claim.Record})
		}
	}
	return records
}

func monitorSettings(settings map[string]string) []Claim {
	var claims []Claim
	for key, value := range settings {
		section := key[:strings.LastIndexAny(key, "./")+1]
		if !monitorKeys[strings.Join(metric.Words(key[len(section):]), "")] {
			continue
		}
		claim := Claim{Tag: strings.Trim(value, `+-"' `)}
		// Beside monitor_metric stands monitor_mode, or only mode.
		stated := cmp.Or(settings[strings.TrimSuffix(strings.TrimSuffix(key, "metric"), "_")+"_mode"], settings[section+"mode"])
		if mode := metric.Mode(strings.Trim(stated, `"' `)); mode == metric.Min || mode == metric.Max {
			claim.Mode = mode
		}
		claims = append(claims, claim)
	}
	slices.SortStableFunc(claims, func(a, b Claim) int { return strings.Compare(a.Tag, b.Tag) })
	return claims
}

// honour finds the source that a claim is about. A training metric does not count while an evaluation is logged.
func (t *Training) honour(claim Claim) (Choice, bool) {
	found := Choice{Source: t.byName[claim.Tag], Mode: claim.Mode, Ground: Monitored}
	if meaning := metric.Describe(claim.Tag); (found.Source == nil || !found.Source.Split.HeldOut() && meaning.Split == metric.Unstated) &&
		(meaning.Mode != "" || found.Source == nil && meaning.Quantity != "" && claim.Record == nil) {
		found.Source = cmp.Or(t.closestTo(meaning), found.Source)
	}
	if claim.Record != nil {
		// Of several tags with like words, the value shows which is meant.
		holder, mode := t.holding(*claim.Record)
		// One with many digits shows that even where the words differ, as for an IoU that is kept under best_loss.
		const manyDigits = 1e-5
		if named := found.Source; named == nil || holder != nil && holder != named && named.terms == nil && holder.Split == named.Split &&
			(holder.Mode == named.Mode || series.Rounding(*claim.Record) < manyDigits) {
			found.Source, found.Mode = holder, mode
		}
	}
	s := found.Source
	return found, s != nil && !s.Decoy && !s.isFlat() && (!s.IsFact() || t.judges[0].IsFact()) && (s.IsEvaluation() || s.Reward || !t.judges[0].IsEvaluation() || t.judges[0].IsFact())
}

// closestTo returns the best judge of a quantity, or of one that has all its words, as coco/bbox_mAP has mAP.
func (t *Training) closestTo(meaning metric.Meaning) *Source {
	fits := func(s *Source) bool { return !s.Decoy && (meaning.Split != metric.Training || !s.Split.HeldOut()) }
	if i := slices.IndexFunc(t.byQuantity[meaning.Quantity], fits); i >= 0 {
		return t.byQuantity[meaning.Quantity][i]
	}
	wanted := strings.Fields(meaning.Quantity)
	for _, s := range t.judges {
		if has := strings.Fields(s.Quantity); fits(s) && s.Mode == meaning.Mode && !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(has, word) }) {
			return t.withPeers(s)
		}
	}
	return nil
}

// holding finds the evaluation that has a value as its best at some time, and the direction if that shows it.
func (t *Training) holding(best float64) (*Source, metric.Mode) {
	for _, s := range t.judges {
		if s.Decoy || !s.IsEvaluation() || s.Len() > mostEvaluations {
			continue
		}
		logged, below, above := false, false, false
		for _, part := range s.Series {
			for point := range part.Raw.All() {
				equal := nearly(point.Value, best) || series.RoundsTo(best, point.Value) && s.Run.Format.Traits().Precision < series.Table.Traits().Precision
				logged, below, above = logged || equal, below || !equal && point.Value < best, above || !equal && point.Value > best
			}
		}
		switch {
		case !logged:
			continue
		case s.IsCopy():
			s = cmp.Or(t.original(s), s)
		}
		switch {
		case below == above || s.Mode != "" && !s.Mixed:
			return s, ""
		case below:
			return s, metric.Max
		}
		return s, metric.Min
	}
	return nil, ""
}

// original returns the more precise source that a copy repeats, or nil.
func (t *Training) original(copied *Source) *Source {
	i := slices.IndexFunc(t.byQuantity[copied.Quantity], func(s *Source) bool { return !s.IsCopy() && s.Split.HeldOut() == copied.Split.HeldOut() })
	if i < 0 {
		return nil
	}
	return t.byQuantity[copied.Quantity][i]
}

// withPeers returns the mean of a metric over the validation sets that it is logged for, or the source if there is one.
func (t *Training) withPeers(s *Source) *Source {
	if s.IsCopy() {
		s = cmp.Or(t.original(s), s)
	}
	if !s.Split.HeldOut() && (t.Trainer == nil || !s.IsEvaluation()) || s.terms != nil || s.Mode == "" {
		return s
	}
	patterns := map[string]int{}
	for _, other := range t.judges {
		if other != s && other.Len() == s.Len() && other.Mode == s.Mode && other.Split == s.Split && !other.Decoy && !other.IsCopy() && other.Part == s.Part {
			if pattern, ok := setPattern(s.Tag, other.Tag); ok {
				patterns[pattern]++
			}
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		if mean := t.meanOf(pattern); mean != nil && len(mean.terms) == patterns[pattern]+1 {
			return mean
		}
	}
	return s
}

// OfModel returns the counterpart of a source that is about one of the models which a log covers: the moving
// average, or a stage such as finetune/val_loss. words are the model's name.
func (t *Training) OfModel(s *Source, words []string) *Source {
	if averaged := s.Meaning; slices.Contains(words, "ema") && !s.EMA {
		averaged.EMA = true
		return cmp.Or(t.Like(averaged), s)
	}
	stages := s.Terms()
	if !strings.Contains(s.Tag, "*") {
		stages = t.otherStages(s)
	}
	own := slices.DeleteFunc(stages, func(term *Source) bool {
		return !slices.ContainsFunc(metric.Words(term.Tag), func(word string) bool { return slices.Contains(words, word) })
	})
	if len(own) == 1 {
		return own[0]
	}
	return s
}

// otherStages returns the sources whose tags differ from one only in the section that they start with.
func (t *Training) otherStages(s *Source) []*Source {
	_, rest, sectioned := strings.Cut(s.Tag, "/")
	if !sectioned || metric.SplitOf(metric.Words(rest)) == metric.Unstated {
		return nil
	}
	var stages []*Source
	for _, other := range t.judges {
		if _, theirs, _ := strings.Cut(other.Tag, "/"); theirs == rest && other.Run == s.Run {
			stages = append(stages, other)
		}
	}
	return stages
}

// setPattern returns a pattern for two tags that differ only in the name of a data set.
func setPattern(a, b string) (string, bool) {
	const separators = "/_-. "
	head, tail := 0, 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if strings.ContainsRune(separators, rune(a[i])) {
			head = i + 1
		}
	}
	for i := 1; i <= min(len(a), len(b))-head && a[len(a)-i] == b[len(b)-i]; i++ {
		if strings.ContainsRune(separators, rune(a[len(a)-i])) {
			tail = i
		}
	}
	namesASet := func(tag string) bool {
		middle := tag[head : len(tag)-tail]
		meaning := metric.Describe(middle)
		number := strings.Trim(middle, "0123456789@") == "" && !strings.HasSuffix(tag[:head], "idx_")
		return middle != "" && !number && meaning.Mode == "" && !meaning.Decoy && !meaning.Part && !meaning.EMA && meaning.Split == metric.Unstated && !summaryWords.AnyExact(metric.Words(middle))
	}
	return a[:head] + "*" + a[len(a)-tail:], namesASet(a) && namesASet(b)
}

// summaryWords name a total or a kind of average, not a data set.
var summaryWords = metric.SetOf("total all overall mean avg average macro micro weighted sum norm raw real")
