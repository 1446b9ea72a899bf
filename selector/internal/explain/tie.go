package explain

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Placed says where a decision puts one of its files, and on which evidence.
func Placed(d *tie.Decision, member int, severalLogs bool) string {
	// More evidence than this does not make a sentence more convincing.
	const mostClauses = 2
	a, place := d.Accounts[member], d.Places[member]
	var clauses []string
	for _, finding := range d.Why {
		if finding.Bits <= 0 || len(clauses) == mostClauses || len(clauses) > 0 && (finding.Tier >= tie.Numbers || finding.Tier == tie.Conventional && d.Why[0].Tier == tie.Corrected) {
			continue
		}
		if clause := evidence(d, finding, a, place); clause != "" {
			clauses = append(clauses, clause)
		}
	}
	if clauses == nil {
		clauses = []string{"that is where its " + counterWord(d.Best) + " falls"}
	}
	if slices.ContainsFunc(d.Why, func(f tie.Finding) bool { return f.Tier == tie.Corrected }) && d.Contradicted() {
		clauses[len(clauses)-1] += ", though what the files say of themselves disagrees"
	}
	return fmt.Sprintf("%s is %s%s: %s.", path.Base(a.Path), where(d.Best.Axis, place, severalLogs)+ownAxis(d), rule(d.Best, a), strings.Join(clauses, ", and "))
}

func where(axis *training.Axis, place tie.Place, severalLogs bool) string {
	log := "the log"
	if severalLogs {
		log = logName(axis.Training)
		if place.Branch >= 0 {
			log = logName(axis.LogOf(place.Branch, place.Step))
		}
	}
	switch run := axis.Source.Run; {
	case run.Unnumbered:
		return fmt.Sprintf("entry %d of %s, counting from 0", place.Step, log)
	case run.StepsAreEpochs:
		return fmt.Sprintf("epoch %d of %s", place.Step, log)
	}
	return fmt.Sprintf("step %d of %s", place.Step, log)
}

// ownAxis names the series that a step is counted on, where that is not the default metric's.
func ownAxis(d *tie.Decision) string {
	if d.Best.Axis.SharesSteps(d.Metric.Source.Axis()) {
		return ""
	}
	return ", as " + d.Best.Axis.Source.Tag + " counts"
}

func counterWord(h *tie.Hypothesis) string {
	word := cmp.Or(string(h.Tie.Number), "number")
	if h.Tie.Via == trainer.EpochTag {
		word = string(trainer.Epoch)
	}
	if h.Counter == tie.NoCounter {
		return "name"
	}
	if h.Counter < 0 {
		return "stored " + word
	}
	return word
}

// rule returns how a number leads to the step, in brackets, unless it is the step.
func rule(h *tie.Hypothesis, a *inside.Account) string {
	own := h.TieOf(a)
	if plain := own.Via == trainer.Direct || own.Via == trainer.OrNext; h.Counter == tie.NoCounter || plain && own.Shift+own.Offset == 0 && own.Scale == 0 {
		return ""
	}
	return " (" + own.Of("its "+counterWord(h)) + ")"
}

