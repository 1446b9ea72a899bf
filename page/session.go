// Package page holds the state of the web page and decides all that it shows.
// It is plain Go, so that it is tested without a browser; the wasm package carries its calls and answers.
package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/selector"
)

// mostSteps bounds a ranking of steps, since nobody scrolls through five million.
const mostSteps = 1000

// Session is one tab's workspace and settings. It is not safe for concurrent use.
type Session struct {
	Settings  Settings
	Workspace *engine.Workspace
	Result    *engine.Result

	config engine.Config
	// asked is the query that Result answers, as JSON.
	asked   string
	golden  golden.File
	verdict *golden.Verdict
	// checked says which log the verdict is about.
	checked string
	// windows holds the first row in view of each table.
	windows map[string]int
	// revision changes whenever charts may look different.
	revision int
	// metrics caches the tags of the workspace, the best judges first.
	metrics []*selector.Source
}

// NewSession starts an empty session with the settings of a URL's fragment.
func NewSession(config engine.Config, fragment map[string]string) *Session {
	return &Session{Settings: defaultSettings().withFragment(fragment), Workspace: engine.New(config), config: config, windows: map[string]int{}}
}

// Navigate takes the settings of another fragment, and keeps the workspace.
func (s *Session) Navigate(fragment map[string]string) {
	live := s.Settings.Live
	s.Settings = defaultSettings().withFragment(fragment)
	s.Settings.Live = live
	s.revision++
}

// Close empties the session.
func (s *Session) Close() {
	theme, revision := s.Settings.Theme, s.revision
	*s = *NewSession(s.config, nil)
	s.Settings.Theme, s.revision = theme, revision+1
}

// Add takes what was dropped. A loose manifest restores its choice, and a loose golden file starts a check.
func (s *Session) Add(ctx context.Context, folders ...engine.Folder) error {
	before := *s
	var inputs []engine.Folder
	for _, folder := range folders {
		if folder.Name == "" {
			rest, err := s.takeDocuments(folder.FS)
			if err != nil {
				*s = before
				return err
			}
			if folder.FS = rest; len(rest.entries) == 0 {
				continue
			}
		}
		inputs = append(inputs, folder)
	}
	if err := s.Workspace.Add(ctx, inputs...); err != nil {
		*s = before
		return err
	}
	s.dataChanged()
	// A metric or a run that was meant for other data would only give an empty ranking.
	if trainings := s.Workspace.Catalog().Trainings; len(trainings) > 0 && s.Settings.Manifest == nil {
		if !slices.ContainsFunc(trainings, func(t *selector.Training) bool { return t.Find(s.Settings.Metric) != nil }) {
			s.Settings.Metric = ""
		}
		kept := s.Workspace.RunsBelow(s.Settings.Runs)
		if !slices.ContainsFunc(trainings, func(t *selector.Training) bool { return slices.ContainsFunc(t.Runs, kept) }) {
			s.Settings.Runs = nil
		}
	}
	return nil
}

// looseFiles is a list of dropped files, less those that are Podium's own business.
type looseFiles struct {
	fs.FS
	entries []fs.DirEntry
}

func (l looseFiles) ReadDir(string) ([]fs.DirEntry, error) { return l.entries, nil }

