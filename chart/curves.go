package chart

import (
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/selector"
)

// Run is a training to draw.
type Run struct {
	*selector.Training
	Label  string
	Colour int
	// Group, if set, joins runs into one line of their mean and spread.
	Group string
}

// Curves is the figure of one scalar tag in several runs.
type Curves struct {
	Tag  string
	Runs []Run
	Axis Axis
	// Smoothing applies to dense curves only, unless Forced.
	Smoothing    float64
	Forced       bool
	LogX, LogY   bool
	KeepOutliers bool
	// Overlay adds the training curve to a validation curve.
	Overlay bool
	// Ranking, if set, puts its checkpoints on the curve, which is then whatever each run is ranked by.
	Ranking *selector.Ranking
	// ID identifies an entry for a marker.
	ID func(*selector.Entry) string
	// Golden is the outcome of a golden check of the tag, or nil.
	Golden *golden.Outcome
}

// Dense reports whether a curve gains from smoothing. An average over few points only lags, and hides which evaluation was best.
func Dense(source *selector.Source) bool {
	const fewest, fewestHeldOut = 100, 2000
	return source.Len() >= fewestHeldOut || source.Len() >= fewest && !source.Split.HeldOut()
}

// Sources returns what a run puts on the chart: the tag's own series and its overlay. Either may be nil.
func (f Curves) Sources(run Run) (own, overlay *selector.Source) {
	if own = run.Find(f.Tag); own == nil || own.Name != f.Tag && f.Ranking == nil {
		return nil, nil
	}
	if f.Overlay {
		overlay = run.Counterpart(own)
	}
	return own, overlay
}
