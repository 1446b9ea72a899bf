package weights

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
)

// callback is the state of one of Lightning's callbacks that monitors a metric.
type callback struct {
	monitor string
	mode    metric.Mode
	// kept holds the scores of the best checkpoints, by their base names.
	kept  map[string]float64
	state dict
}

// The key of a callback spells out its settings: ModelCheckpoint{'monitor': 'val_loss', 'mode': 'min', ...}.
var callbackKey = lazy.Regexp(`\{'monitor': '([^']+)', 'mode': '(\w+)'`)

func callbacksOf(root dict) (savers, others []callback) {
	all := at[dict](root, "callbacks")
	for _, key := range slices.Sorted(maps.Keys(all)) {
		c := callback{monitor: at[string](all, key, "monitor"), kept: map[string]float64{}, state: at[dict](all, key)}
		if match := callbackKey().FindStringSubmatch(key); match != nil {
			c.monitor, c.mode = match[1], modeOf(match[2])
		}
		for file, score := range at[dict](c.state, "best_k_models") {
			if number, ok := score.(float64); ok {
				c.kept[baseName(file)] = number
			}
		}
		switch {
		case c.monitor == "" || c.monitor == "step" || c.monitor == "global_step" || c.monitor == "epoch":
			// To monitor a counter is the way to keep the latest few.
		case has(c.state, "best_model_path"):
			savers = append(savers, c)
		default:
			others = append(others, c)
		}
	}
	return savers, others
}

func lightning(name string, root dict, facts *Facts) {
	savers, others := callbacksOf(root)
	delete(root, "callbacks")
	if all := append(slices.Clone(savers), others...); len(all) > 0 {
		facts.Monitor, facts.Mode = all[0].monitor, all[0].mode
	}
	for _, c := range savers {
		if _, saved := c.kept[name]; saved {
			facts.Monitor, facts.Mode = c.monitor, c.mode
		}
		if score, ok := c.scoreOf(name, root, len(savers) == 1); ok {
			facts.setValue(c.monitor, score)
		}
		for file, score := range c.kept {
			other := facts.Others[file]
			other.Monitor, other.Mode = cmp.Or(other.Monitor, strings.Clone(c.monitor)), cmp.Or(other.Mode, c.mode)
			other.setValue(c.monitor, score)
			facts.setOther(file, other)
		}
	}
}

// scoreOf returns the score of the file with a name. The callback's current_score is that of the last checkpoint that
// it kept, which is an earlier one if this file is last.ckpt, or was saved by another callback.
func (c callback) scoreOf(name string, root dict, alone bool) (float64, bool) {
	if score, saved := c.kept[name]; saved {
		return score, true
	}
	current, found := c.state["current_score"].(float64)
	for file, score := range c.kept {
		if same, told := namesMoment(file, root); told && score == current {
			if same {
				return current, found
			}
			alone = false
		}
	}
	return current, found && alone && !strings.Contains(name, "last")
}

var (
	stepInName  = lazy.Regexp(`step[=_-]?(\d+)`)
	epochInName = lazy.Regexp(`epoch[=_-]?(\d+)`)
)

// namesMoment reports whether a file's name has the step, or else the epoch, at which a checkpoint was saved.
func namesMoment(file string, root dict) (same, told bool) {
	match, counter := stepInName().FindStringSubmatch(file), "global_step"
	if match == nil {
		match, counter = epochInName().FindStringSubmatch(file), "epoch"
	}
	if match == nil {
		return false, false
	}
	number, _ := strconv.ParseFloat(match[1], 64)
	return number == at[float64](root, counter), true
}
