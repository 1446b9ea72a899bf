package page

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// SourceRow is a folder or file that was added.
type SourceRow struct {
	ID     int    `json:"id"`
	Name   string `json:"name"`
	Detail string `json:"detail"`
	// Connected says that its files can be read; Frozen, that the browser shows no change in them.
	Connected bool `json:"connected"`
	Frozen    bool `json:"frozen"`
}

func (s *Session) sourceRows() []SourceRow {
	rows := []SourceRow{}
	for _, source := range s.sources {
		detail := human.Count(source.Files, "file") + ", " + human.Count(source.Logs, "log")
		if !source.Connected {
			detail += ", not connected"
		}
		rows = append(rows, SourceRow{source.ID, source.Name, detail, source.Connected, source.Frozen})
	}
	return rows
}

func (s *Session) sourceIDs() []int {
	var ids []int
	for _, source := range s.sources {
		ids = append(ids, source.ID)
	}
	return ids
}

// Add takes what was dropped. A loose manifest restores its choice, and a loose golden file starts a check.
// If reading fails, the session is as it was.
func (s *Session) Add(ctx context.Context, folders ...engine.Folder) error {
	return s.add(ctx, anything, folders)
}

// AddExample takes the made-up run, which never shares a workspace with the user's files.
func (s *Session) AddExample(ctx context.Context, folder engine.Folder) error {
	return s.add(ctx, theExample, []engine.Folder{folder})
}

// Reconnect is Add for the sources that a saved workspace lacks. It refuses any other folder.
func (s *Session) Reconnect(ctx context.Context, folders ...engine.Folder) error {
	return s.add(ctx, whatIsLacking, folders)
}

// expecting says what a drop is meant to be.
type expecting int

const (
	anything expecting = iota
	theExample
	whatIsLacking
)

func (s *Session) add(ctx context.Context, expected expecting, folders []engine.Folder) error {
	example := expected == theExample
	s.keepSettings()
	next := *s
	if example != s.example && !s.Empty() {
		s.keepNow()
		next = s.emptied()
	}
	before := next.sourceIDs()
	var found documents
	folders, err := found.take(folders)
	if err != nil {
		return err
	}
	for i, folder := range folders {
		folders[i].Replaces = next.sourceAt(handleOf(folder.FS))
	}
	// The session's own workspace stays as it is, in case the folders are refused.
	next.Workspace = new(*next.Workspace)
	if err := next.Workspace.Add(ctx, folders...); err != nil {
		return err
	}
	notice := misconnection(next.sources, next.Workspace.Sources(), folders)
	if notice != "" && expected == whatIsLacking {
		return errors.New(notice + " Nothing was changed. Choose that one, or press Close to start afresh")
	} else if notice != "" {
		notice += " It was added beside it; Sources can remove either."
	}
	if err := next.apply(ctx, found); err != nil {
		return err
	}
	*s = next
	s.example, s.notice = example, notice
	s.sourcesChanged(ctx, before)
	return nil
}

// Remove takes a source out of the workspace. With the last one, the workspace closes.
func (s *Session) Remove(ctx context.Context, id int) error {
	before := s.sourceIDs()
	if slices.Equal(before, []int{id}) {
		s.Close()
		return nil
	}
	s.keepSettings()
	if err := s.Workspace.Remove(ctx, id); err != nil {
		return err
	}
	staying := map[int]int{}
	for _, other := range before {
		staying[other] = other
	}
	delete(staying, id)
	s.Settings.Picks = engine.MovePicks(s.Settings.Picks, staying)
	s.sourcesChanged(ctx, before)
	return nil
}

func (s *Session) sourcesChanged(ctx context.Context, before []int) {
	s.dataChanged()
	handles := map[int]Handle{}
	for _, source := range s.sources {
		handles[source.ID] = s.handles[source.ID]
		for _, folder := range source.Folders {
			if handle := handleOf(folder); handle != nil {
				handles[source.ID] = handle
			}
		}
	}
	maps.DeleteFunc(handles, func(_ int, handle Handle) bool { return handle == nil })
	s.handles, s.kept.current = handles, false
	if now := s.sourceIDs(); !slices.Equal(now, before) || s.crossedTheLimit() {
		s.moveRecord(ctx, slices.DeleteFunc(now, func(id int) bool { return slices.Contains(before, id) }))
	}
	s.forgetWhatIsGone()
}

// forgetWhatIsGone drops a metric or a run that was meant for other data, and would only give an empty ranking.
func (s *Session) forgetWhatIsGone() {
	trainings := s.Workspace.Catalog().Trainings
	if len(trainings) == 0 || s.Settings.Manifest != nil {
		return
	}
	logged := func(name string) bool { return engine.IsLogged(trainings, name) }
	if !logged(s.Settings.Metric) {
		s.Settings.Metric = ""
	}
	s.Settings.keepMeasures(logged)
	kept := s.Workspace.RunsBelow(s.Settings.Runs)
	if !slices.ContainsFunc(trainings, func(t *selector.Training) bool { return slices.ContainsFunc(t.Runs, kept) }) {
		s.Settings.Runs = nil
	}
}

// SetPattern reads the printed logs again, by a regular expression with named groups or, for "", by their shapes.
func (s *Session) SetPattern(ctx context.Context, pattern string) error {
	if err := s.Workspace.SetPattern(ctx, pattern); err != nil {
		return err
	}
	s.kept.current = false
	s.dataChanged()
	s.forgetWhatIsGone()
	return nil
}

// carried returns the ID of the source that holds a manifest's logs, or 0.
func (s *Session) carried() int {
	if i := slices.IndexFunc(s.sources, func(source engine.Source) bool { return source.Carried }); i >= 0 {
		return s.sources[i].ID
	}
	return 0
}
