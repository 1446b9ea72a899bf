package weights

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// The keys of the counters, the surest first. "epochs", "max_steps" and their like are settings.
var (
	stepKeys = strings.Fields(`global_step global_steps globalstep num_timesteps num_updates step current_step cur_step train_step
		training_step step_num iteration iter iter_num current_iter cur_iter n_iter itr it steps completed_steps
		steps_done iterations timestep timesteps`)
	epochKeys = strings.Fields(`epoch current_epoch cur_epoch curr_epoch epoch_num epoch_number epoch_idx epoch_id epoch_index
		epochs_done epochs_run epochs_trained epochs_completed completed_epochs trained_epochs last_epoch start_epoch next_epoch ep`)
)

var (
	settingWords = metric.SetOf(`config configs configuration cfg conf args arguments kwargs hparams hyper hyperparameters
		hyperparams hps hyp params parameters settings options opt opts flags vocab vocabulary idx classes normalization normalizer`)
	// otherWords name what holds the counters of another moment than the save.
	otherWords = metric.SetOf("best early stopping stopper previous prev pretrained ema swa")
)

// maxCounterDepth is how far down a counter is believed, as in extra_state/train_iterator/epoch.
const maxCounterDepth = 2

// counter is a step or an epoch, and how sure its key is. Less is surer.
type counter struct {
	value       *int64
	depth, rank int
}

// walk gathers the facts in a tree, whoever wrote it.
type walk struct {
	Facts
	step, epoch counter
	// cells counts the numbers in tables, where short rows with keys of their own could ask for very many.
	cells int
}

// factsOf returns what the tree in a file says.
func factsOf(name string, tree any) Facts {
	var w walk
	if root, ok := tree.(dict); ok {
		w.Monitor, w.Mode = monitorInSettings(root)
		for _, writer := range writers {
			if writer.wrote(root) {
				writer.read(name, root, &w.Facts)
			}
		}
	}
	w.value("", tree, 0)
	w.Step, w.Epoch = cmp.Or(w.Step, w.step.value), cmp.Or(w.Epoch, w.epoch.value)
	// Text of the tree shares its memory with the whole file.
	w.Monitor = strings.Clone(w.Monitor)
	return w.Facts
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "/" + key
}

func (w *walk) value(path string, tree any, depth int) {
	switch tree := tree.(type) {
	case []float64:
		if path != "" && len(tree) > 0 {
			w.setHistory(path, tree)
		}
	case []any:
		w.table(path, tree)
	case dict:
		if rows, numbered := numberedRows(tree); numbered {
			w.table(path, rows)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			w.field(path, key, tree[key], depth)
		}
	}
}

func (w *walk) field(path, key string, tree any, depth int) {
	if len(key) > maxKey || key == "" || key[0] == '_' {
		return
	}
	lower := strings.ToLower(key)
	number, isNumber := tree.(float64)
	if step, epoch := slices.Index(stepKeys, lower), slices.Index(epochKeys, lower); step >= 0 || epoch >= 0 {
		// A counter may be wrapped in a module of its own.
		if wrapper, _ := tree.(dict); len(wrapper) == 1 {
			for _, inner := range wrapper {
				number, isNumber = inner.(float64)
			}
		}
		if isNumber && depth <= maxCounterDepth && !otherWords.AnyExact(metric.Words(path)) {
			w.step.offer(number, depth, step)
			w.epoch.offer(number, depth, epoch)
			return
		}
	}
	switch {
	case !isNumber:
		if !settingWords.AnyExact(metric.Words(key)) && !isResumeKey(key) {
			w.value(join(path, key), tree, depth+1)
		}
	case lower == "start_time":
		w.Started = unixTime(number)
	case lower == "save_time" || lower == "saved_at" || lower == "unixtime":
		w.Saved = unixTime(number)
	default:
		w.setValue(join(path, key), number)
	}
}

func (c *counter) offer(number float64, depth, rank int) {
	if value := count(number); rank >= 0 && value != nil && (c.value == nil || cmp.Or(depth-c.depth, rank-c.rank) < 0) {
		*c = counter{value, depth, rank}
	}
}

// numberedRows returns the values of a dictionary whose keys are numbers, such as epochs, in the order of those.
func numberedRows(tree dict) ([]any, bool) {
	rows := map[int]any{}
	for key, row := range tree {
		number, err := strconv.Atoi(key)
		if err != nil {
			return nil, false
		}
		rows[number] = row
	}
	var ordered []any
	for _, number := range slices.Sorted(maps.Keys(rows)) {
		ordered = append(ordered, rows[number])
	}
	return ordered, len(ordered) > 1
}

// table makes histories of a list whose rows are numbers or dictionaries.
func (w *walk) table(path string, rows []any) {
	columns := map[string][]float64{}
	var cell func(key string, row int, tree any)
	cell = func(key string, row int, tree any) {
		switch tree := tree.(type) {
		case float64:
			if columns[key] == nil && key != "" && w.cells+len(rows) <= maxValues {
				columns[key], w.cells = slices.Repeat([]float64{math.NaN()}, len(rows)), w.cells+len(rows)
			}
			if column := columns[key]; column != nil {
				column[row] = tree
			}
		case dict:
			for name, inner := range tree {
				cell(join(key, name), row, inner)
			}
		}
	}
	for row, tree := range rows {
		cell(path, row, tree)
	}
	for key, column := range columns {
		w.setHistory(key, column)
	}
}
