package metric_test

import (
	"strings"
	"testing"

	"github.com/podium-ml/podium/metric"
)

func TestDirectionComesFromWords(t *testing.T) {
	for mode, tags := range map[metric.Mode]string{
		metric.Min: "val_loss,Loss/val,valLoss,valloss,dice_loss,loss/ssim,top1_error,fid_score,eval/wer,val_rmse,lm loss validation ppl,neg_log_likelihood,验证损失,MSELoss,val/cross_entropy,val_loss_neg,val_rmses,Validierungsverlust,Trainingsverlust,vloss,VEER,MinDCF,Metrics/fid50k_full",
		metric.Max: "val_acc,acc@5,eval_top1,metrics/mAP50-95(B),mIoU,eval/rougeL,bbox/AP,eval/f1,val_r2,rollout/ep_rew_mean,neg_val_loss,Loss/accuracy,PSNR,ndcg@10,val_f1_negative,val_recall_neg,val/ade/mIoU,val/R^2,R@1,Rank-1,val/FROC,test_accracy,val_accuracies",
		"":         "wibble,lr,epoch,memory/rank-1",
	} {
		for tag := range strings.SplitSeq(tags, ",") {
			if got := metric.Describe(tag).Mode; got != mode {
				t.Errorf("%s: got %q, want %q", tag, got, mode)
			}
		}
	}
}

func TestBookkeepingIsADecoy(t *testing.T) {
	for decoy, tags := range map[bool]string{
		true:  "kl_coef,dice_loss_coeff,hp_metric,lm loss vs samples,lr-Adam,train/learning_rate,eval/runtime,eval/samples_per_second,loss-scale,best_loss,epoch,grad_norm,time/fps,eval/mean_ep_length",
		false: "val_dice_coef,val_diceCoeff,loss_per_token,epoch_loss,train_loss_step,per_step/wibble,eval/mean_reward",
	} {
		for tag := range strings.SplitSeq(tags, ",") {
			if metric.Describe(tag).Decoy != decoy {
				t.Errorf("%s: decoy is not %v", tag, decoy)
			}
		}
	}
}

func TestSpellingsOfOneQuantityAgree(t *testing.T) {
	for _, tag := range []string{"eval/loss", "eval_loss", "Loss/val", "validation/epoch_loss", "EvalLoss", "validationloss", "devel_loss", "valset/loss", "history/val_losses", "epoch_val_loss_2024_09_12_00_45_08"} {
		if m := metric.Describe(tag); m.Quantity != "loss" || m.Split != metric.Validation {
			t.Errorf("%s: got %+v", tag, m)
		}
	}
}

func TestWordsThatDisagreeAreMarked(t *testing.T) {
	for tag, mixed := range map[string]bool{"val_error_detection_f1": true, "Loss/psnr": true, "val/ade/mIoU": false, "top1_error": false, "dice_loss": false} {
		if got := metric.Describe(tag).Mixed; got != mixed {
			t.Errorf("%s: mixed is %v", tag, got)
		}
	}
}

func TestSplits(t *testing.T) {
	for tag, split := range map[string]metric.Split{"FID": metric.Validation, "Training vs. Validation Loss": metric.Unstated, "val_ema/loss": metric.Validation} {
		if m := metric.Describe(tag); m.Split != split || m.Decoy {
			t.Errorf("%s: got %+v", tag, m)
		}
	}
}
