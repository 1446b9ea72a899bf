package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
)

var noon = time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)

// written loads the files, and gives those that are named times a minute apart from noon. A - is a minute with no file.
func (f files) written(t *testing.T, order string) *engine.Workspace {
	t.Helper()
	tree := f.tree()
	for minute, name := range strings.Fields(order) {
		for name := range strings.SplitSeq(name, "+") {
			if name != "-" {
				tree[name].ModTime = noon.Add(time.Duration(minute) * time.Minute)
			}
		}
	}
	return load(t, engine.Folder{Name: "run", FS: tree})
}

func printed(losses ...float64) (text string) {
	for i, loss := range losses {
		text += fmt.Sprintf("Epoch %d val_loss %.4f\n", i+1, loss)
	}
	return text
}

func numbered(pattern string, from, to int) (names string) {
	for n := from; n <= to; n++ {
		names += " " + fmt.Sprintf(pattern, n)
	}
	return names + " "
}

func expectLeader(t *testing.T, r *engine.Result, want string, guess bool) {
	t.Helper()
	if len(r.Entries) == 0 {
		t.Fatalf("want %s, and nothing is ranked: %s", want, r.Problem)
	}
	if e := &r.Entries[0]; fmt.Sprintf("%s=%.4g", engine.Label(e), e.Value) != want || e.Guess != guess {
		t.Errorf("got %s (guess: %v), want %s (guess: %v)\n%+v", chosen(r), e.Guess, want, guess, r.Ties)
	}
}

func TestTwoRunsThatShareALogEachKeepTheirTraining(t *testing.T) {
	var log string
	for i, loss := range []float64{0.9, 0.5, 0.25, 0.95, 0.8, 0.75} {
		log += fmt.Sprintf("%s epoch %d val_loss %.4f\n", noon.Add(time.Duration(i)*time.Minute).Format(time.DateTime), i%3, loss)
	}
	run := files{"train.log": []byte(log)}.with("out/a/best.pt out/b/best.pt")
	expectLeader(t, rank(t, run.written(t, "- - out/a/best.pt - - out/b/best.pt+train.log")), "out/a/best.pt=0.25", false)
}

func TestTrialsInOneLogArePairedByTheirHeadingsOrElseTheirTimes(t *testing.T) {
	const models = "m_lr0.3.pt m_lr0.1.pt m_lr0.2.pt"
	logOf := func(heading string) (log string) {
		for i, rate := range []string{"0.3", "0.1", "0.2"} {
			log += strings.ReplaceAll(heading, "#", rate) + printed(0.9, []float64{0.7, 0.25, 0.5}[i]) + "Training took 3 s\n"
		}
		return log
	}
	for heading, order := range map[string]string{"=== Training with lr=# ===\n": "", "Training the model\n": models} {
		expectLeader(t, rank(t, files{"sweep.log": []byte(logOf(heading))}.with(models).written(t, order)), "m_lr0.1.pt=0.25", true)
	}
}

func TestAHeadingWithinATrainingStartsNoRun(t *testing.T) {
	log := "Training encoder\nEpoch 1 val_loss 0.9\nTraining decoder\nEpoch 2 val_loss 0.5\nEpoch 3 val_loss 0.7\n"
	if r := rank(t, files{"train.log": []byte(log)}.load(t)); len(r.Trainings) != 1 {
		t.Errorf("got %d trainings", len(r.Trainings))
	}
}

func TestFilesOlderThanTheFirstAreOfAnEarlierTraining(t *testing.T) {
	fresh, stale := numbered("e%d.pt", 1, 3), numbered("e%d.pt", 4, 12)
	run := files{"train.log": []byte(printed(0.9, 0.8, 0.5, 0.6, 0.7, 0.25, 0.6, 0.6, 0.7, 0.7, 0.8, 0.8))}.with(fresh + stale)
	r := rank(t, run.written(t, stale+fresh+"train.log"))
	if expectLeader(t, r, "e3.pt=0.5", false); len(r.Unscored) != 9 {
		t.Errorf("%d files have no score", len(r.Unscored))
	}
	// A copy takes the names in their order as text.
	kept := numbered("e%d.pt", 10, 12) + numbered("e%d.pt", 4, 9)
	if r := rank(t, files{"train.log": run["train.log"]}.with(kept).written(t, kept+"train.log")); len(r.Entries) != 9 {
		t.Errorf("of a copy, %d files are ranked", len(r.Entries))
	}
}

