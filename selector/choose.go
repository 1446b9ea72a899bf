package selector

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// chooseMetric settles the metric, its direction and the scoring rule.
func (r *ranker) chooseMetric() {
	chosen := choice{name: r.options.Metric}
	if chosen.name == "" {
		chosen = r.defaultMetric()
	}
	r.Metric, r.Mode, r.Score = chosen.name, chosen.mode, Exact
	if training, f := r.example(); training != nil {
		source, trainer, count := training.Find(r.Metric), training.trainer, 0
		if f != nil {
			trainer, count = cmp.Or(f.trainer, trainer), len(f.members)
		}
		r.Metric = source.Name
		r.Mode, r.ModeGuessed = training.direction(source, trainer)
		if found := r.fits[f]; found == nil || found.checked < 0 || found.axis.source != source {
			r.Score = training.defaultRule(source, trainer, count)
		}
	} else if i := slices.IndexFunc(r.families, func(f *family) bool { return f.valueFor(r.Metric) >= 0 }); i >= 0 {
		r.Mode, r.ModeGuessed = r.families[i].valueDirection(r.families[i].valueFor(r.Metric))
	}
	if r.options.Mode != "" {
		r.Mode, r.ModeGuessed = r.options.Mode, false
	}
	r.Mode, r.Score = cmp.Or(r.Mode, metric.Describe(r.Metric).Mode, metric.Min), cmp.Or(r.options.Score, r.Score)
}

// example returns a training that has the metric, with checkpoints if there is one.
func (r *ranker) example() (*Training, *family) {
	for _, f := range r.families {
		if r.competes(f) && f.training.Find(r.Metric) != nil {
			return f.training, f
		}
	}
	for _, t := range r.Ranking.Trainings {
		if t.Find(r.Metric) != nil {
			return t, nil
		}
	}
	return nil, nil
}

// defaultMetric takes the strongest claim, and among equals the one that covers the most checkpoints.
func (r *ranker) defaultMetric() choice {
	votes := map[choice]int{}
	for _, f := range r.families {
		if found, ok := r.familyMetric(f); ok && r.competes(f) {
			found.mode = ""
			votes[found] += len(f.members)
		}
	}
	if len(votes) == 0 {
		for _, t := range r.Ranking.Trainings {
			if found, ok := t.defaultMetric(nil); ok {
				found.mode = ""
				votes[found]++
			}
		}
	}
	if len(votes) == 0 {
		return choice{}
	}
	return slices.MinFunc(slices.Collect(maps.Keys(votes)), func(a, b choice) int {
		return cmp.Or(cmp.Compare(a.strength, b.strength), cmp.Compare(votes[b], votes[a]), strings.Compare(a.name, b.name))
	})
}

func (r *ranker) familyMetric(f *family) (choice, bool) {
	if f.training == nil {
		slot := f.mainValue()
		if slot < 0 || len(r.Ranking.Trainings) > 0 {
			return choice{}, false
		}
		return choice{name: f.valueName(slot)}, true
	}
	if slot := f.mainValue(); slot >= 0 && f.valueLabel(slot) != "" {
		source := newFitter(f, f.training, Override{}).labelled(slot)
		if found := r.fits[f]; source == nil && found != nil && found.agreeing > 0 && found.checked == slot {
			source = found.axis.source
		}
		if source != nil && !source.Decoy {
			return choice{name: source.Name, strength: declared}, true
		}
		if !f.counts() {
			return choice{name: f.valueName(slot), strength: inferred + int(metric.Training)}, true
		}
	}
	return f.training.defaultMetric(f.trainer)
}
