package page

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// The ways to group runs.
const (
	byHyperparameters = "hyperparameters"
	byPattern         = "pattern"
)

// Curves is the tab with a chart for every tag.
type Curves struct {
	Sections []Section      `json:"sections"`
	Runs     Window[RunBox] `json:"runs"`
	// Grouping says what came of grouping the runs.
	Grouping string `json:"grouping"`
}

// Section is the charts of tags with one prefix.
type Section struct {
	Title string   `json:"title"`
	Tags  []string `json:"tags"`
}

// RunBox is a run's check box.
type RunBox struct {
	Name   string `json:"name"`
	Label  string `json:"label"`
	Colour int    `json:"colour"`
	Shown  bool   `json:"shown"`
}

// label names the run at the top after the dropped folder.
func (s *Session) label(t *selector.Training) string {
	if t.Name == "." {
		return s.Workspace.Name()
	}
	return t.Name
}

// listedRuns returns the runs that pass the filter. Each keeps its colour whatever is hidden, and a group shares one.
func (s *Session) listedRuns() []chart.Run {
	passes, groupOf := engine.Filter(s.Settings.RunFilter), s.grouper()
	var runs []chart.Run
	first := map[string]int{}
	for i, t := range s.Workspace.Catalog().Trainings {
		run := chart.Run{Training: t, Colour: i, Group: groupOf(t)}
		if run.Group != "" {
			if _, seen := first[run.Group]; !seen {
				first[run.Group] = len(first)
			}
			run.Colour = first[run.Group]
		}
		if passes(s.label(t)) {
			runs = append(runs, run)
		}
	}
	return runs
}

func (s *Session) shownRuns() []chart.Run {
	hidden := s.hidden()
	return slices.DeleteFunc(s.listedRuns(), func(run chart.Run) bool { return hidden[run.Name] })
}

func (s *Session) hidden() map[string]bool {
	hidden := map[string]bool{}
	for _, name := range s.Settings.Hidden {
		hidden[name] = true
	}
	return hidden
}

// colours maps each run's name to its colour.
func (s *Session) colours() map[string]int {
	unfiltered := *s
	unfiltered.Settings.RunFilter = ""
	colours := map[string]int{}
	for _, run := range unfiltered.listedRuns() {
		colours[run.Name] = run.Colour
	}
	return colours
}

var seedInName = regexp.MustCompile(`(?i)[-_/]?(seed|run|rep|trial|version)[-_=]?\d+`)

// grouper returns the function that names a run's group, which is "" for a run that stands alone.
func (s *Session) grouper() func(*selector.Training) string {
	switch s.Settings.Group {
	case byHyperparameters:
		differing := slices.DeleteFunc(differingHyperparameters(s.Workspace.Catalog().Trainings), isIncidental)
		return func(t *selector.Training) string {
			settings := engine.Hyperparameters(t)
			if len(settings) == 0 {
				return ""
			}
			parts := make([]string, len(differing))
			for i, name := range differing {
				parts[i] = name + "=" + settings[name]
			}
			return cmp.Or(strings.Join(parts, ", "), "all runs")
		}
	case byPattern:
		pattern, err := regexp.Compile(s.Settings.GroupPattern)
		return func(t *selector.Training) string {
			if err != nil {
				return ""
			}
			if s.Settings.GroupPattern == "" {
				return cmp.Or(seedInName.ReplaceAllString(t.Name, ""), "all runs")
			}
			found := pattern.FindStringSubmatch(t.Name)
			return strings.Join(found[min(1, max(len(found)-1, 0)):], " ")
		}
	}
	return func(*selector.Training) string { return "" }
}

// isIncidental reports whether a setting differs between repeats of one experiment.
func isIncidental(name string) bool {
	return slices.ContainsFunc(metric.Words(name), func(word string) bool {
		return slices.Contains([]string{"seed", "rng", "dir", "path", "id", "run", "output", "timestamp", "date"}, word)
	})
}

// differingHyperparameters compares the runs that have any.
func differingHyperparameters(trainings []*selector.Training) []string {
	first, count, differs := map[string]string{}, map[string]int{}, map[string]bool{}
	described := 0
	for _, t := range trainings {
		settings := engine.Hyperparameters(t)
		described += min(len(settings), 1)
		for name, value := range settings {
			if count[name]++; count[name] == 1 {
				first[name] = value
			}
			differs[name] = differs[name] || value != first[name]
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(first)), func(name string) bool { return !differs[name] && count[name] == described })
}

