package selector_test

import (
	"slices"
	"testing"

	"github.com/podium-ml/podium/selector"
)

func rvcLog(dir string, last int64) curve { return logged(dir, "loss/g/total", 0, 20, last) }

var trainerScenarios = []scenario{
	{
		name: "RVC", want: "loss/g/total min mean",
		curves:  []curve{rvcLog("logs/anna", 4560), logged("logs/anna", "loss/d/total", 0, 20, 4560), rvcLog("logs/anna_v2_48k", 1400), rvcLog("logs/take_e2_s1", 400)},
		steps:   steps{"assets/weights/anna_e120_s4560.pth": 4560, "assets/weights/anna_v2_48k_e35_s1330.pth": 1330, "assets/weights/take_e2_s1_e10_s380.pth": 380},
		aliases: "assets/weights/anna.pth logs/anna/G_4560.pth logs/anna/D_4560.pth logs/anna/G_2333333.pth logs/anna/D_2333333.pth",
		files:   "logs/anna/added_IVF256_Flat_nprobe_1_anna_v2.index logs/anna/trained_IVF256_Flat_nprobe_1_anna_v2.index assets/pretrained_v2/f0G40k.pth",
		// Its log is not there, and another voice's must not stand in.
		unscored: "assets/weights/bert_e10_s380.pth",
	},
	{
		name: "RVC (voices with everyday names)", curves: []curve{rvcLog("logs/anna", 400), rvcLog("logs/anna_test", 4000), rvcLog("logs/test", 8000)},
		steps: steps{"weights/anna_e1_s400.pth": 400, "weights/anna_test_e1_s4000.pth": 4000, "weights/test_e1_s8000.pth": 8000}, unscored: "weights/anna_final_e1_s400.pth",
	},
	{name: "RVC (Mangio)", curves: []curve{logged("logs/singer2023", "loss/g/total", 0, 43, 2150)}, steps: steps{"weights/singer2023_e50_s2150.pth": 2150}},
	{
		name: "RVC (Applio)", want: "loss/g/total min mean", curves: []curve{logged("logs/anna/eval", "loss/g/total", 38, 38, 7600)},
		steps: steps{"logs/anna/anna_200e_7600s.pth": 7600, "logs/anna/anna_187e_7106s_best_epoch.pth": 7106}, files: "logs/anna/anna.index",
	},
	{
		name: "so-vits-svc", curves: []curve{rvcLog("logs/44k", 30400), logged("logs/44k", "loss/g/lf0", 0, 20, 30400)},
		steps: steps{"logs/44k/G_30400.pth": 30400, "logs/44k/G_29600.pth": 29600}, aliases: "logs/44k/D_30400.pth logs/44k/G_0.pth",
	},
	{
		name: "VITS", want: "loss/g/total min mean", curves: []curve{rvcLog("logs/ljs", 2000), logged("logs/ljs", "loss/g/dur", 0, 20, 2000)},
		steps: steps{"logs/ljs/G_1000.pth": 1000, "logs/ljs/G_2000.pth": 2000}, aliases: "logs/ljs/D_1000.pth logs/ljs/DUR_1000.pth logs/ljs/WD_1000.pth",
	},
	{
		name: "RVC (resume state named by a template)", curves: []curve{rvcLog("logs/anna", 2000)},
		options: selector.Options{Override: selector.Override{Template: "G_{step}.pth"}},
		steps:   steps{"logs/anna/G_1000.pth": 1000, "logs/anna/G_2000.pth": 2000}, aliases: "logs/anna/D_1000.pth",
	},
	{
		name: "GPT-SoVITS (SoVITS)", curves: []curve{rvcLog("logs/anna", 640)},
		steps: steps{"SoVITS_weights_v2/anna_e8_s248.pth": 248, "SoVITS_weights_v3/anna_e2_s620_l32.pth": 620}, aliases: "logs/anna/logs_s2_v2/G_233333333333.pth",
	},
	{
		name: "GPT-SoVITS", want: "top_3_acc_epoch max exact",
		curves: []curve{logged("logs/anna/logs_s1_v2/logs_s1_v2/version_0", "top_3_acc_epoch", 39, 40, 599), epochTag("logs/anna/logs_s1_v2/logs_s1_v2/version_0", 40, 15), rvcLog("logs/anna", 640)},
		steps:  steps{"GPT_weights_v2/anna-e15.ckpt": 599, "GPT_weights_v2/anna-e5.ckpt": 199, "logs/anna/logs_s1_v2/ckpt/epoch=9-step=100.ckpt": 399},
	},
	{
		name: "HiFi-GAN", want: "validation/mel_spec_error min exact",
		curves: []curve{logged("logs", "training/gen_loss_total", 0, 100, 10000), logged("logs", "validation/mel_spec_error", 0, 1000, 10000)},
		steps:  steps{"g_00005000.pt": 5000, "g_00010000.pt": 10000}, aliases: "do_00005000.pt do_00010000.pt",
	},
	{
		name: "Coqui", want: "EvalStats/avg_loss min exact",
		curves: []curve{logged("run-March-04-2024_09+15AM-0000000", "EvalStats/avg_loss", 711, 711, 10665), logged("run-March-04-2024_09+15AM-0000000", "TrainIterStats/loss", 0, 100, 10600)},
		steps:  steps{"run-March-04-2024_09+15AM-0000000/best_model_8532.pth": 8532}, aliases: "run-March-04-2024_09+15AM-0000000/best_model.pth",
		unscored: "run-March-04-2024_09+15AM-0000000/checkpoint_10000.pth", beatable: "run-March-04-2024_09+15AM-0000000/best_model_8532.pth",
	},
	{
		name: "Lightning (Piper)", curves: []curve{logged("lightning_logs/version_0", "val_loss", 61, 62, 12399), epochTag("lightning_logs/version_0", 62, 200)},
		steps: steps{"lightning_logs/version_0/checkpoints/epoch=99-step=12400.ckpt": 6199},
	},
	{
		name: "Keras", want: "epoch_loss min exact", curves: []curve{logged("logs/train", "epoch_loss", 0, 1, 29), logged("logs/validation", "epoch_loss", 0, 1, 29)},
		steps: steps{"ckpt/resnet50-05.keras": 4, "ckpt/resnet50-10.keras": 9, "ckpt/resnet50.07.h5": 6, "ckpt/weights.03.weights.h5": 2, "ckpt/cp-0004.ckpt.index": 3, "ckpt/model_08": 7},
		files: "ckpt/cp-0004.ckpt.data-00000-of-00001 ckpt/model_08/saved_model.pb ckpt/model_08/variables/variables.index", aliases: "ckpt/resnet50.h5",
	},
	{
		name: "Keras (values in names)", curves: []curve{values("logs/validation", "epoch_loss", 0, 1, 3, 2, 1.2, 0.9, 0.8, 0.5, 0.312)},
		steps: steps{"ckpt/resnet50-07-0.31.keras": 6, "ckpt/weights.03-1.20.weights.h5": 2}, unscored: "ckpt/resnet50-06-0.77.keras",
	},
	{
		name: "Keras (steps on x)", want: "evaluation_loss_vs_iterations", options: selector.Options{Metric: "evaluation_loss_vs_iterations"},
		curves: []curve{logged("logs/validation", "epoch_loss", 0, 1, 9), logged("logs/validation", "evaluation_loss_vs_iterations", 3, 3, 30)},
		steps:  steps{"w-03.h5": 9, "w-09.h5": 27},
	},
	{
		name: "Deep Drug Coder", want: "val_loss min", steps: steps{"models/ddc_v3--150--0.0312--0.0010000.zip": 150, "models/ddc_v3--155--0.0300--0.0009000.zip": 155},
	},
	{
		name: "Lightning", want: "val_loss min exact",
		curves: []curve{logged("lightning_logs/version_3", "val_loss", 499, 500, 2499), epochTag("lightning_logs/version_3", 500, 5), values("lightning_logs/version_3", "hp_metric", 0, 1, -1)},
		steps:  steps{"lightning_logs/version_3/checkpoints/epoch=4-step=2500.ckpt": 2499}, aliases: "lightning_logs/version_3/checkpoints/last.ckpt lightning_logs/version_3/checkpoints/last-v1.ckpt",
		unscored: "lightning_logs/version_4/checkpoints/epoch=3-step=2000.ckpt",
	},
	{
		name: "Lightning (1.5)", curves: []curve{logged("lightning_logs/version_0", "val_loss", 499, 500, 2499), epochTag("lightning_logs/version_0", 500, 5)},
		steps: steps{"lightning_logs/version_0/checkpoints/epoch=4-step=2499.ckpt": 2499},
	},
	{
		name: "Lightning (named metrics)", want: "val_loss min",
		curves: []curve{values("logs", "val_loss", 9, 10, 0.5, 0.231, 0.3), values("logs", "val_acc", 9, 10, 0.7, 0.912, 0.8), epochTag("logs", 10, 3)},
		steps:  steps{"ckpt/epoch=1-val_loss=0.23-val_acc=0.91.ckpt": 19},
	},
	{
		name: "Lightning (NeMo)", want: "val_wer min", curves: []curve{values("nemo_experiments/asr", "val_wer", 9, 10, 0.5, 0.1234, 0.1301), logged("nemo_experiments/asr", "val_loss", 9, 10, 29), epochTag("nemo_experiments/asr", 10, 3)},
		steps:   steps{"nemo_experiments/asr/checkpoints/asr--val_wer=0.1234-epoch=1.ckpt": 19, "nemo_experiments/asr/checkpoints/asr--val_wer=0.1301-epoch=2-last.ckpt": 29},
		aliases: "nemo_experiments/asr/checkpoints/asr.nemo",
	},
	{
		name: "Hugging Face Trainer", want: "eval/loss min exact",
		curves: []curve{logged("out/runs/Jan01_10-00-00_box", "eval/loss", 500, 500, 2000), logged("out/runs/Jan01_10-00-00_box", "eval/runtime", 500, 500, 2000), logged("llama-3-8b/runs/x", "eval/loss", 500, 500, 500)},
		steps:  steps{"out/checkpoint-1500": 1500, "out/checkpoint-2000": 2000, "llama-3-8b/checkpoint-500": 500}, aliases: "out/model.safetensors",
		files: `out/checkpoint-1500/model.safetensors out/checkpoint-1500/optimizer.pt out/checkpoint-1500/rng_state.pth out/checkpoint-1500/training_args.bin
			out/checkpoint-2000/model-00001-of-00002.safetensors out/checkpoint-2000/model-00002-of-00002.safetensors out/checkpoint-2000/rng_state_2.pth out/checkpoint-2000/rng_state_3.pth
			out/checkpoint-2000/global_step2000/zero_pp_rank_0_mp_rank_00_optim_states.pt llama-3-8b/checkpoint-500/adapter_model.safetensors`,
	},
	{
		name: "Hugging Face Trainer (diffusers)", want: "train_loss min mean", curves: []curve{logged("out/logs/text2image", "train_loss", 1, 1, 1500), logged("out/logs/text2image", "lr", 1, 1, 1500)},
		steps: steps{"out/checkpoint-500": 500, "out/checkpoint-1000": 1000, "out/learned_embeds-steps-1500.safetensors": 1500},
		files: "out/checkpoint-500/pytorch_lora_weights.safetensors out/checkpoint-1000/unet/diffusion_pytorch_model.safetensors out/checkpoint-1000/text_encoder_2/model.safetensors",
	},
	{
		name: "accelerate", curves: []curve{logged("proj/logs", "eval_loss", 1, 1, 20)}, unscored: "proj/checkpoints/checkpoint_3 proj/checkpoints/checkpoint_4",
		files: "proj/checkpoints/checkpoint_3/model.safetensors proj/checkpoints/checkpoint_3/random_states_0.pkl proj/checkpoints/checkpoint_4/model.safetensors proj/checkpoints/checkpoint_4/random_states_0.pkl",
	},
	{
		name: "accelerate (example)", curves: []curve{logged("out/logs", "accuracy", 0, 1, 2), logged("out/logs", "train_loss", 0, 1, 2)}, want: "accuracy max exact",
		steps: steps{"out/epoch_0": 0, "out/epoch_2": 2}, unscored: "out/step_200", files: "out/epoch_0/model.safetensors out/epoch_0/random_states_0.pkl out/epoch_2/model.safetensors out/epoch_2/random_states_0.pkl out/step_200/model.safetensors",
	},
	{
		name: "Megatron-LM", want: "lm loss validation min exact", curves: []curve{logged("tb", "lm loss validation", 1000, 1000, 5000), logged("tb", "lm loss validation vs samples", 5000, 5000, 25000)},
		steps: steps{"ckpt/iter_0005000": 5000}, files: "ckpt/iter_0005000/mp_rank_00/model_optim_rng.pt ckpt/iter_0005000/mp_rank_01/model_optim_rng.pt ckpt/iter_0005000/mp_rank_00/distrib_optim.pt ckpt/latest_checkpointed_iteration.txt",
	},
	{
		name: "Megatron-LM (samples on x)", options: selector.Options{Metric: "lm loss validation vs samples"},
		curves: []curve{logged("tb", "lm loss validation", 1000, 1000, 5000), logged("tb", "lm loss validation vs samples", 5000, 5000, 25000)},
		steps:  steps{"ckpt/iter_0005000": 25000}, files: "ckpt/iter_0005000/mp_rank_00/model_optim_rng.pt",
	},
	{
		name: "DeepSpeed", want: "Train/Samples/train_loss min mean", curves: []curve{logged("logs/job", "Train/Samples/train_loss", 32, 32, 25600)},
		steps: steps{"ckpt/global_step800": 25600, "ckpt/global_step400": 12800},
		files: "ckpt/global_step800/mp_rank_00_model_states.pt ckpt/global_step800/zero_pp_rank_0_mp_rank_00_optim_states.pt ckpt/global_step400/mp_rank_00_model_states.pt ckpt/latest",
	},
	{
		name: "torchtitan", want: "validation_metrics/loss", curves: []curve{logged("outputs/tb/20250101-1200", "loss_metrics/global_avg_loss", 10, 10, 1000), logged("outputs/tb/20250101-1200", "validation_metrics/loss", 500, 500, 1000)},
		steps: steps{"outputs/checkpoint/step-1000": 1000}, files: "outputs/checkpoint/step-1000/__0_0.distcp outputs/checkpoint/step-1000/.metadata",
	},
	{
		name: "kohya", want: "loss/epoch min exact", curves: []curve{logged("logs/20240101120000/network_train", "loss/epoch", 1, 1, 10), logged("logs/20240101120000/network_train", "loss/average", 1, 1, 1500)},
		steps: steps{"output/style_v2-000008.safetensors": 8, "output/style_v2-000002.safetensors": 2, "output/style_v2.safetensors": 10}, aliases: "output/style_v2-000008-state", files: "output/style_v2-000008-state/model.safetensors",
	},
	{
		name: "kohya (epoch tags at the step)", curves: []curve{logged("logs", "loss/epoch_average", 150, 150, 1500), logged("logs", "loss/average", 1, 1, 1500)},
		steps: steps{"output/style_v2-000008.safetensors": 1200},
	},
	{
		name: "kohya (by step)", want: "loss/average min mean", curves: []curve{logged("logs", "loss/epoch", 1, 1, 10), logged("logs", "loss/average", 1, 1, 1500), logged("logs", "loss/current", 1, 1, 1500)},
		steps: steps{"output/style_v2-step00001200.safetensors": 1200},
	},
	{
		name: "OneTrainer", want: "smooth_loss/train_step min mean", curves: []curve{logged("workspace/tensorboard/2025-03-14_09-00-00", "smooth_loss/train_step", 0, 1, 1300), logged("workspace/tensorboard/2025-03-14_09-00-00", "loss/train_step", 0, 1, 1300)},
		steps:   steps{"workspace/save/2025-03-14_09-26-53-save-1200-5-0.safetensors": 1200, "workspace/save/2025-03-14_09-21-00-save-960-4-0.safetensors": 960},
		aliases: "workspace/backup/2025-03-14_09-30-02-backup-1260-5-60", files: "workspace/backup/2025-03-14_09-30-02-backup-1260-5-60/optimizer/optimizer.pt",
	},
	{
		name: "ai-toolkit", want: "loss min mean", curves: []curve{logged("logs/flux_lora_v1_20250101-120000", "loss", 0, 100, 1500)},
		steps: steps{"output/flux_lora_v1/flux_lora_v1_000001500.safetensors": 1500}, aliases: "output/flux_lora_v1/optimizer.pt output/flux_lora_v1/flux_lora_v1.safetensors",
	},
	{
		name: "Ultralytics", want: "metrics/mAP50-95(B) max exact",
		curves: []curve{logged("runs/detect/train2", "metrics/mAP50-95(B)", 1, 1, 20), logged("runs/detect/train2", "val/box_loss", 1, 1, 20), logged("runs/detect/train", "metrics/mAP50-95(B)", 1, 1, 20)},
		steps:  steps{"runs/detect/train2/weights/epoch10.pt": 11, "runs/detect/train/weights/epoch10.pt": 11}, aliases: "runs/detect/train2/weights/best.pt", files: "yolov8n.pt",
		beatable: "runs/detect/train/weights/epoch10.pt",
	},
	{
		name: "Detectron2", want: "bbox/AP max", curves: []curve{logged("output", "bbox/AP", 4999, 5000, 9999), logged("output", "total_loss", 19, 20, 9999)},
		steps: steps{"output/model_0004999.pth": 4999}, aliases: "output/model_final.pth", beatable: "output/model_0004999.pth",
	},
	{
		name: "MMEngine", want: "coco/bbox_mAP max",
		curves: []curve{logged("work_dirs/faster_rcnn_r50_fpn_1x/20240101_120000/vis_data", "coco/bbox_mAP", 1, 1, 14), logged("work_dirs/faster_rcnn_r50_fpn_1x/20240101_120000/vis_data", "loss", 50, 50, 7000)},
		steps:  steps{"work_dirs/faster_rcnn_r50_fpn_1x/epoch_12.pth": 12, "work_dirs/faster_rcnn_r50_fpn_1x/best_coco_bbox_mAP_50_epoch_9.pth": 9},
	},
	{
		name: "MMEngine (by iteration)", want: "mIoU max", curves: []curve{logged("work_dirs/seg/20240101_120000/vis_data", "mIoU", 8000, 8000, 80000), logged("work_dirs/seg/20240101_120000/vis_data", "base_lr", 50, 50, 80000)},
		steps: steps{"work_dirs/seg/iter_80000.pth": 80000},
	},
	{
		name: "timm", want: "eval_top1 max", curves: []curve{logged("output/train/20240301-101500-resnet50-224", "eval_top1", 0, 1, 99), logged("output/train/20240301-101500-resnet50-224", "eval_loss", 0, 1, 99)},
		steps: steps{"output/train/20240301-101500-resnet50-224/checkpoint-87.pth.tar": 87}, aliases: "output/train/20240301-101500-resnet50-224/model_best.pth.tar output/train/20240301-101500-resnet50-224/recovery-90-200.pth.tar",
		beatable: "output/train/20240301-101500-resnet50-224/checkpoint-87.pth.tar",
	},
	{
		name: "fairseq", want: "loss min exact",
		curves:  []curve{logged("tb/train", "loss", 5000, 5000, 60000), logged("tb/train_inner", "loss", 100, 100, 60000), logged("tb/valid", "loss", 2500, 2500, 60000), logged("tb/valid", "best_loss", 2500, 2500, 60000)},
		steps:   steps{"checkpoints/checkpoint12.pt": 60000, "checkpoints/checkpoint2.pt": 10000, "checkpoints/checkpoint_3_15000.pt": 15000},
		aliases: "checkpoints/checkpoint_best.pt checkpoints/checkpoint_last.pt", beatable: "checkpoints/checkpoint2.pt",
	},
	{name: "fairseq (values alone)", want: "loss min", steps: steps{"checkpoints/checkpoint.best_loss_4.1232.pt": -1, "checkpoints/checkpoint.best_loss_4.2001.pt": -1}},
	{
		name: "BasicSR", want: "metrics/Set5/psnr max", curves: []curve{logged("tb_logger/RealESRGANx4plus_400k", "metrics/Set5/psnr", 5000, 5000, 50000), logged("tb_logger/RealESRGANx4plus_400k", "losses/l_g_pix", 100, 100, 50000)},
		steps:   steps{"experiments/RealESRGANx4plus_400k/models/net_g_50000.pth": 50000},
		aliases: "experiments/RealESRGANx4plus_400k/models/net_d_50000.pth experiments/RealESRGANx4plus_400k/training_states/50000.state experiments/RealESRGANx4plus_400k/models/net_g_latest.pth",
	},
	{
		name: "Stable-Baselines3", want: "rollout/ep_rew_mean max nearest", curves: []curve{logged("tb/PPO_1", "rollout/ep_rew_mean", 2048, 2048, 200704), logged("tb/PPO_1", "train/loss", 2048, 2048, 200704)},
		steps: steps{"logs/rl_model_200000_steps.zip": 200000}, aliases: "logs/rl_model_replay_buffer_200000_steps.pkl logs/best_model.zip", files: "logs/rl_model_vecnormalize_200000_steps.pkl",
		beatable: "logs/rl_model_200000_steps.zip",
	},
	{
		name: "rsl_rl", want: "Train/mean_reward max", curves: []curve{logged("logs/anymal/2025-01-10_12-00-00", "Train/mean_reward", 0, 1, 1499), logged("logs/anymal/2025-01-10_12-00-00", "Loss/value_function", 0, 1, 1499)},
		steps: steps{"logs/anymal/2025-01-10_12-00-00/model_1499.pt": 1499},
	},
	{
		name: "ML-Agents", want: "Environment/Cumulative Reward max", curves: []curve{logged("results/run1/3DBall", "Environment/Cumulative Reward", 10000, 10000, 500000)},
		steps: steps{"results/run1/3DBall/3DBall-499987.onnx": 500000}, files: "results/run1/3DBall/3DBall-499987.pt", aliases: "results/run1/3DBall/checkpoint.pt results/run1/3DBall.onnx",
	},
	{
		name: "TensorFlow Estimator", want: "loss min exact", curves: []curve{logged("model", "loss", 1, 100, 11901), logged("model", "global_step/sec", 101, 100, 11901), logged("model/eval_dev", "loss", 4000, 4000, 12000)},
		steps: steps{"model/model.ckpt-12000.index": 12000}, files: "model/model.ckpt-12000.data-00000-of-00001 model/model.ckpt-12000.meta model/checkpoint",
	},
	{
		name: "TensorFlow CheckpointManager", curves: []curve{logged("logs/test", "loss", 1, 1, 40), logged("logs/train", "loss", 1, 1, 40)},
		unscored: "tf_ckpts/ckpt-7.index tf_ckpts/ckpt-8.index", files: "tf_ckpts/ckpt-7.data-00000-of-00001 tf_ckpts/ckpt-8.data-00000-of-00001",
	},
	{
		name: "Orbax", curves: []curve{logged("tb", "eval_loss", 1000, 1000, 4000)}, steps: steps{"ckpts/3000": 3000, "ckpts/checkpoint_2000": 2000},
		files: "ckpts/3000/default/manifest.ocdbt ckpts/4000.orbax-checkpoint-tmp/default/manifest.ocdbt",
	},
	{name: "ignite (iterations)", curves: []curve{logged("tb", "validation/loss", 1000, 1000, 8000)}, steps: steps{"ckpt/checkpoint_8000.pt": 8000}},
	{name: "ignite", want: "neg_val_loss max", steps: steps{"ckpt/best_model_12_neg_val_loss=-0.1234.pt": 12, "ckpt/best_model_9_neg_val_loss=-0.2000.pt": 9}},
	{
		name: "ignite (negated loss, with its log)", want: "validation/loss min", curves: []curve{values("tb", "validation/loss", 1, 1, 0.5, 0.2, 0.1234, 0.3)},
		steps: steps{"ckpt/best_model_3_neg_val_loss=-0.1234.pt": 3, "ckpt/best_model_2_neg_val_loss=-0.2000.pt": 2},
	},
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
		name: "nanochat", want: "val/bpb min exact",
		curves: []curve{logged("wandb/run-20251013_101112-k3x9a7b2", "val/bpb", 0, 250, 4000), logged("wandb/run-20251013_101112-k3x9a7b2", "train/loss", 0, 100, 3900)},
		steps:  steps{"base_checkpoints/d20/model_002000.pt": 2000, "base_checkpoints/d20/model_004000.pt": 4000}, guess: true,
		files: inEach("base_checkpoints/d20", "meta_002000.json meta_004000.json optim_002000_rank0.pt optim_004000_rank0.pt"),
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
		// The names hold a time and no step.
		name: "SpeechBrain", curves: []curve{logged("results/1986/tb", "loss/valid", 1, 1, 20)},
		unscored: "results/1986/save/CKPT+2024-01-05+12-10-03+00 results/1986/save/CKPT+2024-01-05+13-02-11+00",
		files:    inEach("results/1986/save/CKPT+2024-01-05+12-10-03+00 results/1986/save/CKPT+2024-01-05+13-02-11+00", "CKPT.yaml model.ckpt brain.ckpt counter.ckpt optimizer.ckpt dataloader-TRAIN.ckpt"),
	},
	{
		name: "AllenNLP (numbered)", curves: []curve{logged("out/log/validation", "loss", 1, 1, 10)},
		steps: steps{"out/model_state_epoch_8.th": 9, "out/model_state_epoch_9.th": 10},
	},
	{
		// The archive holds the best weights again.
		name: "AllenNLP", want: "loss min exact", curves: []curve{logged("out/log/train", "loss", 1, 1, 10), logged("out/log/validation", "loss", 1, 1, 10)},
		steps: steps{"out/best.th": 10}, guess: true,
		aliases: "out/training_state_epoch_8.th out/training_state_epoch_9.th out/model.tar.gz", files: "out/config.json out/metrics_epoch_9.json",
	},
	{
		name: "nnU-Net", want: "Pseudo dice max exact", guess: true,
		curves: append(loggedAll("Dataset004_Hippocampus/nnUNetTrainer__nnUNetPlans__3d_fullres/fold_0", 0, 1, 99, "train_loss", "val_loss", "Pseudo dice"),
			values("Dataset004_Hippocampus/nnUNetTrainer__nnUNetPlans__3d_fullres/fold_0", "Yayy! New best EMA pseudo Dice", 0, 20, 0.31, 0.72, 0.85, 0.88)),
		steps: steps{"Dataset004_Hippocampus/nnUNetTrainer__nnUNetPlans__3d_fullres/fold_0/checkpoint_final.pth": 99},
	},
	{
		// Its curves count steps and never say where an epoch ends, so iter_epoch_N.pdparams could only be a guess.
		name: "DeiT", want: "test_acc1 max", curves: loggedAll(".", 0, 1, 9, "test_loss", "test_acc1", "test_acc5"),
		steps: numbered("checkpoint-%d.pth", 7, 1, 9, plus(0)),
	},
	{
		name: "Gaussian Splatting", want: "test/loss_viewpoint - psnr max",
		curves: append(loggedAll(".", 7000, 23000, 30000, "test/loss_viewpoint - psnr", "test/loss_viewpoint - l1_loss"), logged(".", "train_loss_patches/l1_loss", 100, 100, 30000)),
		steps:  steps{"point_cloud/iteration_7000": 7000, "point_cloud/iteration_30000": 30000},
		files:  inEach("point_cloud/iteration_7000 point_cloud/iteration_30000", "point_cloud.ply"),
	},
	{
		name: "MXNet", want: "HR max", curves: []curve{logged("logs", "HR", 0, 1, 2)},
		steps: numbered("neumf-%04d.params", 0, 1, 2, plus(0)), files: "neumf-symbol.json",
	},
	{
		name: "PaddleOCR", want: "EVAL/acc max",
		curves: append(loggedAll("output/rec", 1, 1, 6000, "TRAIN/loss", "TRAIN/acc"), values("output/rec", "EVAL/acc", 2000, 2000, 0.6, 0.8, 0.7), logged("output/rec", "EVAL/norm_edit_dis", 2000, 2000, 6000)),
		steps:  steps{"output/rec/best_accuracy.pdparams": 4000, "output/rec/latest.pdparams": 6000}, guess: true,
		files: inEach("output/rec", "best_accuracy.pdopt best_accuracy.states latest.pdopt latest.states"),
	},
	{
		name: "spaCy", aliases: "output/model-best output/model-last",
		files: inEach("output/model-best output/model-last", "config.cfg meta.json tokenizer ner/model vocab/strings.json"),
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

func TestEachTrainersNamesAreTiedToTheirSteps(t *testing.T) { checkAll(t, trainerScenarios) }

func TestEveryTrainerHasAScenario(t *testing.T) {
	for _, trainer := range selector.Trainers() {
		if !slices.ContainsFunc(trainerScenarios, func(s scenario) bool { return s.name == trainer.Name }) {
			t.Errorf("add a scenario named %q", trainer.Name)
		}
	}
}
