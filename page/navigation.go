package page

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/podium-ml/podium/engine"
)

// Start takes the settings of a URL's fragment, and brings back the workspace that they name.
func (s *Session) Start(ctx context.Context, fragment map[string]string) {
	key := fragment["workspace"]
	if !s.Empty() && key == s.Settings.Workspace {
		s.navigate(fragment)
		return
	}
	s.Close()
	s.navigate(fragment)
	if s.Settings.Workspace = ""; key == "" {
		return
	}
	if err := s.Open(ctx, key, fragment); err != nil && ctx.Err() == nil {
		s.notice = fmt.Sprintf("The workspace could not be brought back: %v. Drop the folder again.", err)
	}
}

// navigate takes the settings of a fragment, and keeps what no fragment holds.
func (s *Session) navigate(fragment map[string]string) {
	old := s.Settings
	s.Settings = defaultSettings().withFragment(fragment)
	s.Settings.Live, s.Settings.Picks, s.Settings.Manifest = old.Live, old.Picks, old.Manifest
	s.revision++
}

// Open replaces the session with a saved workspace. A URL's fragment, if given, replaces all its settings but the selection.
func (s *Session) Open(ctx context.Context, key string, fragment map[string]string) error {
	patient, cancel := context.WithTimeout(ctx, openPatience)
	defer cancel()
	record, err := s.Library.read(patient, key, true)
	if err != nil {
		return err
	}
	defer func() { _ = record.Snapshot.Close() }()
	workspace, err := engine.Restore(ctx, s.config, io.NewSectionReader(record.Snapshot, 0, record.Snapshot.Size()))
	if err != nil {
		return err
	}
	s.Close()
	stored, e := storedSettings(record.Settings), entryOf(key, record.Entry)
	if s.Settings, s.Workspace, s.example = stored, workspace, e.Example; fragment != nil {
		s.navigate(fragment)
	}
	s.Settings.Workspace = key
	s.kept = kept{exists: true, current: true, revision: workspace.Revision(), settings: s.Settings}
	s.Settings.Picks = workspace.StablePicks(stored.Picks)
	s.dataChanged()
	s.handles = e.handlesByID(record.Handles, s.sources)
	return nil
}

func (e entry) handlesByID(handles []Handle, sources []engine.Source) map[int]Handle {
	byID := map[int]Handle{}
	for i, handle := range handles {
		if i < len(e.Handled) {
			byID[e.Handled[i]] = handle
		} else if named := slices.IndexFunc(sources, func(s engine.Source) bool { return s.Name == handle.Name() }); named >= 0 {
			// The first release knew a folder by its name.
			byID[sources[named].ID] = handle
		}
	}
	return byID
}

// Close saves what is left to save, and empties the session.
func (s *Session) Close() {
	s.keepNow()
	*s = s.emptied()
}

func (s *Session) emptied() Session {
	empty := NewSession(s.config)
	empty.Library, empty.Settings.Theme, empty.revision = s.Library, s.Settings.Theme, s.revision+1
	return *empty
}
