package album

import "github.com/podium-ml/podium/series"

// history is the branches of a training. Without a curve, there is one.
type history struct{ *series.Curve }

// moment is a step on a branch.
type moment struct {
	branch int
	step   int64
}

func (h history) current() int {
	if h.Curve == nil {
		return 0
	}
	return h.Current
}

// momentOf goes by the wall time. In the pause before a restart's first point, a step that went back is the restart's.
func (h history) momentOf(time float64, step int64, byEpoch bool) moment {
	at := moment{h.current(), step}
	if h.Curve == nil || time == 0 || len(h.Branches) == 1 {
		return at
	}
	var before series.Points
	for i, branch := range h.Branches {
		if branch.Own.Len() == 0 {
			continue
		}
		if before.Len() > 0 && time < branch.Own.First().Time && (byEpoch || time <= before.Last().Time || step >= before.Last().Step) {
			break
		}
		at.branch, before = i, branch.Own
	}
	if byEpoch {
		at.step = before.At(max(before.Search(func(p series.Point) bool { return p.Time > time })-1, 0)).Step
	}
	return at
}

// leadsTo reports whether a moment lies on a branch, or on what that branch resumed from.
func (h history) leadsTo(at moment, branch int) bool {
	for i := at.branch + 1; i <= branch; i++ {
		if own := h.Branches[i].Own; own.Len() > 0 && own.First().Step <= at.step {
			return false
		}
	}
	return at.branch <= branch
}
