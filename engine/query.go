package engine

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// Defaults of a Query.
const (
	DefaultTop       = 3
	DefaultSmoothing = 0.6
	MaxSmoothing     = 0.999
)

// Query says what to rank by and what to choose.
type Query struct {
	selector.Options
	// Also holds further metrics, whose best are chosen too. Modes holds their directions, where those are given.
	Also  []string               `json:"also,omitempty"`
	Modes map[string]metric.Mode `json:"modes,omitempty"`
	// Columns holds metrics that are only reported.
	Columns []string `json:"columns,omitempty"`
	// Where holds constraints such as "val/wer<0.2". An entry that fails one takes no rank.
	Where       []string `json:"where,omitempty"`
	WeightsOnly bool     `json:"weightsOnly,omitempty"`
	// Picks overrules the top for single entries, by Result.ID.
	Picks map[string]bool `json:"picks,omitempty"`
	// Manifest, if set, chooses the checkpoints that it lists instead of the top.
	Manifest *manifest.Manifest `json:"manifest,omitempty"`
	// Live holds back checkpoints that were written a moment ago.
	Live bool `json:"-"`
}

// NewQuery returns the defaults.
func NewQuery() Query {
	return Query{Options: selector.Options{Top: DefaultTop, Smoothing: DefaultSmoothing}}
}

// Validate reports a setting that is out of range.
func (q *Query) Validate() error {
	for _, mode := range append(slices.Collect(maps.Values(q.Modes)), q.Mode) {
		if mode != "" && mode != metric.Min && mode != metric.Max {
			return fmt.Errorf("the mode must be min or max, not %q", mode)
		}
	}
	switch {
	case q.Score != "" && !slices.Contains(selector.Rules(), q.Score):
		return fmt.Errorf("the score must be exact, mean, smoothed or nearest, not %q", q.Score)
	case q.Unit != "" && q.Unit != selector.Step && q.Unit != selector.Epoch:
		return fmt.Errorf("the unit must be step or epoch, not %q", q.Unit)
	case q.Scale < 0 || !series.Finite(q.Scale):
		return fmt.Errorf("the scale must be above 0, not %g", q.Scale)
	case q.Top < 0 || q.Number < 0:
		return fmt.Errorf("a count cannot be negative, as %d is", min(q.Top, q.Number))
	case !(q.Smoothing >= 0 && q.Smoothing <= MaxSmoothing):
		return fmt.Errorf("the smoothing must be from 0 to %g, not %g", MaxSmoothing, q.Smoothing)
	}
	_, err := parseConstraints(q.Where)
	return err
}

// optionsOf puts a query into the terms of this workspace.
func (w *Workspace) optionsOf(q *Query) selector.Options {
	options := q.Options
	options.Runs, options.Unready = w.cleanRuns(q.Runs), map[string]bool{}
	if q.Manifest != nil {
		options.Runs = slices.DeleteFunc(convertAll(options.Runs, w.relocate), func(folder string) bool { return folder == "" })
		options.Log = w.relocate(options.Log)
	}
	if q.Live {
		for name, f := range w.files {
			if f.unready && f.logs == nil {
				options.Unready[name] = true
			}
		}
	}
	return options
}

// cleanRuns puts folders as users type them into the form of paths.
func (v *view) cleanRuns(folders []string) []string {
	return convertAll(folders, func(folder string) string {
		cleaned := path.Clean(folder)
		if slices.ContainsFunc(v.runs, func(run *series.Run) bool { return strings.HasPrefix(run.Name(), cleaned) }) {
			return cleaned
		}
		return path.Clean(strings.ReplaceAll(folder, `\`, "/"))
	})
}

// RunsBelow returns a test for the runs at or below any of the folders, or for all if there are none.
func (w *Workspace) RunsBelow(folders []string) func(*series.Run) bool {
	folders = w.cleanRuns(folders)
	return func(run *series.Run) bool {
		return len(folders) == 0 || slices.ContainsFunc(folders, func(folder string) bool { return series.Within(run.Name(), folder) })
	}
}
