package selector

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
)

// measure is what checkpoints are compared by.
type measure struct {
	name    string
	meaning metric.Meaning
	mode    metric.Mode
	guessed bool
	rule    Rule
	// inferred says that only the words of the tags chose it.
	inferred bool
	// rival is another metric that may be the one to go by, or nil.
	rival *Source
}

// proposal is a default metric, and the family that would be ranked by it. That is nil with logs alone.
type proposal struct {
	training.Choice
	family *join.Family
	votes  int
}

// measure settles the metric, its direction and the scoring rule.
func (q *question) measure() measure {
	proposals := q.proposals()
	m := measure{name: q.Metric, rule: Exact}
	if m.name == "" && len(proposals) > 0 {
		if m.name = proposals[0].Source.Name; proposals[0].Ground == training.Inferred {
			m.inferred, m.rival = true, proposals[0].Source.Unexplained()
		}
	}
	m.meaning = metric.Describe(m.name)
	if example := q.example(m.name, proposals); example.Source != nil {
		var row *Trainer
		count := 0
		if example.family != nil {
			row, count = example.family.Trainer, len(example.family.Members)
		}
		source := example.Source
		m.name, m.meaning, m.rule = source.Name, source.Meaning, source.Scoring(row, count)
		if m.mode = example.Mode; m.mode == "" {
			m.mode, m.guessed = source.Direction(row)
		}
		// A value in the names is the one at the step, whatever it measures.
		if f := example.family; f != nil && len(f.Decisions) > 0 && f.Decisions[0].Holds(source) {
			m.rule = Exact
		}
	}
	if q.Mode != "" {
		m.mode, m.guessed = q.Mode, false
	}
	m.mode, m.rule = cmp.Or(m.mode, m.meaning.Mode, metric.Min), cmp.Or(q.Score, m.rule)
	return m
}

// proposals returns the default metrics, the strongest claim first, and of equals the one for the most checkpoints.
func (q *question) proposals() []proposal {
	byName := map[string]*proposal{}
	vote := func(choice training.Choice, f *join.Family, votes int) {
		held := byName[choice.Source.Name]
		if held == nil || choice.Compare(held.Choice) < 0 {
			byName[choice.Source.Name] = &proposal{choice, f, cmp.Or(held, &proposal{}).votes}
		}
		byName[choice.Source.Name].votes += votes
	}
	for _, f := range q.families {
		if choice, ok := q.choiceOf(f); ok {
			vote(choice, f, len(f.Members))
		}
	}
	if len(byName) == 0 {
		for _, t := range q.trainings() {
			if choice, ok := t.Choose(nil, nil); ok {
				vote(choice, nil, 1)
			}
		}
	}
	var all []proposal
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, *byName[name])
	}
	slices.SortStableFunc(all, func(a, b proposal) int {
		return cmp.Or(a.Compare(b.Choice), b.votes-a.votes, training.CompareJudges(a.Source, b.Source), strings.Compare(a.Source.Name, b.Source.Name))
	})
	return all
}

// choiceOf returns what a family would be ranked by, of all that its logs and its own files offer.
func (q *question) choiceOf(f *join.Family) (training.Choice, bool) {
	if f.Role != discover.Competing || f.Stray || !q.keepsFamily(f) {
		return training.Choice{}, false
	}
	var choices []training.Choice
	for _, d := range f.Decisions {
		switch log := q.logOf(f, d); {
		case log == nil:
		case log != d.Training:
			if choice, ok := log.Choose(f.Trainer, f.Claims); ok {
				choices = append(choices, choice)
			}
		case d.Usable:
			if pick, ok := d.Pick(); ok {
				choices = append(choices, pick)
			}
			choices = append(choices, d.Metric)
		}
	}
	if f.Lineage != nil {
		if choice, ok := f.Lineage.Choose(f.Trainer, f.Claims); ok {
			choices = append(choices, signed(choice, f))
		}
	}
	if len(choices) == 0 {
		return training.Choice{}, false
	}
	return slices.MinFunc(choices, training.Choice.Compare), true
}

// signed gives a value in the names its trainer's direction, where its label has none or it was negated.
func signed(choice training.Choice, f *join.Family) training.Choice {
	if m, ok := tie.ConventionOf(f.Family, nil); ok && (choice.Source.Mode == "" || choice.Source.Curve().Line().Last().Value < 0) {
		choice.Mode = cmp.Or(choice.Mode, m.Convention.Value.Mode)
	}
	return choice
}

// example returns a source with a name, of a family if one has it.
func (q *question) example(name string, proposals []proposal) proposal {
	if i := slices.IndexFunc(proposals, func(p proposal) bool { return p.Source.Name == name }); i >= 0 {
		return proposals[i]
	}
	for _, f := range q.families {
		if f.Role != discover.Competing || !q.keepsFamily(f) {
			continue
		}
		for _, d := range f.Decisions {
			if source := q.logOf(f, d).Find(name); source != nil {
				if source == d.Metric.Source {
					return proposal{Choice: d.Metric, family: f}
				}
				return proposal{Choice: training.Choice{Source: source}, family: f}
			}
		}
	}
	for _, t := range q.trainings() {
		if source := t.Find(name); source != nil {
			return proposal{Choice: training.Choice{Source: source}}
		}
	}
	return proposal{}
}

// trainings returns those that are kept.
func (q *question) trainings() []*Training {
	var kept []*Training
	for _, t := range q.Trainings {
		if narrowed := q.narrow(t); narrowed != nil {
			kept = append(kept, narrowed)
		}
	}
	return kept
}

// sourceIn returns the series of a log that measures a family.
func (m measure) sourceIn(t *Training, f *join.Family) *Source {
	if t == nil {
		return nil
	}
	source := t.Find(m.name)
	if source == nil {
		source = t.Like(m.meaning)
	}
	if source != nil && f != nil && f.Model != "" {
		source = t.OfModel(source, discover.DistinctWords(f.Model))
	}
	// A name without its split, such as epoch_loss, must not fall to the training curve of a run with no validation.
	if source != nil && m.meaning.Split.HeldOut() && !source.Split.HeldOut() && source.Split != m.meaning.Split && !source.IsEvaluation() {
		return t.Like(m.meaning)
	}
	return source
}

// compare puts the better row first. A tie goes to the earlier.
func (m *measure) compare(a, b *row) int {
	switch {
	case m.mode.Better(a.Value, b.Value):
		return -1
	case m.mode.Better(b.Value, a.Value):
		return 1
	case a.Step != nil && b.Step != nil && *a.Step != *b.Step:
		return cmp.Compare(*a.Step, *b.Step)
	case a.family != nil && b.family != nil:
		return training.FalseFirst(b.family.Nickname == discover.Best, a.family.Nickname == discover.Best)
	}
	return 0
}
