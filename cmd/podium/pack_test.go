package main

import (
	"archive/zip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

// packed zips to standard output, and returns the members and the notes.
func packed(t *testing.T, args ...string) (members map[string]string, notes string) {
	t.Helper()
	out, notes := podium(t, exitDone, append([]string{"zip", "-o", "-"}, args...)...)
	reader, err := zip.NewReader(strings.NewReader(out), int64(len(out)))
	testkit.Must(t, err)
	members = map[string]string{}
	for _, file := range reader.File {
		member, err := file.Open()
		testkit.Must(t, err)
		data, err := io.ReadAll(member)
		testkit.Must(t, err)
		members[file.Name] = string(data)
	}
	return members, notes
}

func TestPathIsTheCurrentFolderAndAPipeGetsTheSameZip(t *testing.T) {
	t.Chdir(smallRun(t))
	piped, _ := podium(t, exitDone, "zip", "-o", "-")
	podium(t, exitDone, "zip", "-o", "best.zip")
	if written, err := os.ReadFile("best.zip"); err != nil || string(written) != piped {
		t.Errorf("the zips differ: %v", err)
	}
	podium(t, exitDone, "zip", "-o", "best.zip", "--force")
	if members, _ := packed(t); members["best.zip"] != "" {
		t.Error("Podium's own zip was packed")
	}
}

func TestLinkedPartsOfAModelArePackedButNoSecretOrStrayLink(t *testing.T) {
	top := t.TempDir()
	run := filepath.Join(top, "run")
	write(t, run, "log.csv", []byte("step,val_loss\n1,2\n2,1\n"))
	for _, name := range strings.Fields("run/tok/vocab.txt base/vae/diffusion_pytorch_model.safetensors data/patient.jpg home/notes.txt") {
		write(t, top, name, []byte(name))
	}
	for _, dir := range []string{"checkpoint-1", "checkpoint-2"} {
		write(t, run, dir+"/model.safetensors", synth.Safetensors("F32", 4, make([]byte, 4)))
		write(t, run, dir+"/.env", []byte("TOKEN=x"))
		for link, target := range map[string]string{"tokenizer": "../tok", "vae": "../../base/vae", "data": "../../data", "notes.txt": "../../home/notes.txt"} {
			testkit.Must(t, os.Symlink(target, filepath.Join(run, dir, link)))
		}
	}
	members, notes := packed(t, run)
	for _, dir := range []string{"checkpoint-1/", "checkpoint-2/"} {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(members)), func(name string) bool { return !strings.HasPrefix(name, dir) })
		if got := strings.ReplaceAll(strings.Join(names, " "), dir, ""); got != "model.safetensors tokenizer/vocab.txt vae/diffusion_pytorch_model.safetensors" {
			t.Errorf("%s holds %s", dir, got)
		}
		holds(t, notes, dir+".env is left out", dir+"data is left out", dir+"notes.txt is left out")
	}
}

func TestNoQuotationOrFolderAboveIsPassedOn(t *testing.T) {
	top := t.TempDir()
	write(t, top, "home/alice/exp1/log.csv", []byte("step,val_loss\n1,2\n2,1\n3,/home/alice/data.json\n4,3\n"))
	write(t, top, "scratch/alice/exp1/step_1.pt", []byte("first"))
	write(t, top, "scratch/alice/exp1/step_2.pt", []byte("second"))
	members, _ := packed(t, filepath.Join(top, "home/alice/exp1"), filepath.Join(top, "scratch/alice/exp1"))
	fromLogs, _ := podium(t, exitDone, "rank", filepath.Join(top, "home/alice/exp1"), "--json")
	for _, text := range []string{members["manifest.json"], members["report.html"], fromLogs} {
		if holds(t, text, "log.csv: a part of it could not be read"); strings.Contains(text, "alice") {
			t.Errorf("got %s", text)
		}
	}
}

func TestForceNeverReplacesAFileOfTheRun(t *testing.T) {
	dir := smallRun(t)
	last := write(t, dir, "last.safetensors", []byte("the trainer's"))
	_, log := podium(t, exitUsage, "zip", dir, "-o", last, "--force")
	holds(t, log+tool(t, dir, "cat", last), "is never replaced", "the trainer's")
}

func TestACopyFinishesAfterAnInterruptAndListsWhatWasTicked(t *testing.T) {
	dir, out := smallRun(t), t.TempDir()
	write(t, dir, "best.pt", []byte("the trainer's pick"))
	write(t, out, "step_1.pt", nil)
	write(t, out, "ranking.csv", nil)
	ticked := write(t, t.TempDir(), "m.json", []byte(`{"format":1,"metric":"val_loss","checkpoints":[{"path":"step_1.pt"},{"path":"best.pt"}]}`))
	podium(t, exitDone, "copy", dir, "-o", out, "--manifest", ticked)
	holds(t, tool(t, out, "cat", "step_1.pt", "ranking.csv"), "first", ",best.pt,")
}

