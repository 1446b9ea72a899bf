package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// RunSummary describes one training.
type RunSummary struct {
	// Name is what Options.Runs takes. Title is what a tracker calls it, if anything.
	Name  string   `json:"name"`
	Title string   `json:"title,omitempty"`
	Logs  []string `json:"logs"`
	Tags  int      `json:"tags"`
	// Points leaves out copies of a series in other formats.
	Points      int   `json:"points"`
	LastStep    int64 `json:"last_step"`
	Checkpoints int   `json:"checkpoints"`
	// Started and Ended are in seconds since 1970, where the logs have times.
	Started         float64           `json:"started,omitempty"`
	Ended           float64           `json:"ended,omitempty"`
	Hyperparameters map[string]string `json:"hyperparameters"`
}

// Runs describes the trainings that were ranked.
func (r *Result) Runs() []RunSummary {
	checkpoints := map[*selector.Training]int{}
	for _, e := range r.All() {
		if e.Checkpoint != nil {
			checkpoints[e.Training]++
		}
	}
	summaries := []RunSummary{}
	for _, t := range r.Trainings {
		s := RunSummary{Name: t.Name, Logs: []string{}, Checkpoints: checkpoints[t], Hyperparameters: Hyperparameters(t)}
		s.Started, s.Ended = Span(t)
		for _, run := range t.Runs {
			s.Title, s.Logs = cmp.Or(s.Title, run.Title), append(s.Logs, run.Name())
		}
		for _, source := range t.Sources {
			if line := t.Line(source); !source.IsCopy() && line.Len() > 0 {
				s.Tags, s.Points, s.LastStep = s.Tags+1, s.Points+source.Len(), max(s.LastStep, line.Last().Step)
			}
		}
		summaries = append(summaries, s)
	}
	return summaries
}

// TagSummary describes one tag, over all trainings.
type TagSummary struct {
	// Name is what Options.Metric takes.
	Name string `json:"name"`
	// Mode is "" where the name does not say which way is better.
	Mode metric.Mode `json:"mode,omitempty"`
	// Default marks the tag that was ranked by.
	Default bool `json:"default"`
	Runs    int  `json:"runs"`
	Points  int  `json:"points"`
	// Min and Max are those of its finite values, or nil.
	Min *float64 `json:"min"`
	Max *float64 `json:"max"`
}

// Tags describes what the trainings logged, what best tells a good model first.
func (r *Result) Tags() []TagSummary {
	summaries, at := []TagSummary{}, map[string]int{}
	for _, source := range selector.Metrics(r.Trainings) {
		at[source.Name] = len(summaries)
		summaries = append(summaries, TagSummary{Name: source.Name, Mode: source.Mode})
	}
	for _, t := range r.Trainings {
		for _, source := range t.Sources {
			if i, listed := at[source.Name]; listed && !source.IsCopy() {
				summaries[i].add(t.Line(source))
			}
		}
	}
	if r.Metric == "" {
		return summaries
	}
	// The metric may be one that only the checkpoints hold.
	if !slices.ContainsFunc(summaries, func(s TagSummary) bool { return s.Name == r.Metric }) {
		summaries = slices.Insert(summaries, 0, TagSummary{Name: r.Metric})
	}
	summaries[at[r.Metric]].Default, summaries[at[r.Metric]].Mode = true, r.Mode
	return summaries
}

func (s *TagSummary) add(line series.Points) {
	s.Runs, s.Points = s.Runs+1, s.Points+line.Len()
	low, high := math.Inf(1), math.Inf(-1)
	if s.Min != nil {
		low, high = *s.Min, *s.Max
	}
	for point := range line.All() {
		if series.Finite(point.Value) {
			low, high = min(low, point.Value), max(high, point.Value)
		}
	}
	if low <= high {
		s.Min, s.Max = &low, &high
	}
}
