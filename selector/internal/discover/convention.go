package discover

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Match is a convention that a family's names fit.
type Match struct {
	Trainer    *trainer.Trainer
	Convention *trainer.Convention
	pins       Pins
}

// Pins returns which numbers the convention's fields fell on.
func (m Match) Pins() Pins { return m.pins }

// ModelIn returns what the convention takes for the model's name, or "".
func (m Match) ModelIn(n *Name) string {
	pins, _ := tableTemplates()[m.Convention.Template].Match(n)
	return n.Stem[:min(pins.modelEnd, len(n.Stem))]
}

// matchConventions returns the conventions that a name fits, given the files that it stands for.
func matchConventions(n *Name, files []string) []Match {
	var found []Match
	all := trainer.All()
	lowerCase := strings.ToLower(n.Full)
	for t := range all {
		for c := range all[t].Names {
			convention := &all[t].Names[c]
			template := tableTemplates()[convention.Template]
			if !template.mayMatch(lowerCase) {
				continue
			}
			marked := convention.Marker == "" || slices.ContainsFunc(files, func(file string) bool { return trainer.BaseMatches([]string{convention.Marker}, file) })
			if !marked {
				continue
			}
			if pins, ok := template.Match(n); ok {
				found = append(found, Match{&all[t], convention, pins})
			}
		}
	}
	return found
}

func isPlaceholder(n *Name) bool { return slices.Contains(placeholders, n.Stem) }
