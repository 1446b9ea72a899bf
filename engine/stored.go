package engine

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// The header of a snapshot. These types are apart from the working ones, so that changing those cannot change the format.

type storedWorkspace struct {
	Sources []storedSource `json:"sources"`
	LastID  int            `json:"lastId"`
	Pattern string         `json:"pattern,omitempty"`
}

type storedSource struct {
	ID      int          `json:"id"`
	Name    string       `json:"name"`
	Entry   string       `json:"entry,omitempty"`
	Mount   string       `json:"mount,omitempty"`
	Carried bool         `json:"carried,omitempty"`
	Notes   []Note       `json:"notes,omitempty"`
	Files   []storedFile `json:"files"`
}

type storedFile struct {
	Name string `json:"name"`
	storedStamp
	Via      string             `json:"via,omitempty"`
	Target   string             `json:"target,omitempty"`
	ToFolder bool               `json:"toFolder,omitempty"`
	PointsTo string             `json:"pointsTo,omitempty"`
	Facts    *storedFacts       `json:"facts,omitempty"`
	Trouble  trouble            `json:"trouble,omitzero"`
	Manifest *manifest.Manifest `json:"manifest,omitempty"`
	Format   string             `json:"format,omitempty"`
	Abridged []string           `json:"abridged,omitempty"`
	Logs     []storedLog        `json:"logs,omitempty"`
}

type storedStamp struct {
	// Size is absent for a file that was never looked at. Modified is in milliseconds.
	Size     *int64 `json:"size,omitempty"`
	Modified int64  `json:"modified,omitempty"`
	Ends     uint32 `json:"ends,omitempty"`
}

type storedFacts struct {
	Step      *int64                   `json:"step,omitempty"`
	Epoch     *int64                   `json:"epoch,omitempty"`
	Values    map[string]storedFloat   `json:"values,omitempty"`
	Histories map[string][]storedFloat `json:"histories,omitempty"`
	Monitor   string                   `json:"monitor,omitempty"`
	Mode      metric.Mode              `json:"mode,omitempty"`
	// Started and Saved are in microseconds, which hold times that JSON's own form refuses.
	Started     int64                  `json:"started,omitempty"`
	Saved       int64                  `json:"saved,omitempty"`
	Others      map[string]storedFacts `json:"others,omitempty"`
	Needs       []string               `json:"needs,omitempty"`
	Content     weights.Content        `json:"content,omitempty"`
	Weights     weights.Digest         `json:"weights,omitempty"`
	Layout      weights.Digest         `json:"layout,omitempty"`
	Flaw        weights.Flaw           `json:"flaw,omitempty"`
	ResumeBytes int64                  `json:"resumeBytes,omitempty"`
}

// storedFloat is written as a string, since JSON has no NaN and no infinity.
type storedFloat float64

func (f storedFloat) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(f), 'g', -1, 64), nil
}

func (f *storedFloat) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	*f = storedFloat(value)
	return err
}

type storedLog struct {
	Part            string                 `json:"part,omitempty"`
	Home            string                 `json:"home,omitempty"`
	Title           string                 `json:"title,omitempty"`
	Columns         []storedColumn         `json:"columns"`
	Starts          []storedStart          `json:"starts,omitempty"`
	Tracks          []storedTrack          `json:"tracks,omitempty"`
	Hyperparameters map[string]string      `json:"hyperparameters,omitempty"`
	Goals           map[string]metric.Mode `json:"goals,omitempty"`
	StepsAreEpochs  bool                   `json:"stepsAreEpochs,omitempty"`
	Unnumbered      bool                   `json:"unnumbered,omitempty"`
	Mentions        []storedMention        `json:"mentions,omitempty"`
	Excerpts        []storedExcerpt        `json:"excerpts,omitempty"`
	State           *storedState           `json:"state,omitempty"`
	Damage          []string               `json:"damage,omitempty"`
	Unfinished      string                 `json:"unfinished,omitempty"`
	Resume          int64                  `json:"resume"`
	// Samples stand in place of Tracks in formats 1 and 2.
	Samples []storedSample `json:"samples,omitempty"`
}

