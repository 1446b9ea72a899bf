package engine_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/series"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

var lfsPointer = []byte("version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 12345\n")

func TestAnOddFileChangesNoRankingAndAloneIsNamed(t *testing.T) {
	noise := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	contents := map[string][]byte{
		"empty": nil, "noise": noise, "zeros": make([]byte, 100_000), "gigabytes": synth.Header(9 << 30), "LFS": lfsPointer,
		"nested": bytes.Repeat([]byte(`{"a":[`), 200_000),
	}
	for kind, content := range contents {
		for _, name := range []string{"events.out.tfevents.200.odd", "run-odd.wandb", "trainer_state.json", "metrics.csv", "metrics.jsonl", "m--1--odd.zip", "manifest.json"} {
			for _, dir := range []string{"", "tb/", "ckpt/"} {
				run := goodRun()
				run[dir+name], run[dir+"._"+eventFile], run["ckpt/._step_20.pt"] = content, noise, noise
				if got := chosen(rank(t, run.load(t))); got != goodRanking {
					t.Errorf("%s as %s%s: chose %s", kind, dir, name, got)
				}
			}
			r := rank(t, load(t, engine.Folder{FS: files{name: content}.tree()}))
			said := fmt.Sprint(r.Problem, r.AllNotes())
			if r.Problem == "" || name != "manifest.json" && (!strings.Contains(said, name) || kind == "LFS" && !strings.Contains(said, "Git LFS")) {
				t.Errorf("%s as %s alone: says %q and %s", kind, name, r.Problem, said)
			}
		}
	}
}

func TestATableOfSomethingElseIsNamedWhereThereIsNoOtherLog(t *testing.T) {
	r := rank(t, files{"history.csv": []byte("name,size\na,2\nb,3\n"), "step_1.pt": []byte("w")}.load(t))
	if !strings.Contains(r.Problem, "history.csv was not read") || !strings.Contains(r.Problem, "not a table") {
		t.Errorf("says %q", r.Problem)
	}
}

func subfolder(t *testing.T, run files, name string) engine.Folder {
	t.Helper()
	tree, err := fs.Sub(run.tree(), name)
	testkit.Must(t, err)
	return engine.Folder{Name: name, FS: tree}
}

func TestASecondFolderAddsToTheFirstInEitherOrder(t *testing.T) {
	for _, order := range [][2]string{{"tb", "ckpt"}, {"ckpt", "tb"}} {
		w := load(t, subfolder(t, goodRun(), order[0]))
		testkit.Must(t, w.Add(t.Context(), subfolder(t, goodRun(), order[1])))
		expect(t, rank(t, w), goodRanking)
	}
}

func TestFoldersOfOneName(t *testing.T) {
	w, pruned := goodRun().load(t), goodRun()
	delete(pruned, "ckpt/step_20.pt")
	testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "run", FS: pruned.tree()}))
	expect(t, rank(t, w, top(1)), "ckpt/step_30.pt=0.375")

	other := files{"tb/" + eventFile + "2": events().Curve("val_loss", 10, 10, 0.125, 1).Data}.with("ckpt/step_10.pt")
	testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "run", FS: other.tree()}))
	expect(t, rank(t, w, top(2)), "run (2)/ckpt/step_10.pt=0.125 run/ckpt/step_30.pt=0.375")
}

func TestARefusedOrCancelledAddLeavesTheWorkspaceAsItWas(t *testing.T) {
	w := engine.New(engine.Config{MaxPoints: 6})
	testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "run", FS: goodRun().tree()}))
	more := engine.Folder{Name: "more", FS: goodRun().tree()}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err, refusal := w.Add(cancelled, more), w.Add(t.Context(), more); !errors.Is(err, context.Canceled) || !errors.As(refusal, new(*engine.TooManyPointsError)) {
		t.Errorf("got %v and %v", err, refusal)
	}
	expect(t, rank(t, w), goodRanking)
}

