package training

import (
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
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
	// terms are set for a weighted sum of other sources.
	terms    []term
	demerits demerits
	// These are worked out on first use.
	curve *series.Curve
	axis  *Axis
}

type term struct {
	*Source
	weight float64
}

// Curve returns the source's points with restarts resolved.
func (s *Source) Curve() *series.Curve {
	switch {
	case s.curve != nil:
	case s.terms != nil:
		s.curve = sum(s.terms)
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

// Terms returns the sources that s is the sum of, or s itself.
func (s *Source) Terms() []*Source {
	if s.terms == nil {
		return []*Source{s}
	}
	sources := make([]*Source, len(s.terms))
	for i, t := range s.terms {
		sources[i] = t.Source
	}
	return sources
}

func (t *Training) derive(name string, terms []term) *Source {
	first := terms[0]
	return &Source{Name: name, Tag: name, Run: first.Run, Meaning: first.Meaning, Series: first.Series, training: t, logs: first.logs, stored: first.stored, terms: terms}
}

// sum adds up sources at the steps of the first. Where one has no point, the sum is not a number.
func sum(terms []term) *series.Curve {
	first, branch := terms[0].Axis().Curve, -1
	return first.Map(func(own series.Points) series.Points {
		branch++
		points := slices.Collect(own.All())
		for i := range points {
			points[i].Value *= terms[0].weight
			for _, t := range terms[1:] {
				curve := t.Axis().Curve
				line := curve.Line()
				if len(curve.Branches) == len(first.Branches) {
					line = curve.Branches[branch].Line
				}
				points[i].Value += t.weight * valueAt(line, points[i].Step)
			}
		}
		return series.PointsOf(points)
	})
}

// addBlend adds the measure that the trainer works out from its tags.
func (t *Training) addBlend() {
	if t.Trainer == nil {
		return
	}
	for _, blend := range t.Trainer.Blends {
		if t.byName[blend.Name] != nil || slices.ContainsFunc(blend.Terms, func(part trainer.Term) bool { return t.byName[part.Tag] == nil }) {
			continue
		}
		var terms []term
		for _, part := range blend.Terms {
			terms = append(terms, term{t.byName[part.Tag], part.Weight})
		}
		source := t.derive(blend.Name, terms)
		source.Quantity = blend.Name
		t.add(source)
		slices.SortStableFunc(t.Sources, compareKeys)
	}
}

// meanOf returns the mean of the sources that fit a pattern, or nil if none does.
func (t *Training) meanOf(pattern string) *Source {
	if _, known := t.means[pattern]; !known {
		matches := slices.DeleteFunc(t.matching(pattern), func(s *Source) bool { return s.IsCopy() })
		if slices.ContainsFunc(matches, func(s *Source) bool { return !s.Decoy }) {
			matches = slices.DeleteFunc(matches, func(s *Source) bool { return s.Decoy })
		}
		var terms []term
		for _, s := range matches {
			terms = append(terms, term{s, 1 / float64(len(matches))})
		}
		if t.means[pattern] = nil; terms != nil {
			mean := t.derive(pattern, terms)
			mean.Mixed = slices.ContainsFunc(matches, func(s *Source) bool { return s.Mode != mean.Mode })
			mean.Quantity, mean.demerits, t.means[pattern] = pattern, matches[0].demerits, mean
		}
	}
	return t.means[pattern]
}