type storedColumn struct {
	Tag    string `json:"tag"`
	Other  bool   `json:"other,omitempty"`
	Points int64  `json:"points"`
}

type storedTrack struct {
	Tag     string `json:"tag"`
	Kind    string `json:"kind"`
	Samples int64  `json:"samples"`
}

type storedStart struct {
	Step   int64 `json:"step"`
	Before []int `json:"before"`
}

type storedSample struct {
	Tag    string  `json:"tag"`
	Kind   string  `json:"kind"`
	Step   int64   `json:"step"`
	Offset int64   `json:"offset"`
	Time   float64 `json:"time,omitempty"`
}

type storedMention struct {
	Name   string             `json:"name"`
	Best   bool               `json:"best,omitempty"`
	Step   *int64             `json:"step,omitempty"`
	Values map[string]float64 `json:"values,omitempty"`
}

type storedExcerpt struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	Read string `json:"read"`
}

type storedState struct {
	Step int64    `json:"step"`
	Best *float64 `json:"best,omitempty"`
}

// formatNames are what snapshots and manifests call the formats. The names are stored, so series.Embedded keeps
// "snapshot", which here means a log inside a checkpoint and not a saved workspace.
var formatNames = map[series.Format]string{
	series.Events: "events", series.WandB: "wandb", series.MLflow: "mlflow", series.Embedded: "snapshot", series.Table: "table",
	series.Database: "database", series.History: "history", series.Results: "results", series.Printed: "printed", series.Config: "config",
}

// setFormat leaves the format that the file's name suggests where none is named.
func (f *file) setFormat(stored string) {
	for format, name := range formatNames {
		if name == stored {
			f.format = format
		}
	}
}

func storeSource(s *source) storedSource {
	stored := storedSource{ID: s.id, Name: s.name, Entry: s.entry, Mount: s.mount, Carried: s.carried, Notes: s.notes}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		stored.Files = append(stored.Files, storeFile(s.files[name]))
	}
	return stored
}

func (s *storedSource) restore() *source {
	restored := &source{name: s.Name, entry: s.Entry, carried: s.Carried, notes: s.Notes, files: map[string]*file{}}
	for i := range s.Files {
		restored.files[s.Files[i].Name] = s.Files[i].restore(s.Name)
	}
	restored.settle(s.ID, s.Mount)
	return restored
}

func storeFile(f *file) storedFile {
	stored := storedFile{
		Name: f.name, storedStamp: storeStamp(f), Via: f.link.via, Target: f.link.target, ToFolder: f.link.toFolder, PointsTo: f.pointsTo,
		Trouble: f.trouble, Manifest: f.manifest, Abridged: f.abridged, Logs: convertAll(f.logs, storeLog),
	}
	if f.facts != nil {
		stored.Facts = new(storeFacts(*f.facts))
	}
	if f.logs != nil {
		stored.Format = formatNames[f.format]
	}
	return stored
}

func (s *storedFile) restore(folder string) *file {
	f := &file{
		name: s.Name, link: link{s.Via, s.Target, s.ToFolder}, pointsTo: s.PointsTo, ends: s.Ends,
		read: true, trouble: s.Trouble, manifest: s.Manifest, abridged: s.Abridged, logs: convertAll(s.Logs, storedLog.restore),
	}
	f.recognise(path.Join(folder, s.Name))
	f.setFormat(s.Format)
	if s.Size != nil {
		f.stamp = &stamp{*s.Size, time.UnixMilli(s.Modified)}
	}
	if s.Facts != nil {
		f.facts = new(s.Facts.restore())
	}
	return f
}

func storeStamp(f *file) storedStamp {
	if f.stamp == nil {
		return storedStamp{}
	}
	return storedStamp{new(f.stamp.size), f.stamp.modified.UnixMilli(), f.ends}
}

// matches reports whether a file with a stamp is the one that the stamp was taken of.
func (s storedStamp) matches(f *file) bool {
	now := storeStamp(f)
	return s.Size != nil && *s.Size == *now.Size && s.Modified == now.Modified && (s.Ends == now.Ends || s.Ends == 0 || now.Ends == 0)
}

