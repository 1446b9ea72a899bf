package selector

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/series"
)

// spot is one step of one model.
type spot struct {
	origin origin
	branch int
	step   int64
}

// mergeTwins gives files with the same weights one row, which the numbered one heads.
func mergeTwins(rows []*row) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.aside || r.Broken })
	if len(rows) == 0 || !slices.ContainsFunc(rows, func(r *row) bool { return r.family != rows[0].family }) {
		return
	}
	slices.SortStableFunc(rows, compareHeads)
	// heads is keyed by weights, by path and by spot.
	heads, furthest := map[any]*row{}, map[origin]*row{}
	for _, r := range rows {
		a := r.account()
		at, placed := r.spot()
		var twin explain.Twin
		head := heads[a.Target]
		if head == nil && a.Digest != 0 && heads[a.Digest] != nil && r.mayRepeat(heads[a.Digest]) {
			head = heads[a.Digest]
		}
		if twin.Compared = head != nil; head == nil && placed {
			head, twin.Presumed = r.sharesSpot(heads[at], furthest[r.origin]), r.presumed()
		}
		if head != nil {
			twin.Of = head.Checkpoint.Path
			absorb(head, r, twin)
		}
		head = cmp.Or(head, r)
		heads[a.Path] = head
		if a.Digest != 0 && heads[a.Digest] == nil {
			heads[a.Digest] = head
		}
		if placed && heads[at] == nil && (head == r || !r.presumed()) {
			heads[at] = head
		}
		if last := furthest[r.origin]; placed && head == r && r.family.Counts() && (last == nil || *r.Step > *last.Step) {
			furthest[r.origin] = r
		}
	}
}

// compareHeads puts first the file that should stand for several.
func compareHeads(a, b *row) int {
	demerits := func(r *row) []bool {
		f := r.family
		return []bool{r.account().Target != "", !f.Counts(), r.reason != nil, f.Counts() && f.Nickname != discover.NoNickname, r.presumed(), f.Nickname != discover.Best}
	}
	if a.family == b.family && (a.reason == nil) == (b.reason == nil) {
		return 0
	}
	theirs := demerits(b)
	for i, against := range demerits(a) {
		if against != theirs[i] {
			if against {
				return 1
			}
			return -1
		}
	}
	return cmp.Or(len(b.family.Members)-len(a.family.Members), len(a.family.Dir)-len(b.family.Dir), a.Checkpoint.index-b.Checkpoint.index)
}

func (r *row) spot() (spot, bool) {
	if r.Step == nil || r.doubt == tie.SharedLog && r.family.Counts() || r.Source == nil {
		return spot{}, false
	}
	at := spot{r.origin, r.at.Branch, *r.Step}
	if r.held != nil && r.Source.IsStored() {
		at.origin = origin{training: r.Training}
	}
	return at, true
}

// mayRepeat reports whether equal tensors make a row another's twin. Two numbered files with different scores differ
// in something that was not compared.
func (r *row) mayRepeat(head *row) bool {
	return !r.family.Counts() || r.reason != nil || head.reason != nil || series.RoundsTo(head.Value, r.Value)
}

// sharesSpot returns the row at the same step. A file called last also shares that of a numbered one past the last point.
func (r *row) sharesSpot(there, furthest *row) *row {
	if there != nil && !r.family.Counts() && !r.presumed() && len(r.rivals) > 0 && len(there.rivals) == 0 {
		// It may be from another branch, which the file there is not.
		return nil
	}
	if there != nil && r.presumed() && r.account().Differs(there.account()) {
		return nil
	}
	if there != nil && there.family != r.family && (r.held == nil || there.held == nil || series.RoundsTo(there.Value, r.Value) || series.RoundsTo(r.Value, there.Value)) {
		return there
	}
	if there == nil && furthest != nil && r.decision != nil && r.decision.AtEnd() && *furthest.Step >= *r.Step && !r.account().Differs(furthest.account()) {
		return furthest
	}
	return nil
}

// absorb makes a row the twin of head. If only the twin has a score that is its own, head takes it.
func absorb(head, r *row, twin explain.Twin) {
	if twin.Compared && r.reason == nil && !r.presumed() && (head.reason != nil || head.presumed()) {
		scored := *r
		scored.Checkpoint, scored.Group, scored.Twins = head.Checkpoint, head.Group, head.Twins
		*head = scored
	}
	if !twin.Presumed {
		head.Twins = append(head.Twins, r.Checkpoint.Path)
	}
	r.reason, r.aside = twin, true
}
