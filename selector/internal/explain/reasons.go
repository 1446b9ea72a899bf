// Package explain turns typed findings into sentences. Nothing else in the selector makes or reads one.
// They go into manifests, so they hold tags and relative paths, and no other text of the user's.
package explain

import (
	"fmt"
	"path"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/score"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/weights"
)

// Reason is why a checkpoint has no rank, or a caution about one that has.
type Reason interface{ Words() string }

// Plain is a reason with no particulars.
type Plain int

// The plain reasons.
const (
	StillWritten Plain = iota
	NoStep
	OtherModel
	Blend
	OnlyRecord
	NoOwnScore
	TrainersPick
	OnlyModel
	Abandoned
	OtherTraining
	AfterNaN
	WithinNoise
	LoggedTwice
	OlderThanLog
	NearestPoint
	FirstToHoldRecord
	OwnScoreOnly
	EmptyFile
	LFSPointer
	NameAlone
	LastIsBest
)

var plain = map[Plain]string{
	StillWritten:      "it is still being written",
	NoStep:            "nothing says at which step it was saved",
	OtherModel:        "nothing ties it to a step, and its name is not that of the model which was trained",
	Blend:             "an average or a merge, which no logged step stands for",
	OnlyRecord:        "it holds only the best score so far, which an earlier checkpoint set",
	NoOwnScore:        "it holds no score, unlike the files beside it",
	TrainersPick:      "the trainer's pick, by its own measure; nothing says at which step it was saved",
	OnlyModel:         "the only model here",
	Abandoned:         "from a branch that was abandoned at a restart",
	OtherTraining:     "from an earlier training than the last",
	AfterNaN:          "the loss became NaN before this step",
	WithinNoise:       "within the noise of the leader",
	LoggedTwice:       "its step was logged more than once, and the file may be from an earlier time",
	OlderThanLog:      "the file seems older than the log, so it may be from another training",
	NearestPoint:      "no checkpoint lies on an evaluation, so it takes the nearest one",
	FirstToHoldRecord: "scored by the best so far that it holds, which an unsaved epoch may have set",
	OwnScoreOnly:      "not in the log, and scored by what it holds",
	EmptyFile:         "its weights file is empty",
	LFSPointer:        "only a Git LFS pointer, not the weights",
	NameAlone:         "only its name says at which step it was saved",
	LastIsBest:        "going by its name it is from the last step, which beats every ranked file",
}

// Words implements Reason.
func (p Plain) Words() string { return plain[p] }

// Excluded is the asker's own reason to leave a checkpoint out.
type Excluded string

// Words implements Reason.
func (e Excluded) Words() string { return string(e) }

// Role is a checkpoint that does not compete.
type Role discover.Role

// Words implements Reason.
func (r Role) Words() string {
	return map[discover.Role]string{
		discover.Placeholder: "a copy of the newest weights, or the starting point",
		discover.State:       "resume state, not a model to use",
		discover.Foreign:     "not from this training: pretrained or older weights, or data",
		discover.Handover:    "Podium's own output",
	}[discover.Role(r)]
}

// Broken is a checkpoint that cannot be loaded.
type Broken struct{ *inside.Account }

// Words implements Reason.
func (b Broken) Words() string {
	file := "it"
	if b.FlawIn != b.Path {
		file = strings.TrimPrefix(b.FlawIn, b.Path+"/")
	}
	switch {
	case b.Defect == discover.Unfinished:
		return "broken: its save did not finish"
	case b.Defect == discover.MissingShard, b.Lacks != "":
		return "broken: one of its shards is missing"
	case b.Defect == discover.NoModel:
		return "broken: it holds resume state, and no model"
	case b.Flaw == weights.Dangling:
		return "broken: " + file + " is a link to a file that does not exist"
	case b.Flaw == weights.Empty:
		return "broken: " + file + " is empty, or is still being written"
	}
	return "broken: " + file + " is cut short, or is still being written"
}

// Twin is a checkpoint that shares another's row.
type Twin struct {
	Of string
	// Compared says that the tensors were compared; Presumed that only its name places it there.
	Compared, Presumed bool
}

// Words implements Reason.
func (t Twin) Words() string {
	switch {
	case t.Compared:
		return "the same weights as " + t.Of
	case t.Presumed:
		return "going by its name, saved at the same step as " + t.Of
	}
	return "saved at the same step as " + t.Of
}

// MayBeBeaten is a leader beside a file that has no rank and may be better.
type MayBeBeaten struct{ By string }

