package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/training"
)

// timeFit is how well the times of the sample agree with a hypothesis, under one skew.
type timeFit struct {
	skew    skew
	matched int
	// firm says that the log's own file bears the skew out; steady, that every save took about as long.
	firm, steady bool
	// early says that the files were written before their points.
	early bool
}

// timeFits returns the skews under which nearly every file was written at its own point, or is not from the log's time.
func (c *Case) timeFits(h *Hypothesis) []timeFit {
	var fits []timeFit
	for _, s := range c.clock.skews {
		if fit, ok := c.timeFit(h, s); ok {
			fits = append(fits, fit)
		}
	}
	return fits
}

func (c *Case) timeFit(h *Hypothesis, s skew) (timeFit, bool) {
	fit, unmatched, older := timeFit{skew: s}, 0, 0
	var lags, gaps []float64
	for i, a := range c.sample {
		if a.Modified == 0 || c.isMidEpoch(h, a) {
			continue
		}
		written, step := a.Modified-s.seconds, h.steps[i]
		switch found, lag, ok := writtenAt(h.Axis, h.points(step), written); {
		case ok:
			own := h.Axis.Curve.Branches[found.Branch].Own
			gap, _ := gapsAround(h.Axis, own, own.Through(found.Step)-1)
			fit.matched, lags, gaps = fit.matched+1, append(lags, lag), append(gaps, gap)
		case step == -1 && written < h.Axis.First().Time:
			// It is the untrained model.
		case predates(c.Training, written):
			older++
		case len(h.points(step)) > 0, !h.Axis.Reaches(step) && written <= c.clock.logFile-s.seconds:
			unmatched++
		}
	}
	// One file in ten may have been touched since.
	if fit.matched == 0 || fit.matched < severalFiles && (s.measured || older > 0) || 9*unmatched > fit.matched {
		return fit, false
	}
	// One epoch off, the lags would vary as much as epochs do.
	steadier := 4.0
	if fit.matched == severalFiles {
		steadier *= steadier
	}
	fit.firm, fit.early = c.clock.firm(s, h.Axis), slices.Max(lags) < -kernelTick
	fit.steady = fit.matched >= severalFiles && steadier*(slices.Max(lags)-slices.Min(lags)) < slices.Max(gaps)-slices.Min(gaps)
	return fit, true
}

// severalFiles is how many it takes for their times not to agree with a log by chance.
const severalFiles = 3

// writtenAt returns which of the points at a step was logged when a file was written.
func writtenAt(axis *training.Axis, points []training.Occurrence, written float64) (found training.Occurrence, lag float64, ok bool) {
	closest := 1.0
	for _, o := range points {
		if its, share := lagAt(axis, o, written); share <= closest {
			found, lag, closest, ok = o, its, share, true
		}
	}
	return found, lag, ok
}
