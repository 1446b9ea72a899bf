package engine_test

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/selector"
)

func TestNumbersInNamesAreReadForWhatTheyAre(t *testing.T) {
	log := events().Curve("val_loss", 100, 100, 0.9, 0.5, 0.25, 0.75).Data
	for _, c := range []struct{ name, files, want string }{
		{"a score after the step", "m_100_31.pt m_200_117.pt m_300_290.pt m_400_112.pt", "m_300_290.pt=0.25"},
		{"the rate of a moving average", "model100.pt model300.pt ema_0.99_100.pt ema_0.99_300.pt", "ema_0.99_300.pt=0.25"},
		{"Paddle's exports", "step_100.pdiparams step_300.pdiparams", "step_300.pdiparams=0.25"},
	} {
		t.Run(c.name, func(t *testing.T) {
			expectLeader(t, rank(t, files{eventFile: log}.with(c.files).load(t)), c.want, false)
		})
	}
}

func TestADayAndATimeAreNoEpoch(t *testing.T) {
	r := rank(t, files{"train.log": []byte(printed(0.9, 0.5))}.with("model_0105_074933.pth model_0105_081502.pth").load(t))
	for _, e := range r.All() {
		if e.Checkpoint != nil && e.Checkpoint.Numbered() {
			t.Errorf("%s is taken for numbered", e.Checkpoint.Path)
		}
	}
}

func TestTheLogThatHasTheValuesInTheNamesScoresThem(t *testing.T) {
	run := files{
		eventFile:   events().Curve("cv_loss", 1, 1, 70.1, 75.3, 60.9, 40.2, 58.8, 62.4).Data,
		"train.log": []byte("Epoch 1 cv loss 74.41\nEpoch 2 cv loss 63.26\nEpoch 3 cv loss 55.22\n"),
	}
	expectLeader(t, rank(t, run.with("epoch1_cv74.41.pt epoch2_cv63.26.pt epoch3_cv55.22.pt").load(t)), "epoch3_cv55.22.pt=55.22", false)
}

func TestABareNameBesideItsLastIsTheBest(t *testing.T) {
	run := files{"train.log": []byte(printed(0.9, 0.25, 0.5)), "tut1-model.pt": synth.Torch(synth.StateDict(1, 4, 1)), "tut1-model-last.pt": synth.Torch(synth.StateDict(2, 4, 1))}
	expect(t, rank(t, run.load(t)), "tut1-model.pt=0.25 tut1-model-last.pt=0.5")
}

func TestATableOfTrialsScoresTheFilesWithItsSettings(t *testing.T) {
	run := files{"results.csv": []byte("lr,hidden,val_loss\n0.03,16,0.9\n0.005,64,0.25\n0.03,64,0.5\n0.005,16,0.75\n")}
	r := rank(t, run.with("m_lr0.03_h16.pth m_lr0.03_h64.pth m_lr0.005_h16.pth m_lr0.005_h64.pth").load(t))
	expect(t, r, "m_lr0.005_h64.pth=0.25 m_lr0.03_h64.pth=0.5 m_lr0.005_h16.pth=0.75", "has the settings in its name")
}

func TestFlaxsFilesAreKnownByTheirContents(t *testing.T) {
	const packed = "\x81\xa6params\x81\xa6kernel\xc7\x10\x01\x93\x91\x01\xa7float32\xc4\x04"
	run := files{eventFile: events().Curve("val_loss", 50, 50, 0.9, 0.25).Data, "cifar_50": []byte(packed + "aaaa"), "cifar_100": []byte(packed + "bbbb")}
	expect(t, rank(t, run.load(t)), "cifar_100=0.25 cifar_50=0.9")
}

func TestAZipOfTheSourceIsNoTwinOfAModel(t *testing.T) {
	run := files{"train.log": []byte("2026-05-01 12:00:00 epoch 1 val_loss 0.5\n2026-05-01 12:01:00 epoch 2 val_loss 0.25\n2026-05-01 12:02:00 epoch 3 val_loss 0.75\n")}
	var order string
	for i, name := range strings.Fields("model_1.pt model_2.pt model_3.pt") {
		source := "run2026050112" + string(rune('1'+i)) + "000.zip"
		run[name], run[source], order = synth.Torch(synth.StateDict(uint64(i), 4, 1)), []byte(source), order+" "+name+"+"+source
	}
	if e := rank(t, run.written(t, order+"+train.log")).Entries[0]; e.Checkpoint.Path != "model_2.pt" || len(e.Twins) > 0 {
		t.Errorf("got %s, with the twins %v", e.Checkpoint.Path, e.Twins)
	}
}

func TestAPerceptualLossGivesWayToAQuality(t *testing.T) {
	table := "Epoch,vgg_loss,PSNR\n1,0.5,28\n2,0.4,34\n3,0.3,31\n"
	expect(t, rank(t, files{"metrics.csv": []byte(table)}.with("e1.pt e2.pt e3.pt").load(t), top(1)), "e2.pt=34")
}

func TestAConfigStatesTheDirectionBesideItsMetric(t *testing.T) {
	run := files{"config.json": []byte(`{"trainer": {"mnt_metric": "val_ERS", "mnt_mode": "max"}}`), "log.csv": []byte("epoch,val_loss,val_ERS\n1,0.9,0.4\n2,0.8,0.5\n3,0.7,0.1\n")}
	expectLeader(t, rank(t, run.with("e1.pt e2.pt e3.pt").load(t)), "e2.pt=0.5", false)
}

