package selector

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// Trainer is one row of the table of training programs.
type Trainer struct {
	Name string
	// Also lists other programs that the row covers.
	Also string
	// Tags identify the trainer's log: one of them is enough.
	Tags []string
	// Names are tried in order. The first is the one to look for when only logs are present.
	Names []Convention
	// Expect is the name to look for instead, where the first says too much.
	Expect string
	// Metrics are in order of preference. A tag may hold a *.
	Metrics []Default
	// Companions are files, beside a checkpoint or its log, that are needed to use it.
	Companions []string
	// ClosingEvaluation says that a last evaluation, of reloaded weights, may follow the training.
	ClosingEvaluation bool
	// NamedRun says that the model's name in a file is exactly the name of its log folder.
	NamedRun bool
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
	// Likely says that other programs look the same, so that the log may overrule the ties.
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

// Default is a metric to rank by.
type Default struct {
	Tag   string
	Mode  metric.Mode
	Score Rule
}

// Trainers returns the table, in the order it is tried.
func Trainers() []Trainer { return slices.Clone(trainers) }

// glob matches text against a pattern in which * stands for anything, and nothing else is special.
func glob(pattern, text string) bool {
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

// baseMatches reports whether a file's name fits one of the lower-case patterns.
func baseMatches(patterns []string, file string) bool {
	base := strings.ToLower(path.Base(file))
	return slices.ContainsFunc(patterns, func(pattern string) bool { return glob(pattern, base) })
}

// wrote reports whether a training's log has one of the trainer's tags.
func (t *Trainer) wrote(training *Training) bool {
	return training != nil && slices.ContainsFunc(t.Tags, func(tag string) bool { return training.firstTag(tag) != "" })
}

// defaultFor returns the trainer's entry for a tag.
func (t *Trainer) defaultFor(tag string) (Default, bool) {
	if t != nil {
		for _, d := range t.Metrics {
			if glob(d.Tag, tag) {
				return d, true
			}
		}
	}
	return Default{}, false
}
