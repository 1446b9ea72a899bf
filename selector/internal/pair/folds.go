package pair

import (
	"maps"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/training"
)

// foldShift returns what to add to a file's fold to get its log's. People print "Fold 1" and save fold0.pt.
func foldShift(families []*discover.Family, trainings []*training.Training) int {
	saved, logged := map[int]bool{}, map[int]bool{}
	note := func(folds map[int]bool, name string) {
		if number, found := discover.FoldNumberIn(name); found {
			folds[number] = true
		}
	}
	for _, f := range families {
		note(saved, f.Fold)
	}
	if len(saved) < 2 {
		return 0
	}
	for _, t := range trainings {
		note(logged, t.Name)
	}
	ours, theirs := slices.Sorted(maps.Keys(saved)), slices.Sorted(maps.Keys(logged))
	for _, shift := range []int{1, -1} {
		if slices.EqualFunc(ours, theirs, func(a, b int) bool { return a+shift == b }) && min(ours[0], theirs[0]) == 0 {
			return shift
		}
	}
	return 0
}
