package engine_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/export"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

func top(n int) func(*engine.Query) { return func(q *engine.Query) { q.Top = n } }

func exported(t *testing.T, w *engine.Workspace, raw bool) string {
	t.Helper()
	var out strings.Builder
	_, err := export.Write(t.Context(), w, &out, export.Options{Raw: raw})
	testkit.Must(t, err)
	var points []string
	for line := range strings.Lines(out.String()) {
		fields := strings.Split(line, ",")
		points = append(points, fmt.Sprintf("%s@%s=%s", fields[1], fields[2], fields[3]))
	}
	return strings.Join(points[1:], " ")
}

func TestKerasNamesCountFromOne(t *testing.T) {
	run := files{"logs/validation/" + eventFile: events().Curve("epoch_loss", 0, 1, 0.9, 0.3, 0.5).Data}.with("w-01.h5 w-02.h5 w-03.h5")
	expect(t, rank(t, run.load(t), top(1)), "w-02.h5=0.3", "− 1")

	old := files{"training.log": []byte("epoch,val_loss\r\n0,0.9\r\n1,0.3\r\n2,0.5\r\n3,0.6\r\n")}.with("w.01-0.30.hdf5 w.02-0.50.hdf5 w.03-0.60.hdf5")
	expect(t, rank(t, old.load(t), top(1)), "w.01-0.30.hdf5=0.3", "is epoch 1 of the log")
}

func TestAnAbandonedTailIsSetAside(t *testing.T) {
	run := files{
		eventFile:       events().Curve("val_loss", 10, 10, 2, 1.9, 1.8, 1.7, 1.6, 1.5, 1.4, 1.3, 1.2, 0.6, 0.5, 0.4, 0.2, 0.1, 0.2).Data,
		eventFile + "2": later().Curve("val_loss", 110, 10, 0.5, 0.3, 0.4).Data,
	}
	expect(t, rank(t, run.load(t), top(1)), ".@120=0.3", "steps 110 to 150")
	expect(t, rank(t, run.with("step_100.pt step_120.pt step_130.pt").load(t), top(1)), "step_120.pt=0.3", "steps 110 to 150")
	r := rank(t, run.with("step_140.pt").load(t), top(1))
	if expect(t, r, "step_140.pt=0.1"); !strings.Contains(fmt.Sprint(r.Entries[0].Flags), "abandoned") {
		t.Errorf("a file that survives from the abandoned branch is not flagged: %v", r.Entries[0].Flags)
	}
}

func TestARestartMarkerAppliesToEveryTagWithoutAFileVersion(t *testing.T) {
	log := &synth.Events{Time: 1}
	log.Curve("a", 0, 1, 1, 2, 3).Curve("b", 0, 1, 4, 5, 6).Start(1).Scalar("a", 1, 7)
	w := files{eventFile: log.Data}.load(t)
	if got := exported(t, w, false); got != "a@0=1 a@1=7 b@0=4" {
		t.Errorf("got %s", got)
	}
}

func TestARepeatedStepIsNoRestart(t *testing.T) {
	w := files{eventFile: events().Curve("loss", 4, 1, 1, 2).Curve("loss", 5, 1, 3, 4).Data}.load(t)
	if got := exported(t, w, false); got != "loss@4=1 loss@5=3 loss@6=4" {
		t.Errorf("got %s", got)
	}
}

func TestEveryFileOfAFolderIsRead(t *testing.T) {
	w := files{
		"events.out.tfevents.100.h.v2":            events().Curve("a", 0, 1, 1, 2, 3).Data,
		"events.out.tfevents.101.h.v2":            events().Curve("b", 0, 1, 4).Data,
		"events.out.tfevents.105.h.profile-empty": later().Data,
	}.load(t)
	if got := exported(t, w, false); got != "a@0=1 a@1=2 a@2=3 b@0=4" || len(w.Notes()) > 0 {
		t.Errorf("got %s and %q", got, w.Notes())
	}
}

