package trainer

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

	rvcMetrics = []Default{{"loss_avg_50/g/total", metric.Min, Mean}, {"loss/g/total", metric.Min, Mean}}
	tokenizer  = []string{
		"tokenizer*.json", "tokenizer.model", "special_tokens_map.json", "added_tokens.json", "vocab.json", "vocab.txt",
		"merges.txt", "spiece.model", "sentencepiece.bpe.model", "chat_template.jinja", "*processor_config.json", "normalizer.json",
	}
)

func lowest(tags ...string) []Default  { return defaults(metric.Min, tags) }
func highest(tags ...string) []Default { return defaults(metric.Max, tags) }

func resume(patterns ...string) []Resume {
	found := make([]Resume, len(patterns))
	for i, pattern := range patterns {
		found[i].Pattern = pattern
	}
	return found
}

func defaults(mode metric.Mode, tags []string) []Default {
	found := make([]Default, len(tags))
	for i, tag := range tags {
		found[i] = Default{Tag: tag, Mode: mode, Score: Exact}
	}
	return found
}

// table is tried in order, so a row comes before any more general one that it resembles.
var table = []Trainer{
	{
		Name: "so-vits-svc", Tags: []string{"loss/g/lf0"},
		Names: []Convention{{Template: "G_{step}.pth", Ties: atStep}}, Placeholders: []string{"G_0"},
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
		Metrics: rvcMetrics, Companions: []string{"added_*.index", "{model}.index", "config.json"},
		Placeholders: []string{"G_2333333", "G_233333333333"}, NamedRun: true, SavesOffLog: true,
	},
	{
		Name: "HiFi-GAN", Also: "BigVGAN", Tags: []string{"training/gen_loss_total"},
		Names:   []Convention{{Template: "g_{step:08d}*", Ties: atStep}, {Template: "do_{step:08d}*", State: true, Distinct: true}},
		Metrics: append(lowest("validation/mel_spec_error"), Default{"training/mel_spec_error", metric.Min, Mean}), Companions: []string{"config.json"},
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
			{Template: "*epoch*{epoch}.ckpt", Ties: byEpochTag},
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
		Resume: resume("optimizer*", "scheduler*", "sampler*", "scaler.pt", "random_states*", "dl_state_dict*.bin"),
	},
	{
		Name: "TRL", Also: "GRPO, whose loss says nothing", Tags: []string{"reward_std", "train/reward_std"},
		Names:   []Convention{{Template: "checkpoint-{step}/", Ties: atStep}},
		Metrics: append(highest("eval/reward", "eval_reward"), Default{"train/reward", metric.Max, Mean}, Default{"reward", metric.Max, Mean}), Companions: tokenizer, ClosingEvaluation: true,
	},
	{
		Name: "sentence-transformers", Tags: []string{"eval*_spearman_cosine", "eval*_cosine_ndcg@10"},
		Names:   []Convention{{Template: "checkpoint-{step}/", Ties: atStep}},
		Metrics: highest("eval*_spearman_cosine", "eval*_cosine_ndcg@10"), Companions: tokenizer, ClosingEvaluation: true,
	},
	{
		Name: "Hugging Face Trainer", Also: "diffusers, LLaMA-Factory, ms-swift, Axolotl", Tags: []string{"train/epoch", "train/global_step", "eval/samples_per_second", "eval_runtime"},
		Names: []Convention{
			{Template: "checkpoint-{step}/", Ties: atStep, Distinct: true, Likely: true},
			{Template: "learned_embeds-steps-{step}.*", Ties: atStep, Distinct: true},
		},
		Metrics: lowest("eval/loss", "eval_loss"), Companions: tokenizer, ClosingEvaluation: true,
		Resume: resume("rng_state*", "trainer_state.json", "training_args.bin", "optimizer_*/"),
	},
	{
		Name: "Megatron-LM", Tags: []string{"lm loss", "lm loss validation"},
		Names:   []Convention{{Template: "iter_{step:07d}/", Ties: atStep}},
		Metrics: append(lowest("lm loss validation"), Default{"lm loss", metric.Min, Mean}), ClosingEvaluation: true,
		Resume: resume("distrib_optim.pt"), Companions: []string{"latest_checkpointed_iteration.txt"},
	},
	{
		Name: "DeepSpeed", Tags: []string{"Train/Samples/train_loss"},
		Names:   []Convention{{Template: "global_step{step}/", Ties: []Tie{{Number: Step, Via: Samples}}}},
		Metrics: append(lowest("Train/Samples/eval_loss"), Default{"Train/Samples/train_loss", metric.Min, Mean}),
		Resume: []Resume{
			// Under ZeRO-3 the model files are stubs and the optimizer's hold the weights, unless those were gathered.
			{Pattern: "*_optim_states.pt", Unless: "*zero_pp_rank_*model_states.pt"},
			{Pattern: "global_step*/", With: "model*.safetensors"},
			{Pattern: "global_step*/", With: "adapter_model.*"},
			{Pattern: "global_step*/", With: "pytorch_model*.bin"},
		},
	},
	{
		Name: "verl", Tags: []string{"val-core/*", "critic/score/mean"},
		Names:   []Convention{{Template: "global_step_{step}/", Ties: atStep}},
		Metrics: append(highest("val-core/*/mean@*", "val-core/*"), Default{"critic/score/mean", metric.Max, Mean}),
		Resume:  resume("optim_world_size_*", "extra_state_*", "data.pt"),
	},
	{
		Name:   "torchtune",
		Names:  []Convention{{Template: "epoch_{epoch}/", Distinct: true, Marker: "recipe_state.pt"}},
		Resume: resume("recipe_state.pt"),
	},
	{
		Name: "nanochat", Tags: []string{"val/bpb"},
		Names:   []Convention{{Template: "model_{step:06d}.pt", Ties: atStep}},
		Metrics: lowest("val/bpb"), StateFiles: []string{"meta_{step:06d}.json"}, Companions: []string{"meta_{step:06d}.json"},
	},
	{
		Name: "Composer", Tags: []string{"loss/train/total"},
		Names: []Convention{{Template: "ep{epoch}-ba{step}.pt", Ties: atStep, Distinct: true}},
	},
	{
		Name: "LeRobot", Tags: []string{"eval/pc_success"},
		Names:   []Convention{{Template: "{step:06d}/", Ties: atStep}},
		Metrics: highest("eval/pc_success"), Resume: resume("training_state/"),
	},
	{
		Name: "torchtitan", Tags: []string{"loss_metrics/global_avg_loss"},
		Names:   []Convention{{Template: "step-{step}/", Ties: atStep}},
		Metrics: append(lowest("validation_metrics/loss"), Default{"loss_metrics/global_avg_loss", metric.Min, Mean}),
		Markers: []string{".metadata"},
	},
	{
		Name: "kohya", Also: "saving by step", Tags: []string{"loss/current", "loss/average"},
		Names: []Convention{{Template: "{model}-step{step:08d}.*", Ties: atStep}, {Template: "*{step:06d}-state/", State: true, Distinct: true}}, Bare: AtEnd,
		Metrics: append(lowest("loss/validation/step_average"), Default{"loss/average", metric.Min, Mean}),
	},
	{
		Name: "kohya", Also: "saving by epoch", Tags: []string{"loss/epoch", "loss/epoch_average"},
		Names: []Convention{{Template: "{model}-{epoch:06d}.*", Ties: []Tie{{Number: Epoch}, {Number: Epoch, Via: Count}}}}, Bare: AtEnd,
		Metrics: lowest("loss/validation/epoch_average", "loss/epoch_average", "loss/epoch"),
	},
	{
		Name: "OneTrainer", Tags: []string{"smooth_loss/train_step"},
		Names: []Convention{
			{Template: "*save-{step}-{epoch}-*.*", Ties: []Tie{{Number: Step, Via: OrNext}}, Distinct: true},
			{Template: "*backup-{step}-{epoch}-*/", State: true, Distinct: true},
		},
		Metrics: append(lowest("loss/validation_step/total_average", "loss/validation_step/*"), Default{"smooth_loss/train_step", metric.Min, Mean}),
	},
	{
		Name:  "ai-toolkit",
		Names: []Convention{{Template: "{model}_{step:09d}.safetensors", Ties: atStep, Distinct: true}}, Bare: AtEnd,
	},
	{
		Name: "YOLOv5", Also: "YOLOv7", Tags: []string{"metrics/mAP_0.5:0.95"},
		Names:   []Convention{{Template: "epoch{epoch}.pt", Ties: atEpoch}, {Template: "epoch_{epoch}.pt", Ties: atEpoch}},
		Blends:  []Blend{{"fitness", []Term{{"metrics/mAP_0.5", 0.1}, {"metrics/mAP_0.5:0.95", 0.9}}}},
		Metrics: highest("fitness", "metrics/*"), ClosingEvaluation: true,
	},
	{
		Name: "Ultralytics", Tags: []string{"metrics/mAP50*", "metrics/accuracy_top1"},
		// Its MLflow logs, and its early releases, count epochs from 0.
		Names: []Convention{{Template: "epoch{epoch}.pt", Ties: []Tie{{Number: Epoch, Offset: 1}, {Number: Epoch}}}},
		Blends: []Blend{
			{"fitness", []Term{{"metrics/mAP50-95(B)", 1}, {"metrics/mAP50-95(M)", 1}}},
			{"fitness", []Term{{"metrics/mAP50-95(B)", 1}, {"metrics/mAP50-95(P)", 1}}},
			{"fitness", []Term{{"metrics/accuracy_top1", 0.5}, {"metrics/accuracy_top5", 0.5}}},
		},
		Metrics:           highest("fitness", "metrics/mAP50-95(B)", "metrics/mAP50-95*", "metrics/accuracy_top1", "metrics/*"),
		ClosingEvaluation: true,
	},
	{
		Name: "Detectron2", Tags: []string{"eta_seconds", "bbox/AP", "segm/AP"},
		// The last evaluation runs after the loop, one step past the last file.
		Names:   []Convention{{Template: "model_{step:07d}.pth", Ties: []Tie{{Number: Step, Via: OrNext}}}},
		Metrics: append(highest("bbox/AP", "segm/AP", "panoptic_seg/PQ"), Default{"total_loss", metric.Min, Mean}), Companions: []string{"config.yaml"},
	},
	{
		Name: "MMEngine", Tags: []string{"coco/*", "base_lr", "aAcc"}, LogFolder: "vis_data",
		Names: []Convention{
			{Template: "*epoch_{epoch}.pth", Ties: []Tie{{Number: Epoch}, {Number: Epoch, Via: EpochTag}}},
			{Template: "*iter_{step}.pth", Ties: atStep},
		},
		Metrics: highest("coco/bbox_mAP", "coco/segm_mAP", "coco/AP", "mIoU", "accuracy/top1"), Companions: []string{"*.py"},
	},
	{
		Name: "timm", Tags: []string{"eval_top1"},
		Names: []Convention{
			{Template: "checkpoint-{epoch}.pth.tar", Ties: atEpoch},
			{Template: "recovery-{epoch}-*.pth.tar", State: true, Distinct: true},
		},
		Metrics: highest("eval_top1"), Companions: []string{"args.yaml"},
	},
	{
		Name: "DeiT", Also: "MAE, BEiT, ConvNeXt", Tags: []string{"test_acc1"},
		Names:   []Convention{{Template: "checkpoint-{epoch}.pth", Ties: atEpoch}},
		Metrics: highest("test_acc1"),
	},
	{
		Name: "Gaussian Splatting", Tags: []string{"train_loss_patches/l1_loss"},
		Names:   []Convention{{Template: "iteration_{step}/", Ties: atStep}},
		Metrics: highest("test/loss_viewpoint - psnr"), Markers: []string{"point_cloud.ply"}, Companions: []string{"cfg_args", "cameras.json"},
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
		Metrics: highest("metrics/*/psnr", "metrics/psnr"), ClosingEvaluation: true,
	},
	{
		Name: "Stable-Baselines3", Tags: []string{"rollout/ep_rew_mean", "eval/mean_reward"},
		Names: []Convention{
			{Template: "{model}_{step}_steps.zip", Ties: atStep, Distinct: true},
			{Template: "*_replay_buffer_{step}_steps.pkl", State: true, Distinct: true},
		},
		Metrics:    append(highest("eval/mean_reward"), Default{"rollout/ep_rew_mean", metric.Max, Nearest}, Default{"rollout/*", "", Nearest}),
		Companions: []string{"{model}_vecnormalize_{step}_steps.pkl", "vecnormalize.pkl", "vec_normalize.pkl"},
	},
	{
		Name: "rl_games", Tags: []string{"rewards/iter"},
		Names: []Convention{{Template: "last_{model}_ep_{epoch}_rew_*.pth", Ties: atEpoch}}, Bare: AtBest,
		Metrics: highest("rewards/iter"),
	},
	{
		Name: "skrl", Tags: []string{"Reward / *"},
		Names:   []Convention{{Template: "agent_{step}.pt", Ties: atStep}},
		Metrics: []Default{{"Reward / Total reward (mean)", metric.Max, Nearest}, {"Reward / Instantaneous reward (mean)", metric.Max, Mean}},
	},
	{
		Name: "CleanRL", Tags: []string{"charts/episodic_return"},
		Names: []Convention{{Template: "{model}.cleanrl_model"}}, Bare: AtEnd,
		// Its eval/episodic_return counts the episodes of one closing evaluation.
		Metrics: append(highest("eval/mean_*", "eval/avg_*"), Default{"charts/episodic_return", metric.Max, Mean}),
	},
	{
		Name: "Ray Tune", Also: "RLlib", Tags: []string{"ray/tune/*", "time_total_s"},
		Names:   []Convention{{Template: "checkpoint_{step:06d}/", Counter: true}},
		Markers: []string{"rllib_checkpoint.json"},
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
		Metrics: highest("Environment/Cumulative Reward"), SavesOffLog: true,
		StateFiles: []string{"../run_logs/training_status.json"}, Resume: []Resume{{Pattern: "*.pt", With: "*.onnx", Own: true}},
	},
	{
		Name: "ESPnet", Tags: []string{"iter_epoch"}, EpochTag: "iter_epoch",
		Names: []Convention{{Template: "{epoch}epoch.pth", Ties: byEpochTag}},
	},
	{
		Name:    "SpeechBrain",
		Names:   []Convention{{Template: "CKPT+*/", Distinct: true, Counter: true}},
		Markers: []string{"ckpt.yaml"}, StateFiles: []string{"CKPT.yaml"}, Resume: resume("brain.ckpt", "counter.ckpt", "dataloader-*.ckpt"),
	},
	{
		Name: "AllenNLP",
		Names: []Convention{
			{Template: "model_state_epoch_{epoch}.th", Ties: []Tie{{Number: Epoch, Offset: 1}, {Number: Epoch}}, Distinct: true},
			{Template: "training_state_epoch_{epoch}.th", State: true, Distinct: true},
		},
		Bare: AtBest, Companions: []string{"config.json"},
	},
	{
		Name:    "nnU-Net",
		Tags:    []string{"*EMA pseudo Dice*", "*Pseudo dice*"},
		Names:   []Convention{{Template: "checkpoint_best.pth"}, {Template: "checkpoint_final.pth"}, {Template: "checkpoint_latest.pth"}},
		Metrics: highest("*EMA pseudo Dice*", "*Pseudo dice*"), Companions: []string{"plans.json", "dataset.json"},
	},
	{
		Name:  "PaddleOCR",
		Names: []Convention{{Template: "iter_epoch_{epoch}.pdparams", Distinct: true}}, Resume: resume("*.pdopt", "*.states"),
	},
	{
		Name:  "MXNet",
		Names: []Convention{{Template: "{model}-{epoch:04d}.params", Distinct: true}}, Companions: []string{"{model}-symbol.json"},
	},
	{
		Name:  "spaCy",
		Names: []Convention{{Template: "model-best/"}, {Template: "model-last/"}}, Markers: []string{"tokenizer"},
	},
	{
		Name:  "Keras Tuner",
		Names: []Convention{{Template: "checkpoint.*"}}, StateFiles: []string{"trial.json"},
	},
	{
		Name:  "MLflow",
		Names: []Convention{{Template: "*/", Distinct: true, Marker: "mlmodel"}}, Markers: []string{"mlmodel"},
	},
	{
		Name: "TensorFlow Estimator", Tags: []string{"global_step/sec"},
		Names: []Convention{{Template: "model.ckpt-{step}*", Ties: atStep}}, Markers: []string{"saved_model.pb"},
	},
	{
		Name:  "TensorFlow CheckpointManager",
		Names: []Convention{{Template: "ckpt-{step}.index", Counter: true, Distinct: true}},
	},
	{
		Name: "Orbax", Also: "Flax",
		Names:   []Convention{{Template: "*{step}/", Ties: atStep, Distinct: true, Likely: true, Marker: "_checkpoint_metadata"}},
		Markers: []string{"_checkpoint_metadata", "manifest.ocdbt", "_metadata", ".zarray"},
	},
	{
		Name: "ignite", Also: "MONAI",
		Names: []Convention{
			{Template: "*_{step}_*={value}.pt", Distinct: true, Value: Default{Mode: metric.Max}},
			{Template: "*_key_metric={value}.pt", Distinct: true, Value: Default{Mode: metric.Max}},
		},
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
