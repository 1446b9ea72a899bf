package selector

import (
	"slices"

	"github.com/podium-ml/podium/series"
)

// likeliest settles a toss-up by the habits of training scripts. The result is still a guess.
func (t *fitter) likeliest(a *axis, ties []Tie) Tie {
	for _, habit := range []func(*axis, []Tie) (Tie, bool){t.byQuality, t.byRhythm} {
		if tie, ok := habit(a, ties); ok {
			return tie
		}
	}
	return ties[0]
}

// byQuality picks the only rule under which the files are the best few, or were each saved on an improvement.
func (t *fitter) byQuality(a *axis, ties []Tie) (Tie, bool) {
	mode, line := a.source.Mode, a.curve.Line()
	top := map[int64]bool{}
	for _, point := range bestPoints(line, mode, 0, len(t.family.members)) {
		top[point.Step] = true
	}
	if mode == "" || len(t.sample) < 2 {
		return Tie{}, false
	}
	records := map[int64]bool{}
	var best *series.Point
	for point := range line.Standing() {
		if series.Finite(point.Value) && (best == nil || mode.Better(point.Value, best.Value)) {
			best, records[point.Step] = new(point), true
		}
	}
	allIn := func(steps map[int64]bool, tie Tie) bool {
		return !slices.ContainsFunc(t.sample, func(c *Checkpoint) bool {
			step, _ := a.locate(tie, c.name.numbers[tie.slot].whole)
			return !steps[step]
		})
	}
	ties = slices.DeleteFunc(slices.Clone(ties), func(tie Tie) bool {
		return !allIn(top, tie) && (!allIn(records, tie) || t.try(tie, a).last != best.Step)
	})
	if len(ties) != 1 || t.numbering(t.main()).complete {
		return Tie{}, false
	}
	return ties[0], true
}

// byRhythm picks the rule under which saving every few epochs comes out even: 4, 9, 14 count from 0, and 5, 10, 15 from 1.
func (t *fitter) byRhythm(a *axis, ties []Tie) (Tie, bool) {
	steps := a.steps()
	for _, tie := range ties {
		var stride, previous int64
		for _, c := range t.sample {
			step, _ := a.locate(tie, c.name.numbers[tie.slot].whole)
			done, _ := slices.BinarySearch(steps, step+1)
			stride, previous = gcd(stride, int64(done)), int64(done)
		}
		// A last file at the very end of the log says that the log began with an evaluation of the untrained model.
		if stride > 1 && len(t.sample) > 2 && stride < previous && t.try(ties[0], a).last != steps[len(steps)-1] {
			return tie, true
		}
	}
	return Tie{}, false
}
