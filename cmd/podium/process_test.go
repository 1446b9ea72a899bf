//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/series"
)

// TestMain lets the test binary stand in for podium, so that it can be run as a process.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_PODIUM") != "" {
		main()
	}
	os.Exit(m.Run())
}

// process is killed if it hangs, or asks for more than a gigabyte.
func process(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -d 1000000 && exec "$0" "$@"`, os.Args[0]}, args...)...)
	cmd.Env = append(os.Environ(), "RUN_AS_PODIUM=1")
	return cmd
}

func TestInputPastALimitIsRefusedUnderACapOnMemoryAndTime(t *testing.T) {
	manyTags, manyColumns := synth.NewEvents(1), []byte(`{"step":1,"loss":1}`+"\n")
	for i := range series.MaxTags + 1 {
		manyTags.Scalar(fmt.Sprint(i), 1, 1)
		manyColumns = fmt.Appendf(manyColumns, `{"step":1,"t%d":1}`+"\n", i)
	}
	for _, c := range []struct {
		name, says string
		content    []byte
		size       int64
	}{
		{"tfevents", "more than 200000 tags", manyTags.Data, 0},
		{"log.jsonl", "more than 200000 tags", manyColumns, 0},
		{"tfevents", "cut off in the record at byte 0", synth.Header(1 << 40), 3 << 30},
		{"tfevents", "not a valid event", synth.Header(2 << 30), 2<<30 + 16},
		{"tfevents", "more than 64 MiB of values", synth.NewEvents(1).Summary(1, bytes.Repeat(synth.Simple(strings.Repeat("a", 900), 1), 80_000)).Data, 0},
		{"trainer_state.json", "larger than 256 MiB", []byte("{"), 3 << 30},
		{"log.csv", "line longer than 16 MiB", append([]byte("step,loss\n1,2\n2,3\n"), bytes.Repeat([]byte("9"), 17<<20)...), 0},
	} {
		dir := smallRun(t)
		name := write(t, dir, "odd/"+c.name, c.content)
		testkit.Must(t, os.Truncate(name, max(c.size, int64(len(c.content)))))
		out, err := process(t, "rank", dir).CombinedOutput()
		testkit.Must(t, err)
		holds(t, string(out), "1     step_1.pt", "odd/"+c.name, c.says)
	}
}

func TestFiveGigabytesOfImagesTakeLittleMemory(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "tfevents"))
	testkit.Must(t, err)
	// Only the start of each image's record is written; the rest is a hole.
	image, offset := new(synth.Events).Summary(1, synth.Image("image", make([]byte, 5<<20))).Data, int64(0)
	for step := range int64(1000) {
		scalar := new(synth.Events).Scalar("loss", step, 1).Data
		_, err := file.WriteAt(append(scalar, image[:100]...), offset)
		testkit.Must(t, err)
		offset += int64(len(scalar) + len(image))
	}
	testkit.Must(t, file.Truncate(offset))
	testkit.Must(t, file.Close())
	out, err := process(t, "scalars", file.Name()).CombinedOutput()
	if lines := bytes.Count(out, []byte("\n")); err != nil || lines != 1001 {
		t.Errorf("got %d lines, error %v", lines, err)
	}
}

func TestAClosedPipeEndsItQuietly(t *testing.T) {
	cmd := process(t, "scalars", corpus+"megatron/run", "--format", "json")
	var log bytes.Buffer
	cmd.Stderr = &log
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	testkit.Must(t, out.Close())
	if err := cmd.Wait(); log.Len() > 0 || err != nil && cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE {
		t.Errorf("got %v and %q", err, log.String())
	}
}

func TestWatchPrintsANewLeaderAndStopsOnInterrupt(t *testing.T) {
	dir := smallRun(t)
	cmd := process(t, "rank", dir, "--watch", "--top", "1")
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	lines := bufio.NewScanner(out)
	waitFor := func(start string) {
		for !strings.HasPrefix(lines.Text(), start) {
			if !lines.Scan() {
				t.Fatalf("it ended before printing %q", start)
			}
		}
	}
	waitFor("1     step_1.pt")
	write(t, dir, "events.out.tfevents.2", synth.NewEvents(9).Scalar("val_loss", 3, 0.5).Data)
	write(t, dir, "step_3.pt", []byte("third"))
	waitFor("1     step_3.pt")
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ended with %v", err)
	}
}

func TestAHangUpEndsItLikeAnInterrupt(t *testing.T) {
	dir := smallRun(t)
	testkit.Must(t, os.Truncate(filepath.Join(dir, "step_1.pt"), 1<<20))
	cmd := process(t, "zip", dir, "-o", "-")
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	// The pipe is full and unread, so the signal comes in the middle of the writing.
	_, err = out.Read(make([]byte, 1))
	testkit.Must(t, errors.Join(err, cmd.Process.Signal(syscall.SIGHUP)))
	_, err = io.Copy(io.Discard, out)
	testkit.Must(t, err)
	if _ = cmd.Wait(); !cmd.ProcessState.Exited() {
		t.Errorf("it had no chance to clean up: %v", cmd.ProcessState)
	}
}