// Words implements Reason.
func (m MayBeBeaten) Words() string { return m.By + " has no score of its own here, and may be better" }

// KeptAnother is a leader beside the file that its run calls the best.
type KeptAnother struct{ File string }

// Words implements Reason.
func (k KeptAnother) Words() string {
	return "the run itself kept " + k.File + " as its best, perhaps by a measure that is not logged"
}

// OtherMetric is a ranking by a training loss, beside a tag that may be an evaluation.
type OtherMetric struct{ Tag string }

// Words implements Reason.
func (o OtherMetric) Words() string {
	return o.Tag + " may be the metric to rank by, but its name does not say what it is"
}

// NoLog is a family that no log stands for.
type NoLog struct{ *join.Family }

// Words implements Reason.
func (n NoLog) Words() string {
	switch n.Lack {
	case join.NoLogs:
		return "there is no log with scalars, and it holds no score"
	case join.NoClue:
		return "several trainings fit it equally, and nothing says which wrote it; name its log to settle that"
	case join.Contradicted:
		return fmt.Sprintf("what it says of itself is not in %s, so it is from another training", logName(n.Log))
	case join.Taken:
		return fmt.Sprintf("%s is the log of other files", logName(n.Log))
	case join.NoFit:
		if !n.Counts() {
			return NoStep.Words()
		}
		if len(n.Matches) > 0 && n.Matches[0].Convention.Counter {
			return "its number counts saves, not steps, and the log does not say when each was made"
		}
		return "no number in its name fits the logged steps"
	default:
		if n.Offers.Wanted != "" {
			return "no log folder is named " + n.Offers.Wanted
		}
		return "no log is known to be its own"
	}
}

func logName(t *training.Training) string {
	if t.Name == "." {
		return "the log"
	}
	return t.Name
}

// NoMetric is a log without the metric or, with no log, a checkpoint.
type NoMetric struct {
	Log    *training.Training
	Metric string
}

// Words implements Reason.
func (n NoMetric) Words() string {
	if n.Log == nil {
		return "it holds no " + n.Metric + ", and no log is known to be its own"
	}
	if n.Metric == "" {
		return logName(n.Log) + " has no metric to rank by"
	}
	return fmt.Sprintf("%s has no %s", logName(n.Log), n.Metric)
}

// Misplaced is a file that its family's rule does not put on the log.
type Misplaced struct {
	tie.Place
	*inside.Account
}

// Words implements Reason.
func (m Misplaced) Words() string {
	switch m.Miss {
	case tie.WrongEpoch:
		return fmt.Sprintf("the log has step %d in another epoch, so it is from another training", m.Place.Step)
	case tie.WrongScore:
		return fmt.Sprintf("it says %.6g but %s is %.6g at step %d, so it is from another training", m.Score(m.Place.Differs.Score).Value, m.Place.Differs.Source.Tag, m.Logged, m.Place.Step)
	case tie.WrongTime:
		return "it was written before the log began, so it is from another training"
	case tie.MidEpoch:
		return "it was saved in the middle of an epoch, where nothing was measured"
	case tie.NoEarlierTraining:
		return "a later file took its name, and the log has no earlier training"
	default:
		return "the log does not reach its number"
	}
}

// Gap is a step with no score.
type Gap struct {
	score.Result
	Axis *training.Axis
	Step int64
}

// Words implements Reason.
func (g Gap) Words() string {
	switch tag := g.Axis.Source.Tag; g.Gap {
	case score.PastTheEnd:
		return fmt.Sprintf("%s ends at step %d, before step %d", tag, g.Axis.Curve.LastStep(), g.Step)
	case score.EmptyWindow:
		return fmt.Sprintf("%s was not logged between the previous checkpoint and step %d", tag, g.Step)
	case score.NotFinite:
		return fmt.Sprintf("%s is %v, or a placeholder, at step %d", tag, g.Value, g.Step)
	default:
		return fmt.Sprintf("%s was not logged at step %d", tag, g.Step)
	}
}

// OtherAxis is a file whose place cannot be carried over to the metric.
type OtherAxis struct{ Tag string }

// Words implements Reason.
func (o OtherAxis) Words() string {
	return o.Tag + " counts steps differently, and has no point at the time of this checkpoint"
}

// NotANumber is a stored score that cannot win.
type NotANumber struct{ *inside.Score }

// Words implements Reason.
func (n NotANumber) Words() string {
	return fmt.Sprintf("the %s that it holds is %v", path.Base(n.Tag), n.Value)
}
