package page

import "github.com/podium-ml/podium/chart"

// FigureKind is the kind of a chart, or "" for the curves of a tag.
type FigureKind string

// The kinds of chart, named as their figures are.
const (
	DistributionFigure FigureKind = "distribution"
	RidgesFigure       FigureKind = "ridges"
	ScatterFigure      FigureKind = "scatter"
	ParallelFigure     FigureKind = "parallel"
	TradeOffFigure     FigureKind = "tradeoff"
)

// ChartQuery is the view's part of a chart's description.
type ChartQuery struct {
	chart.View
	Figure FigureKind `json:"figure"`
	Tag    string     `json:"tag"`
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
	case q.Figure == TradeOffFigure:
		return s.tradeOff()
	case q.Figure == ScatterFigure:
		return chart.Scatter{Sweep: s.sweep(), Name: s.against(), LogY: s.Settings.LogY}
	case q.Figure == ParallelFigure:
		return chart.Parallel{Sweep: s.sweep(), Names: s.plottedHyperparameters(), LogY: s.Settings.LogY}
	case q.Figure == DistributionFigure && s.hasHistograms(q.Reel):
		return chart.Distribution{Histograms: s.histogramFigure(q.Reel)}
	case q.Figure == RidgesFigure && s.hasHistograms(q.Reel):
		return chart.Ridges{Histograms: s.histogramFigure(q.Reel)}
	}
	return s.curveFigure(q.Tag, q.Marked)
}

// Chart works out one chart.
func (s *Session) Chart(q ChartQuery) *chart.Chart { return s.figure(q).Draw(q.View) }

// Probe returns the tooltip at the cursor.
func (s *Session) Probe(q ChartQuery) chart.Tooltip { return s.figure(q).Probe(q.View, q.X, q.Y) }