func TestFilesWithoutScalarsGiveAMessageAndNoZip(t *testing.T) {
	run := files{eventFile: nil, eventFile + "1": (&synth.Events{Time: 1}).Event(0, nil).Data, eventFile + "2": events().Data}.with("step_1.pt step_2.pt")
	r := rank(t, run.load(t))
	expect(t, r, "", "hold no scalars")
	if _, err := archive.NewBundle(t.Context(), r); !errors.As(err, new(*engine.NothingError)) {
		t.Errorf("got %v", err)
	}
}

func TestFrozenMetricsAfterNaNDoNotWin(t *testing.T) {
	log := events().Curve("val/mAP", 1, 1, 0.4, 0.6, 0.6, 0.6).Curve("train/loss", 1, 1, 1, 0.8, math.NaN(), math.NaN())
	r := rank(t, files{eventFile: log.Data}.with("e1.pt e2.pt e3.pt e4.pt").load(t), top(1))
	if expect(t, r, "e2.pt=0.6", "train/loss became NaN or infinite at step 3"); !slices.Contains(r.Entries[1].Flags, "the loss became NaN before this step") || len(r.Entries[0].Flags) > 0 {
		t.Errorf("flags are %q and %q", r.Entries[0].Flags, r.Entries[1].Flags)
	}
}

func checkpointFolders(steps ...int) (names string) {
	for _, step := range steps {
		names += fmt.Sprintf(" checkpoint-%d/model.safetensors checkpoint-%d/config.json", step, step)
	}
	return names
}

func TestABetterStepWithoutAFileIsNamedAndLendsNothing(t *testing.T) {
	between := files{eventFile: events().Curve("eval/loss", 800, 50, 5, 5, 5, 5, 4, 1, 5, 5, 3).Data}.with(checkpointFolders(800, 1000, 1200))
	expect(t, rank(t, between.load(t)), "checkpoint-1200=3 checkpoint-1000=4 checkpoint-800=5", "Step 1050 has the best")

	pruned := files{eventFile: events().Curve("eval/loss", 20, 20, 9, 8, 7, 6, 1, 5, 4, 2, 3).Data}.with(checkpointFolders(20, 140, 160, 180))
	r := rank(t, pruned.load(t), top(1))
	if expect(t, r, "checkpoint-160=2", "Step 100 has the best"); len(unzipped(t, r)) != 2+3 {
		t.Error("the zip does not hold the whole folder")
	}
}

func TestALoneDipAfterAChangeOfSpacingIsSeenAsSuch(t *testing.T) {
	log := events().Curve("loss/g/total", 31320, 216, 30, 30, 30, 15.2).Curve("loss/g/total", 32078, 110, 20, 20, 20, 20)
	r := rank(t, files{"m/" + eventFile: log.Data}.with("m/m_146e_31536s.pth m/m_148e_31968s.pth m/m_152e_32408s.pth").load(t))
	if expect(t, r, "m/m_152e_32408s.pth=20 m/m_148e_31968s.pth=22.6 m/m_146e_31536s.pth=30"); float32(*r.Entries[1].Raw) != 15.2 {
		t.Errorf("the raw value is %v", *r.Entries[1].Raw)
	}
}

func TestATrainingLossGivesAShortlistOfSavedFiles(t *testing.T) {
	log := events()
	for epoch := range int64(50) {
		log.Scalar("loss/g/total", 10*(epoch+1), 20+math.Abs(float64(epoch+1-37)))
	}
	run := files{"logs/m/" + eventFile: log.Data}.with("weights/m_e10_s100.pth weights/m_e20_s200.pth weights/m_e30_s300.pth weights/m_e40_s400.pth weights/m_e50_s500.pth")
	expect(t, rank(t, run.load(t), top(2)), "weights/m_e40_s400.pth=22.7 weights/m_e50_s500.pth=28.5", "shortlist")
}

func results(pad int, values ...float64) string {
	var text strings.Builder
	for i, value := range values {
		fmt.Fprintf(&text, "%*d,%*v,%*v\n", pad, i+1, pad, 1, pad, value)
	}
	return text.String()
}

const resultsHeader = "epoch,train/box_loss,metrics/mAP50-95(B)\n"

