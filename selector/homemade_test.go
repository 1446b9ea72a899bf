package selector_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// numbered names checkpoints from first to last, and gives each the step that at returns.
func numbered(format string, first, stride, last int64, at func(n int64) int64) steps {
	all := steps{}
	for n := first; n <= last; n += stride {
		all[fmt.Sprintf(format, n)] = at(n)
	}
	return all
}

func plus(offset int64) func(int64) int64 { return func(n int64) int64 { return n + offset } }

func union(parts ...steps) steps {
	all := steps{}
	for _, part := range parts {
		for path, step := range part {
			all[path] = step
		}
	}
	return all
}

func TestHomeMadeNamesAreTiedByEvidence(t *testing.T) {
	perEpoch := []curve{logged("runs", "val_loss", 0, 1, 9)}
	byStep := []curve{logged("runs", "val_loss", 500, 500, 5000), logged("runs", "train_loss", 10, 10, 5000)}
	checkAll(t, []scenario{
		{name: "names from 1, log from 0", curves: perEpoch, steps: numbered("model_%d.pt", 1, 1, 10, plus(-1))},
		{name: "names from 0, log from 1", curves: []curve{logged("runs", "val_loss", 1, 1, 10)}, steps: numbered("epoch%d.pt", 0, 1, 9, plus(1))},
		{name: "every fifth, and the last is the end", curves: perEpoch, steps: numbered("e%d.pt", 5, 5, 10, plus(-1))},
		{name: "a toss-up is a guess", curves: perEpoch, steps: steps{"e3.pt": 3, "e7.pt": 7}, guess: true},
		{name: "saved on each improvement", curves: []curve{values("runs", "val_loss", 0, 1, 5, 4, 6, 3, 7, 2, 8, 9)}, steps: steps{"m1.pt": 0, "m2.pt": 1, "m4.pt": 3, "m6.pt": 5}},
		{name: "another language", curves: perEpoch, steps: numbered("模型_第%d轮.pth", 0, 1, 9, plus(0))},
		{name: "an unknown word", curves: perEpoch, steps: numbered("unet3d_256_kierros%d.pth", 0, 1, 9, plus(0))},
		{name: "a setting that looks like an epoch", curves: perEpoch, steps: numbered("ep100_bs32_%d.pt", 0, 1, 9, plus(0))},
		{name: "times in names", curves: perEpoch, steps: steps{"2024-03-01_10-00-00_0.pt": 0, "2024-03-01_10-07-31_1.pt": 1, "2024-03-01_11-00-09_9.pt": 9}},
		{name: "one point a file, numbered otherwise", curves: perEpoch, steps: numbered("snap_%d.pt", 2, 2, 20, func(n int64) int64 { return n/2 - 1 })},
		{name: "a target network", curves: perEpoch, steps: numbered("dqn_ep%d.pt", 0, 1, 9, plus(0)), aliases: "target_ep0.pt target_ep9.pt"},
		{
			name: "an evaluation before the first epoch", curves: []curve{logged("runs", "val_loss", 0, 1, 8), logged("runs", "train_loss", 0, 1, 7)},
			steps: numbered("model_%d.pt", 0, 1, 7, plus(1)), guess: true,
		},
		{
			name: "several evaluations an epoch, beside a loss for each batch", curves: []curve{logged("runs", "val_loss", 50, 50, 1200), logged("runs", "train_loss", 1, 1, 1200)},
			steps: numbered("epoch%d.pt", 1, 1, 4, func(n int64) int64 { return 300 * n }), guess: true,
		},
		{name: "a size in a lone file's name", curves: perEpoch, steps: steps{"unet_512.pt": 9}, guess: true},
		{name: "a shape in a name", curves: []curve{values("runs", "val_loss", 0, 1, 3, 1, 2)}, steps: steps{"resnext50_32x4d_best.pt": 1}, guess: true},
		{name: "the planned length in every name", curves: []curve{values("runs", "val_loss", 1, 1, 3, 1, 2)}, steps: steps{"net_3ep_best.pt": 2, "net_3ep_final.pt": 3}, guess: true},
		{name: "two files beyond the log", curves: []curve{values("runs", "val_loss", 10, 10, 3, 1, 2)}, steps: numbered("step_%d.pt", 10, 10, 30, plus(0)), unscored: "step_50.pt step_60.pt", beatable: "step_20.pt"},
		{
			name: "one file on an evaluation, by chance", curves: []curve{values("runs", "val_loss", 1070, 1070, 3, 1, 2)},
			steps: steps{"step_3210.pt": 3210}, unscored: "step_1000.pt step_2000.pt step_3000.pt", beatable: "step_3210.pt",
		},
		{name: "two counters, with a letter each", curves: byStep, steps: steps{"I500_E1_gen.pth": 500, "I1000_E3_gen.pth": 1000, "I1500_E4_gen.pth": 1500}},
		{name: "a digit within a word", curves: byStep, steps: numbered("net%d-i3d.pt", 500, 500, 5000, plus(0))},
		{name: "thousands", curves: byStep, steps: numbered("model_%dk.pt", 1, 1, 5, func(n int64) int64 { return 1000 * n })},
		{name: "epochs in names, steps in the log", curves: byStep, steps: numbered("epoch_%d.pt", 1, 1, 10, func(n int64) int64 { return 500 * n })},
		{name: "epochs from 0, steps in the log", curves: byStep, steps: numbered("epoch_%d.pt", 0, 1, 9, func(n int64) int64 { return 500 * (n + 1) })},
		{name: "some epochs, steps in the log", curves: byStep, steps: steps{"epoch_3.pt": 1500, "epoch_7.pt": 3500}, guess: true},
		{
			name: "epochs in names, only a training loss", curves: byStep[1:], want: "train_loss min mean", guess: true,
			steps: numbered("epoch_%d.pt", 1, 1, 10, func(n int64) int64 { return 500 * n }),
		},
		{
			name: "a training loss on another axis", curves: []curve{logged("runs", "val_loss", 1, 1, 10), logged("runs", "train_loss", 1, 1, 1099)},
			options: selector.Options{Metric: "train_loss"}, steps: steps{"e1.pt": 199, "e10.pt": 1099},
		},
		{name: "an epoch tag", curves: []curve{logged("runs", "val_loss", 99, 100, 999), epochTag("runs", 100, 10)}, steps: numbered("epoch_%d.pt", 1, 1, 10, func(n int64) int64 { return 100*n - 1 })},
		{name: "saves between evaluations", curves: byStep, steps: steps{"step_1500.pt": 1500}, unscored: "step_750.pt step_2250.pt"},
		{name: "no save at an evaluation", curves: byStep, steps: steps{"step_490.pt": 490, "step_980.pt": 980}, guess: true},
		{name: "values settle the offset", curves: []curve{values("runs", "val/acc", 0, 1, .51, .62, .73, .84, .85, .83)}, want: "val/acc max", steps: steps{"m_2_acc62.00.pt": 1, "m_4_acc84.00.pt": 3}},
		{
			name: "values that were cut short", curves: []curve{values("runs", "val_acc", 0, 1, .51291, .62291, .73291, .84291, .85291, .83291)},
			steps: steps{"m_2_0.622.pt": 1, "m_4_0.842.pt": 3},
		},
		{
			name: "a label in the names that fits the training's curve", want: "val_perplexity min", steps: steps{"m_ppl_31.25_e1.pt": 1, "m_ppl_21.75_e2.pt": 2},
			curves: []curve{values("runs", "ppl", 1, 1, 40, 30, 20), values("runs", "val_perplexity", 1, 1, 31.25, 21.75, 25.5)},
		},
		{name: "a value glued to f1", want: "f1 max", steps: steps{"m_epoch3_f10.8125.pt": 3, "m_epoch4_f10.8963.pt": 4}},
		{name: "a value called val", want: "val", steps: steps{"m_epoch3_val0.41.pt": 3, "m_epoch4_val0.39.pt": 4}, guess: true},
		{
			name: "saved on the improvements of another metric than the names hold", want: "val_acc max",
			curves: []curve{values("runs", "val_loss", 1, 1, .91, .32, .43, .54, .65, .76), values("runs", "val_acc", 1, 1, .1, .2, .15, .3, .25, .4)},
			steps:  steps{"ep1-val_loss0.910.pt": 1, "ep2-val_loss0.320.pt": 2, "ep4-val_loss0.540.pt": 4, "ep6-val_loss0.760.pt": 6},
		},
		{name: "a label that ends in a digit", want: "val_f1 max", steps: steps{"epoch=3-val_f1=0.91.ckpt": 3, "epoch=4-val_f1=0.93.ckpt": 4}},
		{name: "a cut-off in a label", want: "ndcg_at_5 max", steps: steps{"epoch=3-ndcg_at_5=0.31.ckpt": 3, "epoch=4-ndcg_at_5=0.33.ckpt": 4}},
		{name: "such a label with no = sign", want: "map50 max", steps: steps{"m_e1_map50_0.41.pt": 1, "m_e2_map50_0.43.pt": 2}},
		{name: "values alone", want: "val_loss min", steps: steps{"m_epoch3_val_loss_0.41.pt": 3, "m_epoch4_val_loss_0.39.pt": 4}},
		{name: "one model for each log", curves: []curve{logged("logs/resnet18", "val_loss", 0, 1, 99), logged("logs/resnet50", "val_loss", 0, 1, 99)}, steps: steps{"resnet18.pt": 99, "resnet50.pt": 99}, guess: true},
		{name: "optimizers and discriminators", curves: perEpoch, steps: numbered("generator_%d.pt", 0, 1, 9, plus(0)), aliases: "optimizer_3.pt discriminator_3.pt"},
		{name: "a d beside its g", curves: perEpoch, steps: numbered("srgan_netG_epoch_%d.pt", 0, 1, 9, plus(0)), aliases: "srgan_netD_epoch_3.pt srgan_netD_epoch_4.pt"},
		{name: "a critic", curves: perEpoch, steps: numbered("actor_%d.pt", 0, 1, 9, plus(0)), aliases: "critic_3.pt critic_4.pt"},
		{name: "a counter behind a model's name, and another number", curves: perEpoch, steps: numbered("cifar100_resnet_%d.pt", 0, 1, 9, plus(0))},
		{name: "a counter behind a metric's name", curves: perEpoch, steps: numbered("unet_dice_%d.pt", 0, 1, 9, plus(0))},
		{name: "a d in front", curves: perEpoch, steps: numbered("g_epoch_%d.pt", 0, 1, 9, plus(0)), aliases: "d_epoch_3.pt d_epoch_4.pt"},
		{name: "a field's name twice", curves: perEpoch, steps: numbered("net-epochepoch=%d.ckpt", 0, 1, 9, plus(0))},
		{name: "a best copy of a numbered file", curves: perEpoch, steps: numbered("epoch_%d.pt", 0, 1, 9, plus(0)), aliases: "best_epoch_9.pt"},
		{name: "folders", curves: perEpoch, steps: steps{"out/epoch_0": 0, "out/epoch_9": 9}, files: "out/epoch_0/encoder.pt out/epoch_0/decoder.pt out/epoch_9/encoder.pt"},
		{name: "results are not checkpoints", curves: perEpoch, steps: steps{"model_0.pkl": 0, "model_9.pkl": 9}, files: "predictions_0.pkl samples_3.npz preds_4.pt"},
		{
			name: "the user's correction", curves: perEpoch, options: selector.Options{Override: selector.Override{Number: 1, Offset: new(int64(-1))}},
			steps: steps{"m_3_900.pt": 2, "m_4_1200.pt": 3},
		},
		{name: "the user's unit", curves: byStep, options: selector.Options{Override: selector.Override{Unit: selector.Step}}, steps: steps{"m_1.pt": 1, "m_2.pt": 2, "m_3.pt": 3}, guess: true},
		{name: "the user's template", curves: byStep, options: selector.Options{Override: selector.Override{Template: "m_{step}_*.pt"}}, steps: steps{"m_500_7.pt": 500, "m_1000_3.pt": 1000}},
	})
}

