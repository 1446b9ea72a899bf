package page

import (
	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// Fact is a value that a run logged once, such as a closing test.
type Fact struct {
	Tag    string     `json:"tag"`
	Run    chart.Name `json:"run"`
	Colour int        `json:"colour"`
	Value  string     `json:"value"`
	Step   string     `json:"step"`
}

type runFact struct {
	run    chart.Run
	source *selector.Source
}

// facts returns those that pass the filters, by tag. A tag that is a curve in any run has a chart instead.
func (s *Session) facts() []runFact {
	passes, byTag, charted := human.Filter(s.Settings.TagFilter), map[string][]runFact{}, map[string]bool{}
	for _, run := range s.shownRuns() {
		for _, source := range run.Sources {
			switch {
			case source.IsCopy():
			case !source.IsFact():
				charted[source.Name] = true
			case passes(source.Name) && isSet(source):
				byTag[source.Name] = append(byTag[source.Name], runFact{run, source})
			}
		}
	}
	var facts []runFact
	for _, tag := range naturalKeys(byTag) {
		if !charted[tag] {
			facts = append(facts, byTag[tag]...)
		}
	}
	return facts
}

func (s *Session) factRows() Window[Fact] {
	inView, rows := window[runFact, Fact](s, "once", s.facts())
	for i, name := range namesOf(inView, func(f runFact) string { return f.run.Label }) {
		f, point := inView[i], inView[i].source.Curve().Line().Last()
		rows.Rows = append(rows.Rows, Fact{f.source.Name, name, f.run.Colour, human.Number(point.Value), human.Comma(point.Step)})
	}
	return rows
}

// isSet is false for Lightning's hp_metric, which is -1 until the user sets it.
func isSet(fact *selector.Source) bool {
	return fact.Tag != "hp_metric" || fact.Curve().Line().Last().Value != -1
}
