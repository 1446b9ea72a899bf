package weights

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// writer is a program whose files the general walk would misread, or read only in part.
type writer struct {
	// keys are all found at the top of its files.
	keys []string
	// read takes facts from the tree, and leaves it fit for the general walk.
	read func(name string, root dict, facts *Facts)
}

func (w writer) wrote(root dict) bool { return has(root, w.keys...) }

var writers = []writer{
	{[]string{"callbacks", "pytorch-lightning_version"}, lightning},
	{[]string{"train_args", "train_metrics"}, ultralytics},
	{[]string{"arch", "args", "metric"}, timm},
	{[]string{"info", "sr"}, rvc},
	{[]string{"model", "iteration", "learning_rate"}, vits},
	{[]string{"frame", "last_mean_rewards"}, rlGames},
	{[]string{"trial_id", "hyperparameters", "metrics"}, kerasTuner},
	{[]string{"metadata"}, mlAgents},
}

// ultralytics calls its validation scores train_metrics. They get the names that they have in results.csv.
func ultralytics(_ string, root dict, facts *Facts) {
	for key, value := range at[dict](root, "train_metrics") {
		if number, ok := value.(float64); ok {
			facts.setValue(key, number)
		}
	}
	if _, found := facts.Values["fitness"]; found {
		facts.Monitor, facts.Mode = "fitness", metric.Max
	}
	// When training ends, the epoch becomes -1, and best.pt is given the history of last.pt.
	if at[float64](root, "epoch") >= 0 {
		for key, value := range at[dict](root, "train_results") {
			if numbers, _ := value.([]float64); len(numbers) > 0 {
				facts.setHistory(key, numbers)
			}
		}
	}
	delete(root, "train_metrics")
	delete(root, "train_results")
}

// timm names its metric in its arguments. It gets the name that it has in summary.csv.
func timm(_ string, root dict, facts *Facts) {
	if name := at[string](root, "args", "eval_metric"); name != "" {
		facts.Monitor = "eval_" + name
		root[facts.Monitor] = root["metric"]
		delete(root, "metric")
	}
}

// rvc writes its epoch as the text "100epoch".
func rvc(_ string, root dict, facts *Facts) {
	if digits, found := strings.CutSuffix(at[string](root, "info"), "epoch"); found {
		if epoch, err := strconv.ParseFloat(digits, 64); err == nil {
			facts.Epoch = count(epoch)
		}
	}
}

// vits and its many descendants keep the epoch under "iteration", where their ancestors keep the step.
func vits(_ string, root dict, _ *Facts) {
	if len(root) == 3 {
		delete(root, "iteration")
	}
}

// rlGames keeps the best reward so far as last_mean_rewards.
func rlGames(_ string, root dict, _ *Facts) {
	root["best_mean_rewards"], root["step"] = root["last_mean_rewards"], root["frame"]
	delete(root, "last_mean_rewards")
	delete(root, "frame")
}

// kerasTuner's trial.json has each metric at the trial's best epoch. The objective is the one that equals the score.
func kerasTuner(_ string, root dict, facts *Facts) {
	defer clear(root)
	best, finished := root["best_step"].(float64)
	score, scored := root["score"].(float64)
	if !finished || !scored {
		return
	}
	facts.Epoch = count(best)
	metrics := at[dict](root, "metrics", "metrics")
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		for _, observation := range at[[]any](metrics, name, "observations") {
			// Each execution of the trial gives a value.
			values := at[[]any](observation, "value")
			if at[float64](observation, "step") != best || len(values) == 0 {
				continue
			}
			var sum float64
			for _, value := range values {
				sum += at[float64](value)
			}
			facts.setValue(name, sum/float64(len(values)))
		}
		value, found := facts.Values[name]
		if found && value == score && (facts.Monitor == "" || metric.Describe(name).Split.HeldOut()) {
			facts.Monitor, facts.Mode = name, modeOf(at[string](metrics, name, "direction"))
		}
	}
}

// mlAgents lists the checkpoints of each behaviour in training_status.json.
func mlAgents(_ string, root dict, facts *Facts) {
	if at[string](root, "metadata", "mlagents_version") == "" {
		return
	}
	defer clear(root)
	for _, behaviour := range slices.Sorted(maps.Keys(root)) {
		for _, saved := range append(at[[]any](root, behaviour, "checkpoints"), at[any](root, behaviour, "final_checkpoint")) {
			other := Facts{Step: count(at[float64](saved, "steps")), Saved: unixTime(at[float64](saved, "creation_time"))}
			if reward, ok := at[any](saved, "reward").(float64); ok {
				other.setValue("reward", reward)
			}
			for _, file := range append(at[[]any](saved, "auxillary_file_paths"), at[any](saved, "file_path")) { //nolint:misspell // It is spelled so.
				facts.setOther(at[string](file), other)
			}
		}
	}
}