func TestEachFamilyFindsItsOwnLog(t *testing.T) {
	flat := func(dir string, value float64) curve {
		return curve{dir, "val_loss", 0, 1, 3, func(step int64) float64 { return 1 + value + float64(step)/100 }}
	}
	for _, c := range []struct {
		name  string
		logs  []string
		files []string
	}{
		{"beside the log", []string{"a/tb", "b/tb"}, []string{"a/ckpt/e%d.pt", "b/ckpt/e%d.pt"}},
		{"in a parallel tree", []string{"logs/lr0.1", "logs/lr0.01"}, []string{"ckpt/lr0.1/e%d.pt", "ckpt/lr0.01/e%d.pt"}},
		{"by the model's name", []string{"runs/resnet18", "runs/resnet50", "runs/vit"}, []string{"w/resnet18_e%d.pt", "w/resnet50_e%d.pt", "w/vit_e%d.pt"}},
		{"by a name that begins another", []string{"runs/anna", "runs/anna_v2"}, []string{"w/anna_e%d.pt", "w/anna_v2_e%d.pt"}},
		{"by the seed", []string{"runs/seed_1", "runs/seed_2"}, []string{"w/model_seed1_epoch%d.pt", "w/model_seed2_epoch%d.pt"}},
		{"by the rate", []string{"runs/lr0.1", "runs/lr0.01"}, []string{"w/lr0.1_epoch%d.pt", "w/lr0.01_epoch%d.pt"}},
		{"by a seed written as s", []string{"runs/m_s1", "runs/m_s2"}, []string{"w/m_s1_e%d.pt", "w/m_s2_e%d.pt"}},
		{"beside a trial run of the same name", []string{"anna/tb", "anna_test/tb", "anna_val/tb"}, []string{"anna/e%d.pt", "anna_test/e%d.pt", "anna_val/e%d.pt"}},
		{"by the fold", []string{"runs/fold0", "runs/fold1"}, []string{"w/fold0_epoch%d.pt", "w/fold1_epoch%d.pt"}},
		{"by part of the name", []string{"runs/Jan01_10-00-00_box_small", "runs/Jan01_11-00-00_box_large"}, []string{"w/small_e%d.pt", "w/large_e%d.pt"}},
		{"by a time a second apart", []string{"logs/20240101-120000", "logs/20240101-150000"}, []string{"w/20240101-120001/e%d.pt", "w/20240101-150001/e%d.pt"}},
		{"by two levels", []string{"logs/a/seed1", "logs/a/seed2", "logs/b/seed1"}, []string{"w/a/seed1/e%d.pt", "w/a/seed2/e%d.pt", "w/b/seed1/e%d.pt"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, want := scenario{steps: steps{}}, map[string]float64{}
			for i, dir := range c.logs {
				s.curves = append(s.curves, flat(dir, float64(i)))
				for path, step := range numbered(c.files[i], 0, 1, 3, plus(0)) {
					s.steps[path], want[path] = step, 1+float64(i)+float64(step)/100
				}
			}
			s.check(t)
			for _, e := range s.catalog().Rank(selector.Options{}).Entries {
				if e.Value != want[e.Checkpoint.Path] {
					t.Errorf("%s took its value from %s", e.Checkpoint.Path, e.Training.Name)
				}
			}
		})
	}
}

