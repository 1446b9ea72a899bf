package selector_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

func TestWhatFilesHoldDecidesTheFirstPlace(t *testing.T) {
	cut := scoring(0.3)
	cut.Flaw = weights.Cut
	for _, c := range []struct {
		name   string
		curves []curve
		files  folder
		first  string
		value  float64
		ranked int
	}{
		{"scores inside say where the count starts", fiveEpochs, folder{"m_2.pt": scoring(0.7), "m_3.pt": scoring(0.3), "m_4.pt": scoring(0.5)}, "m_3.pt", 0.3, 3},
		{"a percentage beyond a log of fractions", []curve{values("logs", "val_acc", 0, 1, 0.612, 0.934, 0.718)}, folder{
			"m_0.pt": accurate(61.2), "m_1.pt": accurate(93.4), "m_2.pt": accurate(71.8), "m_3.pt": accurate(50),
		}, "m_1.pt", 0.934, 4},
		{"values in names go on where the log stops", []curve{values("logs", "val_loss_2024_09_12_00_45", 0, 1, 0.912, 0.734, 0.618)}, folder{
			"e1-0.912.pt": {}, "e2-0.734.pt": {}, "e3-0.618.pt": {}, "e4-0.375.pt": {}, "e5-0.522.pt": {},
		}, "e4-0.375.pt", 0.375, 5},
		{"a best file that holds the record before its own", nil, folder{"m_5.pt": record(5, 0.9), "m_10.pt": record(10, 0.4), "best.pt": record(8, 0.6)}, "best.pt", 0.4, 2},
		{"pickled results beside models", fiveEpochs, folder{
			"epoch0_test_score.pkl": {}, "epoch2_test_score.pkl": {}, "epoch3_test_score.pkl": {}, "epoch4_test_score.pkl": {}, "m_2.pt": scoring(0.3), "m_4.pt": scoring(0.6),
		}, "m_2.pt", 0.3, 2},
		{"the best file shows which accuracy", []curve{values("logs", "val_acc", 0, 1, 0.1, 0.9, 0.5, 0.6), values("logs", "val_full_acc", 0, 1, 0.1, 0.4, 0.7, 0.6)}, folder{
			"best_acc.pt": weighing(2), "m_0.pt": weighing(1), "m_2.pt": weighing(2), "m_3.pt": weighing(3),
		}, "m_2.pt", 0.7, 3},
		{"a copy with a bare name shows the metric", []curve{values("logs", "val_loss", 0, 1, 0.9, 0.3, 0.5, 0.6), values("logs", "val_acc", 0, 1, 0.1, 0.4, 0.7, 0.6)}, folder{
			"m.pt": weighing(3), "m_0.pt": weighing(1), "m_1.pt": weighing(2),
			"m_2.pt": weighing(3), "m_3.pt": weighing(4),
		}, "m_2.pt", 0.7, 4},
		{"the one score that the files hold is the metric", []curve{fiveEpochs[0], values("logs", "val_acc", 0, 1, 0.112, 0.434, 0.556, 0.778, 0.691)}, folder{
			"m_2.pt": accurate(0.556), "m_3.pt": accurate(0.778), "m_4.pt": accurate(0.691),
		}, "m_3.pt", 0.778, 3},
		{"a record under another metric's name", []curve{fiveEpochs[0], values("logs", "val_iou", 0, 1, 0.1123456, 0.4345678, 0.5567891, 0.7781234, 0.6912345)}, folder{
			"best.pt": record(3, 0.7781234), "m_2.pt": record(2, 0.5567891), "m_4.pt": record(4, 0.7781234),
		}, "best.pt", 0.7781234, 3},
		{"no log at all", nil, folder{"m_1.pt": scoring(0.4), "m_2.pt": scoring(0.2)}, "m_2.pt", 0.2, 2},
		{"a cut file takes no rank", fiveEpochs, folder{"m_1.pt": scoring(0.7), "m_2.pt": cut, "m_3.pt": scoring(0.5)}, "m_3.pt", 0.5, 2},
		{"an unnumbered file has a score of its own", fiveEpochs, folder{"best.pt": scoring(0.3), "m_3.pt": scoring(0.5), "m_4.pt": scoring(0.6)}, "best.pt", 0.3, 3},
		{"a twin takes no second place", fiveEpochs, folder{
			"m_0.pt": weighing(1), "m_2.pt": weighing(2), "m_4.pt": weighing(3), "best.pt": weighing(2),
		}, "m_2.pt", 0.3, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			entries := c.files.rank(c.curves, selector.Options{}).Entries
			if len(entries) != c.ranked {
				t.Fatalf("%d files are ranked, want %d", len(entries), c.ranked)
			}
			if e := entries[0]; e.Checkpoint.Path != c.first || e.Value != c.value || e.Guess {
				t.Errorf("got %s at %g (guess: %v), want %s at %g, sure", e.Checkpoint.Path, e.Value, e.Guess, c.first, c.value)
			}
		})
	}
}