func TestBestPtLiesAtTheBestPoint(t *testing.T) {
	run := files{"results.csv": []byte(resultsHeader + results(0, .1, .2, .2, .2, .9, .2, .2, .2, .2, .3, .4, .5))}.with("weights/best.pt weights/last.pt")
	r := rank(t, run.load(t), top(1))
	if expect(t, r, "weights/best.pt=0.9", "best.pt is epoch 5 of the log"); unzipped(t, r)["weights/best.pt"] == "" {
		t.Error("best.pt is not in the zip")
	}
	r = rank(t, run.with("weights/epoch0.pt weights/epoch10.pt").load(t), top(1))
	if expect(t, r, "weights/epoch10.pt=0.4 weights/best.pt=0"); r.Aliases[0].Step != nil {
		t.Error("best.pt was given a step")
	}
}

func TestATrainingAppendedToResultsReplacesTheFirst(t *testing.T) {
	for _, pad := range []int{0, 12} {
		text := strings.ReplaceAll(resultsHeader, ",", ","+strings.Repeat(" ", pad)) + results(pad, .1, .9, .2, .2, .8) + results(0, .1, .2, .4, .3)
		run := files{"results.csv": []byte(text)}.with("weights/epoch1.pt weights/epoch2.pt weights/epoch3.pt")
		expect(t, rank(t, run.load(t), top(1)), "weights/epoch2.pt=0.4", "2 trainings")
	}
}

func TestAClosingEvaluationScoresNoCheckpoint(t *testing.T) {
	for _, closingStep := range []int64{3, 4} {
		log := events().Curve("train/box_loss", 1, 1, 3, 2, 1).Curve("metrics/mAP50-95(B)", 1, 1, .1, .8, .5).Scalar("metrics/mAP50-95(B)", closingStep, .81)
		r := rank(t, files{eventFile: log.Data}.with("weights/epoch1.pt weights/epoch2.pt weights/best.pt").load(t))
		expect(t, r, "weights/epoch1.pt=0.8 weights/epoch2.pt=0.5")
	}
}

func TestACutOffWandBFileIsReadUpToTheCut(t *testing.T) {
	log := synth.NewWandB().Log("Compilation Time", "41").Log("epoch", "1", "val_loss", "0.5").Log("epoch", "2", "val_loss", "0.25").Log("epoch", "3", "val_loss", "0.1")
	run := files{"wandb/run-1/run-1.wandb": log.Data[:len(log.Data)-5]}.with("epoch_1.pt epoch_2.pt")
	expect(t, rank(t, run.load(t)), "epoch_2.pt=0.25 epoch_1.pt=0.5", "run-1.wandb: it is cut off")
}

