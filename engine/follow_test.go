package engine_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
)

func refresh(t *testing.T, w *engine.Workspace) bool {
	t.Helper()
	changed, err := w.Refresh(t.Context())
	testkit.Must(t, err)
	return changed
}

// table has a loss of 1000 less the step, at each step up to last.
func table(last int) []byte {
	text := []byte("step,val_loss\n")
	for step := 1; step <= last; step++ {
		text = fmt.Appendf(text, "%d,%d\n", step, 1000-step)
	}
	return text
}

func TestAFileOverwrittenBeforeItWasFirstSeenCanBePackedAfterARefresh(t *testing.T) {
	run := files{"metrics.csv": table(200)}
	for step := 1; step <= 200; step++ {
		run.with(fmt.Sprintf("checkpoint-%d/model.safetensors checkpoint-%[1]d/spiece.vocab", step))
	}
	tree := run.tree()
	w := load(t, engine.Folder{Name: "run", FS: tree})
	time.Sleep(2 * time.Millisecond)
	tree["checkpoint-57/spiece.vocab"] = &fstest.MapFile{Data: []byte("anew"), ModTime: time.Now()}
	// Long enough for the file to have settled.
	time.Sleep(2100 * time.Millisecond)
	tick := ticking("/1/checkpoint-57", true)
	rank(t, w, tick)
	if !refresh(t, w) || refresh(t, w) {
		t.Error("the change is not reported exactly once")
	}
	if got := unzipped(t, rank(t, w, tick))["checkpoint-57/spiece.vocab"]; got != "anew" {
		t.Errorf("packed %q", got)
	}
}

func TestALogThatIsReadAgainCountsOnceAgainstTheLimit(t *testing.T) {
	tree := files{"metrics.csv": table(55)}.tree()
	w := engine.New(engine.Config{MaxPoints: 100})
	testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "run", FS: tree}))
	tree["metrics.csv"].Data = table(60)
	refresh(t, w)
	if _, points := w.Counts(); points != 60 {
		t.Errorf("there are %d points", points)
	}
	// Both readings are in memory for a moment.
	tree["metrics.csv"].Data = table(90)
	if _, err := w.Refresh(t.Context()); !errors.Is(err, engine.ErrNoRoomForBoth) {
		t.Errorf("got %v", err)
	}
}

// locked refuses to open the names with an ending, while that is set.
type locked struct {
	fstest.MapFS
	ending *string
}

func (l locked) Open(name string) (fs.File, error) {
	if *l.ending != "" && strings.HasSuffix(name, *l.ending) {
		return nil, fs.ErrPermission
	}
	return l.MapFS.Open(name)
}

func TestACheckpointThatCouldNotBeOpenedIsLookedIntoLater(t *testing.T) {
	run := goodRun()
	run["ckpt/step_20.pt"] = []byte("PK\x03\x04" + strings.Repeat("cut off ", 20))
	folder := locked{run.tree(), new("step_20.pt")}
	w := load(t, engine.Folder{Name: "run", FS: folder})
	expect(t, rank(t, w), goodRanking)
	if refresh(t, w) {
		t.Error("a file that stays locked is a change")
	}
	*folder.ending = ""
	refresh(t, w)
	expect(t, rank(t, w), "ckpt/step_30.pt=0.375 ckpt/step_10.pt=0.5 ckpt/step_40.pt=0.75")
}

func TestEveryChangedLogOfAChosenRunIsNamed(t *testing.T) {
	dir := "mlruns/0/" + strings.Repeat("a", 32)
	run := files{dir + "/meta.yaml": []byte("lifecycle_stage: active\n"), dir + "/metrics/val_loss": []byte("1000 0.5 10\n2000 0.25 20\n")}
	for i := range 30 {
		run[fmt.Sprintf("%s/metrics/norm%02d", dir, i)] = []byte("1000 1 10\n2000 2 20\n")
	}
	tree := run.with(dir + "/artifacts/step_10.pt " + dir + "/artifacts/step_20.pt").tree()
	r := rank(t, load(t, engine.Folder{Name: "run", FS: tree}))
	for name, f := range tree {
		if strings.Contains(name, "/metrics/") {
			f.Data = append(f.Data, "3000 1 30\n"...)
		}
	}
	if got := r.ChangedLogs(t.Context()); len(got) != 31 || got[0] != dir+"/metrics/norm00" {
		t.Errorf("got %v", got)
	}
}

// Only the race detector sees this fail.
func TestABundleIsReadWhileItsWorkspaceIsInUse(t *testing.T) {
	w := goodRun().load(t)
	bundle, err := archive.NewBundle(t.Context(), rank(t, w))
	testkit.Must(t, err)
	var reading sync.WaitGroup
	reading.Go(func() { err = bundle.Checksum(t.Context()) })
	w.Seed()
	refresh(t, w)
	reading.Wait()
	testkit.Must(t, err)
	if left, err := archive.Unchecksummed(t.Context(), rank(t, w), 1<<20); left != nil || err != nil {
		t.Errorf("the checksums were not kept: %v", err)
	}
}
