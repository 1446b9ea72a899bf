package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

func absent(t *testing.T, name string) {
	t.Helper()
	if _, err := os.Stat(name); err == nil {
		t.Errorf("%s was written", name)
	}
}

func TestSettingsWithACredentialAreLeftOut(t *testing.T) {
	dir, out := finishedRun(t), t.TempDir()
	write(t, dir, "config.yaml", []byte("lr: 0.1\napi_key: abc\n"))
	write(t, dir, "checkpoint-200/training_args.bin", synth.Torch(synth.Dict{"hub_token", "abc"}))
	write(t, dir, "checkpoint-200/tokenizer_config.json", []byte(`{"eos_token": "</s>"}`))
	_, log := podium(t, exitDone, "copy", dir, "-o", out, "--top", "1")
	holds(t, log, "config.yaml is left out: its settings hold a password", "training_args.bin is left out: its settings hold a password")
	absent(t, filepath.Join(out, "config.yaml"))
	absent(t, filepath.Join(out, "checkpoint-200", "training_args.bin"))
	_, err := os.Stat(filepath.Join(out, "checkpoint-200", "tokenizer_config.json"))
	testkit.Must(t, err)
}

func TestACopyOntoItselfIsRefused(t *testing.T) {
	t.Chdir(smallRun(t))
	for _, paths := range [][]string{{"."}, {"step_1.pt", "events.out.tfevents.1"}} {
		_, log := podium(t, exitUsage, append([]string{"copy", "-o", "."}, paths...)...)
		holds(t, log, "choose another folder")
	}
	absent(t, "manifest.json")
	podium(t, exitDone, "copy", "-o", "best")
}

func TestBestPrintsOnePathOfAManifest(t *testing.T) {
	t.Chdir(smallRun(t))
	text, _ := podium(t, exitDone, "rank", "--json")
	if out, _ := podium(t, exitDone, "best", "--manifest", write(t, t.TempDir(), "m.json", []byte(text))); strings.TrimSpace(out) != "step_1.pt" {
		t.Errorf("printed %q", out)
	}
}

func TestAMeanOfSafetensorsIsNotWrittenUnderAnotherExtension(t *testing.T) {
	dir, out := t.TempDir(), filepath.Join(t.TempDir(), "mean.bin")
	write(t, dir, "step_1.safetensors", synth.Safetensors("F32", 4, []byte{0, 0, 0, 64}))
	write(t, dir, "step_2.safetensors", synth.Safetensors("F32", 4, []byte{0, 0, 0, 65}))
	_, log := podium(t, exitUsage, "average", dir, "--last", "2", "-o", out)
	holds(t, log, "ends in .safetensors")
	absent(t, out)
}

func TestWeightsOfAnotherRunWithTheSamePathsAndSizesAreRefused(t *testing.T) {
	ours, theirs := smallRun(t), t.TempDir()
	weights := bytes.Repeat([]byte("w"), 1<<20)
	write(t, ours, "step_1.pt", weights)
	text, _ := podium(t, exitDone, "rank", ours, "--top", "1", "--json")
	// The value was worked out from the schema's description.
	holds(t, text, `"spot_check": "0d50c555"`)
	listing := write(t, t.TempDir(), "m.json", []byte(text))
	write(t, theirs, "step_1.pt", weights)
	podium(t, exitDone, "best", theirs, "--manifest", listing)

	weights[(len(weights)-4096)*3/7] = 'x'
	write(t, theirs, "step_1.pt", weights)
	_, log := podium(t, exitNothing, "best", theirs, "--manifest", listing)
	holds(t, log, "other contents, as if of another run")
	podium(t, exitNothing, "zip", theirs, "--manifest", listing, "-o", filepath.Join(t.TempDir(), "a.zip"))
}

func TestMegatronsTrackerNamesTheBestIterationThatIsHandedOver(t *testing.T) {
	const tracker = "checkpoints/latest_checkpointed_iteration.txt"
	run, out := corpus+"megatron/run", t.TempDir()
	best, _ := podium(t, exitDone, "best", run)
	_, digits, _ := strings.Cut(strings.TrimSpace(best), "iter_")
	want := strings.TrimLeft(digits, "0")
	_, log := podium(t, exitDone, "zip", run, "-o", filepath.Join(out, "a.zip"))
	holds(t, log, "loads iteration "+want)
	podium(t, exitDone, "copy", run, "-o", out)
	zipped, copied, own := tool(t, out, unzip, "-p", "a.zip", tracker), tool(t, out, "cat", tracker), tool(t, run, "cat", tracker)
	if zipped != want || copied != want || strings.TrimSpace(own) == want {
		t.Errorf("the zip names %s, the copy %s and the run %s; the best is %s", zipped, copied, own, want)
	}
}

func TestOnlyTheOwnPathOfACheckpointShowsAHost(t *testing.T) {
	dir := t.TempDir()
	for name, loss := range map[string]float64{"Jan02_10-00-00_gpu17.corp": 1, "Jan03_10-00-00_gpu17.corp": 2} {
		write(t, dir, name+"/events.out.tfevents.1.gpu17.corp", synth.NewEvents(1).Curve("val_loss", 1, 1, loss, 3).Data)
		write(t, dir, name+"/step_1.pt", []byte(name))
	}
	text, _ := podium(t, exitDone, "rank", dir, "--json", "--run", "Jan02_10-00-00_gpu17.corp")
	holds(t, text, `"path": "Jan02_10-00-00_gpu17.corp/step_1.pt"`, `"run": "Jan02_10-00-00_*"`)
	if strings.Contains(strings.ReplaceAll(text, "gpu17.corp/step_1.pt", ""), "gpu17") {
		t.Errorf("the host shows in:\n%s", text)
	}
}

func TestALinkThatLeadsNowhereIsLeftOutOrBreaksItsCheckpoint(t *testing.T) {
	dir, out := finishedRun(t), t.TempDir()
	for _, name := range []string{"checkpoint-200/pytorch_model.bin", "checkpoint-300/tokenizer.json", "step_700.pt"} {
		testkit.Must(t, os.RemoveAll(filepath.Join(dir, name)))
		testkit.Must(t, os.Symlink("nowhere", filepath.Join(dir, name)))
	}
	table, log := podium(t, exitDone, "copy", dir, "-o", out, "--top", "1")
	holds(t, table, "checkpoint-200: broken: pytorch_model.bin is a link to a file that does not exist")
	holds(t, log, "checkpoint-300/tokenizer.json is left out: it is a link to a file that does not exist")
	if got := entriesIn(t, filepath.Join(out, "checkpoint-300")); got != "optimizer.pt pytorch_model.bin" {
		t.Errorf("copied %s", got)
	}
}

func TestAHandOverRanksAsItsManifestThoughOneFileHoldsAScore(t *testing.T) {
	dir, out := smallRun(t), t.TempDir()
	write(t, dir, "step_2.pt", synth.Torch(synth.Dict{"model", synth.StateDict(1, 1, 2), "val_loss", 2.0}))
	podium(t, exitDone, "copy", dir, "-o", out)
	if best, _ := podium(t, exitDone, "best", out); filepath.Base(best) != "step_1.pt\n" {
		t.Errorf("the best of the copy is %s", best)
	}
	// With a further checkpoint, the folder is no longer what the manifest describes.
	write(t, out, "step_3.pt", synth.Torch(synth.Dict{"model", synth.StateDict(2, 1, 2), "val_loss", 0.5}))
	best, log := podium(t, exitDone, "best", out)
	holds(t, best+log, "step_3.pt", "was not applied")
}