func TestAFileSplitAmongReadersGivesTheSamePoints(t *testing.T) {
	log := events()
	// The image holds valid records, and spans the place where the file is split.
	decoy := bytes.Repeat(events().Scalar("val_loss", 999, -1).Data, 20_000)
	for step := int64(1); len(log.Data) < 31<<20; step++ {
		log.Summary(step, synth.Image("image", make([]byte, 100_000))).Scalar("val_loss", step, 1)
	}
	log.Summary(1000, synth.Image("image", decoy)).Scalar("val_loss", 1000, 0.5)
	for step := int64(1001); len(log.Data) < 66<<20; step++ {
		log.Summary(step, synth.Image("image", make([]byte, 100_000))).Scalar("val_loss", step, 1)
	}
	run, alone := files{eventFile: log.Data}, engine.New(engine.Config{})
	testkit.Must(t, alone.Add(t.Context(), engine.Folder{FS: run.tree()}))
	if split := exported(t, run.load(t), true); split != exported(t, alone, true) || strings.Contains(split, "=-1") {
		t.Error("the points differ")
	}
}

func TestOneSeriesLoggedTwiceIsExportedOnce(t *testing.T) {
	run := files{eventFile: events().Curve("eval/loss", 1, 1, 0.4375, 0.3125).Data, "log.csv": []byte("step,eval_loss,extra\n1,0.438,1\n2,0.312,2\n")}
	if got := exported(t, run.load(t), true); got != "eval/loss@1=0.4375 eval/loss@2=0.3125 extra@1=1 extra@2=2" {
		t.Errorf("got %s", got)
	}
}

func TestDeclaredMetricsComeFirst(t *testing.T) {
	state := `{"global_step": 2, "best_metric": 0.75, "log_history": [{"step": 1, "eval_loss": 1, "eval_wibble": 0.75}, {"step": 2, "eval_loss": 0.5, "eval_wibble": 0.875}]}`
	goal := synth.NewWandB().Record(synth.Bytes(12, synth.Text(1, "wibble"), synth.Varint(8, 2))).Log("val_loss", "1", "wibble", "3").Log("val_loss", "0.5", "wibble", "2")
	for want, run := range map[string]files{"eval_wibble min": {"trainer_state.json": []byte(state)}, "wibble max": {"a.wandb": goal.Data}} {
		if r := rank(t, run.load(t)); r.Metric+" "+string(r.Mode) != want || r.ModeGuessed {
			t.Errorf("got %s %s, want %s", r.Metric, r.Mode, want)
		}
	}
}

func TestFollowingALiveRun(t *testing.T) {
	log := events()
	for step := range int64(1000) {
		log.Scalar("train_loss", step/100, 1)
	}
	tree := files{eventFile: log.Scalar("val_loss", 10, 0.5).Data}.with("step_10.pt").tree()
	w, m := engine.New(engine.Config{}), &meter{ReadDirFS: tree}
	testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "run", FS: m}))
	look := func(wantChange bool, want string) {
		t.Helper()
		m.read.Store(0)
		changed, err := w.Refresh(t.Context())
		if testkit.Must(t, err); changed != wantChange || m.read.Load() > int64(len(log.Data)/10) {
			t.Errorf("changed: %v, after reading %d bytes", changed, m.read.Load())
		}
		expect(t, rank(t, w, top(1), func(q *engine.Query) { q.Live = true }), want)
	}
	look(false, "step_10.pt=0.5")

	whole := log.Scalar("val_loss", 20, 0.25).Data
	tree[eventFile].Data, tree["step_20.pt"] = whole[:len(whole)-7], &fstest.MapFile{Data: []byte("half")}
	look(true, "step_10.pt=0.5")
	tree[eventFile].Data, tree["step_20.pt"].Data = whole, []byte("half and more")
	look(true, "step_10.pt=0.5")
	look(true, "step_20.pt=0.25")
	look(false, "step_20.pt=0.25")
	if fresh := load(t, engine.Folder{FS: tree}); exported(t, fresh, true) != exported(t, w, true) || len(w.Notes()) > 0 {
		t.Errorf("differs from a fresh load; notes: %q", w.Notes())
	}

	tree["step_20.pt"].ModTime = time.Now()
	look(true, "step_10.pt=0.5")
	delete(tree, "step_20.pt")
	look(true, "step_10.pt=0.5")
}

