package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/prune"
)

// finishedRun has checkpoint-100 to checkpoint-600, of which the second is the best.
func finishedRun(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "runs/events.out.tfevents.1", synth.NewEvents(1).Curve("eval/loss", 100, 100, 9, 2, 5, 6, 7, 8).Data)
	for step := 100; step <= 600; step += 100 {
		for _, base := range []string{"pytorch_model.bin", "optimizer.pt"} {
			name := write(t, dir, fmt.Sprintf("checkpoint-%d/%s", step, base), fmt.Append(nil, base, step))
			testkit.Must(t, os.Chtimes(name, time.Time{}, time.Unix(1e9, 0)))
		}
	}
	return dir
}

func entriesIn(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testkit.Must(t, err)
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), engine.RecordPrefix) {
			names = append(names, strings.TrimPrefix(entry.Name(), "checkpoint-"))
		}
	}
	return strings.Join(names, " ")
}

func TestPruneDeletesOnlyWhenToldAndLeavesARecord(t *testing.T) {
	dir := finishedRun(t)
	ranking, _ := podium(t, exitDone, "best", dir)
	out, log := podium(t, exitDone, "prune", dir, "--top", "1")
	if holds(t, out+log, "delete  checkpoint-100", "the newest of its training", "4 checkpoints would free 140 B"); entriesIn(t, dir) != "100 200 300 400 500 600 runs" {
		t.Fatalf("left %s", entriesIn(t, dir))
	}
	write(t, dir, "checkpoint-300/.git/HEAD", nil)
	if podium(t, exitDone, "prune", dir, "--top", "1", "--delete"); entriesIn(t, dir) != "200 300 600 runs" || entriesIn(t, filepath.Join(dir, "checkpoint-300")) != ".git" {
		t.Errorf("left %s", entriesIn(t, dir))
	}
	records, _ := filepath.Glob(filepath.Join(dir, engine.RecordPrefix+"*"))
	text, err := os.ReadFile(records[0])
	var record prune.Plan
	if testkit.Must(t, errors.Join(err, json.Unmarshal(text, &record))); len(record.Delete) != 4 || len(record.Delete[0].Files) != 2 {
		t.Errorf("recorded %s", text)
	}
	if after, notes := podium(t, exitDone, "best", dir); after != ranking || notes != "" {
		t.Errorf("the best was %s and is %s%s", ranking, after, notes)
	}
}

func TestPruneKeepsLinksAndWhatTheyLeadTo(t *testing.T) {
	dir, elsewhere, other := finishedRun(t), t.TempDir(), t.TempDir()
	testkit.Must(t, errors.Join(
		os.Symlink("checkpoint-100", filepath.Join(dir, "deployed")),
		os.Symlink(filepath.Join(dir, "checkpoint-300/optimizer.pt"), filepath.Join(other, "shortcut")),
		os.Rename(filepath.Join(dir, "checkpoint-400"), filepath.Join(elsewhere, "moved")),
		os.Symlink(filepath.Join(elsewhere, "moved"), filepath.Join(dir, "checkpoint-400"))))
	podium(t, exitDone, "prune", dir, other, "--top", "1", "--delete")
	if got := entriesIn(t, dir) + "; " + entriesIn(t, filepath.Join(elsewhere, "moved")); got != "100 200 300 400 600 deployed runs; optimizer.pt pytorch_model.bin" {
		t.Errorf("left %s", got)
	}
}

func TestPruneLeavesAnArchiveAlone(t *testing.T) {
	dir := t.TempDir()
	tool(t, finishedRun(t), "tar", "-cf", filepath.Join(dir, "run.tar"), ".")
	out, log := podium(t, exitDone, "prune", dir, "--top", "1", "--delete")
	holds(t, out+log, "inside an archive", "nothing to delete")
	_, log = podium(t, exitNothing, "best", dir)
	holds(t, log, "run.tar/checkpoint-200 is inside an archive")
}

func TestACheckpointThatChangedAfterThePlanStaysWhole(t *testing.T) {
	dir := finishedRun(t)
	folders, err := disk.Folders([]string{dir})
	w := engine.New(engine.Config{})
	testkit.Must(t, errors.Join(err, w.Add(t.Context(), folders...)))
	result, err := w.Rank(t.Context(), engine.NewQuery())
	testkit.Must(t, err)
	plan, err := prune.New(t.Context(), result, prune.Options{})
	testkit.Must(t, err)
	write(t, dir, "checkpoint-500/optimizer.pt", []byte("optimizer.pt501"))
	testkit.Must(t, errors.Join(os.Rename(filepath.Join(dir, "checkpoint-100"), filepath.Join(dir, "moved")), os.Symlink("moved", filepath.Join(dir, "checkpoint-100"))))
	for _, c := range plan.Delete {
		_, changed := errors.AsType[*engine.ChangedError](disk.Delete(t.Context(), w, c))
		if left, _ := fs.Glob(os.DirFS(dir), c.Path+"/*"); !changed || len(left) != 2 {
			t.Errorf("%s: left %v", c.Path, left)
		}
	}
	if len(plan.Delete) != 2 {
		t.Errorf("planned %v", plan.Delete)
	}
}

func unclearRun(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "log.csv", []byte("epoch,val_loss\n0,5\n1,4\n2,1\n3,3\n4,2\n5,6\n6,7\n7,8\n"))
	for epoch := 2; epoch <= 5; epoch++ {
		write(t, dir, fmt.Sprintf("epoch_%d.pt", epoch), fmt.Append(nil, epoch))
	}
	return dir
}

func TestAGuessIsNeitherPrintedNorPruned(t *testing.T) {
	dir := unclearRun(t)
	for _, args := range [][]string{{"best", dir}, {"prune", dir, "--top", "1", "--delete"}} {
		if out, _ := podium(t, exitGuess, args...); out != "" || entriesIn(t, dir) != "epoch_2.pt epoch_3.pt epoch_4.pt epoch_5.pt log.csv" {
			t.Errorf("%s printed %q and left %s", args[0], out, entriesIn(t, dir))
		}
	}
	out, _ := podium(t, exitDone, "best", dir, "--allow-guess")
	holds(t, out, filepath.Join(dir, "epoch_"))
	if out, _ := podium(t, exitDone, "best", dir, "--unit", "epoch", "--offset", "-1"); out != filepath.Join(dir, "epoch_3.pt")+"\n" {
		t.Errorf("with a correction: printed %q", out)
	}
}

func TestPruneKeepsACheckpointWithAUsersFileAndNamesWhatGoes(t *testing.T) {
	dir := finishedRun(t)
	for _, name := range []string{"checkpoint-300/NOTES.md", "checkpoint-400/export/model.onnx"} {
		testkit.Must(t, os.Chtimes(write(t, dir, name, []byte("mine")), time.Time{}, time.Unix(1e9, 0)))
	}
	// Resume state that only some have is the trainer's all the same.
	testkit.Must(t, os.Remove(filepath.Join(dir, "checkpoint-600/optimizer.pt")))
	out, _ := podium(t, exitDone, "prune", dir, "--top", "1", "--delete")
	holds(t, out, "the others do not: NOTES.md", "the others do not: export/model.onnx", "named optimizer.pt, pytorch_model.bin.")
	if got := entriesIn(t, dir); got != "200 300 400 600 runs" {
		t.Errorf("left %s", got)
	}
}
