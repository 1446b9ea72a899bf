package selector

import "github.com/podium-ml/podium/series"

// origin is where a checkpoint's weights come from.
type origin struct {
	// training is nil where no log says; dir and label then stand in.
	training   *Training
	dir, label string
	// start counts the times that the log had started again from the beginning.
	start int
}

// SameTraining reports whether two checkpoints descend from one start, so that their weights line up.
func SameTraining(a, b *Entry) bool { return a.origin == b.origin }

// StepOn returns where a scored entry lies on another source of its training, which may count steps differently.
func (e *Entry) StepOn(source *Source) (int64, bool) {
	if e.Source == nil || e.Step == nil {
		return 0, false
	}
	step, _, ok := e.Source.Axis().Carry(*e.Step, source.Axis())
	return step, ok
}

// Reading returns the last point of a source up to a scored entry, and whether it is at the entry's own step.
func (e *Entry) Reading(source *Source) (point series.Point, exact, ok bool) {
	step, ok := e.StepOn(source)
	if !ok {
		return series.Point{}, false, false
	}
	axis := source.Axis()
	line := axis.Curve.Line()
	if e.Checkpoint != nil && e.at.Branch >= 0 {
		line = axis.Curve.Branches[axis.BranchOf(e.Source.Axis(), e.at)].Line
	}
	point, ok = line.AtOrBefore(step)
	return point, ok && point.Step == step, ok && axis.Reaches(step)
}
