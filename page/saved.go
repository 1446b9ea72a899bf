package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
)

const (
	// maxSavedPoints keeps a workspace from taking gigabytes of the browser's storage unasked.
	maxSavedPoints = 20_000_000
	// gapPerPoint spaces further saves of the same sources, as of a followed run, by their cost: a minute for the largest, no gap to speak of for most.
	gapPerPoint = time.Minute / maxSavedPoints
	// lookupPatience bounds how long slow storage may hold up a drop, and openPatience a reload.
	lookupPatience, openPatience = time.Second, 20 * time.Second
)

// kept is what the library has been given of this session. Its record's key is Settings.Workspace.
//
// A record is of one set of sources for good. Adding or removing a source moves the session to another record,
// so no tab can change what another gets back on a reload.
type kept struct {
	// exists says that the record is stored, or queued.
	exists bool
	// current says that its contents are those of this revision of the workspace, as of when.
	current  bool
	revision int
	when     time.Time
	settings Settings
	// failed says that the store refused a write, and may lack anything. retry says that all is due to be written again.
	failed, retry bool
	// left holds the keys that the session has moved away from.
	left []string
}

func (s *Session) keeps() bool { return s.Library != nil && s.Settings.Workspace != "" }

// crossedTheLimit reports whether the workspace has grown too large for its record, or small enough to get one.
func (s *Session) crossedTheLimit() bool {
	return !s.Empty() && s.keeps() == (s.Workspace.Footprint() > maxSavedPoints)
}

// HasNewData reports whether Keep has contents left to queue.
func (s *Session) HasNewData() bool {
	return s.keeps() && (!s.kept.current || s.kept.retry || s.kept.revision != s.Workspace.Revision())
}

// Saved reports whether a reload would bring back the session as it is.
func (s *Session) Saved() bool {
	return s.keeps() && !s.HasNewData() && s.storageFault == nil && len(s.Library.pending()) == 0
}

// keepSettings queues the changes of settings and ticks, which is cheap enough to follow every click.
// After a failure, such a change is the occasion to try again: doing so at once would never end.
func (s *Session) keepSettings() {
	if !s.keeps() || !s.kept.exists || s.Settings.json() == s.kept.settings.json() {
		return
	}
	if s.kept.retry = s.kept.failed; !s.kept.retry {
		s.Library.putSettings(s.Settings.Workspace, s.kept.settings, s.Settings)
		s.kept.settings = s.Settings
	}
}

// Keep queues all that the library lacks. Library.Flush stores it.
func (s *Session) Keep() {
	s.keepSettings()
	if !s.HasNewData() || s.kept.current && time.Since(s.kept.when) < time.Duration(s.Workspace.Footprint())*gapPerPoint {
		return
	}
	e := entry{Key: s.Settings.Workspace, Name: s.Workspace.Name(), About: s.about(), Sources: s.Workspace.Sources(), Example: s.example}
	e.Handled = slices.Sorted(maps.Keys(s.handles))
	handles := make([]Handle, len(e.Handled))
	for i, id := range e.Handled {
		handles[i] = s.handles[id]
	}
	s.Library.putData(contents{entry: e, snapshot: s.Workspace.Snapshot(), handles: handles, before: s.kept.settings, settings: s.Settings, drafts: s.kept.left})
	s.kept, s.storageFault = kept{exists: true, current: true, revision: s.Workspace.Revision(), when: time.Now(), settings: s.Settings, left: s.kept.left}, nil
}

// keepNow is Keep for a workspace that is about to be left.
func (s *Session) keepNow() {
	s.kept.when, s.kept.retry = time.Time{}, s.kept.failed
	s.Keep()
}

// NotKept takes note that a Flush failed.
// The first cause stands, since the later ones follow from it.
func (s *Session) NotKept(err error) {
	s.storageFault = cmp.Or(s.storageFault, err)
	// What the user has deleted stays deleted.
	s.kept.failed = errors.Is(s.storageFault, errNoStore)
}

