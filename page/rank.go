package page

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/selector"
)

// mostSteps bounds a ranking of steps, since nobody scrolls through five million.
const mostSteps = 1000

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
	if err == nil && result.OtherRun {
		if err := s.withdrawManifest(ctx); err != nil {
			return err
		}
		s.notice = result.Problem
		return s.rank(ctx)
	}
	if err == nil {
		s.Result, s.asked, s.pruning = result, asked, nil
	}
	return err
}

func (s *Session) rankedTag() string {
	if s.Result == nil || s.Settings.Metric != "" {
		return s.Settings.Metric
	}
	return s.Result.Metric
}

// withdrawManifest takes back all that the manifest brought, and keeps what the user has changed since.
func (s *Session) withdrawManifest(ctx context.Context) error {
	m, undo := s.Settings.Manifest, s.undo
	if s.Settings.Manifest, s.undo = nil, nil; undo != nil {
		s.Settings = undo.before.withChanges(undo.after, s.Settings)
		s.Settings.Manifest = undo.before.Manifest
		if m.Pattern == s.Workspace.Pattern() && s.Workspace.Connected() {
			if err := s.SetPattern(ctx, undo.pattern); err != nil {
				return err
			}
		}
	}
	if id := s.carried(); m.Logs != nil && id != 0 && len(s.sources) > 1 {
		return s.Remove(ctx, id)
	}
	return nil
}
