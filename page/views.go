package page

import (
	"github.com/podium-ml/podium/chart"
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
	// SmoothAll applies the smoothing to sparse curves too.
	SmoothAll bool `json:"smoothAll,omitempty"`
	// NoOverlay leaves the training curve off the validation curve's chart.
	NoOverlay bool `json:"noOverlay,omitempty"`
	// Group is "", byHyperparameters or byPattern, which uses GroupPattern.
	Group        string `json:"group,omitempty"`
	GroupPattern string `json:"groupPattern,omitempty"`

	// SortBy is the key of a column in the table of runs.
	SortBy     string `json:"sortBy,omitempty"`
	Descending bool   `json:"descending,omitempty"`
	// RunColumns says, by key, which columns the user has switched on or off. ColumnFilter searches among them.
	RunColumns   map[string]bool `json:"runColumns,omitempty"`
	ColumnFilter string          `json:"columnFilter,omitempty"`
	// Having filters the runs by their hyperparameters. Against is the one that the results are plotted against.
	Having  []Condition `json:"having,omitempty"`
	Against string      `json:"against,omitempty"`

	// Distributions shows histograms as quantiles over the steps.
	Distributions bool `json:"distributions,omitempty"`
	// EveryStep lets the sliders of samples stop between checkpoints.
	EveryStep bool `json:"everyStep,omitempty"`
	// SampleSteps is where the user left those sliders, as in a FrameQuery.
	SampleSteps map[string]int64 `json:"sampleSteps,omitempty"`
}

// Views is the part of Screen for the tabs beside the ranking. At most one is set.
type Views struct {
	Curves     *Curves     `json:"curves"`
	Histograms *Gallery    `json:"histograms"`
	Media      *Gallery    `json:"media"`
	Runs       *RunTable   `json:"runs"`
	Compare    *Comparison `json:"compare"`
}

// The tabs that also list runs without scalars.
const (
	histogramsTab = "histograms"
	mediaTab      = "media"
)

// views returns the open tab, or nothing if that is the ranking.
func (s *Session) views() Views {
	switch s.Settings.Tab {
	case "curves":
		return Views{Curves: s.curves()}
	case histogramsTab:
		return Views{Histograms: s.histograms()}
	case mediaTab:
		return Views{Media: s.media()}
	case "runs":
		return Views{Runs: s.runTable()}
	case "compare":
		return Views{Compare: s.compare()}
	}
	return Views{}
}