var writeFixture = flag.Bool("write-fixture", false, "store a snapshot of this release in testdata/stored")

func restore(t *testing.T, data []byte) (*engine.Workspace, error) {
	t.Helper()
	return engine.Restore(t.Context(), engine.Config{}, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// storedRun uses every part of the stored format.
func storedRun() files {
	run := goodRun()
	run["tb/"+eventFile+"2"] = append(later().Start(40).Scalar("val_loss", 40, 1).Summary(40, synth.Image("picture", nil), synth.Hyperparameter("lr", 0.5)).Data, 1, 2)
	run["other/folds.csv"] = []byte("fold,epoch,wibble\n0,1,2\n0,2,x\n1,1,3\n")
	run["other/a.wandb"] = synth.NewWandB().Record(synth.Bytes(12, synth.Text(1, "b"), synth.Varint(8, 2))).Log("b", "1").Data
	run["other/trainer_state.json"] = []byte(`{"global_step": 1, "best_metric": 2, "log_history": [{"step": 1, "eval_x": 2}]}`)
	run["other/broken.wandb"] = []byte("no")
	return run
}

func describeAll(t *testing.T, w *engine.Workspace) string {
	t.Helper()
	r := rank(t, w)
	m, err := archive.Outline(t.Context(), r)
	testkit.Must(t, err)
	text := fmt.Sprint(chosen(r), m.Checkpoints[0].Files, m.Hyperparameters, w.Notes(), exported(t, w, true), exported(t, w, false))
	for _, training := range w.Catalog().Trainings {
		for _, run := range training.Runs {
			for _, sample := range series.Samples(run.Tracks) {
				text += fmt.Sprint(sample.Path, sample.Tag, sample.Kind, sample.Step, sample.Offset)
			}
			text += fmt.Sprint(run.Name(), run.Goals, run.StepsAreEpochs, run.State != nil && *run.State.Best == 2)
		}
	}
	return text
}

func TestSnapshotsOfThisAndEveryEarlierFormatOpenWhole(t *testing.T) {
	w := storedRun().load(t)
	want := describeAll(t, w)
	var current bytes.Buffer
	testkit.Must(t, w.Snapshot().Write(t.Context(), &current))
	if *writeFixture {
		testkit.Must(t, os.WriteFile(fmt.Sprintf("../testdata/stored/snapshot-%d.bin", current.Bytes()[6]), current.Bytes(), 0o666))
	}
	all := [][]byte{current.Bytes()}
	for version := range current.Bytes()[6] {
		stored, err := os.ReadFile(fmt.Sprintf("../testdata/stored/snapshot-%d.bin", version+1))
		testkit.Must(t, err)
		all = append(all, stored)
	}
	for _, data := range all {
		restored, err := restore(t, data)
		testkit.Must(t, err)
		// A note is stored as it was worded then.
		if got := describeAll(t, restored); got != want && (bytes.Equal(data, current.Bytes()) || len(restored.Notes()) != len(w.Notes()) ||
			strings.Replace(got, fmt.Sprint(restored.Notes()), fmt.Sprint(w.Notes()), 1) != want) {
			t.Errorf(" got %s\nwant %s", got, want)
		}
		if _, err := archive.NewBundle(t.Context(), rank(t, restored)); !errors.Is(err, engine.ErrDisconnected) {
			t.Errorf("packing without the folder gives %v", err)
		}
	}
	for at := range current.Bytes() {
		damaged := slices.Clone(current.Bytes())
		damaged[at] ^= 4
		_, flipErr := restore(t, damaged)
		if _, cutErr := restore(t, current.Bytes()[:at]); flipErr == nil || cutErr == nil {
			t.Fatalf("damage at byte %d goes unnoticed", at)
		}
	}
}