func TestALogThatWasWrittenAnewAtAResumeEndsWithTheLastFile(t *testing.T) {
	history := []byte(`{"val_loss": [0.6, 0.5, 0.25, 0.4, 0.45]}`)
	all := numbered("ckpt_%d.pt", 0, 8)
	expectLeader(t, rank(t, files{"history.json": history}.with(all).written(t, strings.TrimSpace(all)+"+history.json")), "ckpt_6.pt=0.25", true)
	expectLeader(t, rank(t, files{"history.json": history}.with(numbered("ckpt_%d.pt", 126, 130)).load(t)), "ckpt_128.pt=0.25", true)
}

func TestTheLogsOwnTimeOrdersTheWaysOfCounting(t *testing.T) {
	run := files{"history.json": []byte(`{"val_loss": [0.9, 0.8, 0.25, 0.3, 0.5, 0.6, 0.7]}`)}.with("e2.pt e4.pt e6.pt")
	expectLeader(t, rank(t, run.written(t, "- e2.pt - e4.pt - e6.pt history.json")), "e4.pt=0.3", true)
	expectLeader(t, rank(t, run.written(t, "- - e2.pt - e4.pt - e6.pt+history.json")), "e2.pt=0.25", true)
}

func TestTwiceAsManyEvaluationsAsFilesAreTwoAnEpoch(t *testing.T) {
	var log string
	for _, dice := range []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 0.6, 0.7} {
		log += fmt.Sprintf("INFO: Validation Dice score: %.4f\n", dice)
	}
	expectLeader(t, rank(t, files{"train.log": []byte(log)}.with(numbered("checkpoint_epoch%d.pth", 1, 4)).load(t)), "checkpoint_epoch3.pth=0.75", true)
}

func TestAFileThatNamesAStageTakesItsScores(t *testing.T) {
	table := "stage,epoch,val_loss\nwarmup,1,0.9\nwarmup,2,0.75\nfinetune,1,0.5\nfinetune,2,0.25\nfinetune,3,0.3\n"
	expect(t, rank(t, files{"log.csv": []byte(table)}.with("best_warmup.pt best_finetune.pt").load(t)), "best_finetune.pt=0.25 best_warmup.pt=0.75")
}

func TestAResumedTrainingIsOneModel(t *testing.T) {
	run := files{"runs/net/" + eventFile: events().Curve("val_loss", 10, 10, 0.9, 0.8).Data, "runs/net_resumed/" + eventFile: later().Curve("val_loss", 10, 10, 0.5, 0.25).Data}
	expect(t, rank(t, run.with("net_step10.pt net_step20.pt net_resumed_step10.pt net_resumed_step20.pt").load(t), top(1)), "net_resumed_step20.pt=0.25")
}

func TestTheStagesOfOneNetworkCompete(t *testing.T) {
	run := files{"stage1.log": []byte(printed(0.9, 0.75)), "stage2.log": []byte(printed(0.25, 0.5))}
	for i, name := range strings.Fields("stage1_epoch1.pt stage1_epoch2.pt stage2_epoch1.pt stage2_epoch2.pt") {
		run[name] = synth.Torch(synth.StateDict(uint64(i), 2, 2))
	}
	expect(t, rank(t, run.load(t), top(1)), "stage2_epoch1.pt=0.25")
	for i, name := range strings.Fields("stage1_epoch1.pt stage1_epoch2.pt") {
		run[name] = synth.Torch(synth.StateDict(uint64(i), 3, 2))
	}
	expect(t, rank(t, run.load(t), top(1)), "stage2_epoch1.pt=0.25 stage1_epoch2.pt=0.75")
}

func TestStagesWhoseEpochsGoOnAreOneCurve(t *testing.T) {
	for _, stages := range []*strings.Replacer{strings.NewReplacer("A", "head", "B", "full"), strings.NewReplacer("A", "1", "B", "2")} {
		table := stages.Replace("phase,epoch,val_loss\nA,1,0.9\nA,2,0.75\nB,3,0.5\nB,4,0.25\nB,5,0.3\n")
		expect(t, rank(t, files{"log.csv": []byte(table)}.with(numbered("e%d.pt", 1, 5)).load(t), top(4)), "e4.pt=0.25 e5.pt=0.3 e3.pt=0.5 e2.pt=0.75")
	}
}