func TestOneWordSettlesEveryFileThatIsCalledBest(t *testing.T) {
	run := files{"small.log": []byte(printed(0.9, 0.5, 0.6)), "large.log": []byte(printed(0.9, 0.25, 0.6))}.with("small_best.pt large_best.pt")
	for _, e := range rank(t, run.load(t), func(q *engine.Query) { q.At = "best" }).Entries {
		if e.Guess {
			t.Errorf("%s is still a guess", e.Checkpoint.Path)
		}
	}
}

func TestABareNumberCountsEpochsBesideALossOfEveryBatch(t *testing.T) {
	for _, length := range []int{10, 100} {
		log := events().Curve("val_loss", int64(length), int64(length), 0.9, 0.8, 0.7, 0.6, 0.25, 0.2, 0.5, 0.6).Curve("train_loss", 1, 1, make([]float64, 8*length)...)
		expectLeader(t, rank(t, files{eventFile: log.Data}.with("model_0000.pt model_0002.pt model_0004.pt model_0006.pt").load(t)), "model_0004.pt=0.25", false)
	}
}

func TestTheRewardsOfSingleEpisodesAreAveraged(t *testing.T) {
	table := "episode,reward\n"
	for episode := 1; episode <= 30; episode++ {
		table += fmt.Sprintf("%d,%d\n", episode, cmp.Or(map[int]int{20: 1, 30: 9}[episode], []int{1, 7, 3}[(episode-1)/10]))
	}
	expectLeader(t, rank(t, files{"log.csv": []byte(table)}.with("agent_ep10.pt agent_ep20.pt agent_ep30.pt").load(t)), "agent_ep20.pt=6.4", false)
}

func TestAnEvaluationBeatsCleanRLsEpisodes(t *testing.T) {
	log := events().Curve("charts/episodic_return", 50, 50, 1, 2, 3, 4, 8, 9).Curve("eval/mean_return", 100, 100, 2, 7, 5)
	expectLeader(t, rank(t, files{eventFile: log.Data}.with("step_100.pt step_200.pt step_300.pt").load(t)), "step_200.pt=7", false)
}

func TestABestFileKeepsTheDecimalInItsName(t *testing.T) {
	run, names := files{}, ""
	for rate, loss := range map[string]float64{"0.1": 0.5, "0.01": 0.25, "0.001": 0.375, "1e-05": 0.75} {
		run["logs/lr_"+rate+".log"] = []byte(printed(0.9, loss, 0.8))
		names += " models/best_lr_" + rate + ".pt"
	}
	expect(t, rank(t, run.with(names).load(t)), "models/best_lr_0.01.pt=0.25 models/best_lr_0.001.pt=0.375 models/best_lr_0.1.pt=0.5")
}

func TestTheFirstOfSeveralUnplacedBestFilesIsAGuess(t *testing.T) {
	picked := rank(t, files{}.with("best_a.pt best_b.pt").load(t), top(1)).Chosen()
	if len(picked) != 1 || !picked[0].Guess {
		t.Errorf("got %+v", picked)
	}
}

func TestAGamesScoreIsAReward(t *testing.T) {
	for _, c := range []struct{ header, row, want string }{
		{"episode,score", "%[1]d,%[2]d", "agent_ep100.pt=6.88"},
		{"episode,score,epsilon", "%[1]d,%[2]d.5,0.%[1]d", "agent_ep100.pt=7.38"},
		{"episode,score,avg_score", "%[1]d,%[2]d.5,%[3]d.5", "agent_ep100.pt=7.5"},
		{"epoch,score", "%[1]d,0.%[2]d", "agent_ep150.pt=0.9"},
	} {
		table := c.header + "\n"
		for episode := 1; episode <= 150; episode++ {
			usual := []int{1, 7, 3}[(episode-1)/50]
			table += fmt.Sprintf(c.row+"\n", episode, cmp.Or(map[int]int{100: 1, 150: 9}[episode], usual), usual)
		}
		expect(t, rank(t, files{"log.csv": []byte(table)}.with("agent_ep50.pt agent_ep100.pt agent_ep150.pt").load(t), top(1)), c.want)
	}
}

func TestACorrectionThatFitsNothingSaysWhy(t *testing.T) {
	sweep := files{"a.log": []byte(printed(0.9, 0.5)), "b.log": []byte(printed(0.9, 0.25))}
	for _, c := range []struct {
		names      string
		correction selector.Override
		want       string
	}{
		{"a/e1.pt a/e2.pt b/e1.pt b/e2.pt", selector.Override{Log: "c.log"}, "there is no log named c.log"},
		{"a/e1.pt a/e2.pt b/e1.pt b/e2.pt", selector.Override{Log: "a.log"}, "2 families could be meant for the log a.log; name one of them too, such as a/:e#.pt"},
		{"x/best.pt y/best.pt", selector.Override{Template: "other_{step}.pt"}, "no checkpoint's name fits the template other_{step}.pt"},
	} {
		r := rank(t, maps.Clone(sweep).with(c.names).load(t), func(q *engine.Query) { q.Override = c.correction })
		if got := fmt.Sprint(r.Misfit); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
