package engine

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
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

// addCarried lays a manifest's logs among the files, where they would be if they were here.
func (v *view) addCarried(s *source) {
	here := map[string][]string{}
	for name, f := range v.files {
		if f.logs != nil {
			hidden := manifest.WithoutHosts(name)
			here[path.Base(hidden)] = append(here[path.Base(hidden)], hidden)
		}
	}
	prefix := v.prefixFor(s)
	if v.prefixes[s.id] = prefix; len(v.files) == 0 {
		v.folder = s.name
	}
	for name, f := range s.files {
		hidden := manifest.WithoutHosts(name)
		if v.files[prefix+name] == nil && !slices.ContainsFunc(here[path.Base(hidden)], func(other string) bool { return endsAlike(other, hidden) }) {
			v.files[prefix+name] = f
		}
	}
}

// prefixFor returns the prefix of carried logs: a folder that has their folder's name or their sub-folders, or else a new one.
func (v *view) prefixFor(s *source) string {
	if len(v.files) == 0 || s.name == "" || s.name == v.folder {
		return ""
	}
	tops := map[string]bool{}
	for name := range s.files {
		if top, _, nested := strings.Cut(name, "/"); nested {
			tops[top] = true
		}
	}
	var namesakes []string
	for name := range v.files {
		if top, _, _ := strings.Cut(name, "/"); tops[top] {
			return ""
		}
		if at := strings.Index("/"+name, "/"+s.name+"/"); at >= 0 {
			namesakes = append(namesakes, name[:at]+s.name+"/")
		}
	}
	if len(namesakes) > 0 {
		return slices.Min(namesakes)
	}
	return s.name + "/"
}
