package selector

import "github.com/podium-ml/podium/metric"

var (
	atStep  = []Tie{{Number: Step}}
	atEpoch = []Tie{{Number: Epoch}}
	// Keras counted from 0 in names too until 2017.
	kerasTies = []Tie{{Number: Epoch, Offset: -1}, {Number: Epoch}}
	// Lightning adds up the steps of all optimizers. Up to 1.5 it saved before counting the step.
	lightningTies = []Tie{
		{Number: Step, Offset: -1},
		{Number: Step},
		{Number: Step, Scale: 1. / 2, Offset: -1},
		{Number: Step, Scale: 1. / 3, Offset: -1},
		{Number: Step, Scale: 1. / 4, Offset: -1},
	}
	byEpochTag = []Tie{{Number: Epoch, Via: EpochTag}}

	rvcMetrics = []Default{{"loss/g/total", metric.Min, Mean}, {"loss_avg_50/g/total", metric.Min, Mean}}
	tokenizer  = []string{
		"tokenizer*.json", "tokenizer.model", "special_tokens_map.json", "added_tokens.json", "vocab.json", "vocab.txt",
		"merges.txt", "spiece.model", "sentencepiece.bpe.model", "chat_template.jinja", "*processor_config.json",
	}
)

func lowest(tags ...string) []Default  { return defaults(metric.Min, tags) }
func highest(tags ...string) []Default { return defaults(metric.Max, tags) }

func defaults(mode metric.Mode, tags []string) []Default {
	found := make([]Default, len(tags))
	for i, tag := range tags {
		found[i] = Default{Tag: tag, Mode: mode, Score: Exact}
	}
	return found
}

