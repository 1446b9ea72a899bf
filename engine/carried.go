package engine

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/series"
)

// Carry takes what a manifest says about reading: its pattern, and the logs that it carries, which become a source.
// They stand in for those that are not here themselves, and replace the logs of an earlier manifest.
func (w *Workspace) Carry(ctx context.Context, m *manifest.Manifest) error {
	next := *w
	if m.Pattern != "" && w.pattern == "" && w.Connected() {
		if err := next.SetPattern(ctx, m.Pattern); err != nil {
			return err
		}
	}
	if m.Logs != nil {
		if err := next.carryLogs(ctx, m.Logs); err != nil {
			return err
		}
	}
	*w = next
	return nil
}

func (w *Workspace) carryLogs(ctx context.Context, logs *manifest.Logs) error {
	added := &source{name: logs.Folder, carried: true, files: map[string]*file{}}
	for _, carried := range logs.Files {
		f, err := fileFrom(carried)
		if err != nil {
			return err
		}
		added.files[f.name] = f
	}
	if added.name != "" && !fs.ValidPath(added.name) {
		added.name = ""
	}
	w.lastID++
	added.settle(w.lastID, "")
	return w.use(ctx, append(slices.DeleteFunc(slices.Clone(w.sources), func(s *source) bool { return s.carried }), added))
}

func fileFrom(carried manifest.LogFile) (*file, error) {
	damage := fmt.Errorf("%w: the log %q in it makes no sense", manifest.ErrDamaged, carried.Path)
	if !fs.ValidPath(carried.Path) || carried.Path == "." {
		return nil, damage
	}
	f := &file{name: carried.Path, read: true, stamp: &stamp{modified: carried.Modified}}
	f.recognise(carried.Path)
	f.setFormat(carried.Format)
	for _, c := range carried.Logs {
		log := &series.Log{
			Part: c.Part, Home: c.Home, Title: c.Title, StepsAreEpochs: c.StepsAreEpochs, Unnumbered: c.Unnumbered,
			Hyperparameters: c.Hyperparameters, Goals: c.Goals,
			Starts:   convertAll(c.Restarts, func(step int64) series.Start { return series.Start{Step: step} }),
			Mentions: convertAll(c.Mentions, func(m manifest.Mention) series.Mention { return series.Mention(m) }),
		}
		if c.StateStep != nil {
			log.State = &series.State{Step: *c.StateStep, Best: c.StateBest}
		}
		for _, s := range c.Series {
			if !addSeries(log, s) {
				return nil, damage
			}
			if s.Abridged {
				f.abridged = append(f.abridged, s.Tag)
			}
		}
		f.logs = append(f.logs, log)
	}
	return f, nil
}

// addSeries reports whether the series was sound.
func addSeries(log *series.Log, s manifest.Series) bool {
	count := len(s.Steps)
	if len(s.Values) != count || s.Times != nil && len(s.Times) != count || len(s.Before) != len(log.Starts) ||
		log.Lookup([]byte(s.Tag)) != nil || slices.ContainsFunc(s.Before, func(n int) bool { return n < 0 || n > count }) {
		return false
	}
	column := log.Column(s.Tag)
	if s.Undeclared {
		column.Kind = series.Other
	}
	for i, step := range s.Steps {
		point := series.Point{Step: int64(step), Value: s.Values[i]}
		if s.Times != nil {
			point.Time = s.Times[i]
		}
		column.Add(point)
	}
	for i, before := range s.Before {
		log.Starts[i].Before = append(log.Starts[i].Before, before)
	}
	return true
}

// abridgedMetric returns a metric of the query of which a manifest carried only the ends.
func (r *Result) abridgedMetric() (string, bool) {
	for _, s := range r.w.sources {
		if !s.carried {
			continue
		}
		for _, name := range append(r.otherMetrics(), r.Metric) {
			tags := r.w.neededTags([]string{name})
			if s.any(func(f *file) bool {
				return r.w.files[r.w.prefixes[s.id]+f.name] == f && slices.ContainsFunc(f.abridged, func(tag string) bool { return tags[tag] })
			}) {
				return name, true
			}
		}
	}
	return "", false
}
