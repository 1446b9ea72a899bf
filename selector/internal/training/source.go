package training

import (
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// Source is a series as a training sees it.
type Source struct {
	// Name is the tag, with its folder in front where a better judge has the same tag.
	Name, Tag string
	Run       *series.Run
	metric.Meaning
	// Series has several entries where the training went through several logs.
	Series []*series.Series

	training *Training
	// logs holds, in a merged training, the part that each of Series is from.
	logs []*Training
	// line tells apart series of one tag and split, such as two evaluation sets.
	line string
	// stored says that the points are the checkpoints' own scores.
	stored bool
	// terms are set for a weighted sum of other sources, and sum works that out.
	terms    []*Source
	sum      func() *series.Curve
	demerits demerits
	// These are worked out on first use.
	curve *series.Curve
	axis  *Axis
}

// Curve returns the source's points with restarts resolved.
func (s *Source) Curve() *series.Curve {
	switch {
	case s.curve != nil:
	case s.terms != nil:
		s.curve = s.sum()
	default:
		s.curve = series.Chain(s.Series...)
	}
	return s.curve
}

// Len returns the number of points logged.
func (s *Source) Len() int {
	total := 0
	for _, part := range s.Series {
		total += part.Raw.Len()
	}
	return total
}

// IsFact reports whether a series is a one-off value. A lone validation score may still be the start of a curve.
func (s *Source) IsFact() bool {
	return s.Len() == 1 && !s.stored && (s.Split != metric.Validation || s.Run.Unnumbered)
}

// IsCopy reports whether a source only repeats a more precise one.
func (s *Source) IsCopy() bool { return s.Series[0].Original != nil }

// IsStored reports whether its points are scores that checkpoints hold, not a log's.
func (s *Source) IsStored() bool { return s.stored }

// Stepless reports whether its points were logged with no step, and so are counted.
func (s *Source) Stepless() bool { return !s.stored && s.Series[0].Stepless() }

// IsEvaluation reports whether a source measures a model as it stands, not the batches on the way to it.
func (s *Source) IsEvaluation() bool {
	return s.Split.HeldOut() || s.Split == metric.Unstated && !s.Loss && s.Len() < perBatch*len(s.Series)
}
