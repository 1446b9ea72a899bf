// Package trainer is the table of training programs. Every fact about a particular one is in its row.
package trainer

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// Trainer is one row of the table.
type Trainer struct {
	Name string
	// Also lists other programs that the row covers.
	Also string
	// Tags identify the trainer's log: one of them is enough. So is a log folder named LogFolder.
	Tags      []string
	LogFolder string
	// Names are tried in order. The first is the one to look for when only logs are present.
	Names []Convention
	// Expect is the name to look for instead, where the first says too much.
	Expect string
	// SavesOffLog says that saves seldom fall on logged steps, so that a step alone gives no name.
	SavesOffLog bool
	// Bare is where a file with only the model's name lies, if the trainer writes one: AtEnd or AtBest.
	Bare Via
	// Placeholders are stems whose number is no step, since they stand for the start or for the newest save.
	Placeholders []string
	// NamedRun says that the model's name in a file is exactly the name of its log folder.
	NamedRun bool

	// Metrics are in order of preference. A tag may hold a *.
	Metrics []Default
	// Blends are measures that the trainer chooses by and does not log. The first whose terms are logged counts.
	Blends []Blend
	// EpochTag says which epoch a step is in, where that tag is not called "epoch".
	EpochTag string
	// ClosingEvaluation says that a last evaluation, of other weights or data, may follow the training.
	ClosingEvaluation bool

	// Markers are files that prove a folder to be one saved model.
	Markers []string
	// StateFiles say something of a checkpoint. They lie inside it, or at these paths from its folder.
	StateFiles []string
	// Resume lists what a checkpoint holds only so that training can go on.
	Resume []Resume
	// Companions are files, beside a checkpoint or its log, that are needed to use it.
	Companions []string
}

// Convention is one way that a trainer names checkpoints.
type Convention struct {
	// Template has {model}, {step}, {epoch} and {value} for the parts of a name, and * for anything.
	// It ends in / for a folder.
	Template string
	// Ties lead from a number in the name to the logged step. Later ones cover other releases and set-ups.
	Ties []Tie
	// Distinct says that no other program names files so, which makes the trainer's tags unnecessary.
	Distinct bool
	// Likely says that other programs look the same, so that the ties are only a habit.
	Likely bool
	// Counter says that consecutive numbers count saves, not steps.
	Counter bool
	// State says that the file serves only to resume.
	State bool
	// Value describes the {value} in a name.
	Value Default
	// Marker is a file that the folder must hold.
	Marker string
}

// Scoring is how logged points become a checkpoint's score.
type Scoring string

// The scoring rules.
const (
	// Exact takes the value at the checkpoint's own step.
	Exact Scoring = "exact"
	// Mean averages the points since the previous checkpoint, over one usual save interval at most.
	Mean Scoring = "mean"
	// Smoothed takes TensorBoard's moving average at the step.
	Smoothed Scoring = "smoothed"
	// Nearest takes the last point at or before the step, within one save or logging interval.
	Nearest Scoring = "nearest"
)

// Default is a metric to rank by.
type Default struct {
	Tag   string
	Mode  metric.Mode
	Score Scoring
}

// Blend is a weighted sum of tags.
type Blend struct {
	Name  string
	Terms []Term
}

// Term is one tag of a Blend.
type Term struct {
	Tag    string
	Weight float64
}

// Resume is a lower-case pattern for a file of resume state or, if it ends in /, for a folder of it.
type Resume struct {
	Pattern string
	// With and Unless are patterns for another file that the checkpoint must hold, or must not.
	With, Unless string
	// Own says that only this trainer's checkpoints are meant, since others use the name for a model.
	Own bool
}

// All returns the table, in the order it is tried. Callers must not change it.
func All() []Trainer { return table }

// DefaultFor returns the trainer's entry for a tag. The trainer may be nil.
func (t *Trainer) DefaultFor(tag string) (Default, bool) {
	if t != nil {
		for _, d := range t.Metrics {
			if Glob(d.Tag, tag) {
				return d, true
			}
		}
	}
	return Default{}, false
}

// Gather returns what all rows list in one field.
func Gather[T any](field func(*Trainer) []T) []T {
	var all []T
	for i := range table {
		all = append(all, field(&table[i])...)
	}
	return all
}

// Glob matches text against a pattern in which * stands for anything, and nothing else is special.
func Glob(pattern, text string) bool {
	head, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}

// BaseMatches reports whether a file's name fits one of the lower-case patterns.
func BaseMatches(patterns []string, file string) bool {
	base := strings.ToLower(path.Base(file))
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Glob(pattern, base) })
}
