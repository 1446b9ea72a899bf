package training

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// demerits lists what counts against a source as a judge of models, the gravest first.
type demerits struct {
	// worth is about the metric itself, and choice only settles among one run's tags.
	worth  [11]byte
	choice [8]byte
}

// perBatch is the length from which a curve that does not name its data is taken for the training batches'.
const perBatch = 1500

var (
	discriminatorWords = metric.SetOf("d disc discriminator dis netd errd")
	// wholeWords say that a value covers all terms or classes.
	wholeWords = metric.SetOf("total mean avg average overall macro")
	// averageWords say that a value covers many episodes already.
	averageWords = metric.SetOf("mean avg average running moving smoothed")
	// classMeanWords are the means over all classes by which detection and segmentation are judged.
	classMeanWords = metric.SetOf("map miou")
)

// CompareJudges orders sources by how well they can judge a model.
func CompareJudges(a, b *Source) int {
	return cmp.Or(compareWorth(a, b), bytes.Compare(a.demerits.choice[:], b.demerits.choice[:]))
}

func compareWorth(a, b *Source) int { return bytes.Compare(a.demerits.worth[:], b.demerits.worth[:]) }

func (t *Training) rankJudges() {
	t.explainTotals()
	t.explainRisingLosses()
	t.explainGameScores()
	t.explainSummaries()
	adversarial := slices.ContainsFunc(t.Sources, func(s *Source) bool { return s.Loss && discriminatorWords.AnyExact(strings.Fields(s.Quantity)) })
	densest := 0
	for _, s := range t.Sources {
		if s.Mode != "" {
			densest = max(densest, s.Len())
		}
	}
	for _, s := range t.Sources {
		s.assess(adversarial, !adversarial && s.looksHeldOut(densest))
		named := t.Trainer != nil && s.Tag == t.Trainer.EpochTag
		if named || s.Quantity == "epoch" || s.PerEpoch && s.Quantity == "current" {
			if t.epochs == nil || named || s.Len() > t.epochs.Len() {
				t.epochs = s
			}
		}
	}
	t.judges = slices.SortedStableFunc(slices.Values(t.Sources), CompareJudges)
	t.byQuantity = byQuantity(t.judges)
	if i := slices.IndexFunc(t.judges, func(s *Source) bool { return s.Loss && !s.Decoy && !s.Split.HeldOut() && s.Len() > 1 }); i >= 0 {
		t.loss = t.judges[i]
	}
}

// explainTotals takes a bare "total" for a loss where measures that fall are logged with it, and those for its terms.
func (t *Training) explainTotals() {
	for _, total := range t.Sources {
		if total.Quantity != "total" {
			continue
		}
		for _, s := range t.Sources {
			if s != total && s.Mode != "" && s.Quantity != "loss" && s.Split == total.Split && s.Len() == total.Len() && trend(s.Curve().Line()) == metric.Min {
				total.Mode, total.Loss, s.Part = metric.Min, true, true
			}
		}
	}
}

// explainRisingLosses takes a score that is filed under a loss, as loss/IoU is, for a score where it goes up.
func (t *Training) explainRisingLosses() {
	for _, s := range t.Sources {
		if s.Loss && s.Mixed && s.Len() >= fewestToTell && trend(s.Curve().Line()) == metric.Max {
			s.Loss, s.Mode = false, metric.Max
		}
	}
}

// explainGameScores takes a bare "score" for an episode's reward where it comes in whole points, or is logged beside
// its own average or a rate of exploration.
func (t *Training) explainGameScores() {
	// A training has more episodes than this, and seldom as many epochs.
	const fewestEpisodes = 100
	var scores []*Source
	explores := false
	for _, s := range t.Sources {
		explores = explores || s.Quantity == "epsilon" || s.Quantity == "eps"
		if before, found := strings.CutSuffix(s.Quantity, "score"); found && !s.Split.HeldOut() && s.Len() >= fewestEpisodes && (before == "" || averageWords[strings.TrimSpace(before)]) {
			scores = append(scores, s)
		}
	}
	for _, s := range scores {
		s.Reward = explores || len(scores) > 1 || s.isWhole()
	}
}

// explainSummaries takes a record such as best_val_f1 for the score itself, where a training left only one row of results.
func (t *Training) explainSummaries() {
	if slices.ContainsFunc(t.Sources, func(s *Source) bool { return s.Len() > 1 || !s.Run.Unnumbered }) {
		return
	}
	for _, s := range t.Sources {
		if !s.Decoy || s.Mode == "" {
			continue
		}
		if plain, isRecord := WithoutRecord(s.Tag); isRecord {
			s.Meaning = metric.Describe(plain)
		}
	}
}

