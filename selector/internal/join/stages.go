package join

import (
	"cmp"
	"maps"
	"slices"

	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
)

// mostTrials bounds the work, since each family is tried on each stage.
const mostTrials = 1000

// staging pairs families with the stages of a log whose steps start again for each: a head and then the whole model,
// the trials of a sweep, or a script that was run twice.
type staging struct {
	// open are the families that have no stage yet, and fitting their decisions on the stages that are left.
	open    []*Family
	fitting map[*Family][]*tie.Decision
	left    []int
	paired  map[*Family]*tie.Decision
}

// byStage returns the decisions of those families whose stage something shows.
func byStage(families []*Family, log *training.Training) map[*Family]*tie.Decision {
	branches := families[0].on(log).Best.Axis.Curve.Branches
	stages := branches[len(branches)-1].Training + 1
	if stages == 1 || stages*len(families) > mostTrials {
		return nil
	}
	s := &staging{open: slices.Clone(families), fitting: map[*Family][]*tie.Decision{}, paired: map[*Family]*tie.Decision{}}
	for stage := 1; stage <= stages; stage++ {
		s.left = append(s.left, stage)
		for _, f := range families {
			q := f.on(log).Question
			q.Stage = stage
			if d := tie.Decide(q); d != nil && !d.Refuted() {
				s.fitting[f] = append(s.fitting[f], d)
			}
		}
	}
	if s.byProof(); len(s.open) == len(s.left) {
		s.byElimination()
		s.byTime()
	}
	return s.paired
}

func (s *staging) pair(f *Family, d *tie.Decision) {
	s.paired[f] = d
	s.open = slices.DeleteFunc(s.open, func(other *Family) bool { return other == f })
	s.left = slices.DeleteFunc(s.left, func(stage int) bool { return stage == d.Stage })
}

func (s *staging) fits(f *Family, test func(*tie.Decision) bool) []*tie.Decision {
	return slices.DeleteFunc(slices.Clone(s.fitting[f]), func(d *tie.Decision) bool { return !test(d) })
}

func (s *staging) byProof() {
	for _, f := range slices.Clone(s.open) {
		if proven := s.fits(f, (*tie.Decision).SinglesOut); len(proven) == 1 {
			s.pair(f, proven[0])
		}
	}
}

// byElimination pairs each family, the longest first, that has just one stage left which it fits.
func (s *staging) byElimination() {
	for _, f := range slices.SortedStableFunc(slices.Values(s.open), func(a, b *Family) int { return len(s.fitting[a]) - len(s.fitting[b]) }) {
		if left := s.fits(f, func(d *tie.Decision) bool { return slices.Contains(s.left, d.Stage) }); len(left) == 1 {
			s.pair(f, left[0])
		}
	}
}

// byTime gives guesses, since a copy may have written the files in another order.
func (s *staging) byTime() {
	guessed, previous := map[*Family]*tie.Decision{}, 0.0
	for i, f := range slices.SortedStableFunc(slices.Values(s.open), func(a, b *Family) int { return cmp.Compare(a.Accounts[0].Modified, b.Accounts[0].Modified) }) {
		own := s.fits(f, func(d *tie.Decision) bool { return d.Stage == s.left[i] })
		if len(own) == 0 || f.Accounts[0].Modified <= previous {
			return
		}
		guessed[f], previous = own[0].Doubted(tie.SharedLog), f.Accounts[len(f.Accounts)-1].Modified
	}
	maps.Copy(s.paired, guessed)
}

// stageOn returns the stage of a log that a family has been paired with, or 0.
func (f *Family) stageOn(log *training.Training) int {
	if i := slices.IndexFunc(f.Decisions, func(d *tie.Decision) bool { return d.Training == log }); i >= 0 {
		return f.Decisions[i].Stage
	}
	return 0
}
