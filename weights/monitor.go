package weights

import (
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

var (
	// monitorKeys are the settings that name the metric by which checkpoints are chosen.
	monitorKeys = metric.SetOf("monitor monitor_metric metric_to_monitor metric_for_best_model best_checkpoint_metric main_metric")
	// maximizeKeys are the settings that are true where more of it is better.
	maximizeKeys = []string{"greater_is_better", "maximize_best_checkpoint_metric"}
)

// monitorInSettings returns the metric that a checkpoint's settings choose by, unless they name several.
func monitorInSettings(root dict) (string, metric.Mode) {
	named := map[string]metric.Mode{}
	var search func(tree dict)
	search = func(tree dict) {
		for key, value := range tree {
			if inner, ok := value.(dict); ok && key != "callbacks" && !isResumeKey(key) {
				search(inner)
			} else if text, _ := value.(string); text != "" && monitorKeys[key] {
				name, mode := monitorSetting(text, tree)
				named[name] = max(named[name], mode)
			}
		}
	}
	search(root)
	delete(named, "off")
	if names := slices.Collect(maps.Keys(named)); len(names) == 1 {
		return names[0], named[names[0]]
	}
	return "", ""
}

// monitorSetting reads "val_loss", whose direction is in a setting beside it, or "min val_loss".
func monitorSetting(text string, beside dict) (string, metric.Mode) {
	if first, name, found := strings.Cut(text, " "); found && modeOf(first) != "" {
		return name, modeOf(first)
	}
	for _, key := range maximizeKeys {
		switch beside[key] {
		case true:
			return text, metric.Max
		case false:
			return text, metric.Min
		}
	}
	return text, modeOf(at[string](beside, "mode"))
}

func modeOf(text string) metric.Mode {
	return map[string]metric.Mode{"min": metric.Min, "max": metric.Max}[text]
}
