package engine

import (
	"cmp"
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

// Question returns a manifest that holds only what was asked.
func (r *Result) Question() *manifest.Manifest {
	q := &r.Query
	m := &manifest.Manifest{
		Format: manifest.Format, Metric: r.Metric, Mode: string(r.Mode), Score: string(r.Score), Top: q.Top,
		Together: q.Together, WeightsOnly: q.WeightsOnly, Where: q.Where, Pattern: r.w.pattern,
		Runs: convertAll(r.options.Runs, manifest.WithoutHosts),
		Also: convertAll(q.Also, func(name string) manifest.Measure {
			return manifest.Measure{Metric: name, Mode: string(r.ModeOf(name))}
		}),
		Correction: manifest.Correction{
			Number: q.Number, Unit: string(q.Unit), Offset: q.Offset, Scale: q.Scale, At: q.At,
			Log: manifest.WithoutHosts(q.Log), Family: manifest.WithoutHosts(q.Family), Template: q.Template,
		},
	}
	if r.Score == selector.Smoothed {
		m.Smoothing = q.Smoothing
	}
	return m
}

// Restore makes a query ask what a manifest answered, and choose what it chose. Workspace.Carry takes the manifest's logs.
func (q *Query) Restore(m *manifest.Manifest) {
	q.Metric, q.Mode, q.Score, q.Top = m.Metric, metric.Mode(m.Mode), selector.Rule(m.Score), m.Top
	q.Together, q.WeightsOnly, q.Where, q.Runs = m.Together, q.WeightsOnly || m.WeightsOnly, m.Where, m.Runs
	if q.Score == selector.Smoothed {
		q.Smoothing = m.Smoothing
	}
	c := m.Correction
	q.Override = selector.Override{
		Number: c.Number, Unit: selector.Unit(c.Unit), Offset: c.Offset, Scale: c.Scale, At: c.At, Log: c.Log, Family: c.Family, Template: c.Template,
	}
	q.Also, q.Modes = nil, map[string]metric.Mode{}
	for _, measure := range m.Also {
		q.Also, q.Modes[measure.Metric] = append(q.Also, measure.Metric), metric.Mode(measure.Mode)
	}
	q.Manifest, q.Picks = new(*m), nil
	if m.Logs != nil {
		q.Manifest.Logs = &manifest.Logs{ByHand: m.Logs.ByHand}
		for name, value := range q.openSettings() {
			if slices.Contains(m.Logs.Open, name) && !m.Logs.ByHand {
				*value = ""
			}
		}
	}
}

// listsCheckpoints reports whether the query has a manifest whose own entries are meant, rather than the top by its logs.
func (q *Query) listsCheckpoints() bool {
	return q.Manifest != nil && (q.Manifest.Logs == nil || q.Manifest.Logs.ByHand)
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

// relocate returns the folder of logs that a manifest's stands for, or "". That may have been seen from another level, and lacks host names.
func (v *view) relocate(listed string) string {
	if listed == "" || listed == "." {
		return listed
	}
	alike := ""
	for _, run := range v.runs {
		for dir := run.Name(); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if dir == listed {
				return dir
			}
			if endsAlike(manifest.WithoutHosts(dir), listed) {
				alike = cmp.Or(alike, dir)
			}
		}
	}
	return alike
}

// openSettings returns, by their names in a manifest, the settings on which checkpoints have a say unless the user chose.
func (q *Query) openSettings() map[string]*string {
	return map[string]*string{"metric": &q.Metric, "mode": (*string)(&q.Mode), "score": (*string)(&q.Score)}
}

// RunsBelow returns a test for the runs at or below any of the folders, or for all if there are none.
func (w *Workspace) RunsBelow(folders []string) func(*series.Run) bool {
	folders = w.cleanRuns(folders)
	return func(run *series.Run) bool {
		return len(folders) == 0 || slices.ContainsFunc(folders, func(folder string) bool { return series.Within(run.Name(), folder) })
	}
}