func TestSeveralLogsForOneFolderOfCheckpoints(t *testing.T) {
	twice := []curve{logged("runs/first", "val_loss", 0, 1, 9), {"runs/second", "val_loss", 0, 1, 9, func(step int64) float64 { return wobble(step + 20) }}}
	checkAll(t, []scenario{
		{name: "resumed in a new folder", curves: []curve{logged("runs/Jan01", "val_loss", 0, 1, 5), logged("runs/Jan02", "val_loss", 5, 1, 9)}, steps: numbered("ckpt/e%d.pt", 0, 1, 9, plus(0))},
		{name: "trained twice", curves: twice, steps: numbered("ckpt/e%d.pt", 0, 1, 9, plus(0)), guess: true},
		{name: "keeping one run settles nothing", curves: twice, options: selector.Options{Runs: []string{"runs/first"}}, steps: numbered("ckpt/e%d.pt", 0, 1, 9, plus(0)), guess: true},
		{name: "settled by naming the log", curves: twice, options: selector.Options{Override: selector.Override{Log: "runs/first"}}, steps: numbered("ckpt/e%d.pt", 0, 1, 9, plus(0))},
		{name: "two of each, and no clue", curves: twice, unscored: "ckpt/x/e0.pt ckpt/x/e9.pt ckpt/y/e0.pt ckpt/y/e9.pt"},
		{
			name: "a sweep settles a toss-up", curves: []curve{logged("a", "val_loss", 0, 1, 9), logged("b", "val_loss", 0, 1, 9)},
			steps: union(numbered("a/e%d.pt", 1, 1, 10, plus(-1)), numbered("b/e%d.pt", 1, 1, 4, plus(-1))),
		},
	})
}

