package engine

import (
	"cmp"
	"path"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
)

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

// openSettings returns, by their names in a manifest, the settings on which checkpoints have a say unless the user chose.
func (q *Query) openSettings() map[string]*string {
	return map[string]*string{"metric": &q.Metric, "mode": (*string)(&q.Mode), "score": (*string)(&q.Score)}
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
