package selector_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

type folder map[string]weights.File

// fiveEpochs is best at step 2. Its points are 200 s apart.
var fiveEpochs = []curve{values("logs", "val_loss", 0, 1, 0.9, 0.7, 0.3, 0.5, 0.6)}

func (f folder) rank(curves []curve, options selector.Options) selector.Ranking {
	inspect := func(paths []string) (files []weights.File) {
		for _, path := range paths {
			files = append(files, f[path])
		}
		return files
	}
	return selector.Folder{Paths: slices.Sorted(maps.Keys(f)), Runs: runsOf(curves), Inspect: inspect}.Catalog().Rank(options)
}

func model(facts weights.Facts) weights.File {
	facts.Content = weights.Model
	return weights.File{Size: 1000, Modified: time.Unix(2e9, 0), Facts: facts}
}

func scoring(loss float64) weights.File {
	return model(weights.Facts{Values: map[string]float64{"val_loss": loss}})
}

func record(epoch int64, loss float64) weights.File {
	return model(weights.Facts{Epoch: &epoch, Values: map[string]float64{"best_val_loss": loss}})
}

func accurate(accuracy float64) weights.File {
	return model(weights.Facts{Values: map[string]float64{"val_acc": accuracy}})
}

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
			"best_acc.pt": model(weights.Facts{Weights: 2}), "m_0.pt": model(weights.Facts{Weights: 1}), "m_2.pt": model(weights.Facts{Weights: 2}), "m_3.pt": model(weights.Facts{Weights: 3}),
		}, "m_2.pt", 0.7, 3},
		{"a copy with a bare name shows the metric", []curve{values("logs", "val_loss", 0, 1, 0.9, 0.3, 0.5, 0.6), values("logs", "val_acc", 0, 1, 0.1, 0.4, 0.7, 0.6)}, folder{
			"m.pt": model(weights.Facts{Weights: 3}), "m_0.pt": model(weights.Facts{Weights: 1}), "m_1.pt": model(weights.Facts{Weights: 2}),
			"m_2.pt": model(weights.Facts{Weights: 3}), "m_3.pt": model(weights.Facts{Weights: 4}),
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
			"m_0.pt": model(weights.Facts{Weights: 1}), "m_2.pt": model(weights.Facts{Weights: 2}), "m_4.pt": model(weights.Facts{Weights: 3}), "best.pt": model(weights.Facts{Weights: 2}),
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
		files := folder{"m_final.pt": model(weights.Facts{Weights: last})}
		for epoch := range 5 {
			files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Weights: weights.Digest(epoch + 1)})
		}
		r := files.rank(fiveEpochs, selector.Options{})
		if e := r.Entries[0]; e.Checkpoint.Path != "m_2.pt" || e.Guess != guess || guess && r.Ties[0].Rival.Winner != "m_3.pt" {
			t.Errorf("got %s, want m_2.pt (guess: %v): %+v", e.Checkpoint.Path, guess, r.Ties)
		}
	}
}

func TestALeaderIsAGuessWhereTheRunKeptAnotherAsItsBest(t *testing.T) {
	files := folder{"best.pt": model(weights.Facts{Weights: 5})}
	for epoch := range 6 {
		files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Weights: weights.Digest(epoch + 1)})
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