// about tells a workspace from others of its name.
func (s *Session) about() string {
	if s.Result == nil {
		return ""
	}
	if len(s.Result.Entries) == 0 {
		return s.summary()
	}
	best := &s.Result.Entries[0]
	return fmt.Sprintf("%s · best %s, %s %s", s.summary(), chart.EntryName(best), s.Result.Metric, human.Number(best.Value))
}

// moveRecord finds the record for a new set of sources. A folder that is dropped again gets its ticks back,
// and a whole workspace its settings too.
func (s *Session) moveRecord(ctx context.Context, added []int) {
	left := s.kept.left
	if s.kept.exists {
		left = append(left, s.Settings.Workspace)
	}
	s.kept, s.Settings.Workspace = kept{left: left}, ""
	if s.Library == nil || s.Workspace.Footprint() > maxSavedPoints {
		return
	}
	s.Settings.Workspace = fmt.Sprintf("%016x", rand.Uint64())
	if s.Settings.Manifest != nil {
		added = nil // A manifest's choice goes before any that was saved.
	}
	ctx, cancel := context.WithTimeout(ctx, lookupPatience)
	defer cancel()
	// Without storage there is nothing to get back, and saving reports the fault.
	entries, _, _ := s.Library.entries(ctx, false)
	if i := slices.IndexFunc(entries, s.isSavedAs); i >= 0 && s.rejoin(ctx, entries[i].Key, len(added) > 0) {
		return
	}
	for _, e := range entries {
		ids := s.recognised(e)
		maps.DeleteFunc(ids, func(_, id int) bool { return !slices.Contains(added, id) })
		if len(ids) == 0 {
			continue
		}
		if record, err := s.Library.read(ctx, e.Key, false); err == nil {
			s.Settings.Picks = merged(s.Settings.Picks, engine.MovePicks(storedSettings(record.Settings).Picks, ids))
			added = slices.DeleteFunc(added, func(id int) bool { return slices.Contains(slices.Collect(maps.Values(ids)), id) })
		}
	}
}

// recognised maps the IDs of an entry's sources to those of the same sources here.
func (s *Session) recognised(e entry) map[int]int {
	ids := map[int]int{}
	for _, saved := range e.Sources {
		if id, ok := s.Workspace.Recognise(saved); ok {
			ids[saved.ID] = id
		}
	}
	return ids
}

// isSavedAs asks for equal IDs as well as equal sources, since the ticks of every tab on a record are keyed by them.
func (s *Session) isSavedAs(e entry) bool {
	return e.Example == s.example && slices.EqualFunc(e.Sources, s.sources, func(saved, here engine.Source) bool {
		id, ok := s.Workspace.Recognise(saved)
		return ok && id == here.ID && id == saved.ID
	})
}

// rejoin makes a saved record the session's own. With restore, its settings count where the session has set nothing.
func (s *Session) rejoin(ctx context.Context, key string, restore bool) bool {
	record, err := s.Library.read(ctx, key, true)
	if err != nil {
		return false
	}
	saved := storedSettings(record.Settings)
	// A drop leads to the tab that is open, not to the one that was left.
	saved.Tab, saved.Theme, saved.Live = s.Settings.Tab, s.Settings.Theme, s.Settings.Live
	if s.Settings.Workspace = key; restore {
		s.Settings = saved.withChanges(defaultSettings(), s.Settings)
	}
	s.kept.exists, s.kept.settings = true, saved
	return true
}

// whyNotKept is "" for a session that is being saved.
func (s *Session) whyNotKept() string {
	switch {
	case s.Library == nil || s.Empty():
	case s.Settings.Workspace == "":
		return fmt.Sprintf("With more than %d million points, this workspace is not kept for a reload.", maxSavedPoints/1_000_000)
	case s.storageFault != nil:
		return fmt.Sprintf("This workspace could not be kept for a reload, because %v. Everything else works.", s.storageFault)
	}
	return ""
}