func groupsOf(r selector.Ranking) string {
	var all []string
	for _, e := range r.Entries {
		all = append(all, fmt.Sprintf("%s#%d:%v", e.Group, e.Rank, e.Chosen))
	}
	return strings.Join(all, " ")
}

func TestOnlyComparableCheckpointsCompete(t *testing.T) {
	of := func(a, b, files string) *selector.Catalog {
		return scenario{curves: []curve{values(a, "val_loss", 0, 1, 2, 4), values(b, "val_loss", 0, 1, 1, 3)}, files: files}.catalog()
	}
	top1 := selector.Options{Top: 1}
	for want, got := range map[string]selector.Ranking{
		"bob#1:true bob#2:false ann#1:true ann#2:false":             of("ann", "bob", "w/ann_e0.pt w/ann_e1.pt w/bob_e0.pt w/bob_e1.pt").Rank(top1),
		"fold 1#1:true fold 1#2:false fold 0#1:true fold 0#2:false": of("fold_0", "fold_1", "fold_0/e0.pt fold_0/e1.pt fold_1/e0.pt fold_1/e1.pt").Rank(top1),
		"#1:true #2:false #3:false #4:false":                        of("seed1", "seed2", "w/m_seed1_e0.pt w/m_seed1_e1.pt w/m_seed2_e0.pt w/m_seed2_e1.pt").Rank(top1),
		"#1:true #2:false #3:false":                                 scenario{curves: []curve{values(".", "success", 1, 1, 0.25, 0.75, 0.5)}, files: "m_epoch_1_Lift_success_0.25.pt m_epoch_2_Lift_success_0.75.pt m_epoch_3.pt"}.catalog().Rank(top1),
		"#1:true #2:true #3:true #4:true":                           of("ann", "bob", "w/ann_e0.pt w/ann_e1.pt w/bob_e0.pt w/bob_e1.pt").Rank(selector.Options{Together: true}),
	} {
		if groupsOf(got) != want {
			t.Errorf("got %s, want %s", groupsOf(got), want)
		}
	}
}

