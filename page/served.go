package page

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
)

// NewServedSession starts a session that follows a workspace on a server's disk, which was read from these paths.
func NewServedSession(workspace *engine.Workspace, paths []string) *Session {
	s := NewSession(engine.Config{}, nil)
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
}

func (s *Session) memo() *Memo {
	if !s.served() {
		return nil
	}
	return &Memo{Picks: s.Settings.Picks, Manifest: s.Settings.Manifest, Pattern: s.Workspace.Pattern(), Following: s.Settings.Live}
}

// resume takes up a served session where its tab left off.
func (s *Session) resume(ctx context.Context, arrival Arrival) error {
	if memo := arrival.Memo; memo != nil {
		if err := cmp.Or(s.SetPattern(ctx, memo.Pattern), s.apply(ctx, documents{manifest: memo.Manifest})); err != nil {
			return err
		}
		s.Settings.Picks, s.Settings.Live = memo.Picks, memo.Following
		s.dataChanged()
	}
	s.navigate(arrival.Fragment)
	s.Settings.Workspace = ""
	return nil
}