func (s *Session) takeDocuments(files fs.FS) (looseFiles, error) {
	entries, err := fs.ReadDir(files, ".")
	rest := looseFiles{FS: files}
	for _, entry := range entries {
		taken := false
		if name := entry.Name(); strings.EqualFold(path.Ext(name), ".json") && err == nil {
			if taken, err = s.takeDocument(files, name); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
		if !taken {
			rest.entries = append(rest.entries, entry)
		}
	}
	return rest, err
}

func (s *Session) takeDocument(files fs.FS, name string) (bool, error) {
	if info, err := fs.Stat(files, name); err != nil || info.Size() > manifest.MaxSize {
		return false, err
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return false, err
	}
	if m, err := manifest.Parse(data); !errors.Is(err, manifest.ErrNotManifest) {
		if err != nil {
			return true, err
		}
		s.Settings.Restore(m)
		return true, s.Settings.Validate()
	}
	file, err := golden.Parse(data)
	if errors.Is(err, golden.ErrNotGolden) {
		return false, nil
	}
	s.golden, s.Settings.Tab = file, "curves"
	return true, err
}

// Refresh follows a live run, and reports whether anything changed.
func (s *Session) Refresh(ctx context.Context) (bool, error) {
	changed, err := s.Workspace.Refresh(ctx)
	if changed {
		s.dataChanged()
	}
	return changed, err
}

// Open replaces the session with a saved workspace and its settings. A URL's fragment, if given, replaces all but the selection.
func (s *Session) Open(ctx context.Context, snapshot *io.SectionReader, settings []byte, fragment map[string]string) error {
	workspace, err := engine.Restore(ctx, s.config, snapshot)
	if err != nil {
		return err
	}
	s.Close()
	// Settings that are damaged fall back to the defaults, and the curves still open.
	stored, _ := s.Settings.patched(settings)
	if s.Settings, s.Workspace = stored, workspace; fragment != nil {
		s.Navigate(fragment)
		s.Settings.Picks, s.Settings.Manifest = stored.Picks, stored.Manifest
	}
	s.dataChanged()
	return nil
}

func (s *Session) dataChanged() {
	s.asked, s.verdict = "", nil
	s.metrics = selector.Metrics(s.Workspace.Catalog().Trainings)
	s.revision++
	if s.golden == nil {
		return
	}
	if points, note, err := s.Workspace.Scalars(engine.LogChoice{}); err == nil {
		s.verdict, s.checked = new(golden.Check(s.golden, points, golden.Options{})), note
	}
}

// Update changes the settings that a JSON object names.
func (s *Session) Update(patch []byte) error {
	next, err := s.Settings.patched(patch)
	if err != nil {
		return err
	}
	before := s.Settings
	// Another metric has its own direction and rule; another question starts a new selection.
	if next.Metric != before.Metric && next.Mode == before.Mode && next.Score == before.Score {
		next.Mode, next.Score = "", ""
	}
	if next.Metric != before.Metric || next.Mode != before.Mode || next.Score != before.Score || next.Top != before.Top ||
		next.Together != before.Together || !slices.Equal(next.Runs, before.Runs) {
		next.Picks, next.Manifest = nil, nil
		clear(s.windows)
	}
	// A correction stays with the names that it was made on, although others may lead afterwards.
	if corrects(next.Override) && !corrects(before.Override) {
		next.Family = cmp.Or(next.Family, s.family())
	}
	s.Settings = next
	s.revision++
	return nil
}

// Toggle flips one "pick", adopts a "rival", drops the "correction", or flips something in the other tabs.
func (s *Session) Toggle(kind, id string) {
	settings := &s.Settings
	switch s.revision++; kind {
	case "pick":
		all := s.Result.All()
		if i := slices.IndexFunc(all, func(e *selector.Entry) bool { return engine.ID(e) == id }); i >= 0 && !all[i].Broken {
			picks := map[string]bool{}
			maps.Copy(picks, settings.Picks)
			picks[id], settings.Picks = !all[i].Chosen, picks
		}
	case "rival":
		s.adoptRival(id)
	case "correction":
		settings.Override = selector.Override{Template: settings.Template}
	default:
		s.toggleView(kind, id)
	}
}

// Scroll notes which row of a table is the first in view.
func (s *Session) Scroll(table string, first int) { s.windows[table] = max(first, 0) }

// rank brings Result up to date.
func (s *Session) rank(ctx context.Context) error {
	query := s.Settings.Query
	if query.Score != selector.Smoothed {
		query.Smoothing = engine.DefaultSmoothing
	} else if weight, own := s.Settings.Weights[s.rankedTag()]; own {
		query.Smoothing = weight
	}
	query.MostSteps = mostSteps
	text, err := json.Marshal(query)
	asked := fmt.Sprint(string(text), query.Live)
	if err != nil || asked == s.asked {
		return err
	}
	result, err := s.Workspace.Rank(ctx, query)
	if err == nil {
		s.Result, s.asked = result, asked
	}
	return err
}

func (s *Session) rankedTag() string {
	if s.Result == nil || s.Settings.Metric != "" {
		return s.Settings.Metric
	}
	return s.Result.Metric
}
