package page

import (
	"context"
	"strings"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
)

// NewServedSession starts a session that follows a workspace on a server's disk, which was read from these paths.
func NewServedSession(workspace *engine.Workspace, paths []string) *Session {
	s := NewSession(engine.Config{})
	s.Workspace, s.servedPaths, s.Settings.Live = workspace, paths, true
	// A tab that was let go comes back to a new session, and must draw its charts anew.
	s.revision = int(time.Now().UnixMilli())
	s.dataChanged()
	return s
}

// waiting says that a followed folder has nothing to rank yet, which is no fault at the start of a training. Otherwise it is "".
func (s *Session) waiting() string {
	if !s.served() || !s.Settings.Live || len(s.metrics) > 0 || s.Result.Problem == "" || s.Result.Unreadable {
		return ""
	}
	text := "Waiting for the training's first scores in " + strings.Join(s.servedPaths, ", ") + ". They show here as soon as they are written. "
	if files, _ := s.Workspace.Counts(); files > 0 {
		return text + "So far: " + s.Result.Problem
	}
	return text + "If they go elsewhere, start podium serve on that folder."
}

// Memo is what a served session holds beyond its address. The server stores nothing, so the tab keeps this for a reload.
type Memo struct {
	Picks     map[string]bool    `json:"picks,omitempty"`
	Manifest  *manifest.Manifest `json:"manifest,omitempty"`
	Pattern   string             `json:"pattern"`
	Following bool               `json:"following"`
	// Carried says that a manifest's logs were in use. They are too large to be kept here.
	Carried bool `json:"carried,omitempty"`
}

func (s *Session) memo() *Memo {
	if !s.served() {
		return nil
	}
	return &Memo{Picks: s.Settings.Picks, Manifest: s.Settings.Manifest, Pattern: s.Workspace.Pattern(), Following: s.Settings.Live, Carried: s.carried() != 0}
}

// resume takes up a served session where its tab left off.
func (s *Session) resume(ctx context.Context, arrival Arrival) error {
	if memo := arrival.Memo; memo != nil {
		if err := s.SetPattern(ctx, memo.Pattern); err != nil {
			return err
		}
		s.Settings.Picks, s.Settings.Manifest, s.Settings.Live = memo.Picks, memo.Manifest, memo.Following
		if memo.Carried && s.carried() == 0 {
			s.notice = "The logs that a manifest carried are not kept for a reload. Drop the manifest again."
		}
		s.dataChanged()
	}
	s.navigate(arrival.Fragment)
	s.Settings.Workspace = ""
	return nil
}
