package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// Probe reports which of some files hold a model, going by their contents.
type Probe func(paths []string) []bool

// Found is what a folder holds.
type Found struct {
	Tree     Tree
	Families []*Family
	Folds    Folds
	// DataSets counts, by folder, the files that are named like weights but were taken for data.
	DataSets map[string]int
}

// Find groups the checkpoints among paths.
func Find(paths []string, runs []*series.Run, areModels Probe) Found {
	w := finder{names: nameParser{}, runs: map[string]bool{}, folds: map[int]bool{}, sweep: sweep{}}
	for _, run := range runs {
		if fold, ok := FoldNumberIn(run.Name()); ok {
			w.folds[fold] = true
		}
		training := hasCurve(run) && !run.Format.Traits().InCheckpoint
		if training {
			w.sweep.add(run)
		}
		for segment := range strings.SplitSeq(stemOfRun(run), "/") {
			w.runs[Key(segment)] = w.runs[Key(segment)] || training
		}
	}
	delete(w.runs, "")
	found := Found{Tree: buildTree(paths, runs, areModels)}
	var checkpoints []*Checkpoint
	checkpoints, found.DataSets = withoutData(w.checkpoints(found.Tree["."], nil), areModels)
	found.Families, found.Folds = w.families(checkpoints), findFolds(runs, checkpoints)
	for _, f := range found.Families {
		f.Fold = cmp.Or(f.Fold, found.Folds.In(f.Dir+"/"+f.First().Stem))
	}
	settleRoles(found.Families, found.Tree, w.runs)
	return found
}

func hasCurve(run *series.Run) bool {
	return slices.ContainsFunc(run.Series, func(s *series.Series) bool { return s.Raw.Len() > 1 })
}

func (w finder) families(checkpoints []*Checkpoint) []*Family {
	type key struct {
		dir, skeleton string
		// alone sets apart the files that have no number to be a family by.
		alone string
	}
	siblings := map[key][]*Checkpoint{}
	var keys []key
	for _, c := range checkpoints {
		k := key{dir: dirOf(c.Path), skeleton: c.Name.Skeleton}
		if len(c.Name.Numbers) == 0 || isPlaceholder(&c.Name) {
			k.alone = c.Path
		}
		if siblings[k] == nil {
			keys = append(keys, k)
		}
		siblings[k] = append(siblings[k], c)
	}
	var families []*Family
	settings := settingsByFolder(checkpoints)
	for _, k := range keys {
		matches := matchConventions(&siblings[k][0].Name, siblings[k][0].Files)
		namesRuns := w.namesRuns(k.dir, siblings[k])
		slots := readSlots(siblings[k], matches, namesRuns)
		for w.sweep.relabel(siblings[k], slots, namesRuns) {
			slots = readSlots(siblings[k], matches, namesRuns)
		}
		if i := slices.IndexFunc(matches, func(m Match) bool { return m.Convention.Distinct }); i >= 0 {
			slots = slots.Pinned(matches[i].pins)
		}
		if slots.Counts() && (settings[k.dir][counterText(&siblings[k][0].Name, slots.Main())] || countsBlended(siblings[k], slots.Main())) {
			slots = slots.uncounted(&siblings[k][0].Name)
		}
		if fold := foldSlot(siblings[k], slots, len(w.folds)); fold >= 0 {
			for _, members := range splitByIdentity(siblings[k], append([]int{fold}, slots.identity...)) {
				families = append(families, newFold(members, k.dir, slots, matches, fold))
			}
			continue
		}
		for _, members := range splitByIdentity(siblings[k], slots.identity) {
			families = append(families, newFamily(members, k.dir, slots, matches))
		}
	}
	return families
}

// namesRuns reports whether each of some siblings is named as a log is, as model_5.h5 is beside model_5.csv.
func (w finder) namesRuns(dir string, siblings []*Checkpoint) bool {
	if len(siblings) == 1 && isDigits(Key(siblings[0].Name.Stem)) || w.inRun(dir) {
		return false
	}
	return !slices.ContainsFunc(siblings, func(c *Checkpoint) bool { return !w.runs[Key(c.Name.Stem)] })
}

func splitByIdentity(siblings []*Checkpoint, identity []int) [][]*Checkpoint {
	if len(identity) == 0 {
		return [][]*Checkpoint{slices.Clone(siblings)}
	}
	groups := map[string][]*Checkpoint{}
	for _, c := range siblings {
		var key strings.Builder
		for _, slot := range identity {
			key.WriteString(c.Name.Text(slot) + "/")
		}
		groups[key.String()] = append(groups[key.String()], c)
	}
	var found [][]*Checkpoint
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		found = append(found, groups[key])
	}
	return found
}