func storeFacts(f weights.Facts) storedFacts {
	number := func(v float64) storedFloat { return storedFloat(v) }
	micros := func(t time.Time) int64 {
		if t.IsZero() {
			return 0
		}
		return t.UnixMicro()
	}
	return storedFacts{
		Step: f.Step, Epoch: f.Epoch, Values: convertValues(f.Values, number),
		Histories: convertValues(f.Histories, func(values []float64) []storedFloat { return convertAll(values, number) }),
		Monitor:   f.Monitor, Mode: f.Mode, Started: micros(f.Started), Saved: micros(f.Saved), Others: convertValues(f.Others, storeFacts),
		Needs: f.Needs, Content: f.Content, Weights: f.Weights, Layout: f.Layout, Flaw: f.Flaw, ResumeBytes: f.ResumeBytes,
	}
}

func (s storedFacts) restore() weights.Facts {
	number := func(v storedFloat) float64 { return float64(v) }
	moment := func(micros int64) time.Time {
		if micros == 0 {
			return time.Time{}
		}
		return time.UnixMicro(micros)
	}
	return weights.Facts{
		Step: s.Step, Epoch: s.Epoch, Values: convertValues(s.Values, number),
		Histories: convertValues(s.Histories, func(values []storedFloat) []float64 { return convertAll(values, number) }),
		Monitor:   s.Monitor, Mode: s.Mode, Started: moment(s.Started), Saved: moment(s.Saved), Others: convertValues(s.Others, storedFacts.restore),
		Needs: s.Needs, Content: s.Content, Weights: s.Weights, Layout: s.Layout, Flaw: s.Flaw, ResumeBytes: s.ResumeBytes,
	}
}

func storeLog(log *series.Log) storedLog {
	stored := storedLog{
		Part: log.Part, Home: log.Home, Title: log.Title, Hyperparameters: log.Hyperparameters, Goals: log.Goals,
		StepsAreEpochs: log.StepsAreEpochs, Unnumbered: log.Unnumbered, Damage: log.Damage, Unfinished: log.Unfinished, Resume: log.Resume,
		Columns: convertAll(log.Columns, func(c *series.Column) storedColumn {
			return storedColumn{c.Tag, c.Kind == series.Other, int64(c.Len())}
		}),
		Starts:   convertAll(log.Starts, func(s series.Start) storedStart { return storedStart(s) }),
		Tracks:   convertAll(log.Tracks, func(t *series.Track) storedTrack { return storedTrack{t.Tag, t.Kind, int64(t.Len())} }),
		Mentions: convertAll(log.Mentions, func(m series.Mention) storedMention { return storedMention(m) }),
		Excerpts: convertAll(log.Excerpts, func(e series.Excerpt) storedExcerpt { return storedExcerpt(e) }),
	}
	if log.State != nil {
		if stored.State = new(storedState(*log.State)); stored.State.Best != nil && !series.Finite(*stored.State.Best) {
			stored.State.Best = nil
		}
	}
	return stored
}

// restore returns the log without the points that follow the header.
func (s storedLog) restore() *series.Log {
	log := &series.Log{
		Part: s.Part, Home: s.Home, Title: s.Title, Hyperparameters: s.Hyperparameters, Goals: s.Goals, State: (*series.State)(s.State),
		StepsAreEpochs: s.StepsAreEpochs, Unnumbered: s.Unnumbered, Damage: s.Damage, Unfinished: s.Unfinished, Resume: s.Resume,
		Starts:   convertAll(s.Starts, func(s storedStart) series.Start { return series.Start(s) }),
		Mentions: convertAll(s.Mentions, func(m storedMention) series.Mention { return series.Mention(m) }),
		Excerpts: convertAll(s.Excerpts, func(e storedExcerpt) series.Excerpt { return series.Excerpt(e) }),
	}
	for _, stored := range s.Columns {
		if column := log.Column(stored.Tag); stored.Other {
			column.Kind = series.Other
		}
	}
	for _, sample := range s.Samples {
		log.Track(sample.Tag, sample.Kind).Add(series.Point{Step: sample.Step, Time: sample.Time, Value: float64(sample.Offset)})
	}
	return log
}