func TestWeightsOnlySaysWhatRemainsInside(t *testing.T) {
	dir, model := smallRun(t), synth.StateDict(1, 2, 100)
	write(t, dir, "step_1.pt", synth.Torch(synth.Dict{"model", model, "optimizer", synth.Adam(model, 1)}))
	_, notes := packed(t, dir, "--weights-only")
	holds(t, notes, "kB of optimizer state remains", "podium convert")
}

func TestTheFlagsShownForARivalAdoptIt(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "log.csv", []byte("epoch,val_loss\n0,4\n1,3\n2,1\n3,2\n4,5\n"))
	for _, name := range strings.Fields("model_1.pt model_2.pt model_3.pt model_4.pt") {
		write(t, dir, name, []byte(name))
	}
	first, log := podium(t, exitDone, "rank", dir, "--top", "1")
	advice := regexp.MustCompile(`by which (\S+) wins, add: (.*)`).FindStringSubmatch(log)
	if advice == nil || strings.Contains(first, advice[1]) {
		t.Fatalf("got %s%s", first, log)
	}
	flags := strings.Fields(strings.ReplaceAll(advice[2], "'", ""))
	second, _ := podium(t, exitDone, append([]string{"rank", dir, "--top", "1"}, flags...)...)
	if holds(t, first+second, "a guess", "1     "+advice[1]); strings.Contains(second, "a guess") {
		t.Errorf("got %s", second)
	}
}

func TestAFailureComesFirstAndEachReasonOnce(t *testing.T) {
	dir := t.TempDir()
	for _, name := range strings.Fields("step_1.pt step_2.pt step_3.pt tfevents") {
		write(t, dir, name, []byte("not what the name says: "+name))
	}
	var all strings.Builder
	run(t.Context(), []string{"rank", dir}, &all, &all)
	if got := all.String(); !strings.HasPrefix(got, "podium: ") || strings.Count(got, "podium: ") != 1 || !strings.Contains(got, "step_1.pt and 2 more: ") {
		t.Errorf("got %s", got)
	}
}

func TestAPrintedLogShowsALineAndTakesAPattern(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "train.log", []byte("epoch 1 val_loss 0.5\nepoch 2 val_loss 0.25\nepoch 3 val_loss 0.75\n"))
	_, log := podium(t, exitDone, "rank", dir)
	holds(t, log, "train.log, line ", "was read as")
	out, _ := podium(t, exitDone, "scalars", dir, "--pattern", `epoch (?P<step>\d) \S+ (?P<wibble>\S+)`)
	holds(t, out, "wibble,2,0.25")
}

func TestPairsOfFoldersWithTheSameNamesAreNotMixedUp(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "alice", "logs/log.csv", []byte("step,val_loss\n1,2\n2,3\n"))
	write(t, "bob", "logs/log.csv", []byte("step,val_loss\n1,4\n2,1\n"))
	for _, name := range strings.Fields("alice/ckpt/step_1.pt alice/ckpt/step_2.pt bob/ckpt/step_1.pt bob/ckpt/step_2.pt") {
		write(t, ".", name, []byte(name))
	}
	members, notes := packed(t, "alice/logs", "bob/logs", "bob/ckpt", "alice/ckpt", "--top", "1")
	holds(t, members["b/ckpt/step_2.pt"]+notes, "bob/ckpt/step_2.pt", "b/ckpt stands for bob/ckpt.")
	if strings.Contains(members["manifest.json"], "bob") {
		t.Errorf("got %s", members["manifest.json"])
	}
}

func TestTheTableNamesEveryGroupAndWhatHasNoRank(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "log.csv", []byte("step,val_acc,val_acc_ema\n10,0.5,0.75\n20,0.25,0.875\n"))
	for _, name := range strings.Fields("model_10.pt model_20.pt ema_10.pt ema_20.pt export.onnx") {
		write(t, dir, name, []byte("weights of "+name))
	}
	out, _ := podium(t, exitDone, "rank", dir)
	holds(t, out, "[ema]", "[model]", "by val_acc_ema", "Left out\n  export.onnx: ")
}

func TestALoneModelIsPackedButNotForAMetricThatIsNotThere(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "best.pt", synth.Torch(synth.StateDict(1, 1, 4)))
	packed(t, dir)
	if _, log := podium(t, exitNothing, "zip", dir, "-o", "-", "--metric", "val/los"); strings.Contains(log, "packed") {
		t.Errorf("got %s", log)
	}
}

func TestACopyOfAGuessIsStillAGuess(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	write(t, dir, "log.csv", []byte("epoch,val_loss\n0,4\n1,3\n2,1\n3,2\n4,5\n"))
	for _, name := range strings.Fields("model_1.pt model_2.pt model_3.pt model_4.pt") {
		write(t, dir, name, []byte("weights of "+name))
	}
	podium(t, exitDone, "copy", dir, "-o", out)
	podium(t, exitGuess, "best", out)
}

func TestPodiumsOwnZipRanksByItsManifest(t *testing.T) {
	name := filepath.Join(t.TempDir(), "best.zip")
	podium(t, exitDone, "zip", smallRun(t), "-o", name)
	out, _ := podium(t, exitDone, "rank", name)
	holds(t, out, "1     best.zip/step_1.pt", "2     best.zip/step_2.pt")
}