func TestDefaultMetric(t *testing.T) {
	for tags, want := range map[string]string{
		"train/loss val/acc lr":                               "val/acc max",
		"test/loss val/acc":                                   "val/acc max",
		"val/acc val/loss val/kl_loss":                        "val/loss min",
		"Loss/train Loss/test":                                "Loss/test min",
		"epoch_loss val_rmse":                                 "val_rmse min",
		"loss/total loss/box hp_metric":                       "loss/total min",
		"charts/episodic_return losses/value_loss charts/SPS": "charts/episodic_return max",
		"best_val_loss val_dice":                              "val_dice max",
		"bbox/AP50 bbox/mAP bbox/AR1":                         "bbox/mAP max",
		"batch/loss train_loss":                               "train_loss min",
		"valid/bon valid/total":                               "valid/total",
		"reward avg_reward":                                   "avg_reward max",
		"val/f1 val/mAP val/precision":                        "val/mAP max",
		"val/acc val/mIoU":                                    "val/mIoU max",
		"loss R@1 R@5":                                        "R@1 max",
		"learning_rate wibble":                                "wibble",
	} {
		s := scenario{want: want}
		for tag := range strings.FieldsSeq(tags) {
			s.curves = append(s.curves, logged(".", tag, 0, 1, 9))
		}
		t.Run(tags, s.check)
	}
}

func TestDirectionFromTheTrendIsCalledAGuess(t *testing.T) {
	r := scenario{curves: []curve{values(".", "wibble", 0, 1, 1, 2, 4, 3)}}.catalog().Rank(selector.Options{})
	if r.Mode != "max" || !r.ModeGuessed || *r.Entries[0].Step != 2 || !strings.Contains(r.Notes[0], "guess") {
		t.Errorf("got mode %s, guessed %v, notes %q", r.Mode, r.ModeGuessed, r.Notes)
	}
}

