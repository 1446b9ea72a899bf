package join

import (
	"cmp"
	"path"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
)

// lacksInLog reports whether a score that the family holds is worth ranking by, and none of its logs has it.
func (f *Family) lacksInLog(score *inside.Score) bool {
	placed := slices.ContainsFunc(f.Decisions, func(d *tie.Decision) bool { return !d.ByNameAlone() })
	if !placed {
		return true
	}
	// Beside a log, a training loss or a value with no label adds nothing.
	return score.Mode != "" && score.Split != metric.Training && (score.Split.HeldOut() || !score.Loss) &&
		!slices.ContainsFunc(f.Decisions, func(d *tie.Decision) bool { return d.Explains(score) || d.Training.Like(score.Meaning) != nil })
}

// withLineages makes a training of the scores that the checkpoints of each model and folder hold.
func withLineages(all []*Family, logs []*training.Training) ([]*Family, []*training.Training) {
	type key struct{ dir, group, label string }
	members, inFolder := map[key][]int{}, map[string]int{}
	var keys []key
	for i, f := range all {
		if f.Role != discover.Competing || !slices.ContainsFunc(f.Accounts, func(a *inside.Account) bool { return len(a.Scores)+len(a.Records) > 0 }) {
			continue
		}
		k := key{dir: f.Dir, group: f.Group}
		if f.Label != f.Model {
			k.label = f.Label
		}
		if members[k] == nil {
			keys = append(keys, k)
			inFolder[f.Dir]++
		}
		members[k] = append(members[k], i)
	}
	taken := map[string]bool{}
	for _, t := range logs {
		taken[t.Name] = true
	}
	next := slices.Clone(all)
	var lineages []*training.Training
	for _, k := range keys {
		name, families, kin := k.dir, map[*discover.Family]*Family{}, []inside.Kin{}
		if inFolder[k.dir] > 1 || taken[name] {
			name = path.Join(k.dir, cmp.Or(k.label, k.group)+"*")
		}
		for _, i := range members[k] {
			families[all[i].Family], kin = all[i], append(kin, all[i].Kin)
		}
		lineage := inside.NewLineage(name, k.dir, kin, func(k inside.Kin, score *inside.Score) bool { return families[k.Family].lacksInLog(score) })
		if lineage == nil {
			continue
		}
		lineages = append(lineages, lineage.Training)
		for _, i := range members[k] {
			next[i] = new(*all[i])
			next[i].Lineage = lineage
		}
	}
	return next, lineages
}
