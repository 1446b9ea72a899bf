package selector

import (
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Options is a question. Its zero value asks for the defaults, and for all checkpoints.
type Options struct {
	Metric string      `json:"metric,omitempty"`
	Mode   metric.Mode `json:"mode,omitempty"`
	Score  Rule        `json:"score,omitempty"`
	// Smoothing is the weight for the Smoothed rule.
	Smoothing float64 `json:"smoothing"`
	// Top is how many of each group are chosen; 0 means all.
	Top int `json:"top"`
	// Runs keeps the logs at or below these folders, and their checkpoints.
	Runs []string `json:"runs,omitempty"`
	// Together ranks different models and folds as one group.
	Together bool `json:"together,omitempty"`
	// MostSteps, if not 0, bounds a ranking of steps whatever Top says.
	MostSteps int `json:"-"`
	// Unready holds files that are still being written. Their checkpoints are not offered.
	Unready map[string]bool `json:"-"`
	// Exclude, if set, says why a scored entry may take no rank, or "". The trainer's picks are then not chosen.
	Exclude func(*Entry) string `json:"-"`
	Override
}

// Override is the user's correction of how names are tied to steps. Its zero value changes nothing.
type Override struct {
	// Number is which number in the name to use, from 1.
	Number int    `json:"number,omitempty"`
	Unit   Unit   `json:"unit,omitempty"`
	Offset *int64 `json:"offset,omitempty"`
	// Scale multiplies the number, as 0.5 does where two optimizers each count a step.
	Scale float64 `json:"scale,omitempty"`
	// Log is the name of the training that the files are from.
	Log string `json:"log,omitempty"`
	// At says where an unnumbered file lies: "best" or "last".
	At string `json:"at,omitempty"`
	// Family is the Explanation.Family that the correction is for. If empty, it is for the names that lead without it.
	Family string `json:"family,omitempty"`
	// Template is a name pattern such as {model}_s{step}.pth.
	Template string `json:"template,omitempty"`
}

// Ranking is the answer.
type Ranking struct {
	// Metric is "" where there is nothing to rank by.
	Metric      string
	Mode        metric.Mode
	ModeGuessed bool
	Score       Rule
	// Entries holds every scored checkpoint, best first within each group, the best group first.
	// With logs alone it holds the best steps instead, and StepsOnly is set.
	Entries   []Entry
	StepsOnly bool
	Unscored  []Entry
	// Aliases take no rank: twins of ranked files, resume state, and files such as last.ckpt that nothing places.
	Aliases []Entry
	// Ties say where checkpoints lie and why, the winner first.
	Ties  []Explanation
	Notes []string
	// Unsaved is a step that beats every checkpoint but has no file, or nil.
	Unsaved *Entry
	// Misfit says why the correction fits no checkpoint. The ranking is then the one without it.
	Misfit error
	// Trainings are those that were kept.
	Trainings []*Training
}

// Entry is a checkpoint, or a step that has none.
type Entry struct {
	// Checkpoint is nil for a step without a file; Name is then the name to look for, if one is known.
	Checkpoint *Checkpoint
	Name       string
	// Rank counts from 1 within Group.
	Rank  int
	Group string
	// Training and Source may be nil, and Step too, where the value is only what the checkpoint holds.
	Training *Training
	Source   *Source
	Step     *int64
	// Time is when its point was logged, in the branch that wrote the file, or 0.
	Time  float64
	Value float64
	// Raw is the last single value behind a mean or a smoothed score; Points is how many went into a mean.
	Raw    *float64
	Points int
	// Chosen says that it is in the top, or is the trainer's pick.
	Chosen bool
	// Guess says that its training, its logged point or the metric is open, and that another answer would move it.
	Guess bool
	// Twins are the other checkpoints with the same weights. They share this row.
	Twins []string
	// Broken says that it cannot be loaded, so that it must not be handed over.
	Broken bool
	// Flags are cautions about it; Reason says why it has no rank.
	Flags  []string
	Reason string

	// origin is equal for checkpoints that descend from one start.
	origin origin
	// at is the point that scored it. Its branch is -1 where there is none.
	at training.Occurrence
}

// Explanation says where one checkpoint of a family lies, and on which evidence.
type Explanation struct {
	Sentence string `json:"sentence"`
	Sure     bool   `json:"sure"`
	// Numbers are those in the example name, for choosing another.
	Numbers []string `json:"-"`
	// Family names the checkpoints that it is about, for Override.Family.
	Family string `json:"family"`
	// Rival is the likeliest other reading of a guess, or nil.
	Rival *Rival `json:"rival"`
	// Confirmation is the correction that makes the reading of a guess sure, or nil.
	Confirmation *Override `json:"confirmation"`
}

// Rival is another reading that the evidence allows.
type Rival struct {
	// Winner is the checkpoint that would lead.
	Winner string `json:"winner"`
	// Override is the correction that adopts this reading.
	Override Override `json:"override"`
}