func TestScoringRulesUseNothingAfterTheSave(t *testing.T) {
	// Steps 0 to 70; step 30's checkpoint was pruned, and 55 falls between points.
	s := scenario{curves: []curve{values(".", "train_loss", 0, 5, 9, 7, 5, 1, 3, 8, 8, 2, 4, 6, 2, 1, 0.5, 0.25)}, files: "step_10.pt step_20.pt step_40.pt step_50.pt"}
	for rule, want := range map[selector.Rule][]float64{
		selector.Mean: {7, 2, 3, 4}, selector.Exact: {5, 3, 4, 2}, selector.Nearest: {5, 3, 4, 2},
		selector.Smoothed: {(9*0.25 + 7*0.5 + 5) / 1.75},
	} {
		entries := s.catalog().Rank(selector.Options{Score: rule, Smoothing: 0.5}).Entries
		slices.SortFunc(entries, func(a, b selector.Entry) int { return int(*a.Step - *b.Step) })
		for i, value := range want {
			if math.Abs(entries[i].Value-value) > 1e-12 {
				t.Errorf("%s at step %d is %v, want %v", rule, *entries[i].Step, entries[i].Value, value)
			}
		}
	}
}

func TestNaNAndInfinityNeverWinAndTiesGoToTheEarlier(t *testing.T) {
	s := scenario{curves: []curve{values(".", "val_loss", 0, 1, math.NaN(), 2, math.Inf(-1), 1, 1)}, files: "e0.pt e1.pt e2.pt e3.pt e4.pt"}
	r := s.catalog().Rank(selector.Options{})
	if len(r.Entries) != 3 || len(r.Unscored) != 2 || r.Entries[0].Checkpoint.Path != "e3.pt" {
		t.Errorf("got %+v", r.Entries)
	}
}

func TestLogsAloneGiveStepsAndNames(t *testing.T) {
	for want, s := range map[string]scenario{
		"19 epoch=1-step=20.ckpt": {curves: []curve{values(".", "val_loss", 9, 10, 3, 1, 2), values(".", "hp_metric", 0, 1, -1), epochTag(".", 10, 3)}},
		"1 *02*":                  {curves: []curve{values("validation", "epoch_loss", 0, 1, 3, 1, 2)}},
		"200 ":                    {curves: []curve{values("logs/anna", "loss/g/total", 0, 200, 3, 1, 2)}},
		"500 anna_e*_s500.pth":    {curves: []curve{values("logs/anna", "loss/g/total", 0, 100, 9, 0, 9, 2, 2, 2)}, files: "logs/anna/G_250.pth logs/anna/G_500.pth"},
		"20 exp_00020.pt":         {curves: []curve{values("exp", "val_loss", 10, 10, 3, 1, 2)}, options: selector.Options{Override: selector.Override{Template: "{model}_{step:05d}.pt"}}},
	} {
		r := s.catalog().Rank(s.options)
		if got := fmt.Sprint(*r.Entries[0].Step, " ", r.Entries[0].Name); got != want || !r.StepsOnly {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkJoin(b *testing.B) {
	for _, count := range []int64{5000, 50_000} {
		paths := slices.Collect(maps.Keys(numbered("ckpt/step_%d.pt", 100, 100, 100*count, plus(0))))
		runs := runsOf([]curve{logged("tb", "val_loss", 100, 100, 100*count)})
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				selector.NewCatalog("", paths, runs).Rank(selector.Options{Top: 3})
			}
		})
	}
}

func TestANicknameMayBeJoinedToItsNoun(t *testing.T) {
	s := scenario{
		curves: []curve{values("col", "val_loss", 1, 1, 3, 2, 4), values("row", "val_loss", 1, 1, 3, 1, 2)},
		files:  "saved/1461/col/bestmodel.pth saved/1461/row/bestmodel.pth",
	}
	if first := s.catalog().Rank(selector.Options{}).Entries[0]; first.Checkpoint.Path != "saved/1461/row/bestmodel.pth" || first.Value != 1 {
		t.Errorf("got %s with %v", first.Checkpoint.Path, first.Value)
	}
}