func TestALastFileWithWeightsOfItsOwnLeavesOpenWhenTheLoopSaves(t *testing.T) {
	for last, guess := range map[weights.Digest]bool{5: false, 6: true} {
		files := folder{"m_final.pt": weighing(last)}
		for epoch := range 5 {
			files[fmt.Sprintf("m_%d.pt", epoch)] = weighing(weights.Digest(epoch + 1))
		}
		r := files.rank(fiveEpochs, selector.Options{})
		if e := r.Entries[0]; e.Checkpoint.Path != "m_2.pt" || e.Guess != guess || guess && r.Ties[0].Rival.Winner != "m_3.pt" {
			t.Errorf("got %s, want m_2.pt (guess: %v): %+v", e.Checkpoint.Path, guess, r.Ties)
		}
	}
}

func TestALeaderIsAGuessWhereTheRunKeptAnotherAsItsBest(t *testing.T) {
	files := folder{"best.pt": weighing(5)}
	for epoch := range 6 {
		files[fmt.Sprintf("m_%d.pt", epoch)] = weighing(weights.Digest(epoch + 1))
	}
	curves := []curve{values("logs", "val_loss", 0, 1, 0.9, 0.3, 0.4, 0.5, 0.6, 0.7)}
	for tag, guess := range map[string]bool{"": true, "val_loss": false} {
		r := files.rank(curves, selector.Options{Metric: tag})
		if e := r.Entries[0]; e.Checkpoint.Path != "m_1.pt" || e.Guess != guess || guess != strings.Contains(r.Ties[0].Sentence, "kept m_4.pt as its best") {
			t.Errorf("got %s, want m_1.pt (guess: %v): %+v", e.Checkpoint.Path, guess, r.Ties)
		}
	}
}

