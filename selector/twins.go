package selector

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/explain"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// spot is one step of one model.
type spot struct {
	origin origin
	branch int
	step   int64
}

// mergeTwins gives files with the same weights one row, which the numbered one heads.
func mergeTwins(rows []*row) {
	rows = mayHaveTwins(rows)
	slices.SortStableFunc(rows, compareHeads)
	known := heads{byPath: map[string]*row{}, byWeights: map[weights.Digest]*row{}, bySpot: make(map[spot]*row, len(rows)), furthest: map[origin]*row{}}
	for _, r := range rows {
		if target := r.account().Target; target != "" {
			known.byPath[target] = nil
		}
	}
	for _, r := range rows {
		known.merge(r)
	}
}

// mayHaveTwins leaves out the rows that nothing could match: in a sweep, nearly all of them.
func mayHaveTwins(rows []*row) []*row {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.aside || r.Broken })
	if !slices.ContainsFunc(rows, func(r *row) bool { return r.family != rows[0].family }) {
		return nil
	}
	if slices.ContainsFunc(rows, func(r *row) bool { return r.account().Target != "" }) {
		return rows
	}
	first, shared := map[*Training]*join.Family{}, map[*Training]bool{nil: true}
	for _, r := range rows {
		if known := first[r.Training]; known == nil {
			first[r.Training] = r.family
		} else if known != r.family {
			shared[r.Training] = true
		}
	}
	return slices.DeleteFunc(rows, func(r *row) bool {
		return r.account().Digest == 0 && r.origin.training == r.Training && !shared[r.Training]
	})
}

// heads holds the rows that stand for others, by what a twin may have in common with them.
type heads struct {
	// byPath has a key for each file that a link points to.
	byPath    map[string]*row
	byWeights map[weights.Digest]*row
	bySpot    map[spot]*row
	// furthest holds the last numbered file of each model.
	furthest map[origin]*row
}

func (h heads) merge(r *row) {
	a := r.account()
	at, placed := r.spot()
	there, furthest := h.bySpot[at], h.furthest[r.origin]
	var twin explain.Twin
	head := h.byPath[a.Target]
	if same := h.byWeights[a.Digest]; head == nil && same != nil && r.mayRepeat(same) {
		head = same
	}
	if twin.Compared = head != nil; head == nil && placed {
		head, twin.Presumed = r.sharesSpot(there, furthest), r.presumed()
	}
	if head != nil {
		twin.Of = head.Checkpoint.Path
		absorb(head, r, twin)
	}
	head = cmp.Or(head, r)
	if _, linked := h.byPath[a.Path]; linked {
		h.byPath[a.Path] = head
	}
	if a.Digest != 0 && h.byWeights[a.Digest] == nil {
		h.byWeights[a.Digest] = head
	}
	if placed && there == nil && (head == r || !r.presumed()) {
		h.bySpot[at] = head
	}
	if placed && head == r && r.family.Counts() && (furthest == nil || *r.Step > *furthest.Step) {
		h.furthest[r.origin] = r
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
	return cmp.Or(slices.CompareFunc(demerits(a), demerits(b), training.FalseFirst),
		len(b.family.Members)-len(a.family.Members), len(a.family.Dir)-len(b.family.Dir), a.Checkpoint.index-b.Checkpoint.index)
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
	if there != nil && r.account().Differs(there.account()) {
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
	head.twinOfBest = head.twinOfBest || twin.Compared && r.isCalledBest()
	if !twin.Presumed {
		head.Twins = append(head.Twins, r.Checkpoint.Path)
	}
	r.reason, r.aside = twin, true
}
