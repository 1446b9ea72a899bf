package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/podium-ml/podium/selector"
)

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
		s.clearSelection(&next)
		clear(s.windows)
	}
	// A column or a constraint leaves the ticks by hand alone, and only takes over from a manifest's choice.
	if !slices.Equal(next.Also, before.Also) || !slices.Equal(next.Where, before.Where) || !maps.Equal(next.Modes, before.Modes) {
		next.Manifest = nil
	}
	next.keepMeasures(func(name string) bool { return name != next.Metric })
	// A correction stays with the names that it was made on, although others may lead afterwards.
	if corrects(next.Override) && !corrects(before.Override) {
		next.Family = cmp.Or(next.Family, s.family())
	}
	s.Settings = next
	s.revision++
	return nil
}

// Toggle does what one click asks: it flips a "pick", adopts a "rival", drops the "correction", and so on.
func (s *Session) Toggle(kind, id string) {
	settings := &s.Settings
	switch s.revision++; kind {
	case "pick":
		all := s.Result.All()
		if i := slices.IndexFunc(all, func(e *selector.Entry) bool { return s.Result.ID(e) == id }); i >= 0 && !all[i].Broken {
			settings.Picks = merged(settings.Picks, map[string]bool{id: !all[i].Chosen})
		}
	case "missing":
		settings.Picks = merged(settings.Picks, map[string]bool{id: false})
	case "merge":
		s.check.merge = !s.check.merge
		s.runCheck()
	case "check":
		s.check, s.verdict = check{}, nil
	case "restore":
		s.restoreSelection()
	case "cleared":
		s.cleared = handChoice{}
	case "rival":
		s.adoptRival(id)
	case "guess":
		s.confirmGuess(id)
	case "correction":
		settings.Override = selector.Override{Template: settings.Template}
	default:
		s.toggleView(kind, id)
	}
}

// Scroll notes which row of a table is the first in view.
func (s *Session) Scroll(table string, first int) { s.windows[table] = max(first, 0) }

// toggleView flips one "pin" or "run", or all "runs", shows "only" one, or sorts by a "column".
func (s *Session) toggleView(kind, id string) {
	settings := &s.Settings
	switch kind {
	case "pin":
		settings.Pins = toggled(settings.Pins, id)
	case "run":
		settings.Hidden = toggled(settings.Hidden, id)
	case "only":
		settings.Hidden = s.runsOtherThan(id)
	case "runs":
		if len(settings.Hidden) == 0 {
			settings.Hidden = s.runsOtherThan("")
		} else {
			settings.Hidden = nil
		}
	case "column":
		settings.SortBy, settings.Descending = id, settings.SortBy == id && !settings.Descending
	}
}

func toggled(list []string, item string) []string {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(slices.Clone(list), i, i+1)
	}
	return append(slices.Clone(list), item)
}