// trainers is tried in order, so a row comes before any more general one that it resembles.
var trainers = []Trainer{
	{
		Name: "so-vits-svc", Tags: []string{"loss/g/lf0"},
		Names:   []Convention{{Template: "G_{step}.pth", Ties: atStep}},
		Metrics: rvcMetrics, Companions: []string{"config.json"},
	},
	{
		Name: "VITS", Also: "Bert-VITS2", Tags: []string{"loss/g/dur"},
		Names: []Convention{
			{Template: "G_{step}.pth", Ties: atStep},
			{Template: "DUR_{step}.pth", Ties: atStep, State: true},
			{Template: "WD_{step}.pth", Ties: atStep, State: true},
		},
		Metrics: rvcMetrics, Companions: []string{"config.json"},
	},
	{
		Name: "GPT-SoVITS", Also: "its GPT half", Tags: []string{"top_3_acc_epoch"},
		Names: []Convention{
			{Template: "{model}-e{epoch}.ckpt", Ties: []Tie{{Number: Epoch, Via: EpochTag, Shift: -1}}},
			{Template: "epoch={epoch}-step=*.ckpt", Ties: byEpochTag},
		},
		Metrics: highest("top_3_acc_epoch"),
	},
	{
		Name: "RVC", Also: "Mangio, Applio, the SoVITS half of GPT-SoVITS", Tags: []string{"loss/g/total", "loss_avg_50/g/total"},
		Names: []Convention{
			{Template: "{model}_e{epoch}_s{step}.pth", Ties: atStep},
			{Template: "{model}_e{epoch}_s{step}_l*.pth", Ties: atStep},
			{Template: "{model}_{epoch}e_{step}s*.pth", Ties: atStep},
			{Template: "G_{step}.pth", Ties: atStep, State: true},
		},
		Metrics: rvcMetrics, Companions: []string{"added_*.index", "{model}.index", "config.json"}, NamedRun: true,
	},
	{
		Name: "Coqui", Tags: []string{"TrainIterStats/*", "EvalStats/*"},
		Names:   []Convention{{Template: "best_model_{step}.pth", Ties: atStep}, {Template: "checkpoint_{step}.pth", Ties: atStep}},
		Metrics: lowest("EvalStats/avg_loss", "EvalStats/avg_loss_1", "EvalStats/avg_loss_0"), Companions: []string{"config.json"},
	},
	{
		Name: "Deep Drug Coder",
		Names: []Convention{{
			Template: "{model}--{epoch}--{value}--*.zip", Ties: kerasTies, Distinct: true, Value: Default{Tag: "val_loss", Mode: metric.Min},
		}},
	},
	{
		Name: "Lightning", Also: "Piper, NeMo", Tags: []string{"hp_metric", "trainer/global_step"},
		Names: []Convention{
			{Template: "epoch={epoch}-step={step}.ckpt", Ties: lightningTies, Distinct: true},
			{Template: "*epoch={epoch}*step={step}*.ckpt", Ties: lightningTies, Distinct: true},
			{Template: "*step={step}*.ckpt", Ties: lightningTies, Distinct: true},
			{Template: "*epoch={epoch}*.ckpt", Ties: byEpochTag, Distinct: true},
		},
		Metrics: lowest("val_loss"),
	},
	{
		Name: "Keras", Tags: []string{"epoch_loss", "epoch/loss"}, Expect: "*{epoch:02d}*",
		Names: []Convention{
			{Template: "*{epoch}*.keras", Ties: kerasTies},
			{Template: "*{epoch}*.h5", Ties: kerasTies},
			{Template: "*{epoch}*.hdf5", Ties: kerasTies},
			{Template: "*{epoch}*.index", Ties: kerasTies},
			{Template: "*{epoch}*/", Ties: kerasTies, Marker: "saved_model.pb"},
		},
		Metrics: lowest("epoch_val_loss", "epoch_loss", "epoch/val_loss"),
	},
	{
		Name: "accelerate",
		Names: []Convention{
			{Template: "checkpoint_{step}/", Counter: true, Distinct: true, Marker: "random_states*"},
			{Template: "epoch_{epoch}/", Ties: atEpoch, Distinct: true, Likely: true, Marker: "random_states*"},
		},
	},
	{
		Name: "Hugging Face Trainer", Also: "diffusers", Tags: []string{"train/epoch", "train/global_step", "eval/samples_per_second", "eval_runtime"},
		Names: []Convention{
			{Template: "checkpoint-{step}/", Ties: atStep, Distinct: true, Likely: true},
			{Template: "learned_embeds-steps-{step}.*", Ties: atStep, Distinct: true},
		},
		Metrics: lowest("eval/loss", "eval_loss"), Companions: tokenizer, ClosingEvaluation: true,
	},
	{
		Name: "Megatron-LM", Tags: []string{"lm loss", "lm loss validation"},
		Names:   []Convention{{Template: "iter_{step:07d}/", Ties: atStep}},
		Metrics: append(lowest("lm loss validation"), Default{"lm loss", metric.Min, Mean}),
	},
	{
		Name: "DeepSpeed", Tags: []string{"Train/Samples/train_loss"},
		Names:   []Convention{{Template: "global_step{step}/", Ties: []Tie{{Number: Step, Via: Samples}}}},
		Metrics: []Default{{"Train/Samples/train_loss", metric.Min, Mean}},
	},
	{
		Name: "torchtitan", Tags: []string{"loss_metrics/global_avg_loss"},
		Names:   []Convention{{Template: "step-{step}/", Ties: atStep}},
		Metrics: append(lowest("validation_metrics/loss"), Default{"loss_metrics/global_avg_loss", metric.Min, Mean}),
	},
	{
		Name: "kohya", Also: "saving by step", Tags: []string{"loss/current", "loss/average"},
		Names:   []Convention{{Template: "{model}-step{step:08d}.*", Ties: atStep}},
		Metrics: append(lowest("loss/validation/step_average"), Default{"loss/average", metric.Min, Mean}),
	},
	{
		Name: "kohya", Also: "saving by epoch", Tags: []string{"loss/epoch", "loss/epoch_average"},
		Names:   []Convention{{Template: "{model}-{epoch:06d}.*", Ties: []Tie{{Number: Epoch}, {Number: Epoch, Via: Count}}}},
		Metrics: lowest("loss/validation/epoch_average", "loss/epoch_average", "loss/epoch"),
	},
	{
		Name: "OneTrainer", Tags: []string{"smooth_loss/train_step"},
		Names:   []Convention{{Template: "*save-{step}-{epoch}-*.*", Ties: atStep, Distinct: true}},
		Metrics: append(lowest("loss/validation_step/total_average", "loss/validation_step/*"), Default{"smooth_loss/train_step", metric.Min, Mean}),
	},
	{
		Name:  "ai-toolkit",
		Names: []Convention{{Template: "{model}_{step:09d}.safetensors", Ties: atStep, Distinct: true}},
	},
	{
		Name: "Ultralytics", Tags: []string{"metrics/mAP50*", "metrics/accuracy_top1"},
		Names:             []Convention{{Template: "epoch{epoch}.pt", Ties: []Tie{{Number: Epoch, Offset: 1}}}},
		Metrics:           highest("metrics/mAP50-95(B)", "metrics/mAP50-95*", "metrics/accuracy_top1", "metrics/*"),
		ClosingEvaluation: true,
	},
	{
		Name: "Detectron2", Tags: []string{"eta_seconds", "bbox/AP", "segm/AP"},
		Names:   []Convention{{Template: "model_{step:07d}.pth", Ties: atStep}},
		Metrics: append(highest("bbox/AP", "segm/AP"), Default{"total_loss", metric.Min, Mean}), Companions: []string{"config.yaml"},
	},
	{
		Name: "MMEngine", Tags: []string{"coco/*", "base_lr", "aAcc"},
		Names: []Convention{
			{Template: "*epoch_{epoch}.pth", Ties: []Tie{{Number: Epoch}, {Number: Epoch, Via: EpochTag}}},
			{Template: "*iter_{step}.pth", Ties: atStep},
		},
		Metrics: highest("coco/bbox_mAP", "coco/segm_mAP", "coco/AP", "mIoU", "accuracy/top1"),
	},
	{
		Name: "timm", Tags: []string{"eval_top1"},
		Names:   []Convention{{Template: "checkpoint-{epoch}.pth.tar", Ties: atEpoch}},
		Metrics: highest("eval_top1"), Companions: []string{"args.yaml"},
	},
	{
		Name: "fairseq", Tags: []string{"wps", "wpb", "gnorm", "best_loss"},
		Names: []Convention{
			{Template: "checkpoint_{epoch}_{step}.pt", Ties: atStep},
			{Template: "checkpoint{epoch}.pt", Ties: []Tie{{Number: Epoch, Via: TrainCount}}},
		},
		Metrics: []Default{{Tag: "loss", Mode: metric.Min}},
	},
	{
		Name: "BasicSR", Also: "Real-ESRGAN", Tags: []string{"losses/l_*"},
		Names:   []Convention{{Template: "net_g_{step}.pth", Ties: atStep, Distinct: true}},
		Metrics: highest("metrics/*/psnr", "metrics/psnr"),
	},
	{
		Name: "Stable-Baselines3", Tags: []string{"rollout/ep_rew_mean", "eval/mean_reward"},
		Names:      []Convention{{Template: "{model}_{step}_steps.zip", Ties: atStep, Distinct: true}},
		Metrics:    append(highest("eval/mean_reward"), Default{"rollout/ep_rew_mean", metric.Max, Nearest}, Default{"rollout/*", "", Nearest}),
		Companions: []string{"{model}_vecnormalize_{step}_steps.pkl", "vecnormalize.pkl", "vec_normalize.pkl"},
	},
	{
		Name: "rsl_rl", Tags: []string{"Train/mean_reward"},
		Names:   []Convention{{Template: "model_{step}.pt", Ties: atStep}},
		Metrics: highest("Train/mean_reward"),
	},
	{
		Name: "ML-Agents", Tags: []string{"Environment/Cumulative Reward"},
		Names: []Convention{
			{Template: "{model}-{step}.onnx", Ties: []Tie{{Number: Step, Via: NextLogged}}},
			{Template: "{model}-{step}.*", Ties: []Tie{{Number: Step, Via: NextLogged}}},
		},
		Metrics: highest("Environment/Cumulative Reward"),
	},
	{
		Name: "TensorFlow Estimator", Tags: []string{"global_step/sec"},
		Names: []Convention{{Template: "model.ckpt-{step}*", Ties: atStep}},
	},
	{
		Name:  "TensorFlow CheckpointManager",
		Names: []Convention{{Template: "ckpt-{step}.index", Counter: true, Distinct: true}},
	},
	{
		Name: "Orbax", Also: "Flax",
		Names: []Convention{{Template: "*{step}/", Ties: atStep, Distinct: true, Likely: true, Marker: "_checkpoint_metadata"}},
	},
	{
		Name:  "ignite",
		Names: []Convention{{Template: "*_{step}_*={value}.pt", Distinct: true, Value: Default{Mode: metric.Max}}},
	},
	{
		Name: "Keras", Also: "with CSVLogger, or before 2019", Tags: []string{"val_loss", "loss"},
		Names: []Convention{
			{Template: "*{epoch}*.keras", Ties: kerasTies, Likely: true},
			{Template: "*{epoch}*.h5", Ties: kerasTies, Likely: true},
			{Template: "*{epoch}*.hdf5", Ties: kerasTies, Likely: true},
		},
	},
}