func TestPhasesThatTakeTurnsStayApart(t *testing.T) {
	table := "phase,step,loss\nfit,1,0.9\nfit,2,0.8\nprobe,3,0.5\nfit,4,0.7\nprobe,5,0.6\n"
	if tags := rank(t, files{"log.csv": []byte(table)}.load(t)).Trainings[0].Sources; len(tags) != 2 {
		t.Errorf("got %d series", len(tags))
	}
}

func TestABareNumberThatCountsTheLoggedFoldsIsTheFold(t *testing.T) {
	table := "fold,epoch,val_loss\n"
	for fold, loss := range []float64{0.5, 0.25, 0.375} {
		table += fmt.Sprintf("%[1]d,0,0.9\n%[1]d,1,0.8\n%[1]d,2,0.7\n%[1]d,3,%[2]v\n", fold+1, loss)
	}
	expect(t, rank(t, files{"log.csv": []byte(table)}.with(numbered("model_%d.bin", 0, 2)).load(t), top(1)), "model_1.bin=0.25 model_2.bin=0.375 model_0.bin=0.5")
}

func TestWhetherTheBestIsAlsoTheLastShowsItsMetric(t *testing.T) {
	for _, c := range []struct {
		rows string
		last uint64
		want string
	}{
		{"1,0.9,0.5\n2,0.5,0.75\n3,0.25,0.625\n", 2, "best.pt=0.75"},
		{"1,0.9,0.5\n2,0.25,0.625\n3,0.5,0.75\n", 1, "best.pt=0.75"},
	} {
		run := files{"log.csv": []byte("epoch,val_loss,val_acc\n" + c.rows), "best.pt": synth.Torch(synth.StateDict(1, 2, 2)), "last.pt": synth.Torch(synth.StateDict(c.last, 2, 2))}
		expectLeader(t, rank(t, run.load(t)), c.want, true)
	}
}

func TestALogGoesToTheFileThatSharesMoreOfItsName(t *testing.T) {
	run := files{"bio.log": []byte(printed(0.9, 0.5)), "bio_norm.log": []byte(printed(0.9, 0.25)), "other.log": []byte(printed(0.9, 0.75))}
	expect(t, rank(t, run.with("best_bio_x.pt best_bio_norm_x.pt").load(t)), "best_bio_norm_x.pt=0.25 best_bio_x.pt=0.5")
}

func TestAClosingSaveOfTheSameSizeIsOfTheSameModel(t *testing.T) {
	const log = "2026-05-01 12:00:00 epoch 1 val_loss 0.5\n2026-05-01 12:01:00 epoch 2 val_loss 0.25\n2026-05-01 12:02:00 epoch 3 val_loss 0.75\n"
	for closing, want := range map[string]string{"same size": "weights.h5=0.25", "another size": "weights.h5=0.25 dogs.h5=0.75"} {
		run := files{"train.log": []byte(log), "weights.h5": []byte("some size"), "dogs.h5": []byte(closing)}
		expect(t, rank(t, run.written(t, "- weights.h5 dogs.h5+train.log"), top(1)), want)
	}
}

func TestABareFoldMayStandBeforeTheEpoch(t *testing.T) {
	var log, names string
	for fold, loss := range []float64{0.5, 0.25, 0.375} {
		log += fmt.Sprintf("Fold %d/3\n", fold+1) + printed(0.9, 0.8, loss, 0.7)
		names += numbered(fmt.Sprintf("model_%d_%%d.pth", fold), 0, 3)
	}
	expect(t, rank(t, files{"train.log": []byte(log)}.with(names).load(t), top(1)), "model_1_2.pth=0.25 model_2_2.pth=0.375 model_0_2.pth=0.5")
}

func TestNamesCountOnOverBothPartsOfALogThatStartsAgain(t *testing.T) {
	for _, c := range []struct {
		before, after float64
		want, says    string
	}{
		{0.5, 0.25, "epoch_7.pt=0.25", "is epoch 2 of the log (its epoch − 5):"},
		{0.25, 0.5, "epoch_2.pt=0.25", "is epoch 2 of the log:"},
	} {
		log := printed(0.9, c.before, 0.8, 0.7, 0.75) + printed(0.6, c.after, 0.65)
		r := rank(t, files{"train.log": []byte(log)}.with(numbered("epoch_%d.pt", 1, 8)).load(t), top(1))
		expectLeader(t, r, c.want, true)
		expect(t, r, c.want, c.says)
	}
}
