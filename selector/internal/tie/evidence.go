package tie

import "github.com/podium-ml/podium/selector/internal/training"

// Tier is how strong a kind of evidence is. A lower one overrules a higher one.
type Tier int

// The tiers.
const (
	// Corrected is the user's word.
	Corrected Tier = iota
	// Own is what a checkpoint says of itself, and a log line that names it.
	Own
	// Twin is the same weights as another file.
	Twin
	Times
	// Logged is values in names, and a logged epoch counter.
	Logged
	Conventional
	// Numbers is how the sets of numbers fit.
	Numbers
	// Habit orders the hypotheses that stand, and removes none.
	Habit
	tiers
)

// decisive is the lead, in bits, by which one tier of evidence rules a hypothesis out: odds of about 30 to 1.
const decisive = 5

// Finding is what one kind of evidence makes of a hypothesis.
type Finding struct {
	Tier Tier
	// Bits is positive for support, and negative for contradiction.
	Bits float64
	// Veto rules the hypothesis out, whatever else stands.
	Veto bool
	// Reason is a value of a type that the evidence's own file declares.
	Reason any
	// Doubt leaves the hypothesis a guess even with no rival, unless another finding confirms it.
	Doubt    Doubt
	Confirms bool
	// Generic says that it bears on the rule only, since any similar log would agree too.
	Generic bool
	// Anonymous says that it would hold as well for the like-named files of another run.
	Anonymous bool
	// KeptBy is the metric that the finding shows the trainer to have kept files by, or nil.
	KeptBy *training.Source
}

// Doubt is why a hypothesis with no rival is still a guess.
type Doubt int

// The doubts.
const (
	NoDoubt Doubt = iota
	// NameAlone is a file placed by a word such as "best".
	NameAlone
	// CountAlone is a pairing of files and evaluations in order, which nothing checks.
	CountAlone
	// Stretched takes the last file for the end of the log.
	Stretched
	// Resumed takes the log for that of a training which went on from an earlier one's files.
	Resumed
	// BeyondLog says that most files lie far past the log's end.
	BeyondLog
	// ValuesNotLogged says that the values in the names are nowhere in the log.
	ValuesNotLogged
	// UnclearNumber says that no sibling shows which number in a name counts.
	UnclearNumber
	// OtherName says that the log is only the nearest, and is named differently.
	OtherName
	// SharedLog says that other checkpoints, which are not of the same model, fit the log as well.
	SharedLog
	// OtherAxis says that the metric was lined up with the series that the names count.
	OtherAxis
)

// IsAboutTheLog reports whether a doubt is whether the files are from this training at all, which no convention settles.
func (d Doubt) IsAboutTheLog() bool {
	return d == BeyondLog || d == ValuesNotLogged || d == OtherName || d == SharedLog
}

// evidence is one kind of it.
type evidence struct {
	tier  Tier
	weigh func(*Case, *Hypothesis) Finding
}

var allEvidence []evidence

// register adds a kind of evidence. Findings of one tier add up, so the order of the files does not matter.
//
//nolint:unparam // The result lets a file call it in a declaration.
func register(tier Tier, weigh func(*Case, *Hypothesis) Finding) struct{} {
	allEvidence = append(allEvidence, evidence{tier, weigh})
	return struct{}{}
}
