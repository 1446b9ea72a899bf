package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

// threeRuns has the best point of its second run at epoch 3, and of the others at epoch 2.
func threeRuns(dirs string) files {
	run := files{}
	for i, dir := range strings.Fields(dirs) {
		run[dir+"/train.log"] = []byte(printed([][]float64{{0.9, 0.5, 0.7}, {0.9, 0.8, 0.25}, {0.9, 0.375, 0.7}}[i]...))
		run.with(numbered(dir+"/epoch_%d.pt", 1, 3))
	}
	return run
}

func TestRunsThatAreJudgedOnDataOfTheirOwnDoNotCompete(t *testing.T) {
	for _, dirs := range []string{
		"Session1 Session2 Session3", "sub-01 sub-02 sub-03", "test_subject_S1 test_subject_S2 test_subject_S3", "loso_0 loso_1 loso_2",
		"holdout_NYU holdout_Pitt holdout_UCLA", "leave_out_1 leave_out_2 leave_out_3", "target_photo target_sketch target_art_painting", "site_NYU site_UCLA site_Yale",
	} {
		names := strings.Fields(dirs)
		expect(t, rank(t, threeRuns(dirs).load(t), top(1)), fmt.Sprintf("%s/epoch_3.pt=0.25 %s/epoch_2.pt=0.375 %s/epoch_2.pt=0.5", names[1], names[2], names[0]))
	}
}

func TestAWordForDataMakesNoFoldsUnlessRunsDifferByIt(t *testing.T) {
	for _, dirs := range []string{"test_1 test_2 test_3", "site1_adam site1_sgd base", "test_baseline test_augment test_dropout", "target_a target_b final"} {
		expect(t, rank(t, threeRuns(dirs).load(t), top(1)), strings.Fields(dirs)[1]+"/epoch_3.pt=0.25")
	}
}

func TestTheSessionsOfOneTrainingAreNoFolds(t *testing.T) {
	run := files{}
	for session, loss := range []float64{0.5, 0.25, 0.375} {
		dir, first := fmt.Sprint("session", session+1), 3*session+1
		run[dir+"/train.log"] = fmt.Appendf(nil, "Epoch %d val_loss 0.9\nEpoch %d val_loss %v\nEpoch %d val_loss 0.8\n", first, first+1, loss, first+2)
		run.with(numbered(dir+"/epoch_%d.pt", first, first+2))
	}
	expect(t, rank(t, run.load(t), top(1)), "session2/epoch_5.pt=0.25")
}

func TestOneLogHoldsATrainingForEachSubject(t *testing.T) {
	table, headed, prefixed := "subject,epoch,val_loss\n", "", ""
	for i, losses := range [][]float64{{0.9, 0.5, 0.7}, {0.9, 0.8, 0.25}} {
		headed += fmt.Sprintf("== Test subject %d ==\n%s", i+1, printed(losses...))
		for epoch, loss := range losses {
			table += fmt.Sprintf("%d,%d,%v\n", i+1, epoch+1, loss)
			prefixed += fmt.Sprintf("Subject %d | Epoch %d | val_loss %.4f\n", i+1, epoch+1, loss)
		}
	}
	for name, log := range map[string]string{"results.csv": table, "headed.log": headed, "prefixed.log": prefixed} {
		run := files{name: []byte(log)}.with(numbered("sub1_ep%d.pt", 1, 3) + numbered("sub2_ep%d.pt", 1, 3))
		expect(t, rank(t, run.load(t), top(1)), "sub2_ep3.pt=0.25 sub1_ep2.pt=0.5")
	}
}

func TestSubjectsThatEachEpochIsEvaluatedOnAreNoFolds(t *testing.T) {
	table, console := "epoch,subject,val_loss\n", ""
	for epoch, loss := range []float64{0.75, 0.25, 0.5} {
		for subject, shift := range []float64{-0.125, 0.125} {
			table += fmt.Sprintf("%d,%d,%v\n", epoch+1, subject+1, loss+shift)
			console += fmt.Sprintf("Epoch %d subject %d val_loss %.4f\n", epoch+1, subject+1, loss+shift)
		}
	}
	for name, log := range map[string]string{"results.csv": table, "train.log": console} {
		expect(t, rank(t, files{name: []byte(log)}.with(numbered("epoch_%d.pt", 1, 3)).load(t), top(1)), "epoch_2.pt=0.25")
	}
}

func TestANumberAfterAnSMayCountTheFoldsOfASummary(t *testing.T) {
	run := files{"summary.csv": []byte(",folds,val_auc\n0,0,0.5\n1,1,0.75\n2,2,0.625\n")}.with(numbered("s_%d_checkpoint.pt", 0, 2))
	expect(t, rank(t, run.load(t), top(1)), "s_1_checkpoint.pt=0.75 s_2_checkpoint.pt=0.625 s_0_checkpoint.pt=0.5")
}