func TestAModelThatNothingScoresIsStillHandedOver(t *testing.T) {
	for want, files := range map[string]folder{
		"epoch_2.pt":             {"epoch_1.pt": weighing(1), "epoch_2.pt": weighing(2), "epoch_3.pt": weighing(3), "best.pt": weighing(2)},
		"net_epoch200.pt":        {"net_epoch200.pt": weighing(1)},
		"ckpt.pt ema_ckpt.pt":    {"ckpt.pt": weighing(1), "ema_ckpt.pt": weighing(2)},
		"best_model_epoch_12.pt": {"best_model_epoch_12.pt": weighing(1), "last.pt": weighing(2)},
		"epoch_1.pt":             {"epoch_1.pt": weighing(1), "epoch_2.pt": weighing(2), "max_acc.pt": weighing(1)},
		"best_6.pt":              {"best_2.pt": weighing(1), "best_6.pt": weighing(2)},
		"":                       {"epoch_1.pt": weighing(1), "epoch_2.pt": weighing(2)},
	} {
		var got []string
		for _, e := range files.rank(nil, selector.Options{}).Aliases {
			if e.Chosen {
				got = append(got, e.Checkpoint.Path)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnnumberedFilesOfOneLayoutCompete(t *testing.T) {
	files := folder{"good.ckpt": scoring(0.4), "good-v1.ckpt": scoring(0.2), "other.ckpt": scoring(0.3)}
	for name, file := range files {
		file.Layout = 1
		files[name] = file
	}
	if e := files.rank(nil, selector.Options{}).Entries; len(e) != 3 || e[0].Checkpoint.Path != "good-v1.ckpt" || e[2].Rank != 3 {
		t.Errorf("got %+v", e)
	}
}

func TestATrainingMayGoOnInALogOfAnotherName(t *testing.T) {
	var runs []*series.Run
	for leg, dir := range []string{"runs/mon", "runs/tue"} {
		log := &series.Log{}
		for i, value := range [][]float64{{0.9, 0.8, 0.7, 0.6}, {0.5, 0.2, 0.3, 0.4}}[leg] {
			step := 4*leg + i + 1
			log.Column("val_loss").Add(series.Point{Step: int64(step), Time: 1e9 + 100*float64(step), Value: value})
		}
		runs = append(runs, series.NewRun(series.Origin{Dir: dir}, series.File{Logs: []*series.Log{log}}))
	}
	paths := strings.Fields("saved/mon/net-2-regular.pt saved/mon/net-4-regular.pt saved/mon/net-6-best.pt saved/mon/net-8-regular.pt")
	r := selector.NewCatalog("", paths, runs).Rank(selector.Options{})
	if len(r.Entries) != 4 || r.Entries[0].Checkpoint.Path != "saved/mon/net-6-best.pt" || r.Entries[1].Rank != 2 {
		t.Errorf("got %+v", r.Entries)
	}
}

func TestFoldsMayBeSavedFromZeroAndLoggedFromOne(t *testing.T) {
	for _, fold := range []string{"fold", "cv", "split_"} {
		curves := []curve{values("logs/"+fold+"1", "val_loss", 0, 1, 0.5, 0.1, 0.3), values("logs/"+fold+"2", "val_loss", 0, 1, 0.6, 0.4, 0.2)}
		files := folder{}
		for name := range strings.FieldsSeq(inEach(fold+"0 "+fold+"1", "epoch0.pt epoch1.pt epoch2.pt")) {
			files["saved/"+name] = weights.File{}
		}
		if e := files.rank(curves, selector.Options{}).Entries; e[0].Checkpoint.Path != "saved/"+fold+"0/epoch1.pt" || e[3].Checkpoint.Path != "saved/"+fold+"1/epoch2.pt" {
			t.Errorf("got %s and %s", e[0].Checkpoint.Path, e[3].Checkpoint.Path)
		}
	}
}

func TestTheFilesOfTwoCallbacksCompete(t *testing.T) {
	saved := func(digest weights.Digest) weights.File { return model(weights.Facts{Weights: digest, Layout: 7}) }
	files := folder{"net-epoch=1.pt": saved(1), "net-epoch=2.pt": saved(2), "net-periodic-epoch=0.pt": saved(3), "net-periodic-epoch=4.pt": saved(4)}
	if got := groupsOf(files.rank(fiveEpochs, selector.Options{Top: 1})); got != "#1:true #2:false #3:false #4:false" {
		t.Errorf("got %s", got)
	}
}

func TestScoresInNamesAreReadAsPeopleWriteThem(t *testing.T) {
	for names, want := range map[string]float64{
		"ep3_score_120.pt ep4_score_310.pt ep5_score_95.pt":      310,
		"ep3_reward_-120.pt ep4_reward_-15.pt":                   -15,
		"ep3_reward-1200.5.pt ep4_reward-150.5.pt":               -150.5,
		"ep3_reward-120.5.pt ep4_reward20.5.pt ep5_reward3.5.pt": 20.5,
		"ep-3_reward-120.5.pt ep-4_reward-20.5.pt":               120.5,
		"ep3_acc_0_91.pt ep4_acc_0_875.pt":                       0.91,
		"ep3_0.91acc_0.5loss.pt ep4_0.93acc_0.3loss.pt":          0.93,
		"ep3_acc_0.8loss_0.5.pt ep4_acc_0.9loss_0.4.pt":          0.9,
		"ep3_acc0p91.pt ep4_acc0p93.pt":                          0.93,
		"ep3_f1score0.41.pt ep4_f1score0.43.pt":                  0.43,
	} {
		entries := scenario{files: names}.catalog().Rank(selector.Options{}).Entries
		if len(entries) != len(strings.Fields(names)) || entries[0].Value != want || entries[0].Guess || entries[0].Group != "" {
			t.Errorf("%s: got %+v, want %g first", names, entries, want)
		}
	}
}

func TestAFinalFileThatIsNotTheLastEpochMayHoldTheBestWeights(t *testing.T) {
	held := func(loss float64, digest weights.Digest) weights.File {
		return model(weights.Facts{Weights: digest, Values: map[string]float64{"val_loss": loss}})
	}
	for name, first := range map[string]string{"final_model.pt": "final_model.pt", "last.pt": "m_3.pt"} {
		r := folder{"m_3.pt": held(0.5, 1), "m_4.pt": held(0.6, 2), name: weighing(3)}.rank(fiveEpochs, selector.Options{})
		if e, restored := r.Entries[0], name == first; e.Checkpoint.Path != first || e.Guess != restored || restored != (r.Unsaved == nil) {
			t.Errorf("beside %s, got %s (guess: %v), and %v", name, e.Checkpoint.Path, e.Guess, r.Notes)
		}
	}
}

func TestEachStageOfALogHasItsOwnFiles(t *testing.T) {
	for name, c := range map[string]struct {
		head, whole []float64
		guess       bool
	}{
		"by their lengths": {[]float64{0.9, 0.2, 0.8}, []float64{0.7, 0.6, 0.5, 0.4, 0.3}, false},
		"by their times":   {[]float64{0.9, 0.2, 0.8}, []float64{0.7, 0.6, 0.5}, true},
	} {
		files := folder{}
		for stage, losses := range [][]float64{c.head, c.whole} {
			for i := range losses {
				name := fmt.Sprintf("%s_epoch%d.pt", []string{"warmup", "finetune"}[stage], i+1)
				files[name] = weights.File{Size: 1, Modified: time.Unix(2e9+int64(len(files)), 0)}
			}
		}
		e := files.rank([]curve{values("logs", "val_loss", 0, 1, c.head...), values("logs", "val_loss", 0, 1, c.whole...)}, selector.Options{}).Entries[0]
		if e.Checkpoint.Path != "warmup_epoch2.pt" || e.Value != 0.2 || e.Guess != c.guess {
			t.Errorf("%s: got %s at %g (guess: %v)", name, e.Checkpoint.Path, e.Value, e.Guess)
		}
	}
}

func TestASweepOverWidthsRanksTogether(t *testing.T) {
	r := folder{"mlp_lr0.1_hidden64.pt": scoring(0.5), "mlp_lr0.1_hidden128.pt": scoring(0.4), "mlp_lr0.2_hidden64.pt": scoring(0.3)}.rank(nil, selector.Options{})
	if len(r.Entries) != 3 || r.Entries[2].Rank != 3 {
		t.Errorf("got %+v", r.Entries)
	}
}
