package engine

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/series"
)

// A manifest that is made from logs alone carries them, so that the join can run where the weights are.

const (
	// mostCarried keeps a manifest below manifest.MaxSize, at up to 55 bytes a point.
	mostCarried = 1_000_000
	// Other tags than the metric's help the join, as with values in names. The short ones go whole, up to mostExtra points in all.
	shortSeries, mostExtra = 1000, 20_000
)

// PortableLogs returns what the join needs of the logs, without the user's text. It is nil if that would be too much.
func (r *Result) PortableLogs() *manifest.Logs {
	logs := &manifest.Logs{Folder: manifest.WithoutHosts(r.w.folder), ByHand: r.byHand || r.Query.listsCheckpoints()}
	for name, value := range r.Query.openSettings() {
		if *value == "" {
			logs.Open = append(logs.Open, name)
		}
	}
	slices.Sort(logs.Open)
	whole, points := r.tagsToCarry()
	if points > mostCarried {
		return nil
	}
	taken := map[string]bool{}
	for _, name := range r.w.read {
		f := r.w.files[name]
		if f.logs == nil {
			continue
		}
		// Two processes' event files may differ only in what is hidden.
		hidden := manifest.WithoutHosts(name)
		for taken[hidden] {
			hidden += "*"
		}
		taken[hidden] = true
		logs.Files = append(logs.Files, manifest.LogFile{
			Path: hidden, Format: formatNames[f.format], Modified: f.seen().Modified.UTC(),
			Logs: convertAll(f.logs, func(log *series.Log) manifest.Log { return carryLog(log, whole, f.abridged) }),
		})
	}
	return logs
}

// neededTags returns the tags behind some metrics, in every training.
func (v *view) neededTags(names []string) map[string]bool {
	tags := map[string]bool{}
	for _, t := range v.catalog.Trainings {
		for _, source := range append(convertAll(names, t.Find), t.Epochs()) {
			if source == nil {
				continue
			}
			for _, term := range source.Terms() {
				for _, s := range term.Series {
					tags[s.Tag] = true
				}
			}
		}
	}
	return tags
}

// tagsToCarry returns the tags that go whole, and how many points go in all.
func (r *Result) tagsToCarry() (whole map[string]bool, points int) {
	whole = r.w.neededTags(append(r.otherMetrics(), r.Metric))
	total, longest := map[string]int{}, map[string]int{}
	for _, run := range r.w.runs {
		for _, s := range run.Series {
			total[s.Tag], longest[s.Tag] = total[s.Tag]+s.Raw.Len(), max(longest[s.Tag], s.Raw.Len())
			points += seriesOverhead
		}
	}
	extra := 0
	for _, tag := range slices.SortedFunc(maps.Keys(total), func(a, b string) int { return cmp.Or(total[a]-total[b], strings.Compare(a, b)) }) {
		if !whole[tag] && longest[tag] <= shortSeries && extra+total[tag] <= mostExtra {
			whole[tag], extra = true, extra+total[tag]
		}
		if whole[tag] {
			points += total[tag]
		}
	}
	return whole, points
}

// seriesOverhead is how many points take the room of an abridged series.
const seriesOverhead = 6

func carryLog(log *series.Log, whole map[string]bool, abridged []string) manifest.Log {
	carried := manifest.Log{
		Part: log.Part, Home: log.Home, StepsAreEpochs: log.StepsAreEpochs, Unnumbered: log.Unnumbered,
		Hyperparameters: manifest.Harmless(log.Hyperparameters), Goals: log.Goals, Series: []manifest.Series{},
		Restarts: convertAll(log.Starts, func(s series.Start) int64 { return s.Step }),
		Mentions: convertAll(log.Mentions, func(m series.Mention) manifest.Mention {
			_, m.Name = path.Split(strings.TrimRight(m.Name, "/"))
			return manifest.Mention(m)
		}),
	}
	if manifest.IsPlainTitle(log.Title) {
		carried.Title = log.Title
	}
	if state := storeLog(log).State; state != nil {
		carried.StateStep, carried.StateBest = &state.Step, state.Best
	}
	for i, column := range log.Columns {
		points := column.Points()
		if points.Len() == 0 {
			continue
		}
		s := manifest.Series{
			Tag: column.Tag, Undeclared: column.Kind == series.Other,
			Abridged: !whole[column.Tag] && points.Len() > 2 || slices.Contains(abridged, column.Tag),
		}
		if s.Abridged && points.Len() > 2 {
			points = series.PointsOf([]series.Point{points.First(), points.Last()})
		}
		for _, start := range log.Starts {
			before := 0
			if i < len(start.Before) {
				before = min(start.Before[i], points.Len())
			}
			s.Before = append(s.Before, before)
		}
		for p := range points.All() {
			s.Steps, s.Values, s.Times = append(s.Steps, float64(p.Step)), append(s.Values, p.Value), append(s.Times, p.Time)
		}
		if !slices.ContainsFunc(s.Times, func(t float64) bool { return t != 0 }) {
			s.Times = nil
		}
		carried.Series = append(carried.Series, s)
	}
	return carried
}
