package training

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/series"
)

type term struct {
	*Source
	weight float64
}

// Terms returns the sources that s is the sum of, or s itself.
func (s *Source) Terms() []*Source {
	if s.terms == nil {
		return []*Source{s}
	}
	return slices.Clone(s.terms)
}

func (t *Training) derive(name string, terms []term) *Source {
	first := terms[0]
	s := &Source{Name: name, Tag: name, Run: first.Run, Meaning: first.Meaning, Series: first.Series, training: t, logs: first.logs, stored: first.stored}
	for _, part := range terms {
		s.terms = append(s.terms, part.Source)
	}
	s.sum = func() *series.Curve { return sum(terms) }
	return s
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

func valueAt(line series.Points, step int64) float64 {
	if point, ok := line.AtStep(step); ok {
		return point.Value
	}
	return math.NaN()
}
