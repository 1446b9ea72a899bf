package join

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
)

// mostStages bounds the work, since each family is tried on each stage.
const mostStages = 6

// byStage pairs families with the stages of a log whose steps start again for each, as when a head is trained and
// then the whole model. It returns nil where neither their lengths nor their times say which is which.
func byStage(families []*Family, log *training.Training) map[*Family]*tie.Decision {
	branches := families[0].on(log).Best.Axis.Curve.Branches
	if count := branches[len(branches)-1].Training + 1; count != len(families) || count > mostStages {
		return nil
	}
	fitting := map[*Family][]*tie.Decision{}
	for _, f := range families {
		q := f.on(log).Question
		for q.Stage = 1; q.Stage <= len(families); q.Stage++ {
			if d := tie.Decide(q); d != nil {
				fitting[f] = append(fitting[f], d)
			}
		}
	}
	if paired := stagesByLength(families, fitting); paired != nil {
		return paired
	}
	return stagesByTime(families, fitting)
}

// stagesByLength succeeds where each family, the longest first, has just one stage left that it fits.
func stagesByLength(families []*Family, fitting map[*Family][]*tie.Decision) map[*Family]*tie.Decision {
	paired, taken := map[*Family]*tie.Decision{}, map[int]bool{}
	for _, f := range slices.SortedStableFunc(slices.Values(families), func(a, b *Family) int { return len(fitting[a]) - len(fitting[b]) }) {
		left := slices.DeleteFunc(slices.Clone(fitting[f]), func(d *tie.Decision) bool { return taken[d.Stage] })
		if len(left) != 1 {
			return nil
		}
		paired[f], taken[left[0].Stage] = left[0], true
	}
	return paired
}

// stagesByTime gives a guess, since a copy may have written the files in another order.
func stagesByTime(families []*Family, fitting map[*Family][]*tie.Decision) map[*Family]*tie.Decision {
	paired, previous := map[*Family]*tie.Decision{}, 0.0
	began := func(f *Family) float64 { return f.Accounts[0].Modified }
	for before, f := range slices.SortedStableFunc(slices.Values(families), func(a, b *Family) int { return cmp.Compare(began(a), began(b)) }) {
		i := slices.IndexFunc(fitting[f], func(d *tie.Decision) bool { return d.Stage == before+1 })
		if i < 0 || began(f) <= previous {
			return nil
		}
		paired[f], previous = fitting[f][i].Doubted(tie.SharedLog), f.Accounts[len(f.Accounts)-1].Modified
	}
	return paired
}

// stageOn returns the stage of a log that a family has been paired with, or 0.
func (f *Family) stageOn(log *training.Training) int {
	if i := slices.IndexFunc(f.Decisions, func(d *tie.Decision) bool { return d.Training == log }); i >= 0 {
		return f.Decisions[i].Stage
	}
	return 0
}
