package page

import (
	"fmt"
	"maps"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/selector"
)

// Curves is the tab with a chart for every scalar tag.
type Curves struct {
	Gallery
	// Once holds the values that make no curve.
	Once Window[Fact] `json:"once"`
	// Grouping says what came of grouping the runs.
	Grouping string `json:"grouping"`
	// Smoothing is the weight that the charts have, and Smoothed says which of them have it.
	Smoothing float64 `json:"smoothing"`
	Smoothed  string  `json:"smoothed"`
	// AnyDense is false where the weight would change nothing, unless it applied to sparse curves too.
	AnyDense bool `json:"anyDense"`
}

func (s *Session) curves() *Curves {
	// dense says of each charted tag whether it is smoothed by default.
	dense := map[string]bool{}
	for _, run := range s.shownRuns() {
		for _, source := range run.Sources {
			if !source.IsCopy() && !source.IsFact() {
				dense[source.Name] = dense[source.Name] || chart.Dense(source)
			}
		}
	}
	var cards, pinned []Card
	for _, tag := range naturalKeys(dense) {
		cards = append(cards, Card{Tag: tag})
	}
	for _, tag := range s.pinnedTags() {
		if _, charted := dense[tag]; charted {
			pinned = append(pinned, Card{Tag: tag})
		}
	}
	view := &Curves{Gallery: s.gallery("Scalars", cards), Grouping: s.grouping(), Once: s.factRows()}
	if len(pinned) > 0 {
		view.Sections = slices.Insert(view.Sections, 0, Section{"Pinned", pinned})
	}
	view.Smoothing, view.Smoothed = s.smoothing(dense)
	view.AnyDense = slices.Contains(slices.Collect(maps.Values(dense)), true)
	return view
}

func (s *Session) pinnedTags() []string {
	pinned := slices.Clone(s.Settings.Pins)
	if s.verdict != nil {
		for _, outcome := range s.verdict.Tags {
			if !slices.Contains(pinned, outcome.Tag) {
				pinned = append(pinned, outcome.Tag)
			}
		}
	}
	return pinned
}

// smoothing returns the weight for all charts as far as any has it, and which do.
func (s *Session) smoothing(dense map[string]bool) (weight float64, scope string) {
	following := 0
	for tag, isDense := range dense {
		if _, own := s.Settings.Weights[tag]; !own && (isDense || s.Settings.SmoothAll) {
			following++
		}
	}
	switch {
	case following == 0 || s.Settings.Smoothing == 0:
		return 0, ""
	case following == len(dense):
		return s.Settings.Smoothing, ""
	}
	return s.Settings.Smoothing, fmt.Sprintf("on %d of %d charts", following, len(dense))
}

// curveFigure describes a tag's chart in Curves, or with marked the ranking's.
func (s *Session) curveFigure(tag string, marked bool) chart.Curves {
	settings := &s.Settings
	figure := chart.Curves{
		Tag: tag, Axis: settings.Axis, Smoothing: settings.Smoothing,
		LogX: settings.LogX, LogY: settings.LogY, KeepOutliers: settings.KeepOutliers,
	}
	if marked && s.Result != nil {
		colours := s.colours()
		for _, t := range s.Result.Trainings {
			figure.Runs = append(figure.Runs, chart.Run{Training: t, Label: s.label(t.Name), Colour: colours[t.Name]})
		}
		figure.Ranking, figure.ID, figure.Forced = &s.Result.Ranking, s.Result.ID, s.Result.Score == selector.Smoothed
	} else {
		figure.Runs, figure.Overlay, figure.Forced = s.shownRuns(), !settings.NoOverlay, settings.SmoothAll
	}
	if weight, own := settings.Weights[tag]; own {
		figure.Smoothing, figure.Forced = weight, true
	}
	if s.verdict != nil {
		for i := range s.verdict.Tags {
			if s.verdict.Tags[i].Tag == tag {
				figure.Golden = &s.verdict.Tags[i]
			}
		}
	}
	return figure
}
