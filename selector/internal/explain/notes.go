package explain

import (
	"fmt"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/training"
)

// In names a training, for where there are several.
func In(t *training.Training, several bool) string {
	if !several || t.Name == "." {
		return ""
	}
	return " in " + t.Name
}

// GuessedDirection is the note on a metric whose words do not settle its direction.
func GuessedDirection(name string, mode metric.Mode) string {
	return fmt.Sprintf("The name %s does not settle which way is better. Its values suggest %s; this is a guess.", name,
		map[metric.Mode]string{metric.Min: "lower", metric.Max: "higher"}[mode])
}

// Training returns what a careful colleague would say about the curve that scores a chosen checkpoint.
func Training(axis *training.Axis, in string) []string {
	var notes []string
	s := axis.Source
	if !s.IsEvaluation() && (s.Loss || s.Split == metric.Training) || axis.IsOfBatches() {
		data := "is measured on"
		if s.Split != metric.Training && s.IsStored() {
			data = "may be measured on"
		}
		notes = append(notes, fmt.Sprintf("%s %s the training data, so take this as a shortlist and try the leaders yourself.", s.Tag, data))
	}
	if terms := s.Terms(); len(terms) > 1 {
		notes = append(notes, fmt.Sprintf("%s combines %d tags, among them %s and %s.", s.Tag, len(terms), terms[0].Tag, terms[1].Tag))
	}
	if s.Stepless() {
		notes = append(notes, fmt.Sprintf("%s was logged with no step%s. Its points are counted from 0.", s.Tag, in))
	}
	if axis.Averaged {
		notes = append(notes, fmt.Sprintf("%s has several values at each step%s, from batches or processes. They are averaged.", s.Tag, in))
	}
	current := axis.Curve.Branches[axis.Curve.Current]
	if parts := len(axis.Training.Parts()); current.Training > 0 && parts > 1 {
		notes = append(notes, fmt.Sprintf("%d logs%s may be these files'. They are not blended; with no other evidence, a file takes the last to reach its step.", parts, in))
	} else if current.Training > 0 {
		notes = append(notes, fmt.Sprintf("The steps start again%s: the log holds %d trainings. They are not blended; with no other evidence, a file takes the last to reach its step.", in, current.Training+1))
	}
	for _, b := range axis.Curve.Branches[:axis.Curve.Current] {
		if b.Training == current.Training && b.Kept < b.Own.Len() {
			notes = append(notes, fmt.Sprintf("Training was resumed%s: the earlier steps %d to %d of %s are set aside as an abandoned branch.", in, b.Own.At(b.Kept).Step, b.Own.Last().Step, s.Tag))
			break
		}
	}
	if loss := axis.Training.Loss(); loss != nil {
		if step, ok := loss.Axis().FirstNaN(); ok {
			notes = append(notes, fmt.Sprintf("%s became NaN or infinite at step %d%s. Weights saved after that may be broken.", loss.Tag, step, in))
		}
	}
	return notes
}

// CloseLeaders is the note on two leaders that the curve's noise cannot tell apart.
func CloseLeaders(first, second string, gap, noise float64) string {
	return fmt.Sprintf("The leaders, %s and %s, differ by %.2g, less than the curve's noise of about %.2g. Either may be the better one.", first, second, gap, noise)
}

// Unsaved is the note on a step that beats every checkpoint.
func Unsaved(step int64, in, name string, value float64) string {
	return fmt.Sprintf("Step %d%s has the best %s, %.6g, but no checkpoint is known to be from there: it was not saved, or its file is missing.", step, in, name, value)
}

// Picked is the note on a file that is packed without a score.
func Picked(file string, reason Reason) string {
	return fmt.Sprintf("%s is chosen without a rank: %s.", file, reason.Words())
}

// BrokenLeader is the note on a checkpoint that would have been chosen.
func BrokenLeader(file string, reason Reason) string {
	return fmt.Sprintf("%s is left out, though its score would have it chosen. It is %s.", file, reason.Words())
}

// DataSet is the note on files that were not taken for checkpoints.
func DataSet(files int, dir string, folders int) string {
	if folders > 1 {
		dir = fmt.Sprintf("%s and %d more folders", dir, folders-1)
	}
	return fmt.Sprintf("%d files in %s look like data, and were not taken for checkpoints.", files, dir)
}
