package training

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// improvementClaims names the evaluation that improved at just the steps where a log announces a record: by a line
// such as "saved the best model", or in a series such as best_epoch or is_best.
func (t *Training) improvementClaims() []Claim {
	var claims []Claim
	for _, run := range t.Runs {
		claims = append(claims, t.improvedAt(run, announcedSaves(run))...)
	}
	for _, s := range t.Sources {
		if s.Decoy && strings.Contains(s.Quantity, "best") && s.Len() <= mostEvaluations {
			claims = append(claims, t.improvedAt(s.Run, markedRecords(s.Curve().Line()))...)
		}
	}
	return claims
}

func (t *Training) improvedAt(run *series.Run, steps []int64) []Claim {
	// Fewer steps, or all of a curve's, agree with any metric by chance. A log has a few evaluations worth trying.
	const fewest, mostTried = 3, 16
	if len(steps) < fewest {
		return nil
	}
	for _, s := range t.judges[:min(len(t.judges), mostTried)] {
		if s.Run != run || s.Decoy || !s.IsEvaluation() || s.Axis().Len() <= len(steps) {
			continue
		}
		for _, mode := range []metric.Mode{metric.Min, metric.Max} {
			records := s.Axis().RecordsOf(s.Axis().Curve.Current, mode)
			// A loop may take its first score as the one to beat, and announce nothing.
			if (s.Mode == mode || s.Mode == "") && len(records) > 0 && (slices.Equal(records, steps) || slices.Equal(records[1:], steps)) {
				return []Claim{{Tag: s.Name, Mode: mode}}
			}
		}
	}
	return nil
}

// announcedSaves returns the steps at which a run says that it saved its best or, failing that, anything.
// Those that a restart went back over are left out.
func announcedSaves(run *series.Run) []int64 {
	onlyBest := slices.ContainsFunc(run.Mentions, func(m series.Mention) bool { return m.Best && m.Step != nil })
	var steps []int64
	for _, m := range run.Mentions {
		if m.Step != nil && (m.Best || !onlyBest) {
			kept, _ := slices.BinarySearch(steps, *m.Step)
			steps = append(steps[:kept], *m.Step)
		}
	}
	return steps
}

// markedRecords returns the steps at which a flag is 1, or at which a running best changes.
func markedRecords(line series.Points) []int64 {
	var flagged, changed []int64
	isFlag, previous := true, 0.0
	for point := range line.Standing() {
		if isFlag = isFlag && (point.Value == 0 || point.Value == 1); point.Value == 1 {
			flagged = append(flagged, point.Step)
		}
		if changed == nil || point.Value != previous {
			changed, previous = append(changed, point.Step), point.Value
		}
	}
	if isFlag {
		return flagged
	}
	return changed
}
