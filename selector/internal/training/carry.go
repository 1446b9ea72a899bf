package training

import (
	"math"

	"github.com/podium-ml/podium/series"
)

// sameLength is how many times as far one series may run as another, and be taken to count the same thing unseen.
const sameLength = 1.6

// SharesSteps reports whether two series count the same thing on x.
func (a *Axis) SharesSteps(b *Axis) bool {
	if a == b {
		return true
	}
	shares, known := a.shares[b]
	if !known {
		shares = countAlike(a, b)
		a.shares[b] = shares
	}
	return shares
}

func countAlike(a, b *Axis) bool {
	lineA, lineB := a.full, b.full
	endA, endB := float64(a.Curve.LastStep()+1), float64(b.Curve.LastStep()+1)
	if endA < sameLength*endB && endB < sameLength*endA {
		return true
	}
	// One may just have stopped early. If so, the other was near the same step at that time.
	if endB < endA {
		a, b, lineA, lineB = b, a, lineB, lineA
	}
	stop := lineA.Last()
	// A table's columns share its axis, unless its evaluation rows count epochs and its other rows iterations.
	if a.Source.Run == b.Source.Run && a.Source.Run.Format.Traits().OneAxis && (a.Spacing > 1 || b.Spacing == 1) {
		return true
	}
	if !interleaved(lineA, lineB) {
		return lineA.Len() == 1 || a.Spacing > 1 && stop.Step+2*a.Spacing >= lineB.Last().Step || a.Spacing >= b.Spacing && a.Spacing > 1
	}
	at := lineB.Search(func(p series.Point) bool { return p.Time > stop.Time })
	if at == 0 {
		return stop.Step <= lineB.First().Step
	}
	return 1.25*float64(stop.Step+1) >= float64(lineB.At(at-1).Step)
}

// interleaved reports whether two series were logged over the same stretch of wall time.
func interleaved(a, b series.Points) bool {
	return a.First().Time > 0 && b.First().Time > 0 && a.First().Time < b.Last().Time && b.First().Time < a.Last().Time
}

// Carry moves a step of a to b, which counts differently: point for point if they pair up, or else by wall time.
func (a *Axis) Carry(step int64, b *Axis) (carried int64, sure, ok bool) {
	if a.SharesSteps(b) {
		return step, true, true
	}
	lineA, lineB := a.full, b.full
	if lineA.Len() == lineB.Len() {
		if n := lineA.Through(step); n > 0 && (lineA.At(n-1).Step == step || !b.Source.Split.HeldOut()) {
			return lineB.At(n - 1).Step, true, true
		}
	}
	point, found := lineA.AtOrBefore(step)
	if !found || !a.Reaches(step) {
		return 0, false, false
	}
	if !interleaved(lineA, lineB) {
		if a.Spacing == 1 && lineA.First().Step == 0 {
			return int64(float64(step+1) / float64(lineA.Last().Step+1) * float64(lineB.Last().Step)), false, true
		}
		return int64(float64(step) / float64(max(1, lineA.Last().Step)) * float64(lineB.Last().Step)), false, true
	}
	after := lineB.Search(func(p series.Point) bool { return p.Time > point.Time })
	if !b.Source.Split.HeldOut() {
		return lineB.At(max(after-1, 0)).Step, true, after > 0
	}
	// An evaluation belongs to the step only if no other point of a lies nearer to it in time.
	match, next := lineB.At(max(after-1, 0)), lineB.At(min(after, lineB.Len()-1))
	if math.Abs(next.Time-point.Time) < math.Abs(match.Time-point.Time) {
		match = next
	}
	gap := math.Abs(match.Time - point.Time)
	between := lineA.Search(func(p series.Point) bool { return p.Time > match.Time+gap }) -
		lineA.Search(func(p series.Point) bool { return p.Time >= match.Time-gap })
	return match.Step, 8*gap*float64(lineB.Len()) < lineB.Last().Time-lineB.First().Time, between <= 1
}

// BranchOf returns the branch of a that was being logged when another series of the training logged a point.
func (a *Axis) BranchOf(other *Axis, o Occurrence) int {
	branches := a.Curve.Branches
	if a == other || len(branches) == 1 {
		return min(o.Branch, len(branches)-1)
	}
	if o.Time == 0 {
		// Restarts that died before their first evaluation make the counts differ, so count from the end.
		return max(0, len(branches)-len(other.Curve.Branches)+o.Branch)
	}
	found, nearest := 0, math.Inf(1)
	for b := range branches {
		if own := branches[b].Own; own.Len() > 0 {
			if distance := max(own.First().Time-o.Time, o.Time-own.Last().Time, 0); distance <= nearest {
				found, nearest = b, distance
			}
		}
	}
	return found
}
