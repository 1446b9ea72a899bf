package page

import "github.com/podium-ml/podium/chart"

// ChartQuery is the view's part of a chart's description.
type ChartQuery struct {
	chart.View
	// Figure is "distribution", "ridges", "scatter", "parallel" or "tradeoff", or "" for the curves of Tag.
	Figure string `json:"figure"`
	Tag    string `json:"tag"`
	// Marked asks for the ranking's chart, with the checkpoints on it.
	Marked bool `json:"marked"`
	// Reel is that of a card of histograms.
	Reel int `json:"reel"`
	// X and Y are where the cursor is, for Probe.
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// figure falls back to curves for a card of data that has since been replaced.
func (s *Session) figure(q ChartQuery) chart.Figure {
	switch {
	case s.Result == nil:
	case q.Figure == "tradeoff":
		return s.tradeOff()
	case q.Figure == "scatter":
		return chart.Scatter{Sweep: s.sweep(), Name: s.against(), LogY: s.Settings.LogY}
	case q.Figure == "parallel":
		return chart.Parallel{Sweep: s.sweep(), Names: s.plottedHyperparameters(), LogY: s.Settings.LogY}
	case q.Figure == "distribution" && s.hasHistograms(q.Reel):
		return chart.Distribution{Histograms: s.histogramFigure(q.Reel)}
	case q.Figure == "ridges" && s.hasHistograms(q.Reel):
		return chart.Ridges{Histograms: s.histogramFigure(q.Reel)}
	}
	return s.curveFigure(q.Tag, q.Marked)
}

// Chart works out one chart.
func (s *Session) Chart(q ChartQuery) *chart.Chart { return s.figure(q).Draw(q.View) }

// Probe returns the tooltip at the cursor.
func (s *Session) Probe(q ChartQuery) chart.Tooltip { return s.figure(q).Probe(q.View, q.X, q.Y) }
