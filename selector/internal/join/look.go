package join

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/weights"
)

// Opening a file takes a browser a millisecond or so. So a large folder gets a few looks, and more where they help.
const (
	// lookAtAll is the number of checkpoints up to which every one is looked at.
	lookAtAll = 400
	// In a larger folder, this many families of each pattern of names are looked into, and this many files of each.
	probedFamilies, probedFiles = 4, 4
)

func (j *Join) lookFirst(all []*Family) {
	total := 0
	for _, f := range all {
		total += len(f.Members)
	}
	var paths []string
	probed := map[string]int{}
	for _, f := range all {
		if f.Family.Role != discover.Competing {
			continue
		}
		if probed[f.First().Skeleton]++; total <= lookAtAll {
			paths = append(paths, j.filesOf(f, f.Members)...)
		} else if probed[f.First().Skeleton] <= probedFamilies && len(probed) <= lookAtAll {
			paths = append(paths, j.filesOf(f, f.Members[max(0, len(f.Members)-probedFiles):])...)
		}
	}
	j.reader.Look(paths)
}

// filesOf returns what is worth a look for some members: their own files, and their logs' for the time.
func (j *Join) filesOf(f *Family, members []*discover.Checkpoint) []string {
	// The clock is measured by the last few logs that a family may belong to.
	const mostLogs = 16
	var paths []string
	for _, c := range members {
		paths = append(paths, j.reader.Telling(f.Family, c)...)
	}
	for _, offer := range f.Offers.All {
		for _, t := range offer.Logs[max(0, len(offer.Logs)-mostLogs):] {
			paths = append(paths, tie.LogFiles(t)...)
		}
	}
	return paths
}

// lookFurther looks at all files of the families that their names and logs do not settle, and returns those.
func (j *Join) lookFurther(all []*Family) map[*Family]bool {
	// A script that stores a score which it does not log does so in every run.
	storesMore := map[string]bool{}
	for _, f := range all {
		for _, a := range f.Accounts {
			if a.Looked && slices.ContainsFunc(a.Scores, func(s inside.Score) bool { return s.Origin != inside.InName && f.lacksInLog(&s) }) {
				storesMore[f.First().Skeleton] = true
			}
		}
	}
	needy := map[*Family]bool{}
	var paths []string
	for _, f := range all {
		settled := len(f.Decisions) > 0 && isSure(f.Decisions[0]) && !storesMore[f.First().Skeleton]
		if f.Role == discover.Competing && !settled && slices.ContainsFunc(f.Accounts, unseen) {
			needy[f], paths = true, append(paths, j.filesOf(f, f.Members)...)
		}
	}
	j.reader.Look(paths)
	return needy
}

func unseen(a *inside.Account) bool { return !a.Looked && len(a.Weights) > 0 }

// Verify looks at every weights file of some checkpoints, which are about to be handed over. Where that shows
// something new, it decides their families again on all of their files, and reports so.
func (j *Join) Verify(finalists map[*Family][]int) (changed bool) {
	var paths []string
	fresh := map[*Family][]int{}
	for f, members := range finalists {
		for _, i := range members {
			files := slices.Concat(f.Members[i].Weights, j.filesOf(f, f.Members[i:i+1]))
			if slices.ContainsFunc(files, func(file string) bool { return !j.reader.Seen(file) }) {
				paths, fresh[f] = append(paths, files...), append(fresh[f], i)
			}
		}
	}
	slices.Sort(paths)
	j.reader.Look(paths)
	for at, f := range j.Families {
		if !slices.ContainsFunc(fresh[f], func(i int) bool { return j.surprises(f, i) }) {
			continue
		}
		j.reader.Look(j.filesOf(f, f.Members))
		next := j.accounted(f)
		if f.Lack == NoLack {
			next = j.decided(next, tie.Correction{})
		}
		j.Families[at], changed = next, true
	}
	return changed
}

// surprises reports whether a fresh look at a member shows a flaw, or speaks against its place.
func (j *Join) surprises(f *Family, i int) bool {
	a := j.reader.Account(f.Family, f.Members[i])
	if a.Flaw != f.Accounts[i].Flaw || a.Lacks != f.Accounts[i].Lacks || a.Content == weights.Handover {
		return true
	}
	return !f.Accounts[i].Looked && len(f.Decisions) > 0 && !f.Decisions[0].Allows(a, i)
}
