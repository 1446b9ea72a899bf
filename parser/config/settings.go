package config

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

type settings struct {
	*series.Log
	// visited counts keys, also those that an alias repeats.
	visited int
}

// enter counts a key, and returns its whole name.
func (s *settings) enter(prefix, key string, depth int) (string, error) {
	switch s.visited++; {
	case s.visited > maxSettings:
		return "", errTooMany
	case depth > maxDepth:
		return "", errTooDeep
	case prefix == "":
		return shorten(key), nil
	}
	return shorten(prefix + "." + key), nil
}

func shorten(text string) string {
	if len(text) <= maxValue {
		return text
	}
	return strings.ToValidUTF8(text[:maxValue], "") + "…"
}

// unwrapWandB undoes the form of W&B's config.yaml, which puts each setting under "value" beside facts of its own.
func (s *settings) unwrapWandB() {
	wrapped := s.Hyperparameters
	if _, ok := wrapped["_wandb.value.cli_version"]; !ok {
		return
	}
	s.Hyperparameters = nil
	for name, value := range wrapped {
		keys := strings.Split(name, ".")
		if i := slices.Index(keys, "value"); i > 0 && keys[0] != "_wandb" {
			s.SetHyperparameter(strings.Join(slices.Delete(keys, i, i+1), "."), value)
		}
	}
}
