package page

import (
	"cmp"
	"slices"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/selector"
)

// mostTies bounds the explanations on show, since a sweep has one for every run.
const mostTies = 5

// Join says how checkpoints were tied to the log, and offers the ways to correct that.
type Join struct {
	// Ties are the winner's, and then the guesses before the rest. MoreTies counts those left out.
	Ties     []selector.Explanation `json:"ties"`
	MoreTies int                    `json:"moreTies"`
	// Leader is the checkpoint that leads now, as it may by a rival too.
	Leader string `json:"leader"`
	// Family is the one that a correction is for, of Families.
	Family   string   `json:"family"`
	Families []string `json:"families"`
	// Numbers are those in a name of that family, for choosing the one that counts.
	Numbers   []string `json:"numbers"`
	Corrected bool     `json:"corrected"`
	// Misfit says why the correction was not applied.
	Misfit string `json:"misfit"`
}

func (s *Session) join() Join {
	ties, override := s.Result.Ties, s.Settings.Override
	view := Join{Ties: []selector.Explanation{}, Family: s.family(), Families: []string{}, Numbers: []string{}, Corrected: corrects(override)}
	if s.Result.Misfit != nil {
		view.Misfit = Explain(s.Result.Misfit)
	}
	if len(s.Result.Entries) > 0 {
		view.Leader = engine.Label(&s.Result.Entries[0])
	}
	var sure []selector.Explanation
	for i, tie := range ties {
		if i > 0 && tie.Sure && tie.Family != view.Family {
			sure = append(sure, tie)
		} else {
			view.Ties = append(view.Ties, tie)
		}
		if tie.Family == view.Family && len(view.Numbers) == 0 {
			view.Numbers = append(view.Numbers, tie.Numbers...)
		}
		if (len(view.Families) < mostChoices || tie.Family == view.Family) && !slices.Contains(view.Families, tie.Family) {
			view.Families = append(view.Families, tie.Family)
		}
	}
	view.Ties = append(view.Ties, sure...)[:min(len(ties), mostTies)]
	view.MoreTies = len(ties) - len(view.Ties)
	return view
}

// family returns the names that a correction is for: those that the user chose, or else those that lead.
func (s *Session) family() string {
	if s.Result == nil || len(s.Result.Ties) == 0 {
		return s.Settings.Family
	}
	return cmp.Or(s.Settings.Family, s.Result.Ties[0].Family)
}

// corrects reports whether an override says anything about how names are tied.
func corrects(override selector.Override) bool {
	override.Family, override.Template = "", ""
	return override != selector.Override{}
}

// adoptRival takes the other reading of a guess about a family.
func (s *Session) adoptRival(family string) {
	if i := slices.IndexFunc(s.Result.Ties, func(tie selector.Explanation) bool { return tie.Family == family && tie.Rival != nil }); i >= 0 {
		s.adopt(s.Result.Ties[i].Rival.Override)
	}
}

// confirmGuess makes the present reading of a family sure.
func (s *Session) confirmGuess(family string) {
	if i := slices.IndexFunc(s.Result.Ties, func(tie selector.Explanation) bool { return tie.Family == family && tie.Confirmation != nil }); i >= 0 {
		s.adopt(*s.Result.Ties[i].Confirmation)
	}
}

func (s *Session) adopt(override selector.Override) {
	override.Template = s.Settings.Template
	s.Settings.Override = override
}
