package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector"
)

// The ways to group runs.
const (
	byHyperparameters = "hyperparameters"
	byPattern         = "pattern"
)

var seedInName = lazy.Regexp(`(?i)[-_/]?(seed|run|rep|trial|version)[-_=]?\d+`)

// grouper returns the function that names a run's group, which is "" for a run that stands alone.
func (s *Session) grouper() func(*selector.Training) string {
	switch s.Settings.Group {
	case byHyperparameters:
		h := s.cache().hyperparameters()
		differing := slices.Concat(h.varied, h.partial)
		return func(t *selector.Training) string {
			if len(h.of[t]) == 0 {
				return ""
			}
			var parts []string
			for _, name := range differing {
				if value, set := h.of[t][name]; set {
					parts = append(parts, name+"="+value)
				}
			}
			if len(differing) == 0 {
				return "all runs"
			}
			return cmp.Or(strings.Join(parts, ", "), "none set")
		}
	case byPattern:
		pattern, err := regexp.Compile(s.Settings.GroupPattern)
		return func(t *selector.Training) string {
			if err != nil {
				return ""
			}
			if s.Settings.GroupPattern == "" {
				return cmp.Or(seedInName().ReplaceAllString(t.Name, ""), "all runs")
			}
			found := pattern.FindStringSubmatch(t.Name)
			return strings.Join(found[min(1, max(len(found)-1, 0)):], " ")
		}
	}
	return func(*selector.Training) string { return "" }
}