func TestNotesClaimNoMoreThanIsSo(t *testing.T) {
	parabola := curve{".", "val_loss", 1, 1, 20, func(step int64) float64 { return 1 + float64((step-10)*(step-10))/100 }}
	files := folder{"step_9.pt": {}, "step_10.pt": {}, "step_20.pt": {}}
	for name, options := range map[string]selector.Options{"no noise": {}, "a save under way": {Unready: map[string]bool{"step_10.pt": true}}} {
		if notes := files.rank([]curve{parabola}, options).Notes; len(notes) > 0 {
			t.Errorf("%s: %q", name, notes)
		}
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

func TestABestFileWithOtherWeightsThanAtTheLowestLossShowsTheMetric(t *testing.T) {
	curves := []curve{values("logs", "val_loss", 0, 1, 0.9, 0.3, 0.5, 0.6), values("logs", "val_acc", 0, 1, 0.1, 0.4, 0.7, 0.6), values("logs", "val_mrr", 0, 1, 0.1, 0.8, 0.7, 0.6)}
	files := folder{
		"best.pt": model(weights.Facts{Weights: 3}), "m_0.pt": model(weights.Facts{Weights: 1}),
		"m_1.pt": model(weights.Facts{Weights: 2}), "m_3.pt": model(weights.Facts{Weights: 4}),
	}
	if r := files.rank(curves, selector.Options{}); r.Metric != "val_acc" || r.Entries[0].Checkpoint.Path != "best.pt" || !r.Entries[0].Guess {
		t.Errorf("got %+v by %s", r.Entries[0], r.Metric)
	}
}

func TestARewardThatOnlyFallsMayBeACost(t *testing.T) {
	for _, epochs := range []int64{8, 20} {
		falling := curve{".", "val_reward", 1, 1, epochs, func(step int64) float64 { return 4 + 1/float64(step) }}
		if r := (folder{}).rank([]curve{falling}, selector.Options{}); r.Mode != metric.Min || !r.ModeGuessed {
			t.Errorf("%d epochs: got %s (guess: %v)", epochs, r.Mode, r.ModeGuessed)
		}
	}
}

func TestAFileForEveryPointShowsNoMonitoredMetric(t *testing.T) {
	run := func(tag string, all ...float64) *series.Column {
		column := (&series.Log{}).Column(tag)
		for i, step := range []int64{103, 201, 307, 402, 509} {
			column.Add(series.Point{Step: step, Value: all[i]})
		}
		return column
	}
	log := &series.Log{Columns: []*series.Column{run("return_mean", 1, 2, 3, 4, 5), run("test_return_mean", 1, 2, 5, 4, 3)}}
	runs := []*series.Run{series.NewRun(series.Origin{Dir: "."}, series.File{Logs: []*series.Log{log}})}
	r := selector.NewCatalog("", strings.Fields("m_103.pt m_201.pt m_307.pt m_402.pt m_509.pt"), runs).Rank(selector.Options{})
	if r.Metric != "test_return_mean" || r.Entries[0].Checkpoint.Path != "m_307.pt" {
		t.Errorf("got %s by %s", r.Entries[0].Checkpoint.Path, r.Metric)
	}
}

func TestTheDefaultMetricAmongUnknownWords(t *testing.T) {
	loss := func(tag string) curve { return values(".", tag, 1, 1, 0.9, 0.7, 0.6, 0.5, 0.4) }
	score := func(tag string) curve { return values(".", tag, 1, 1, 0.2, 0.5, 0.8, 0.7, 0.75) }
	for want, curves := range map[string][]curve{
		"valid/smiles":             {loss("train/loss"), score("valid/smiles")},
		"valid/loss":               {loss("valid/loss"), score("valid/smiles")},
		"val/cut":                  {score("val/cut"), score("val/modularity")},
		"mIoU":                     {logged(".", "loss", 1, 1, 100), score("mIoU"), score("FA")},
		"chairs":                   {logged(".", "epe", 1, 1, 100), values(".", "chairs", 20, 20, 5, 3, 2, 2.5, 2.2)},
		"test/loss_view - l1_loss": {loss("test/loss_view - l1_loss"), score("test/loss_view - psnr")},
		"3d_valid":                 {loss("3d_eval"), loss("3d_valid")},
		"Strict":                   {loss("Loss"), score("Strict")},
		"Loss":                     {loss("Loss"), values(".", "gate", 1, 1, 0.1, 0.2, 0.3, 0.4, 0.5)},
		"val_mean_dice":            {score("val_1_dice"), score("val_2_dice"), score("val_mean_dice")},
	} {
		if got := (folder{}).rank(curves, selector.Options{}).Metric; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheUserMaySayWhereAnUnnumberedFileLies(t *testing.T) {
	for at, want := range map[string]float64{"best": 0.3, "last": 0.6} {
		r := folder{"model.pt": model(weights.Facts{})}.rank(fiveEpochs, selector.Options{Override: selector.Override{At: at}})
		if r.Misfit != nil || len(r.Entries) != 1 || r.Entries[0].Value != want || r.Entries[0].Guess {
			t.Errorf("at %s: got %+v (%v), want a sure %g", at, r.Entries, r.Misfit, want)
		}
	}
}

func TestACorrectionThatFitsNothingIsAnError(t *testing.T) {
	files := folder{"m_1.pt": scoring(0.7), "m_2.pt": scoring(0.3)}
	for _, wrong := range []selector.Override{{Number: 3}, {Log: "elsewhere"}, {Template: "net-{step}.h5"}, {At: "best"}, {At: "middle"}} {
		if files.rank(fiveEpochs, selector.Options{Override: wrong}).Misfit == nil {
			t.Errorf("%+v was accepted", wrong)
		}
	}
}

func TestACounterIsNoMetric(t *testing.T) {
	curves := []curve{values("logs", "Eit", 10, 10, 10, 20, 30, 40), values("logs", "wibble", 10, 10, 3.5, 7.5, 6.5, 8.5)}
	if got := (folder{"m_10.pt": {}, "m_20.pt": {}}).rank(curves, selector.Options{}).Metric; got != "wibble" {
		t.Errorf("ranked by %s, want wibble", got)
	}
}

func TestTheFilesOfTwoCallbacksCompete(t *testing.T) {
	saved := func(digest weights.Digest) weights.File { return model(weights.Facts{Weights: digest, Layout: 7}) }
	files := folder{"net-epoch=1.pt": saved(1), "net-epoch=2.pt": saved(2), "net-periodic-epoch=0.pt": saved(3), "net-periodic-epoch=4.pt": saved(4)}
	if got := groupsOf(files.rank(fiveEpochs, selector.Options{Top: 1})); got != "#1:true #2:false #3:false #4:false" {
		t.Errorf("got %s", got)
	}
}

func TestImprovementsShowTheMetricWhereFilesHoldSeveralScores(t *testing.T) {
	losses, accuracies := []float64{0.91, 0.32, 0.43, 0.54, 0.65}, []float64{0.11, 0.22, 0.13, 0.34, 0.25}
	files := folder{}
	for _, epoch := range []int{0, 1, 3} {
		files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Values: map[string]float64{"val_loss": losses[epoch], "val_acc": accuracies[epoch]}})
	}
	r := files.rank([]curve{values("logs", "val_loss", 0, 1, losses...), values("logs", "val_acc", 0, 1, accuracies...)}, selector.Options{})
	if r.Metric != "val_acc" || r.Entries[0].Checkpoint.Path != "m_3.pt" {
		t.Errorf("%s leads by %s, want m_3.pt by val_acc", r.Entries[0].Checkpoint.Path, r.Metric)
	}
}

func TestABareTotalIsTheLossOfTheTermsThatFall(t *testing.T) {
	curves := []curve{values(".", "total", 0, 1, 9, 5, 4, 3), values(".", "mse", 0, 1, 6, 3, 1, 2), values(".", "ssim", 0, 1, 3, 2, 3, 1)}
	if r := (folder{}).rank(curves, selector.Options{}); r.Metric != "total" || r.Mode != metric.Min || r.ModeGuessed {
		t.Errorf("ranked by %s, %s (guess: %v)", r.Metric, r.Mode, r.ModeGuessed)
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

func TestCloseLeadersOfTwoRunsAreNamedWithTheirFolders(t *testing.T) {
	curves := []curve{values("a", "val_loss", 1, 1, 9, 4, 7, 3.01, 6, 5, 8, 4), values("b", "val_loss", 1, 1, 9, 5, 8, 4, 7, 3, 8, 5)}
	notes := strings.Join((folder{"a/step_4.pt": {}, "b/step_6.pt": {}}).rank(curves, selector.Options{Together: true}).Notes, " ")
	if !strings.Contains(notes, "The leaders, b/step_6.pt and a/step_4.pt,") {
		t.Errorf("got %s", notes)
	}
}

func weighing(digest weights.Digest) weights.File { return model(weights.Facts{Weights: digest}) }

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

func TestACorrectionMovesTheFilesThatOnlyANamePlaces(t *testing.T) {
	files := folder{"m_1.pt": weighing(1), "m_2.pt": weighing(2), "m_3.pt": weighing(3), "best.pt": weighing(4)}
	r := files.rank(fiveEpochs, selector.Options{Override: selector.Override{Offset: new(int64(0))}})
	if len(r.Entries) != 3 || r.Entries[0].Checkpoint.Path != "m_2.pt" || !r.Aliases[0].Chosen {
		t.Errorf("m_2.pt has the best point, so best.pt is packed without a rank; got %+v", r.Entries)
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

func TestAGuessNamesTheCorrectionThatMakesItSure(t *testing.T) {
	twoTrials := []curve{values("a", "val_loss", 0, 1, 0.9, 0.3, 0.4), values("b", "val_loss", 0, 1, 0.9, 0.5, 0.6)}
	for _, c := range []struct {
		files  folder
		curves []curve
	}{
		{folder{"m_1.pt": {}, "m_3.pt": {}}, fiveEpochs},
		{folder{"best.pt": {}}, fiveEpochs},
		{folder{"a/model.pt": {}, "b/model.pt": {}}, twoTrials},
	} {
		guessed := c.files.rank(c.curves, selector.Options{})
		if !guessed.Entries[0].Guess || guessed.Ties[0].Confirmation == nil {
			t.Fatalf("got %+v", guessed.Ties)
		}
		sure := c.files.rank(c.curves, selector.Options{Override: *guessed.Ties[0].Confirmation})
		if !slices.EqualFunc(sure.Entries, guessed.Entries, func(a, b selector.Entry) bool { return a.Value == b.Value && !a.Guess }) || !strings.Contains(sure.Ties[0].Sentence, "you said so") {
			t.Errorf("after %+v, got %+v", *guessed.Ties[0].Confirmation, sure.Ties)
		}
	}
}

func TestASweepOverWidthsRanksTogether(t *testing.T) {
	r := folder{"mlp_lr0.1_hidden64.pt": scoring(0.5), "mlp_lr0.1_hidden128.pt": scoring(0.4), "mlp_lr0.2_hidden64.pt": scoring(0.3)}.rank(nil, selector.Options{})
	if len(r.Entries) != 3 || r.Entries[2].Rank != 3 {
		t.Errorf("got %+v", r.Entries)
	}
}

func TestTheFirstFilesRecordShowsNoDirection(t *testing.T) {
	files := folder{}
	for epoch, best := range map[int64]float64{0: 0.1746, 1: 0.2185, 2: 0.2638, 3: 0.2638} {
		files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Epoch: &epoch, Values: map[string]float64{"monitor_best": best}})
	}
	r := files.rank([]curve{values("logs", "val_ERS", 0, 1, 0.1746, 0.2185, 0.2638, 0.2411)}, selector.Options{})
	if r.Mode != metric.Max || r.Entries[0].Checkpoint.Path != "m_2.pt" {
		t.Errorf("%s leads, by %s", r.Entries[0].Checkpoint.Path, r.Mode)
	}
}

func TestAFileThatMayWinIsExplainedWhateverItsRank(t *testing.T) {
	curves := []curve{values("logs", "val_loss", 10, 10, 0.9, 0.5, 0.25, 0.6, 0.7)}
	r := folder{"step_20.pt": weighing(1), "step_40.pt": weighing(2), "model.pt": weighing(3)}.rank(curves, selector.Options{Top: 1})
	if len(r.Ties) != 2 || r.Ties[1].Rival == nil || r.Ties[1].Rival.Winner != "model.pt" {
		t.Errorf("got %+v", r.Ties)
	}
}
