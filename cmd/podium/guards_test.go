package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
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
	must(t, err)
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
