package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
)

func TestAPlainLossBesideARewardIsTheTrainingsEvenInAFileOfEvaluations(t *testing.T) {
	for _, tag := range []string{"eval_reward", "mean_reward", "val_acc"} {
		run := files{"eval.csv": []byte("step," + tag + ",loss\n100,0.25,0.5\n200,0.75,0.4\n300,0.5,0.3\n")}
		expectLeader(t, rank(t, run.with("step100.pt step200.pt step300.pt").load(t)), "step200.pt=0.75", false)
	}
}

func TestTheMetricIsTheEpisodesReturnOrTheOneThatAConfigCallsBest(t *testing.T) {
	for want, run := range map[string]files{
		"AverageEpRet": {"progress.txt": []byte("Epoch\tAverageEpRet\tStdEpRet\tMaxEpRet\tLossPi\n1\t9.5\t1.5\t20.5\t0.3\n2\t19.5\t2.5\t30.5\t0.2\n3\t15.5\t3.5\t40.5\t0.1\n")},
		"val_mae":      {"log.csv": []byte("epoch,val_loss,val_mae\n1,0.9,0.5\n2,0.8,0.25\n3,0.7,0.375\n"), "config.yaml": []byte("metric_best: mae\n")},
	} {
		if r := rank(t, run.with(numbered("epoch_%d.pt", 1, 3)).load(t), top(1)); r.Metric != want || engine.Label(&r.Entries[0]) != "epoch_2.pt" {
			t.Errorf("chose %s by %s, not by %s", chosen(r), r.Metric, want)
		}
	}
}

func TestAConsoleMayRepeatTheScoresThatAFileGivesByName(t *testing.T) {
	var results, console string
	for i, fid := range []float64{71.5, 21.25, 30.5} {
		line := fmt.Sprintf(`{"results": {"fid50k_full": %v}, "snapshot_pkl": "network-snapshot-%06d.pkl"}`+"\n", fid, 200*i)
		results, console = results+line, console+fmt.Sprintf("tick %d kimg %d.0\nEvaluating metrics...\n%s", 50*i, 200*i, line)
	}
	run := files{"metric-fid50k_full.jsonl": []byte(results), "log.txt": []byte(console)}
	run.with("network-snapshot-000000.pkl network-snapshot-000200.pkl network-snapshot-000400.pkl")
	expectLeader(t, rank(t, run.load(t)), "network-snapshot-000200.pkl=21.25", false)
}

func TestALeaderWithMoreDigitsThanItsPointIsNoUnsavedStep(t *testing.T) {
	run := files{"train.log": []byte("Epoch 1 val_wer 35.23\nEpoch 2 val_wer 10.82\nEpoch 3 val_wer 15.25\n")}
	for epoch, wer := range []float64{35.2312, 10.8246, 15.252} {
		run[fmt.Sprintf("epoch_%d.pt", epoch+1)] = synth.Torch(synth.Dict{"val_wer", wer, "model", synth.StateDict(uint64(epoch), 1, 2)})
	}
	if r := rank(t, run.load(t)); r.Entries[0].Value != 10.8246 || strings.Contains(fmt.Sprint(r.AllNotes()), "not saved") {
		t.Errorf("chose %s, and notes %v", chosen(r), r.AllNotes())
	}
}

func TestALeaderIsAGuessWhereTheLogStopsInAnotherFilesScore(t *testing.T) {
	const table = "step,val_acc\n100,0.6125\n200,0.8375\n300,0.85"
	names := "step100.pt step200.pt step300.pt"
	expectLeader(t, rank(t, files{"log.csv": []byte(table)}.with(names).load(t)), "step200.pt=0.8375", true)
	expectLeader(t, rank(t, files{"log.csv": []byte(table + "\n")}.with(names).load(t)), "step300.pt=0.85", false)
	expectLeader(t, rank(t, files{"log.csv": []byte("step,val_acc\n50,0.5125\n100,0.6125\n150,0.7125\n200,0.8375\n250,0.8")}.with("step100.pt step200.pt").load(t)), "step200.pt=0.8375", false)
}

func TestALaterEvaluationWithALogOfItsOwnScoresTheCheckpoints(t *testing.T) {
	run := files{
		"tensorboard/" + eventFile:          events().Curve("train/loss", 100, 100, 0.9, 0.7, 0.5, 0.4).Data,
		"eval/tensorboard_val/" + eventFile: later().Curve("mAP", 1, 1, 0.25, 0.75, 0.5, 0.625).Data,
	}
	for epoch, loss := range []float64{0.9, 0.7, 0.5, 0.4} {
		run[fmt.Sprintf("ckpt/epoch_%d.pth", epoch+1)] = synth.Torch(synth.Dict{"train_loss", loss, "model", synth.StateDict(uint64(epoch), 1, 2)})
	}
	expect(t, rank(t, run.load(t), top(1)), "ckpt/epoch_2.pth=0.75")
}
