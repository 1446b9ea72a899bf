package weights_test

import (
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/weights"
)

func TestWhatHomeMadeCheckpointsSay(t *testing.T) {
	scheduler := dict{"last_epoch", 9, "base_lrs", []float64{0.1}, "best", 0.3}
	for want, saved := range map[string]any{
		"step 70 epoch 7":                           dict{"Epoch", 7, "step", 3, "global_step", 70},
		"resume state epoch 7":                      dict{"config", dict{"epochs", 50, "epoch", 50}, "lr_sched", dict{"step", 4}, "s", scheduler, "meta", dict{"epoch", 7}},
		"epoch 7 best/epoch=2 best/f1=0.5":          dict{"best", dict{"epoch", 2, "f1", 0.5}, "state", dict{"current_epoch", 7}},
		"step 9":                                    dict{"epoch", 2.5, "global_step", dict{"_count", synth.Floats([]float32{9}, 1)}},
		"best_acc=0.75 loss=0.5":                    dict{"best_acc", 0.75, "loss", synth.Floats([]float32{0.5}), "is_best", true},
		"data log/epoch=[1 2] log/val/f1=[NaN 0.5]": dict{"log", []any{dict{"epoch", 1}, dict{"epoch", 2, "val", dict{"f1", 0.5}}}},
		"data by_epoch=[0.5 0.25]":                  dict{"by_epoch", dict{10, 0.25, 9, 0.5}},
		"losses=[1 2]":                              dict{"losses", []any{synth.Floats([]float32{1}), synth.Floats([]float32{2})}},
		"meter/avg=0.5":                             dict{"meter", synth.Call{Module: "utils", Name: "AverageMeter", State: dict{"avg", 0.5}}},
		"by val_f1 max":                             dict{"config", dict{"trainer", dict{"monitor", "max val_f1"}, "scheduler", dict{"monitor", "loss"}}},
		"":                                          synth.Call{Module: "transformers", Name: "TrainingArguments", State: dict{"eval_steps", 20}},
		"model epoch 3":                             append(synth.StateDict(1, 1, 1), "epoch", 3),
		"by fitness max fitness=0.5 val/box=0.25": dict{"epoch", -1, "train_args", dict{}, "train_metrics", dict{"fitness", 0.5, "val/box", 0.25}, "train_results", dict{"val/box", []float64{1, 2}}},
		"data epoch 1 val/box=[1 2]":              dict{"epoch", 1, "train_args", dict{}, "train_metrics", dict{}, "train_results", dict{"val/box", []float64{1, 2}}},
		"step 100 epoch 10":                       dict{"meta", dict{"epoch", 10, "iter", 100}, "message_hub", dict{"runtime_info", dict{"epoch", 9, "loss", 0.5}}},
		"epoch 4 by eval_top1 eval_top1=71.5":     dict{"epoch", 4, "arch", "resnet", "args", dict{"eval_metric", "top1"}, "metric", 71.5},
		"epoch 100":                               dict{"info", "100epoch", "sr", "40k"},
		"model learning_rate=0.5":                 dict{"model", synth.StateDict(1, 1, 1), "iteration", 12, "learning_rate", 0.5},
		"step 640 epoch 5 best_mean_rewards=3":    dict{"epoch", 5, "frame", 640, "last_mean_rewards", 3},
	} {
		if got := says(inspect(synth.Torch(saved))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// lightning returns a checkpoint of epoch 2 whose callback last kept a score of 0.25.
func lightning(monitor string, kept dict) dict {
	return dict{"epoch", 2, "pytorch-lightning_version", "2.6.0", "loops", dict{"fit_loop", dict{"step", 1}}, "callbacks", dict{
		"ModelCheckpoint{'monitor': '" + monitor + "', 'mode': 'min', 'every_n_epochs': 1}",
		dict{"monitor", monitor, "best_model_path", "a.ckpt", "current_score", 0.25, "best_k_models", kept},
	}}
}

func TestLightningsScoreIsTakenOnlyWhereItIsTheFilesOwn(t *testing.T) {
	for _, c := range []struct{ name, kept, want string }{
		{"best.ckpt", "best.ckpt", "wer=0.25 "},
		{"renamed.ckpt", "best.ckpt", "wer=0.25 "},
		{"last.ckpt", "best.ckpt", ""},
		{"last.ckpt", "epoch=2.ckpt", "wer=0.25 "},
		{"last.ckpt", "epoch=1.ckpt", ""},
		{"final.ckpt", "epoch=1.ckpt", ""},
	} {
		data := synth.Torch(lightning("wer", dict{`C:\runs\` + c.kept, synth.Floats([]float32{0.25})}))
		want := "epoch 2 by wer min " + c.want + c.kept + "(by wer min wer=0.25)"
		if got := says(weights.Inspect("run/"+c.name, testkit.Section(data))); got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
	if got := says(inspect(synth.Torch(lightning("step", dict{"a.ckpt", 5})))); got != "epoch 2" {
		t.Errorf("a counter was taken for a metric: %q", got)
	}
}

const kerasTrial = `{"trial_id": "1", "hyperparameters": {"values": {"units": 32}}, "score": 0.75, "best_step": 4, "metrics": {"metrics": {
	"loss": {"direction": "min", "observations": [{"value": [9], "step": 3}, {"value": [1, 2], "step": 4}]},
	"val_accuracy": {"direction": "max", "observations": [{"value": [0.75], "step": 4}]}}}}`

func TestWhatStateFilesSay(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"trial.json", kerasTrial, "epoch 4 by val_accuracy max loss=1.5 val_accuracy=0.75"},
		{"CKPT.yaml", "# yamllint disable\nWER: 14.5\nend-of-epoch: true\nunixtime: 1700000005.0\n", "saved 1700000005 WER=14.5"},
		{"metrics_epoch_3.json", `{"epoch": 3, "validation_loss": NaN, "best_epoch": 0}`, "epoch 3 best_epoch=0 validation_loss=NaN"},
		{"meta_000250.json", "\ufeff" + `{"step": 250, "val_bpb": 0.75, "model_config": {"n_layer": 12}}`, "step 250 val_bpb=0.75"},
		{"step_3.json", `{"val_loss": 0.5, "acc": 0.`, ""},
		{"model.safetensors.index.json", `{"weight_map": {"a": "2.safetensors", "b": "1.safetensors", "c": "2.safetensors"}}`, "1.safetensors 2.safetensors"},
		{"training_status.json", `{"metadata": {"mlagents_version": "1.1.0"}, "Ball": {"checkpoints": [
			{"steps": 50, "file_path": "r\\Ball-50.onnx", "reward": 2.5, "creation_time": 1700000000, "auxillary_file_paths": ["r\\Ball-50.pt"]}]}}`, //nolint:misspell // It is spelled so.
			"Ball-50.onnx(step 50 saved 1700000000 reward=2.5) Ball-50.pt(step 50 saved 1700000000 reward=2.5)"},
	} {
		if got := says(weights.Inspect(c.name, testkit.Section([]byte(c.text)))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