func (s *Session) curves() *Curves {
	listed, hidden := s.listedRuns(), s.hidden()
	inView, boxes := window[chart.Run, RunBox](s, "boxes", listed)
	for _, run := range inView {
		boxes.Rows = append(boxes.Rows, RunBox{run.Name, s.label(run.Training), run.Colour, !hidden[run.Name]})
	}
	view := &Curves{Sections: s.sections(), Runs: boxes}
	if s.Settings.Group != "" {
		groups, grouped := map[string]bool{}, 0
		for _, run := range listed {
			if run.Group != "" {
				groups[run.Group], grouped = true, grouped+1
			}
		}
		view.Grouping = fmt.Sprintf("%s in %s. The band is one standard deviation.", human.Count(grouped, "run"), human.Count(len(groups), "group"))
		if _, err := regexp.Compile(s.Settings.GroupPattern); err != nil && s.Settings.Group == byPattern {
			view.Grouping = "The pattern is not a regular expression."
		}
	}
	return view
}

func (s *Session) sections() []Section {
	passes := engine.Filter(s.Settings.TagFilter)
	charted := map[string]bool{}
	for _, run := range s.shownRuns() {
		for _, source := range run.Sources {
			// The training curve of a tag is on the validation curve's chart. A value logged once is a fact, not a curve.
			overlaid := source.Name != source.Tag && run.Counterpart(run.Find(source.Tag)) == source
			if !charted[source.Name] && !source.IsCopy() && !overlaid && !source.IsFact() {
				charted[source.Name] = true
			}
		}
	}
	pinned := slices.Clone(s.Settings.Pins)
	if s.verdict != nil {
		for _, outcome := range s.verdict.Tags {
			if !slices.Contains(pinned, outcome.Tag) {
				pinned = append(pinned, outcome.Tag)
			}
		}
	}
	byPrefix := map[string][]string{}
	for _, tag := range naturalKeys(charted) {
		prefix, _, nested := strings.Cut(tag, "/")
		if !nested {
			prefix = ""
		}
		if passes(tag) {
			byPrefix[prefix] = append(byPrefix[prefix], tag)
		}
	}
	sections := []Section{}
	if pinned = slices.DeleteFunc(pinned, func(tag string) bool { return !charted[tag] }); len(pinned) > 0 {
		sections = append(sections, Section{"Pinned", pinned})
	}
	for _, prefix := range naturalKeys(byPrefix) {
		sections = append(sections, Section{cmp.Or(prefix, "Scalars"), byPrefix[prefix]})
	}
	return sections
}

// ChartQuery is the view's part of a chart's description.
type ChartQuery struct {
	Tag   string      `json:"tag"`
	Width int         `json:"width"`
	Zoom  *[2]float64 `json:"zoom"`
	// Marked asks for the ranking's chart, with the checkpoints on it.
	Marked bool `json:"marked"`
	// X is where the cursor is, for Probe.
	X float64 `json:"x"`
}

func (s *Session) chartRequest(q ChartQuery) chart.Request {
	settings := &s.Settings
	request := chart.Request{
		Tag: q.Tag, Width: q.Width, Zoom: q.Zoom, Axis: settings.Axis, Smoothing: settings.Smoothing,
		LogX: settings.LogX, LogY: settings.LogY, KeepOutliers: settings.KeepOutliers, Name: engine.ID,
	}
	if weight, own := settings.Weights[q.Tag]; own {
		request.Smoothing, request.Forced = weight, true
	}
	if s.verdict != nil {
		for _, outcome := range s.verdict.Tags {
			if outcome.Tag == q.Tag {
				request.Band = outcome.Band
			}
		}
	}
	if !q.Marked || s.Result == nil {
		request.Runs = s.shownRuns()
		return request
	}
	colours := s.colours()
	for _, t := range s.Result.Trainings {
		request.Runs = append(request.Runs, chart.Run{Training: t, Colour: colours[t.Name]})
	}
	request.Ranking, request.Forced = &s.Result.Ranking, request.Forced || s.Result.Score == selector.Smoothed
	return request
}

// Chart works out one chart.
func (s *Session) Chart(q ChartQuery) *chart.Chart { return chart.Draw(s.chartRequest(q)) }

// Probe returns the tooltip at the cursor.
func (s *Session) Probe(q ChartQuery) []chart.Reading { return chart.Probe(s.chartRequest(q), q.X) }

// Export returns the options that write every point, or only those of the runs and tags that are shown.
func (s *Session) Export(asJSON, filtered bool) engine.Export {
	options := engine.Export{JSON: asJSON, Raw: true}
	if filtered {
		shown := map[*series.Run]bool{}
		for _, run := range s.shownRuns() {
			for _, part := range run.Runs {
				shown[part] = true
			}
		}
		options.Run, options.Tag = func(run *series.Run) bool { return shown[run] }, engine.Filter(s.Settings.TagFilter)
	}
	return options
}

func naturalKeys[V any](m map[string]V) []string {
	keys := slices.Sorted(maps.Keys(m))
	slices.SortStableFunc(keys, selector.NaturalCompare)
	return keys
}