func byQuantity(judges []*Source) map[string][]*Source {
	index := make(map[string][]*Source, len(judges))
	for _, s := range judges {
		index[s.Quantity] = append(index[s.Quantity], s)
	}
	return index
}

func (s *Source) assess(adversarial, looksHeldOut bool) {
	split := s.Split
	if looksHeldOut {
		split = metric.Test
	}
	flag := func(against bool) byte { return byte(FalseFirst(against, false)) }
	// A tag that names only its split is some loss or score.
	words, unknown := strings.Fields(s.Quantity), s.Mode == "" && s.Quantity != ""
	s.demerits.worth = [...]byte{
		flag(s.Decoy), flag(s.isFlat() || s.isCounter()), flag(s.IsFact()),
		flag(unknown && !split.HeldOut() && (adversarial || !s.looksLikeAScore())),
		// A GAN's losses measure a contest, not its output.
		flag(adversarial && (s.Loss || s.Part)),
		byte(min(split, metric.Unstated)),
		// In reinforcement learning, a training loss says nothing of how good the policy is.
		flag(!s.Reward || s.Split.HeldOut()), flag(s.Part || unknown && split.HeldOut()), flag(s.EMA),
		// Beside a plain loss, which is the training's, a plain accuracy is mostly an evaluation.
		flag(!s.IsEvaluation()), flag(unknown || s.Mixed),
	}
	s.demerits.choice = [...]byte{
		byte(s.Split), flag(!s.Loss),
		// One episode's reward is mostly luck, and an unknown word beside a total is one of its terms.
		flag((s.Reward || unknown) && !wholeWords.AnyExact(words)),
		flag(len(words) > 1 && !wholeWords.AnyExact(words)), byte(min(max(len(words), 1), 255)), flag(!s.PerEpoch), flag(!classMeanWords.AnyExact(words)),
		// Beside a validation, people also evaluate on the training data.
		flag(strings.Contains(s.Tag, "eval")),
	}
}

// Direction returns which way a source improves by its words or else by its trend, and whether that is a guess.
func (s *Source) Direction(row *trainer.Trainer) (mode metric.Mode, guessed bool) {
	if goal := s.Run.Goals[s.Tag]; goal != "" {
		return goal, false
	}
	for _, row := range []*trainer.Trainer{row, s.training.Trainer} {
		if d, ok := row.DefaultFor(s.Tag); ok && d.Mode != "" && (s.Mode == "" || s.Mixed) {
			return d.Mode, false
		}
	}
	line := s.Axis().Curve.Line()
	switch {
	case s.Negated && line.Last().Value > 0:
		// A loss that was negated would be below 0, so this is a loss on negative examples.
		return s.Mode.Opposite(), true
	case s.Reward && s.Mode == metric.Max && fallsThroughout(line):
		// People log a cost under this name too.
		return metric.Min, true
	case s.Mode != "" && !s.Mixed:
		return s.Mode, false
	case s.Mode != "" && line.Len() < 2:
		return s.Mode, true
	}
	return trend(line), true
}

// Scoring says how a source scores checkpoints: an evaluation at its own step, a noisy training value by its mean.
func (s *Source) Scoring(row *trainer.Trainer, checkpoints int) trainer.Scoring {
	for _, row := range []*trainer.Trainer{row, s.training.Trainer} {
		if d, ok := row.DefaultFor(s.Tag); ok && d.Score != "" {
			return d.Score
		}
	}
	// Fewer points than this for each checkpoint are evaluations, not batches.
	const batchesPerSave, episodesPerSave = 20, 10
	switch {
	case s.Split.HeldOut(), s.PerEpoch, s.stored:
		return trainer.Exact
	case s.Split == metric.Training, s.Loss:
		return trainer.Mean
	case s.Reward && checkpoints > 1 && s.Axis().Len() >= episodesPerSave*checkpoints && !averageWords.AnyExact(strings.Fields(s.Quantity)):
		// One episode's reward is mostly luck.
		return trainer.Mean
	}
	dense := !slices.ContainsFunc(s.training.Sources, func(other *Source) bool { return other.Len() > 2*s.Len() })
	if dense && s.Axis().Len() > batchesPerSave*max(checkpoints, 10) && !s.Run.StepsAreEpochs {
		return trainer.Mean
	}
	return trainer.Exact
}
