package training

import (
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/trainer"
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

func valueAt(line series.Points, step int64) float64 {
	if point, ok := line.AtStep(step); ok {
		return point.Value
	}
	return math.NaN()
}
