package engine_test

import (
	"fmt"
	"testing"
)

func TestANumberThatNamesTheLogsIsASetting(t *testing.T) {
	for _, c := range []struct {
		log, file string
		settings  [3]string
	}{
		{"mixup_%s.log", "mixup_%s_%%d.pt", [3]string{"0.2", "0.4", "0.6"}},
		{"net_s%s.log", "net_s%s_%%d.pt", [3]string{"0", "42", "1234"}},
		{"lr1e-3_drop%s.log", "mlp_lr1e-3_drop%s_epoch%%d.pt", [3]string{"0.1", "0.3", "0.5"}},
		{"log_%s.txt", "net_v3_%s_%%d.pt", [3]string{"42_0", "42_1", "2024_1"}},
	} {
		run, names := files{}, ""
		for i, loss := range []float64{0.5, 0.25, 0.375} {
			run[fmt.Sprintf(c.log, c.settings[i])] = []byte(printed(0.9, 0.8, loss, 0.7))
			names += numbered(fmt.Sprintf(c.file, c.settings[i]), 1, 4)
		}
		expectLeader(t, rank(t, run.with(names).load(t)), fmt.Sprintf(fmt.Sprintf(c.file, c.settings[1]), 3)+"=0.25", false)
	}
}

func TestABestFilesOnlyNumberMayBeASetting(t *testing.T) {
	run := files{"kd_T2.log": []byte(printed(0.9, 0.8, 0.25, 0.7)), "kd_T4.log": []byte(printed(0.9, 0.5, 0.6, 0.7))}
	expect(t, rank(t, run.with("student_T2_best.pth student_T4_best.pth").load(t)), "student_T2_best.pth=0.25 student_T4_best.pth=0.5")
}

func TestOneLogHoldsTheTrainingsOfASweep(t *testing.T) {
	table, console := "temperature,epoch,val_loss\n", ""
	for i, loss := range []float64{0.5, 0.25, 0.375} {
		setting := []string{"0.5", "0.05", "0.1"}[i]
		table += fmt.Sprintf("%[1]s,1,0.9\n%[1]s,2,0.8\n%[1]s,3,%[2]v\n", setting, loss)
		console += "Training with lr=" + setting + "\n" + printed(0.9, 0.8, loss)
	}
	for name, log := range map[string]string{"sweep.csv": table, "train.log": console} {
		run := files{name: []byte(log)}.with("net_0.5.pt net_0.05.pt net_0.1.pt")
		expect(t, rank(t, run.load(t)), "net_0.05.pt=0.25 net_0.1.pt=0.375 net_0.5.pt=0.5")
	}
}

func TestAGameIsACounterOrAName(t *testing.T) {
	for _, table := range []string{"game,reward\n10,1\n20,5\n30,3\n", "game,episode,reward\nPong,10,1\nPong,20,5\nPong,30,3\n"} {
		expectLeader(t, rank(t, files{"log.csv": []byte(table)}.with("m_10.pt m_20.pt m_30.pt").load(t)), "m_20.pt=5", false)
	}
}

func TestAYearLikeNumberAndAStepAreNoDate(t *testing.T) {
	log := events().Curve("val_loss", 605, 605, 0.9, 0.25, 0.5)
	for _, name := range []string{"agent2048", "agent_seed2024"} {
		run := files{eventFile: log.Data}.with(fmt.Sprintf("%[1]s_605.pt %[1]s_1210.pt %[1]s_1815.pt", name))
		expectLeader(t, rank(t, run.load(t)), name+"_1210.pt=0.25", false)
	}
}

func TestAnAnnouncedSaveDoesNotSayWhoseItIs(t *testing.T) {
	for _, announcement := range []string{"Validation loss decreased. Saving model ...\n", "Saved checkpoint.pth\n"} {
		log := func(loss float64) string { return printed(0.9, loss) + announcement + "Epoch 3 val_loss 0.8000\n" }
		for _, logs := range []files{
			{"logs/one.log": []byte(log(0.25)), "logs/two.log": []byte(log(0.5))},
			{"logs/all.log": []byte(log(0.25) + log(0.5))},
			{"logs/only.log": []byte(log(0.25))},
		} {
			for _, e := range rank(t, logs.with("out/x/checkpoint.pth out/y/checkpoint.pth").load(t)).Entries {
				if e.Checkpoint != nil && !e.Guess {
					t.Errorf("%s is sure of %v", e.Checkpoint.Path, e.Value)
				}
			}
		}
	}
}

func TestAStepThatEveryRunsNameHasIsASetting(t *testing.T) {
	run := files{"seq-30-step-1.log": []byte(printed(0.9, 0.25)), "seq-60-step-1.log": []byte(printed(0.8, 0.5))}
	expect(t, rank(t, run.with("seq-30-step-1.h5 seq-60-step-1.h5").load(t)), "seq-30-step-1.h5=0.25 seq-60-step-1.h5=0.5")
}

func TestFilesThatAreNamedAsTheirLogsAreOneSweep(t *testing.T) {
	for _, names := range [][2]string{{"gnn_0304_0900", "gnn_0305_1130"}, {"mix_0p25", "mix_0p5"}} {
		run := files{names[0] + ".log": []byte(printed(0.9, 0.8, 0.5)), names[1] + ".log": []byte(printed(0.9, 0.8, 0.25))}
		expect(t, rank(t, run.with(names[0]+".pt "+names[1]+".pt").load(t), top(1)), names[1]+".pt=0.25")
	}
}

func TestATableOfResultsScoresFoldersThatAreNamedByIDs(t *testing.T) {
	run := files{"grid.csv": []byte("run_id,lr,best_val_f1,test_f1\nbff8e23f,0.1,0.75,0.5\ne8baf75e,0.2,0.625,0.625\nd12dbd63,0.3,0.5,0.75\n")}
	run.with("bff8e23f/model.pt e8baf75e/model.pt d12dbd63/model.pt")
	expect(t, rank(t, run.load(t)), "bff8e23f/model.pt=0.75 e8baf75e/model.pt=0.625 d12dbd63/model.pt=0.5")
}

func TestASearchsOwnRecordsScoreItsTrials(t *testing.T) {
	table, console := ",number,value,params_lr,state\n", ""
	for trial, value := range []float64{0.5, 0.75, 0.25} {
		table += fmt.Sprintf("%[1]d,%[1]d,%v,0.0%[1]d1,COMPLETE\n", trial, value)
		console += fmt.Sprintf("Trial %d finished with value: %v and parameters: {'lr': 0.1}. Best is trial %d with value: %v.\n", trial, value, min(trial, 1), 0.5+0.25*float64(min(trial, 1)))
	}
	trials := numbered("trial_%d.pt", 0, 2)
	r := rank(t, files{"optuna.log": []byte(console)}.with(trials).load(t), top(1))
	if expect(t, r, "trial_1.pt=0.75"); r.ModeGuessed {
		t.Error("the trial that is called best does not settle the direction")
	}
	r = rank(t, files{"trials.csv": []byte(table)}.with(trials).load(t), top(1))
	if expect(t, r, "trial_2.pt=0.25"); !r.ModeGuessed {
		t.Error("the table does not say which way is better, and yet that is sure")
	}
}
