package selector

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

type (
	// Training is the logs of one training: its train and validation folders, and their copies in other formats.
	Training = training.Training
	// Source is a series as a training sees it.
	Source = training.Source
	// Trainer is one row of the table of training programs.
	Trainer = trainer.Trainer
	// Convention is one way that a trainer names checkpoints.
	Convention = trainer.Convention
	// Default is a metric that a trainer is ranked by.
	Default = trainer.Default
	// Tie is a rule from a number in a name to a logged step.
	Tie = trainer.Tie
	// Via is how a number leads to a logged step.
	Via = trainer.Via
	// Unit is what a number in a name counts.
	Unit = trainer.Unit
	// Rule is how logged points become a checkpoint's score.
	Rule = trainer.Scoring
)

// The units.
const (
	Step  = trainer.Step
	Epoch = trainer.Epoch
)

// The ways of a Tie. Its String method describes each.
const (
	Direct     = trainer.Direct
	EpochTag   = trainer.EpochTag
	Count      = trainer.Count
	TrainCount = trainer.TrainCount
	NextLogged = trainer.NextLogged
	Samples    = trainer.Samples
	OrNext     = trainer.OrNext
)

// The scoring rules, which docs/ranking.md describes.
const (
	Exact    = trainer.Exact
	Mean     = trainer.Mean
	Smoothed = trainer.Smoothed
	Nearest  = trainer.Nearest
)

// Rules lists the scoring rules.
func Rules() []Rule { return []Rule{Exact, Mean, Smoothed, Nearest} }

// Trainers returns the table, in the order it is tried.
func Trainers() []Trainer { return slices.Clone(trainer.All()) }

// HoldsWeights reports whether a file's name is that of a model or a part of one.
func HoldsWeights(base string) bool { return discover.HoldsWeights(base) }

// MayNameARun reports whether a folder is called anything more than checkpoints, weights or the like.
func MayNameARun(base string) bool { return discover.Key(base) != "" }

// NaturalCompare orders text as people do: version_2 comes before version_10.
func NaturalCompare(a, b string) int { return training.NaturalCompare(a, b) }

// Metrics returns the names that the trainings can be ranked by, the best judges first.
func Metrics(trainings []*Training) []*Source {
	seen := map[string]bool{}
	var sources []*Source
	for _, t := range trainings {
		for _, source := range t.Sources {
			if !seen[source.Name] && !source.IsCopy() {
				seen[source.Name] = true
				sources = append(sources, source)
			}
		}
	}
	slices.SortStableFunc(sources, training.CompareJudges)
	return sources
}
