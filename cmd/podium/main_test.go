package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

const corpus = "../../testdata/corpus/"

// podium runs a command, checks its exit code, and returns what it printed.
func podium(t *testing.T, code int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	if got := run(t.Context(), args, &out, &log); got != code {
		t.Errorf("%q: exit %d, want %d\n%s", args, got, code, log.String())
	}
	return out.String(), log.String()
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	name = filepath.Join(dir, name)
	testkit.Must(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666)))
	return name
}

// smallRun has step_1.pt, which is the best, and step_2.pt.
func smallRun(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "events.out.tfevents.1", synth.NewEvents(1).Curve("val_loss", 1, 1, 1, 2).Data)
	write(t, dir, "step_1.pt", []byte("first"))
	write(t, dir, "step_2.pt", []byte("second"))
	return dir
}

// tool runs another program in a folder.
func tool(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

var unzip = cmp.Or(os.Getenv("UNZIP_PROGRAM"), "unzip")

func TestResultsGoToStdoutAndNotesToStderr(t *testing.T) {
	out, log := podium(t, exitDone, "rank", corpus+"hf-sparse-eval/run", "--top", "1")
	holds(t, out, "Lowest eval/loss", "1     checkpoint-540  540   0.608667", "checkpoint-270: eval/loss was not logged at step 270")
	holds(t, log, "Step 60 has the best")

	out, _ = podium(t, exitDone, "rank", corpus+"rvc/run/weights", corpus+"rvc/run/logs", "--json", "--run", `logs\aria\`)
	var manifest struct{ Checkpoints []struct{ Path, Run string } }
	if testkit.Must(t, json.Unmarshal([]byte(out), &manifest)); fmt.Sprint(manifest.Checkpoints[0], len(manifest.Checkpoints)) != "{weights/aria_e30_s1410.pth logs/aria} 3" {
		t.Errorf("got %v", manifest)
	}
}

func TestExitCodes(t *testing.T) {
	dir := smallRun(t)
	for _, c := range []struct {
		code int
		says string
		args []string
	}{
		{exitNothing, "No logs were found", []string{"rank", t.TempDir()}},
		{exitNothing, "Choose one of: val_loss", []string{"rank", dir, "--metric", "nope"}},
		{exitNothing, "No run lies at or below nope", []string{"rank", dir, "--run", "nope"}},
		{exitNothing, "only logs", []string{"zip", corpus + "rvc/run/logs/aria_v2", "-o", filepath.Join(t.TempDir(), "a.zip")}},
		{exitNothing, "No scalars", []string{"scalars", dir, "--tag", "nope"}},
		{exitUsage, "tfevents: it is not an event file", []string{"rank", write(t, t.TempDir(), "tfevents", []byte("some other kind of file"))}},
		{exitUsage, "no such file", []string{"rank", "nowhere"}},
		{exitUsage, "min or max", []string{"rank", dir, "--mode", "up"}},
		{exitUsage, "output", []string{"zip", dir}},
		{exitUsage, `no command "rnak"; did you mean rank?`, []string{"rnak", "--top", "1"}},
		{exitUsage, `--top takes a whole number, not "many"`, []string{"rank", "--top", "many"}},
		{exitUsage, "unknown flag", []string{"--nope"}},
		{exitUsage, "podium: nowhere.json: no such file", []string{"rank", dir, "--manifest", "nowhere.json"}},
		{exitUsage, "podium: ", []string{"rank", dir, "--number", "5"}},
		{exitUsage, "a constraint is a tag", []string{"rank", dir, "--where", "val_loss<"}},
		{exitUsage, "once for each --metric", []string{"rank", dir, "--metric", "a", "--metric", "b", "--mode", "max"}},
		{exitUsage, "only zip can write", []string{"copy", dir, "-o", "-"}},
		{exitNothing, "Nothing meets val_loss<0.5. val_loss goes from 1 to 2.", []string{"rank", dir, "--where", "val_loss<0.5"}},
		{exitNothing, "No log has the metric nope", []string{"rank", dir, "--where", "nope<0.5"}},
		{exitUsage, "not a Podium manifest", []string{"rank", dir, "--manifest", filepath.Join(dir, "step_1.pt")}},
	} {
		_, log := podium(t, c.code, c.args...)
		holds(t, log, c.says)
	}
}

func TestZipReplacesNothingWithoutForceAndNeverAnInput(t *testing.T) {
	dir, out := smallRun(t), t.TempDir()
	name := write(t, out, "best.zip", []byte("mine"))
	podium(t, exitUsage, "zip", dir, "-o", name)
	podium(t, exitUsage, "zip", dir, "-o", filepath.Join(dir, "step_2.pt"), "--force", "--top", "1")
	holds(t, tool(t, out, "cat", name, filepath.Join(dir, "step_2.pt")), "minesecond")

	podium(t, exitDone, "zip", dir, "-o", name, "--force", "--sha256")
	if left, _ := os.ReadDir(out); len(left) != 1 {
		t.Errorf("left %v", left)
	}
	tool(t, out, unzip, name)
	holds(t, tool(t, out, "shasum", "-a", "256", "-c", "SHA256SUMS"), "step_1.pt: OK", "step_2.pt: OK")
}

func TestAnInterruptedZipLeavesNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	out := t.TempDir()
	code := run(ctx, []string{"zip", smallRun(t), "-o", filepath.Join(out, "a.zip")}, io.Discard, io.Discard)
	if left, _ := os.ReadDir(out); code != exitInterrupted || len(left) > 0 {
		t.Errorf("exit %d, and left %v", code, left)
	}
}

func TestAFileOver4GiBAndThenASmallOne(t *testing.T) {
	dir, name := smallRun(t), filepath.Join(t.TempDir(), "big.zip")
	testkit.Must(t, os.Truncate(filepath.Join(dir, "step_1.pt"), 4<<30+1))
	podium(t, exitDone, "zip", dir, "-o", name)
	holds(t, tool(t, dir, unzip, "-t", name), "No errors detected")
	holds(t, tool(t, dir, unzip, "-l", name), "4294967297")
	holds(t, tool(t, dir, unzip, "-p", name, "step_2.pt"), "second")
}

func TestControlCharactersDoNotReachTheTerminal(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "tfevents\x1b[2J", append(synth.NewEvents(1).Curve("val\x1b]0;loss\a\u202e", 1, 1, 1, 2).Data, 1))
	write(t, dir, "\x1b[31m\u009b_step_1.pt", []byte("weights"))
	out, log := podium(t, exitDone, "rank", dir)
	var data bytes.Buffer
	_, err := plainLines{&data}.Write([]byte("a\x1b\nb\n"))
	if all := out + log + data.String(); err != nil || strings.ContainsAny(all, "\x1b\a\u009b\u202e") || !strings.HasSuffix(all, "\nb\n") {
		t.Errorf("got %q", all)
	}
}

func TestCheckReadsTheOldestFileUnlessTold(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "golden.json")
	write(t, dir, "z/tfevents", synth.NewEvents(10).Curve("lm loss", 1, 1, 9, 8).Data)
	write(t, dir, "a/tfevents", synth.NewEvents(20).Curve("lm loss", 2, 1, 1, 7).Data)
	write(t, dir, "b/tfevents", synth.NewEvents(5).Data)
	podium(t, exitDone, "check", dir, "--golden", file, "--update", "--merge")
	holds(t, tool(t, dir, "cat", file), `"2": 8`, `"3": 7`)
	podium(t, exitDone, "check", dir, "--golden", file, "--merge", "--exact")

	out, log := podium(t, exitNothing, "check", dir, "--golden", file)
	holds(t, out+log, "FAIL  lm loss", "first at step 3", "Read z/tfevents: file 1 of 2")
	out, _ = podium(t, exitNothing, "check", dir, "--golden", file, "--file", "2", "--json")
	holds(t, out, `"passed": false`, `"failing": 2`)
	podium(t, exitUsage, "check", dir, "--golden", filepath.Join(dir, "z/tfevents"), "--update")
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, command := range []string{"rank", "zip", "copy", "average", "scalars", "check"} {
		out, _ := podium(t, exitDone, command, "--help")
		holds(t, out, "Examples:\n  podium "+command)
	}
	out, _ := podium(t, exitDone, "__complete", "rank", "--score", "")
	holds(t, out, "smoothed")
}

func TestARepeatedFlagIsAUnionOrAnError(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "log.csv", []byte("step,loss,acc,lr\n1,0.5,0.25,0.125\n"))
	if out, _ := podium(t, exitDone, "scalars", dir, "--tag", "loss", "--tag", "acc"); strings.Count(out, "\n") != 3 || strings.Contains(out, "lr") {
		t.Errorf("printed %s", out)
	}
	_, log := podium(t, exitUsage, "rank", dir, "--top", "1", "--top", "2")
	holds(t, log, `--top takes one value, and was given "1" and "2"`)
	podium(t, exitDone, "rank", dir, "--top", "1", "--top", "1")
}

func TestAMistakenPathOrRunGetsAHint(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, run := range []string{"sweep/a", "sweep/b"} {
		write(t, run, "tb/events.out.tfevents.1", synth.NewEvents(1).Curve("val_loss", 1, 1, 1, 2).Data)
		write(t, run, "checkpoints/step_1.pt", []byte(run))
		write(t, run, "checkpoints/step_2.pt", []byte(run+"2"))
	}
	_, log := podium(t, exitNothing, "best", "sweep/b/checkpoints")
	holds(t, log, "sweep/b/tb/events.out.tfevents.1 may be its log; if so, give the folder sweep/b.")
	write(t, "sweep/c", "step_1.pt", []byte("1"))
	write(t, "sweep/c", "step_2.pt", []byte("2"))
	if _, log = podium(t, exitNothing, "best", "sweep/c"); strings.Contains(log, "may be its log") {
		t.Errorf("another run's log is suggested: %s", log)
	}
	_, log = podium(t, exitNothing, "best", "sweep", "--run", "sweep/b/tb")
	holds(t, log, "One that does exist is b/tb.")
}
