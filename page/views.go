package page

import (
	"context"
	"slices"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
)

// ViewSettings is the part of Settings that shapes charts and the tabs beside the ranking.
type ViewSettings struct {
	TagFilter string   `json:"tagFilter,omitempty"`
	RunFilter string   `json:"runFilter,omitempty"`
	Hidden    []string `json:"hidden,omitempty"`
	Pins      []string `json:"pins,omitempty"`
	// Weights holds the smoothing of single charts, by tag.
	Weights      map[string]float64 `json:"weights,omitempty"`
	Axis         chart.Axis         `json:"axis,omitempty"`
	LogX         bool               `json:"logX,omitempty"`
	LogY         bool               `json:"logY,omitempty"`
	KeepOutliers bool               `json:"keepOutliers,omitempty"`
	// Group is "", byHyperparameters or byPattern, which uses GroupPattern.
	Group        string `json:"group,omitempty"`
	GroupPattern string `json:"groupPattern,omitempty"`

	// SortBy is the key of a column in the table of runs.
	SortBy     string `json:"sortBy,omitempty"`
	Descending bool   `json:"descending,omitempty"`
}

// clamp brings values into their ranges.
func (v *ViewSettings) clamp() {
	for tag, weight := range v.Weights {
		v.Weights[tag] = min(max(weight, 0), engine.MaxSmoothing)
	}
}

// Views is the part of Screen for the tabs beside the ranking. At most one is set.
type Views struct {
	Curves  *Curves     `json:"curves"`
	Runs    *RunTable   `json:"runs"`
	Compare *Comparison `json:"compare"`
}

// views returns the open tab, or nothing if that is the ranking.
func (s *Session) views(context.Context) (Views, error) {
	switch s.Settings.Tab {
	case "curves":
		return Views{Curves: s.curves()}, nil
	case "runs":
		return Views{Runs: s.runTable()}, nil
	case "compare":
		return Views{Compare: s.compare()}, nil
	}
	return Views{}, nil
}

// toggleView flips one "pin" or "run", or all "runs", or sorts by a "column".
func (s *Session) toggleView(kind, id string) {
	settings := &s.Settings
	switch kind {
	case "pin":
		settings.Pins = toggled(settings.Pins, id)
	case "run":
		settings.Hidden = toggled(settings.Hidden, id)
	case "runs":
		hide := len(settings.Hidden) == 0
		settings.Hidden = nil
		for _, t := range s.Workspace.Catalog().Trainings {
			if hide {
				settings.Hidden = append(settings.Hidden, t.Name)
			}
		}
	case "column":
		settings.SortBy, settings.Descending = id, settings.SortBy == id && !settings.Descending
	}
}

func toggled(list []string, item string) []string {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(slices.Clone(list), i, i+1)
	}
	return append(slices.Clone(list), item)
}
