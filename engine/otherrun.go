package engine

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/selector"
)

// contradicts reports whether the log that scored an entry never held the score that a manifest lists for it.
// Another score alone proves nothing: a run that has grown, or another rule or correction, may tie the file to another point.
func contradicts(e *selector.Entry, c *manifest.Checkpoint) bool {
	if c.Rank == 0 || e.Rank == 0 || e.Source == nil || e.Training == nil || len(e.Training.Runs) == 0 {
		return false
	}
	listed, here := c.Value, e.Value
	if c.Raw != nil {
		listed = *c.Raw
	}
	if e.Raw != nil {
		here = *e.Raw
	}
	if sameScore(e.Value, c.Value) || sameScore(here, listed) || roundsTo(here, listed) {
		return false
	}
	for _, s := range e.Source.Series {
		for point := range s.Raw.All() {
			if sameScore(point.Value, listed) {
				return false
			}
		}
	}
	return len(e.Source.Series) > 0
}

// sameScore allows for logs that keep single precision.
func sameScore(a, b float64) bool { return math.Abs(a-b) <= 1e-5*math.Abs(b) }

// roundsTo reports whether short is value with fewer decimals, as a score that was read from a file's name is.
func roundsTo(value, short float64) bool {
	text := strconv.FormatFloat(short, 'f', -1, 64)
	_, decimals, found := strings.Cut(text, ".")
	return found && strconv.FormatFloat(value, 'f', len(decimals), 64) == text
}

func (r *Result) refuseManifest(e *selector.Entry, c *manifest.Checkpoint) {
	r.chooseNothing()
	r.OtherRun, r.Missing, r.listed = true, nil, nil
	r.Problem = fmt.Sprintf("The manifest is of another run, so its choice was not applied: it gives %s a %s of %.6g, and the logs here give %.6g.",
		Label(e), r.Metric, c.Value, e.Value)
}