func TestANumberedFolderOfTensorFlowCheckpointsIsNoCheckpoint(t *testing.T) {
	s := scenario{curves: []curve{values(".", "val_loss", 10, 10, 3, 1, 2)}}
	for step := 10; step <= 30; step += 10 {
		s.files += fmt.Sprintf(" 1/model-%d.index 1/model-%[1]d.data-00000-of-00002 1/model-%[1]d.data-00001-of-00002", step)
	}
	if r := s.catalog().Rank(selector.Options{}); len(r.Entries) != 3 || r.Entries[0].Checkpoint.Path != "1/model-20.index" {
		t.Errorf("got %+v", r.Entries)
	}
}

func TestNamesThatShowTheMonitoredMetric(t *testing.T) {
	loss := values(".", "val_loss", 1, 1, 0.9, 0.4, 0.5, 0.6, 0.7, 0.8)
	score := func(tag string) curve { return values(".", tag, 1, 1, 0.1, 0.3, 0.5, 0.4, 0.8, 0.7) }
	for first, s := range map[string]scenario{
		"epoch_5_iou_0.80.pt": {curves: []curve{loss, score("loss/IOU")}, files: "epoch_2_iou_0.30.pt epoch_3_iou_0.50.pt epoch_5_iou_0.80.pt"},
		"val_dice05.h5":       {curves: []curve{loss, score("val_dice")}, files: "val_dice01.h5 val_dice02.h5 val_dice03.h5 val_dice05.h5"},
	} {
		if got := s.catalog().Rank(selector.Options{}).Entries[0].Checkpoint.Path; got != first {
			t.Errorf("got %s, want %s", got, first)
		}
	}
}

func TestTheFilesOfOneTrainingShareItsFold(t *testing.T) {
	s := scenario{curves: []curve{values(".", "val_loss", 1, 1, 3, 1, 2)}, files: "b0_best_fold0_epoch_2.pt b0_epoch_1.pt b0_epoch_3.pt"}
	entries := s.catalog().Rank(selector.Options{}).Entries
	if len(entries) != 3 || slices.ContainsFunc(entries, func(e selector.Entry) bool { return e.Group != entries[0].Group }) {
		t.Errorf("got %+v", entries)
	}
}

func TestAConfigMayNameAMetricOfUnknownMeaning(t *testing.T) {
	runs := runsOf([]curve{values(".", "val/f1", 1, 1, 1, 3, 2), values(".", "val/wibble", 1, 1, 3, 2, 1)})
	runs[0].Hyperparameters["consider_metric"] = "Wibble"
	if got := selector.NewCatalog("", nil, runs).Rank(selector.Options{}).Metric; got != "val/wibble" {
		t.Errorf("got %s", got)
	}
}

func TestAFileNamedForTheEndOfAnEvaluationIsTheBest(t *testing.T) {
	s := scenario{curves: []curve{values(".", "val_acc", 1, 1, 1, 3, 2)}, files: "max-va.pth epoch-last.pth"}
	if first := s.catalog().Rank(selector.Options{}).Entries[0]; first.Checkpoint.Path != "max-va.pth" || first.Value != 3 {
		t.Errorf("got %s with %v", first.Checkpoint.Path, first.Value)
	}
}

func TestAnnouncedRecordsShowTheMonitoredMetric(t *testing.T) {
	scores := []curve{values(".", "val_loss", 1, 1, 9, 8, 7, 6, 7, 8), values(".", "val_wibble", 1, 1, 1, 3, 2, 2, 4, 1)}
	said := runsOf(scores)
	for _, step := range []int64{1, 4, 1, 2, 5} {
		said[0].Mentions = append(said[0].Mentions, series.Mention{Best: true, Step: &step})
	}
	for name, runs := range map[string][]*series.Run{
		"lines, after an earlier attempt": said,
		"best_epoch":                      runsOf(append(scores[:2:2], values(".", "best_epoch", 1, 1, 1, 2, 2, 2, 5, 5))),
		"is_best":                         runsOf(append(scores[:2:2], values(".", "is_best", 1, 1, 1, 1, 0, 0, 1, 0))),
	} {
		if r := selector.NewCatalog("", nil, runs).Rank(selector.Options{}); r.Metric != "val_wibble" || r.Mode != "max" || r.ModeGuessed {
			t.Errorf("%s: got %s %s", name, r.Metric, r.Mode)
		}
	}
}
