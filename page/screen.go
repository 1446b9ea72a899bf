package page

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Screen is all that the view draws, apart from charts and samples.
type Screen struct {
	Settings Settings          `json:"settings"`
	Fragment map[string]string `json:"fragment"`
	Revision int               `json:"revision"`
	// Name is "" while nothing has been added.
	Name      string      `json:"name"`
	Summary   string      `json:"summary"`
	Connected bool        `json:"connected"`
	Sources   []SourceRow `json:"sources"`
	Example   bool        `json:"example"`
	// Saved says that a reload would bring all this back.
	Saved     bool `json:"saved"`
	Following bool `json:"following"`
	// Notice is something to say about the session itself.
	Notice string `json:"notice"`
	// Cleared tells of ticks that a change of the question has cleared, and that can be brought back.
	Cleared string   `json:"cleared"`
	Verdict *Verdict `json:"verdict"`
	Memo    *Memo    `json:"memo"`

	// Only the part for the open tab is set.
	Ranking *Ranking `json:"ranking"`
	Views
}

// Screen returns what to draw now.
func (s *Session) Screen(ctx context.Context) (*Screen, error) {
	// Ranking comes first, since refusing a manifest changes the settings.
	var err error
	if !s.Empty() {
		err = s.rank(ctx)
	}
	if s.keepSettings(); err != nil {
		return nil, err
	}
	screen := &Screen{
		Settings: s.Settings, Fragment: s.Settings.Fragment(), Revision: s.revision, Name: s.Workspace.Name(), Sources: s.sourceRows(),
		Connected: s.Workspace.Connected(), Example: s.example, Following: s.Settings.Live, Notice: s.Notice(), Verdict: s.verdictView(),
		Cleared: s.clearedText(), Memo: s.memo(),
	}
	screen.Settings.Picks, screen.Settings.Manifest = nil, nil
	if s.Empty() {
		return screen, nil
	}
	screen.Summary, screen.Saved = s.summary(), s.Saved()
	if screen.Views = s.views(); screen.Views == (Views{}) {
		if screen.Ranking, err = s.ranking(ctx); err != nil {
			return nil, err
		}
		screen.Ranking.Problem = cmp.Or(s.waiting(), screen.Ranking.Problem)
	}
	return screen, nil
}

// Notice is what there is to say about the session itself, or "".
func (s *Session) Notice() string {
	if s.Empty() && (s.Settings.Manifest != nil || s.check.name != "") {
		return "That file was read. Now drop the training folder that it is about."
	}
	return strings.Join(slices.DeleteFunc([]string{s.notice, s.followFault, s.whyNotKept()}, func(text string) bool { return text == "" }), " ")
}