func TestAChangedOrVanishedFileIsNamedAndNothingIsPacked(t *testing.T) {
	for want, change := range map[string]func(tree map[string]*fstest.MapFile){
		"ckpt/step_20.pt has vanished": func(tree map[string]*fstest.MapFile) { delete(tree, "ckpt/step_20.pt") },
		"ckpt/step_30.pt has changed":  func(tree map[string]*fstest.MapFile) { tree["ckpt/step_30.pt"].Data = []byte("other") },
		"ckpt/step_10.pt has changed":  func(tree map[string]*fstest.MapFile) { tree["ckpt/step_10.pt"].ModTime = time.Now() },
	} {
		tree := goodRun().tree()
		r := rank(t, load(t, engine.Folder{FS: tree}))
		change(tree)
		if _, err := archive.NewBundle(t.Context(), r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnAccuracyLoggedWithTheTrainersLossIsNoEvaluation(t *testing.T) {
	state := func(step int) []byte {
		var rows []string
		for at := 20; at <= step; at += 20 {
			rows = append(rows, fmt.Sprintf(`{"step": %d, "loss": %g, "mean_token_accuracy": %g}`, at, 60/float64(at), float64(at)/200))
		}
		return fmt.Appendf(nil, `{"global_step": %d, "log_history": [%s]}`, step, strings.Join(rows, ","))
	}
	run := files{"checkpoint-60/trainer_state.json": state(60), "checkpoint-130/trainer_state.json": state(130)}.with("checkpoint-60/model.bin checkpoint-130/model.bin")
	if r := rank(t, run.load(t)); r.Metric != "loss" || r.Entries[0].Checkpoint.Path != "checkpoint-130" {
		t.Errorf("%s leads by %s, want checkpoint-130 by loss", r.Entries[0].Checkpoint.Path, r.Metric)
	}
}

func TestPointsLoggedWithNoStepAreCounted(t *testing.T) {
	run := files{eventFile: events().Curve("val_loss", 0, 0, 0.9, 0.3, 0.5, 0.6).Data}.with("epoch_0.pt epoch_1.pt epoch_2.pt epoch_3.pt")
	expect(t, rank(t, run.load(t), top(1)), "epoch_1.pt=0.3", "logged with no step")
}

func TestAResumedLogMayCountItsStepsAgainAndGoOnWithItsEpochs(t *testing.T) {
	leg := func(first int, scores ...float64) (text []byte) {
		for i, score := range scores {
			text = fmt.Appendf(text, `{"epoch": %d, "iter": 50, "loss": 1.5}`+"\n"+`{"epoch": %[1]d, "iter": 100, "val_acc": %g}`+"\n", first+i, score)
		}
		return text
	}
	run := files{"a.log.json": leg(1, 0.1, 0.2, 0.3), "b.log.json": leg(4, 0.5, 0.9, 0.7, 0.6)}
	run.with("epoch_1.pth epoch_2.pth epoch_3.pth epoch_4.pth epoch_5.pth epoch_6.pth epoch_7.pth")
	expect(t, rank(t, run.load(t), top(2)), "epoch_5.pth=0.9 epoch_6.pth=0.7")
}

func TestARecordInOneLogShowsTheMetricOfAnother(t *testing.T) {
	run := files{
		"tb/" + eventFile: events().Curve("val_loss", 100, 100, 0.9, 0.3, 0.5).Curve("val_acc", 100, 100, 0.25, 0.5, 0.75).Data,
		"log.txt":         []byte("Epoch 1 loss 0.95\nEpoch 2 loss 0.45\nEpoch 3 loss 0.35\nBest accuracy: 0.75\n"),
	}.with("step_100.pt step_200.pt step_300.pt")
	expect(t, rank(t, run.load(t), top(1)), "step_300.pt=0.75")
}

func TestEachModelTakesTheHistoryWithItsTime(t *testing.T) {
	run := files{
		"out/history_1741006008.json": []byte(`{"val_loss": [0.9, 0.5, 0.4]}`),
		"out/history_1741011998.json": []byte(`{"val_loss": [0.8, 0.3, 0.2]}`),
		"out/history_1741017987.json": []byte(`{"val_loss": [0.7, 0.65, 0.6]}`),
		"log.csv":                     []byte("epoch,val_loss\n0,0.7\n1,0.65\n2,0.6\n"),
	}.with("out/model_1741006008.pt out/model_1741011998.pt out/model_1741017987.pt")
	expect(t, rank(t, run.load(t)), "out/model_1741011998.pt=0.2 out/model_1741006008.pt=0.4 out/model_1741017987.pt=0.6")
}

func TestALoneSchedulersLogNeedsNoSharedName(t *testing.T) {
	run := files{"slurm-88121.out": []byte("Epoch 5 val loss 0.5\nEpoch 10 val loss 0.25\nEpoch 15 val loss 0.75\n")}.with("mlp/ep5.pt mlp/ep10.pt mlp/ep15.pt")
	if e := rank(t, run.load(t)).Entries[0]; e.Checkpoint.Path != "mlp/ep10.pt" || e.Guess {
		t.Errorf("got %s (guess: %v), want mlp/ep10.pt, sure", e.Checkpoint.Path, e.Guess)
	}
}

func TestALineThatNamesNoFileProvesNeitherOfTwoBestFiles(t *testing.T) {
	weighing := func(seed uint64) []byte { return synth.Torch(synth.StateDict(seed, 4, 1)) }
	run := files{
		"train.log": []byte("Epoch 1 val loss 0.5\nSaved the best model\nEpoch 2 val loss 0.25\nSaved the best model\nEpoch 3 val loss 0.75\n"),
		"best_a.pt": weighing(1),
	}
	if rank(t, run.load(t)).Entries[0].Guess {
		t.Error("the only best file is a guess")
	}
	if run["best_b.pt"] = weighing(2); !rank(t, run.load(t)).Entries[0].Guess {
		t.Error("one of two best files is sure")
	}
}

func TestBestFilesWhoseNumbersStopEarlyAreAGuess(t *testing.T) {
	run := files{"history.json": []byte(`{"loss": [9, 8, 7, 6, 5, 4, 3, 2], "val_loss": [9.5, 8.5, 7.5, 6.5, 5.5, 4.5, 3.5, 2.5]}`)}
	expect(t, rank(t, run.with("best_epoch-00.bin best_epoch-01.bin").load(t), top(1)), "best_epoch-01.bin=8.5", "This is a guess")
}

func TestDigitsInANameBreakATieInTheLog(t *testing.T) {
	run := files{"train.log": []byte("Epoch 1 val loss 0.025\nEpoch 2 val loss 0.021\nEpoch 3 val loss 0.021\nEpoch 4 val loss 0.028\n")}
	expect(t, rank(t, run.with("e1_0.0252.pt e2_0.0214.pt e3_0.0213.pt e4_0.0281.pt").load(t), top(1)), "e3_0.0213.pt=0.0213")
}

func TestASaveLineDoesNotPlaceSeveralFilesAtOnce(t *testing.T) {
	run := files{"nohup.out": []byte("Epoch 1 train_loss 0.9\nGot new best metric: 0.5\nEpoch 2 train_loss 0.8\nGot new best metric: 0.7\nEpoch 3 train_loss 0.7\n")}
	expect(t, rank(t, run.with("checkpoint_key_metric=0.5000.pt checkpoint_key_metric=0.7000.pt").load(t), top(1)), "checkpoint_key_metric=0.7000.pt=0.7")
}

func TestALineThatAnnouncesARecordNamesItsMetricWithoutTheVerb(t *testing.T) {
	run := files{"train.log": []byte("Epoch 1 - avg_val_loss: 0.4\nEpoch 1 - Score: 0.7\nEpoch 1 - Save Best Score: 0.7 Model\nEpoch 2 - avg_val_loss: 0.3\nEpoch 2 - Score: 0.6\n")}
	if r := rank(t, run.with("best.pth").load(t)); r.Metric != "Score" || !engine.IsLogged(r.Trainings, "best_Score") {
		t.Errorf("ranked by %s, and best_Score is logged: %v", r.Metric, engine.IsLogged(r.Trainings, "best_Score"))
	}
}

func TestAStoredEpochMayBeTheOneToResumeFrom(t *testing.T) {
	run := files{"train.log": []byte(printed(0.9, 0.8, 0.25, 0.5, 0.6))}
	for epoch := 1; epoch <= 5; epoch++ {
		run[fmt.Sprintf("checkpoint_%d.pth", epoch)] = synth.Torch(synth.Dict{"epoch", epoch + 1, "model", synth.StateDict(uint64(epoch), 1, 2)})
	}
	expectLeader(t, rank(t, run.load(t)), "checkpoint_3.pth=0.25", false)
	delete(run, "checkpoint_5.pth")
	if r := rank(t, run.load(t)); !r.Entries[0].Guess {
		t.Errorf("%s is sure, though the names may count from 0 or from 1", chosen(r))
	}
}

func TestTheNumberOfAnAverageIsNoEpoch(t *testing.T) {
	run := files{"train.log": []byte(printed(0.9, 0.8, 0.25, 0.5))}.with(numbered("%d.pt", 1, 4) + "avg_2.pt")
	expect(t, rank(t, run.load(t), top(1)), "3.pt=0.25")
}

func TestAnEvaluationsTensorsAreNoModel(t *testing.T) {
	run := files{"train.log": []byte(printed(0.9, 0.25, 0.5))}
	for epoch := 1; epoch <= 3; epoch++ {
		model := synth.StateDict(uint64(epoch), 1, 2)
		run[fmt.Sprintf("eval/%d.pth", epoch)] = synth.Torch(synth.Dict{"precision", model[1]})
		run[fmt.Sprintf("checkpoint%d.pth", epoch)] = synth.Torch(synth.Dict{"model", model})
	}
	expect(t, rank(t, run.load(t)), "checkpoint2.pth=0.25 checkpoint3.pth=0.5 checkpoint1.pth=0.9")
}