func evidence(d *tie.Decision, finding tie.Finding, a *inside.Account, place tie.Place) string {
	switch reason := finding.Reason.(type) {
	case tie.YourWord:
		return "you said so"
	case tie.StoredScores:
		return "the score that it holds is the logged " + reason.Source.Tag
	case tie.NameValues:
		return "the value in its name is the logged " + reason.Source.Tag
	case tie.StoredCounter:
		return "it says so inside"
	case tie.Mentioned:
		return "the log announces its save there"
	case tie.SameWeights:
		return fmt.Sprintf("the file called %[1]s has the weights of the one at the %[1]s point", nickname(reason.Nickname))
	case tie.WrittenThen:
		if place.Lag == nil {
			return "the files beside it were saved when their points were logged"
		}
		// Which of two such times is the earlier is down to the clocks.
		if math.Abs(*place.Lag) < 0.05 {
			return "it was saved as that point was logged"
		}
		if *place.Lag < 0 {
			return "it was saved only " + duration(-*place.Lag) + " before that point"
		}
		return "it was saved " + duration(*place.Lag) + " after that point"
	case tie.Convention:
		return "that is how " + reason.Trainer.Name + " names its files"
	case tie.Precedent:
		if reason.OtherRuns {
			return "the other runs of the sweep count so"
		}
		return "the files beside it count so"
	case tie.Nicknamed:
		if d.IsFinal() {
			return "it is called final, and that is the last point"
		}
		return fmt.Sprintf("it is called %[1]s, and that is the %[1]s point", nickname(reason.Nickname))
	case tie.Restored:
		return "it is called final and has other weights than the last save, as when a loop puts its best ones back"
	case tie.SameSettings:
		return "that row has the settings in its name"
	case tie.EndsWithLog:
		return "the time of the last file, against that of the log's own file, fits"
	case tie.FillsStage:
		return fmt.Sprintf("its files end with training %d of those in the log", d.Stage)
	case tie.KeptFiles:
		if reason.Improvements {
			return "the files are exactly the improvements of " + finding.KeptBy.Tag
		}
		return "the files are exactly the best points of " + finding.KeptBy.Tag
	case tie.AlsoLast:
		return "it has the weights of the file called last"
	case tie.LastIsLater:
		return "the file called last has later weights than any of them"
	case tie.NumbersFit:
		if reason.Counted {
			return "the names count as far as there are evaluations"
		}
		return "the numbers in the names fall on logged steps"
	case tie.Usual:
		if d.Best.Counter == tie.NoCounter && d.Nickname == discover.NoNickname {
			if d.AtEnd() {
				return "it has no number, so it is taken for the last save"
			}
			return "it has no number, so it is taken for the best save"
		}
		if len(d.Rivals) == 0 && d.Best.Counter >= 0 {
			return "no other way of counting fits the names to the log"
		}
		if a.Epoch != nil && d.Best.Counter == tie.StoredEpoch {
			return "it says so inside"
		}
		if d.Best.Counter >= 0 {
			return "that is the usual way of counting"
		}
	}
	return ""
}

func nickname(n discover.Nickname) string {
	if n == discover.Best {
		return "best"
	}
	return "last"
}

func duration(seconds float64) string {
	if seconds < 10 {
		return fmt.Sprintf("%.2g s", seconds)
	}
	return fmt.Sprintf("%.0f s", seconds)
}

// Held says that a checkpoint is scored by what it holds.
func Held(a *inside.Account, score *inside.Score) string {
	from := map[inside.Origin]string{inside.InFile: "it says so itself", inside.InName: "its name says so", inside.InLine: "a log gives that beside its name"}[score.Origin]
	return fmt.Sprintf("%s scores %.6g on %s: %s.", path.Base(a.Path), score.Value, score.Tag, from)
}

// Doubt says why a place with no rival is still a guess.
func Doubt(doubt tie.Doubt) string {
	return " This is a guess: " + map[tie.Doubt]string{
		tie.NameAlone:       "only its name says where it lies",
		tie.CountAlone:      "only the order of the evaluations ties the numbers to the log",
		tie.Stretched:       "the log does not say how long an epoch is, so the last file was taken for its end",
		tie.Resumed:         "the names count further than the log, which was taken for that of a resumed training",
		tie.BeyondLog:       "most files lie far beyond the end of the log, so they may be from another training",
		tie.ValuesNotLogged: "the values in the names are not in the log, so the files may be from another training",
		tie.UnclearNumber:   "no sibling shows that the number in the name counts steps",
		tie.OtherName:       "that log is the nearest, but shares no name with the file",
		tie.SharedLog:       "the files of another run or model fit that log as well",
		tie.OtherAxis:       "the metric counts steps differently from the names, and had to be lined up with them",
	}[doubt] + "."
}

// Rival says where else a file may lie, and which checkpoint would then win.
// restarts is by how many that place is later, where it is the same step of the same log.
func Rival(axis *training.Axis, place tie.Place, severalLogs bool, restarts int, own, leader, winner string) string {
	other := where(axis, place, severalLogs)
	switch {
	case place.Miss != tie.NoMiss:
		other = "outside the log"
	case restarts < 0:
		other += " before a restart"
	case restarts > 0:
		other += " after a restart"
	}
	then := "and then " + winner + " would win"
	switch {
	case winner == "":
		then = "and nothing would have a score"
	case winner == own && own == leader:
		then = "and it would still win"
	case winner == leader:
		then = "and " + winner + " would still win"
	}
	return fmt.Sprintf(" This is a guess: it may as well be %s, %s.", other, then)
}

// Challenged says that another checkpoint, whose place is open, could pass a file or fall behind it.
func Challenged(challenger string, leads bool) string {
	if leads {
		return fmt.Sprintf(" Its lead is a guess: the evidence allows another point for %s, which would then win.", challenger)
	}
	return fmt.Sprintf(" Its rank is a guess: the evidence allows another point for %s.", challenger)
}

// Flagged says that a caution makes an entry a guess.
func Flagged(reason Reason) string { return " This is a guess: " + reason.Words() + "." }
