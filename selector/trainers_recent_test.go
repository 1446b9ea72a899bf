package selector_test

import "strings"

func init() { trainerScenarios = append(trainerScenarios, recentTrainerScenarios...) }

// loggedAll logs several tags at the same steps.
func loggedAll(dir string, first, stride, last int64, tags ...string) (curves []curve) {
	for _, tag := range tags {
		curves = append(curves, logged(dir, tag, first, stride, last))
	}
	return curves
}

// inEach lists the same files in each of the folders.
func inEach(dirs, files string) (paths string) {
	for dir := range strings.FieldsSeq(dirs) {
		for file := range strings.FieldsSeq(files) {
			paths += " " + dir + "/" + file
		}
	}
	return paths
}

var recentTrainerScenarios = []scenario{
	{
		name: "TRL", want: "train/reward max mean",
		curves: loggedAll("grpo/runs/Jan01_10-00-00_box", 10, 10, 1000, "train/loss", "train/reward", "train/reward_std", "train/kl", "train/rewards/accuracy_reward/mean"),
		steps:  steps{"grpo/checkpoint-500": 500, "grpo/checkpoint-1000": 1000},
		files:  inEach("grpo/checkpoint-500 grpo/checkpoint-1000", "model.safetensors optimizer.pt trainer_state.json"),
	},
	{
		name: "sentence-transformers", want: "eval/sts-dev_spearman_cosine max exact",
		curves: loggedAll("mpnet/runs/Jan01_10-00-00_box", 100, 100, 300, "train/loss", "eval/loss", "eval/sts-dev_pearson_cosine", "eval/sts-dev_spearman_cosine", "eval/samples_per_second"),
		steps:  steps{"mpnet/checkpoint-200": 200, "mpnet/checkpoint-300": 300},
		files:  inEach("mpnet/checkpoint-200 mpnet/checkpoint-300", "model.safetensors modules.json 1_Pooling/config.json 2_Dense/model.safetensors optimizer.pt"),
	},
	{
		name: "verl", want: "val-core/openai/gsm8k/reward/mean@1 max exact",
		curves: append(loggedAll("tensorboard_log/gsm8k/qwen", 1, 1, 40, "critic/score/mean", "actor/pg_loss"), logged("tensorboard_log/gsm8k/qwen", "val-core/openai/gsm8k/reward/mean@1", 0, 5, 40)),
		steps:  steps{"checkpoints/gsm8k/qwen/global_step_20": 20, "checkpoints/gsm8k/qwen/global_step_40": 40},
		files: inEach("checkpoints/gsm8k/qwen/global_step_20 checkpoints/gsm8k/qwen/global_step_40", `data.pt actor/model_world_size_2_rank_0.pt actor/model_world_size_2_rank_1.pt
			actor/optim_world_size_2_rank_0.pt actor/optim_world_size_2_rank_1.pt actor/extra_state_world_size_2_rank_0.pt actor/extra_state_world_size_2_rank_1.pt actor/huggingface/config.json`),
	},
	{
		// Its log counts steps and never says where an epoch ends.
		name: "torchtune", want: "loss min mean", guess: true, curves: loggedAll("out/logs", 1, 1, 300, "loss", "lr", "tokens_per_second_per_gpu"),
		steps: steps{"out/epoch_0": 100, "out/epoch_1": 200, "out/epoch_2": 300},
		files: "out/recipe_state/recipe_state.pt" + inEach("out/epoch_0 out/epoch_1 out/epoch_2", "model-00001-of-00002.safetensors model-00002-of-00002.safetensors config.json"),
	},
	{
		// Not covered: its log in wandb/run-*, where it is written.
		name: "nanochat", want: "val/bpb min exact",
		curves: []curve{logged("logs", "val/bpb", 0, 250, 4000), logged("logs", "train/loss", 0, 100, 3900), logged("logs", "core_metric", 2000, 2000, 4000)},
		steps:  steps{"base_checkpoints/d20/model_002000.pt": 2000, "base_checkpoints/d20/model_004000.pt": 4000},
		files:  inEach("base_checkpoints/d20", "meta_002000.json meta_004000.json optim_002000_rank0.pt optim_004000_rank0.pt"),
	},
	{
		name: "Composer", want: "metrics/eval/CrossEntropy min exact",
		curves: append(loggedAll("tensorboard_logs/1700000000-brave-otter", 0, 1, 1499, "loss/train/total", "metrics/train/MulticlassAccuracy"), logged("tensorboard_logs/1700000000-brave-otter", "metrics/eval/CrossEntropy", 500, 500, 1500)),
		steps:  steps{"checkpoints/ep1-ba500-rank0.pt": 500, "checkpoints/ep3-ba1500-rank0.pt": 1500}, aliases: "checkpoints/latest-rank0.pt",
	},
	{
		name: "LeRobot", want: "eval/pc_success max exact",
		curves: append(loggedAll("pusht/wandb/run-20250301_120000-a1b2c3d4", 20000, 20000, 100000, "eval/avg_sum_reward", "eval/pc_success", "eval/eval_s"), logged("pusht/wandb/run-20250301_120000-a1b2c3d4", "train/loss", 200, 200, 100000)),
		steps:  steps{"pusht/checkpoints/020000": 20000, "pusht/checkpoints/100000": 100000},
		files: inEach("pusht/checkpoints/020000 pusht/checkpoints/100000",
			"pretrained_model/config.json pretrained_model/model.safetensors training_state/optimizer_state.safetensors training_state/rng_state.safetensors training_state/training_step.json"),
	},
	{
		name: "YOLOv5", want: "fitness max exact", curves: loggedAll("runs/train/exp2", 0, 1, 29, "metrics/mAP_0.5", "metrics/mAP_0.5:0.95", "metrics/precision", "val/box_loss", "x/lr0"),
		steps: steps{"runs/train/exp2/weights/epoch0.pt": 0, "runs/train/exp2/weights/epoch10.pt": 10},
		files: "yolov5s.pt",
	},
	{
		name: "rl_games", want: "rewards/iter max exact",
		curves: []curve{
			{"runs/Ant/summaries", "rewards/iter", 1, 1, 200, func(epoch int64) float64 { return float64(epoch) * 10.25 }},
			logged("runs/Ant/summaries", "rewards/step", 65536, 65536, 200*65536), logged("runs/Ant/summaries", "losses/a_loss", 65536, 65536, 200*65536),
		},
		steps: steps{"runs/Ant/nn/last_Ant_ep_50_rew_512.5.pth": 50, "runs/Ant/nn/last_Ant_ep_150_rew_1537.5.pth": 150, "runs/Ant/nn/last_Ant_ep_200_rew__2050._.pth": 200, "runs/Ant/nn/Ant.pth": 200},
	},
	{
		name: "skrl", want: "Reward / Total reward (mean) max",
		curves: loggedAll("runs/25-01-10_12-00-00-123456_PPO", 80, 80, 8000, "Reward / Total reward (max)", "Reward / Total reward (mean)", "Reward / Instantaneous reward (mean)", "Loss / Value loss"),
		steps:  steps{"runs/25-01-10_12-00-00-123456_PPO/checkpoints/agent_800.pt": 800, "runs/25-01-10_12-00-00-123456_PPO/checkpoints/agent_8000.pt": 8000},
	},
	{
		// Each run saves once, at its end.
		name: "CleanRL", want: "charts/episodic_return max mean",
		curves: []curve{
			logged("runs/CartPole-v1__dqn__1__1700000000", "charts/episodic_return", 200, 200, 50000), logged("runs/CartPole-v1__dqn__1__1700000000", "eval/episodic_return", 0, 1, 9),
			logged("runs/CartPole-v1__dqn__2__1700000900", "charts/episodic_return", 190, 190, 49970), logged("runs/CartPole-v1__dqn__2__1700000900", "losses/td_loss", 10100, 100, 49900),
		},
		steps: steps{"runs/CartPole-v1__dqn__1__1700000000/dqn.cleanrl_model": 50000, "runs/CartPole-v1__dqn__2__1700000900/dqn.cleanrl_model": 49970},
	},
	{
		// The folders count saves. Only result.json says which iteration wrote each.
		name: "Ray Tune", want: "ray/tune/val_loss min", curves: loggedAll("tune/train_a1b2c_00000_0_lr=0.0100_2025-01-10_12-00-00", 1, 1, 10, "ray/tune/val_loss", "ray/tune/time_this_iter_s", "ray/tune/iterations_since_restore"),
		unscored: inEach("tune/train_a1b2c_00000_0_lr=0.0100_2025-01-10_12-00-00", "checkpoint_000000 checkpoint_000001"),
		files:    inEach("tune/train_a1b2c_00000_0_lr=0.0100_2025-01-10_12-00-00", "checkpoint_000000/checkpoint.pt checkpoint_000001/checkpoint.pt params.json result.json"),
	},
	{
		name: "ESPnet", want: "acc max exact",
		curves: append(loggedAll("exp/asr_train/tensorboard/valid", 800, 800, 4000, "loss", "loss_ctc", "acc"),
			logged("exp/asr_train/tensorboard/train", "loss", 40, 40, 4000), logged("exp/asr_train/tensorboard/train", "acc", 40, 40, 4000), values("exp/asr_train/tensorboard/train", "iter_epoch", 800, 800, 1, 2, 3, 4, 5)),
		steps:   steps{"exp/asr_train/3epoch.pth": 2400, "exp/asr_train/5epoch.pth": 4000},
		aliases: "exp/asr_train/latest.pth exp/asr_train/checkpoint.pth exp/asr_train/valid.acc.best.pth", files: "exp/asr_train/valid.acc.ave_2best.pth exp/asr_train/valid.acc.ave.pth",
	},
	{
		// Not covered: a log beside the folders, whose names hold a time and no step.
		name:     "SpeechBrain",
		unscored: "results/1986/save/CKPT+2024-01-05+12-10-03+00 results/1986/save/CKPT+2024-01-05+13-02-11+00",
		files:    inEach("results/1986/save/CKPT+2024-01-05+12-10-03+00 results/1986/save/CKPT+2024-01-05+13-02-11+00", "CKPT.yaml model.ckpt brain.ckpt counter.ckpt optimizer.ckpt dataloader-TRAIN.ckpt"),
	},
	{
		// The archive holds the best weights again. Not covered: model_state_epoch_N.th, which is step N + 1 of the log.
		name: "AllenNLP", want: "loss min exact", curves: []curve{logged("out/log/train", "loss", 1, 1, 10), logged("out/log/validation", "loss", 1, 1, 10)},
		steps: steps{"out/best.th": 10}, guess: true,
		aliases: "out/training_state_epoch_8.th out/training_state_epoch_9.th out/model.tar.gz", files: "out/config.json out/metrics_epoch_9.json",
	},
	{
		// Not covered: checkpoint_best.pth, which lies at the last new best EMA.
		name: "nnU-Net", want: "Pseudo dice max exact", guess: true,
		curves: append(loggedAll("Dataset004_Hippocampus/nnUNetTrainer__nnUNetPlans__3d_fullres/fold_0", 0, 1, 99, "train_loss", "val_loss", "Pseudo dice"),
			values("Dataset004_Hippocampus/nnUNetTrainer__nnUNetPlans__3d_fullres/fold_0", "Yayy! New best EMA pseudo Dice", 0, 20, 0.31, 0.72, 0.85, 0.88)),
		steps: steps{"Dataset004_Hippocampus/nnUNetTrainer__nnUNetPlans__3d_fullres/fold_0/checkpoint_final.pth": 99},
	},
	{
		// Not covered: iter_epoch_N.pdparams, since the curves count steps and never say where an epoch ends.
		name: "PaddleOCR", want: "EVAL/acc max",
		curves: append(loggedAll("output/rec", 1, 1, 6000, "TRAIN/loss", "TRAIN/acc"), values("output/rec", "EVAL/acc", 2000, 2000, 0.6, 0.8, 0.7), logged("output/rec", "EVAL/norm_edit_dis", 2000, 2000, 6000)),
		steps:  steps{"output/rec/best_accuracy.pdparams": 4000, "output/rec/latest.pdparams": 6000}, guess: true,
		files: inEach("output/rec", "best_accuracy.pdopt best_accuracy.states latest.pdopt latest.states"),
	},
	{
		// A trial's number is no epoch. Only trial.json says which epoch was kept.
		name: "Keras Tuner", want: "epoch_loss min", curves: []curve{logged("tb/01/execution0/validation", "epoch_loss", 0, 1, 9), logged("tb/02/execution0/validation", "epoch_loss", 0, 1, 9)},
		aliases: "tuner/mnist/trial_01/checkpoint.weights.h5 tuner/mnist/trial_02/checkpoint.weights.h5",
		files:   "tuner/mnist/oracle.json" + inEach("tuner/mnist/trial_01 tuner/mnist/trial_02", "trial.json build_config.json"),
	},
	{
		name: "MLflow", want: "val_loss min exact", curves: loggedAll("mlruns/1/0a1b2c3d4e5f60718293a4b5c6d7e8f9", 0, 1, 9, "train_loss", "val_loss"),
		steps: steps{"mlruns/1/0a1b2c3d4e5f60718293a4b5c6d7e8f9/artifacts/model": 9}, guess: true,
		files: inEach("mlruns/1/0a1b2c3d4e5f60718293a4b5c6d7e8f9/artifacts/model", "MLmodel conda.yaml requirements.txt data/model.pth"),
	},
}
