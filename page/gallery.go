package page

import (
	"cmp"
	"strings"

	"github.com/podium-ml/podium/chart"
	"github.com/podium-ml/podium/internal/human"
)

// Gallery is a tab of cards.
type Gallery struct {
	Sections []Section `json:"sections"`
	Runs     RunList   `json:"runs"`
	// Unshown says what the workspace holds that no tab shows.
	Unshown string `json:"unshown"`
}

// Section is the cards of tags with one prefix.
type Section struct {
	Title string `json:"title"`
	Cards []Card `json:"cards"`
}

// Card is one chart, or one tag's samples.
type Card struct {
	Tag string `json:"tag"`
	// Kind is that of the samples. Reel and Run say whose histograms these are.
	Kind string     `json:"kind,omitempty"`
	Reel int        `json:"reel,omitempty"`
	Run  chart.Name `json:"run,omitempty"`
}

// gallery puts the cards that pass the filter into sections. Those of tags without a prefix get the title.
func (s *Session) gallery(title string, cards []Card) Gallery {
	passes := human.Filter(s.Settings.TagFilter)
	byPrefix := map[string][]Card{}
	for _, card := range cards {
		prefix, _, nested := strings.Cut(card.Tag, "/")
		if !nested {
			prefix = ""
		}
		if passes(card.Tag) {
			byPrefix[prefix] = append(byPrefix[prefix], card)
		}
	}
	g := Gallery{Sections: []Section{}, Runs: s.runList(), Unshown: s.cache().unshown()}
	for _, prefix := range naturalKeys(byPrefix) {
		g.Sections = append(g.Sections, Section{cmp.Or(prefix, title), byPrefix[prefix]})
	}
	return g
}
