package page

import (
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/internal/human"
)

// handChoice is what the user has chosen over the ranking's head.
type handChoice struct {
	picks    map[string]bool
	manifest *manifest.Manifest
}

// clearSelection sets the user's own choice aside, where it stays until they choose anew.
func (s *Session) clearSelection(next *Settings) {
	if s.chosenByHand() {
		s.cleared = handChoice{s.Settings.Picks, s.Settings.Manifest}
	}
	next.Picks, next.Manifest = nil, nil
}

func (s *Session) restoreSelection() {
	if s.clearedText() != "" {
		s.Settings.Picks, s.Settings.Manifest = s.cleared.picks, s.cleared.manifest
	}
	s.cleared = handChoice{}
}

// clearedText tells of a selection that can be brought back, or is "".
func (s *Session) clearedText() string {
	switch {
	case s.chosenByHand():
	case s.cleared.manifest != nil:
		return "The new ranking has replaced the manifest's choice."
	case len(s.cleared.picks) > 0:
		return "The new ranking has cleared the " + human.Count(len(s.cleared.picks), "tick") + " that you changed by hand."
	}
	return ""
}

func (s *Session) chosenByHand() bool { return len(s.Settings.Picks) > 0 || s.Settings.Manifest != nil }
