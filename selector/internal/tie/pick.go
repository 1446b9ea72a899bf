package tie

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Pick returns the metric that the trainer kept its files by, where the place of a best file, the set of files
// or the scores that they hold show that to be another than the default.
func (d *Decision) Pick() (training.Choice, bool) {
	i := slices.IndexFunc(d.Why, func(f Finding) bool { return f.KeptBy != nil })
	// A file that is called best is put on another metric's best point only where it cannot be on the default's.
	displaced := i >= 0 && d.Doubt == NameAlone && d.Why[i].KeptBy != d.anchor().Source
	if i < 0 || !displaced && (len(d.Rivals) > 0 || d.Doubt != NoDoubt) {
		return d.pickByScores()
	}
	pick := training.Choice{Source: d.Why[i].KeptBy, Ground: training.Monitored}
	switch {
	case d.Metric.Ground == training.Inferred:
	case d.Metric.Ground == training.Monitored && (strings.Contains(pick.Source.Quantity, d.Metric.Source.Quantity) || d.Why[i].Reason == KeptFiles{Improvements: true}):
		// A key such as best_acc leaves open which accuracy, and names may hold another metric than the one that is monitored.
		pick.Ground = training.Shown
	default:
		return training.Choice{}, false
	}
	if pick.Source.Mode == "" && d.Best.Counter != NoCounter {
		// That the file lies at one end of the values shows which end is the better.
		pick.Mode, _ = pick.Source.Direction(d.Trainer)
	}
	return pick, pick.Source != d.anchor().Source || pick.Mode != ""
}

// pickByScores takes the evaluation whose values the files hold, since a loop saves what it goes by.
func (d *Decision) pickByScores() (training.Choice, bool) {
	usual := d.Metric.Source
	held := slices.DeleteFunc(slices.Clone(d.bound), func(b Binding) bool {
		s := b.Source
		// A loop may put a loss that names no data in its names, and still have measured it on the validation set.
		mayEvaluate := s.IsEvaluation() || b.Origin == inside.InName && s.Split == metric.Unstated && !usual.IsEvaluation()
		return b.Agreeing < 2 || b.Differing > 0 || s.Decoy || !mayEvaluate || usual.Split.HeldOut() && !s.Split.HeldOut() || cmp.Or(s.Mode, b.Score.Mode) == ""
	})
	if len(held) == 0 || d.Metric.Ground != training.Inferred && usual.Split.HeldOut() {
		return training.Choice{}, false
	}
	b := slices.MinFunc(held, func(a, b Binding) int { return training.CompareJudges(a.Source, b.Source) })
	pick := training.Choice{Source: b.Source, Ground: min(training.Monitored, d.Metric.Ground)}
	if d.Metric.Ground == training.Monitored {
		// The label in the names fits a training curve, and the values do not.
		pick.Ground = training.Shown
	}
	if b.Source.Mode == "" && b.factor > 0 {
		pick.Mode = b.Score.Mode
	}
	holdsUsual := slices.ContainsFunc(held, func(b Binding) bool { return slices.Contains(usual.Terms(), b.Source) })
	return pick, !holdsUsual || b.Source == usual && pick.Mode != ""
}
