package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/export"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

func TestNoSecretPathOrHostIsPassedOn(t *testing.T) {
	log := synth.NewWandB().Config("lr", "0.125", "hf_token", `"hunter2"`, "nested", `{"api_key": "hunter2", "data": "/home/ann/data"}`).
		Log("val_loss", "1").Log("val_loss", "0.5")
	run := files{"wandb/run-1/run-1.wandb": log.Data, "tb/" + eventFile: []byte("not an event file")}.with("e0.pt e1.pt")
	contents := unzipped(t, rank(t, run.load(t)))
	for _, name := range []string{"manifest.json", "report.html"} {
		if text := contents[name]; !strings.Contains(text, "0.125") || strings.Contains(text, "hunter2") || strings.Contains(text, "/home") || strings.Contains(text, "trainbox") {
			t.Errorf("%s holds:\n%s", name, text)
		}
	}
}

func TestPodiumsOwnFileGivesWayToAUsers(t *testing.T) {
	run := files{eventFile: events().Curve("val_loss", 1, 1, 1, 2).Data}.with("Manifest.json/step_1.pt")
	if contents := unzipped(t, rank(t, run.load(t))); contents["podium-manifest.json"] == "" || contents["manifest.json"] != "" {
		t.Errorf("got %v", maps.Keys(contents))
	}
}

// manifestOf leaves out the logs, as the first release did.
func manifestOf(t *testing.T, r *engine.Result) func(*engine.Query) {
	t.Helper()
	m, err := archive.Describe(t.Context(), r)
	testkit.Must(t, err)
	m.Logs = nil
	text, err := m.JSON()
	testkit.Must(t, err)
	return following(t, text)
}

func following(t *testing.T, text []byte) func(*engine.Query) {
	t.Helper()
	m, err := manifest.Parse(text)
	testkit.Must(t, err)
	return func(q *engine.Query) { q.Restore(m) }
}

func TestAManifestRestoresItsChoiceWhereTheWeightsAre(t *testing.T) {
	picked := manifestOf(t, rank(t, goodRun().with("ckpt/last.pt").load(t), top(1), func(q *engine.Query) {
		q.Mode, q.Picks = "max", map[string]bool{"/1/ckpt/step_30.pt": true, "/1/ckpt/last.pt": true}
	}))
	expect(t, rank(t, goodRun().with("ckpt/last.pt").load(t), picked), "ckpt/step_40.pt=0.75 ckpt/step_30.pt=0.375 ckpt/last.pt=0")
	expect(t, rank(t, load(t, subfolder(t, goodRun().with("ckpt/last.pt"), "ckpt")), picked), "step_40.pt=0.75 step_30.pt=0.375 last.pt=0")

	fromSteps := manifestOf(t, rank(t, load(t, subfolder(t, goodRun(), "tb")), top(1)))
	expect(t, rank(t, goodRun().load(t), fromSteps), "ckpt/step_20.pt=0.25")

	fromNames := manifestOf(t, rank(t, files{"validation/" + eventFile: events().Curve("epoch_loss", 0, 1, 3, 1, 2).Data}.load(t), top(1)))
	expect(t, rank(t, files{}.with("m-01.h5 m-02.h5 m-102.h5").load(t), fromNames), "m-02.h5=1")
	// Epoch 2 is gone, and the 02 in another file's value must not stand in for it.
	if _, err := archive.NewBundle(t.Context(), rank(t, files{}.with("m-01-3.02.h5 m-03-2.00.h5").load(t), fromNames)); err == nil || !strings.Contains(err.Error(), "*02* was not found") {
		t.Errorf("got %v", err)
	}
}

func TestAManifestOfTheFirstFormatStillOpens(t *testing.T) {
	text, err := os.ReadFile("../testdata/stored/manifest-1.json")
	testkit.Must(t, err)
	w := load(t, engine.Folder{FS: os.DirFS("../testdata/corpus/lightning/run")})
	expect(t, rank(t, w, following(t, text)), "lightning_logs/version_0/checkpoints/epoch=3-step=80.ckpt=0.4463")
}

func TestAManifestCannotReachOutsideTheFolder(t *testing.T) {
	hostile := following(t, []byte(`{"format":1,"metric":"val_loss","checkpoints":[{"rank":1,"path":"../secret.pt","files":[{"path":"../secret.pt"}]}]}`))
	if _, err := archive.NewBundle(t.Context(), rank(t, goodRun().load(t), hostile)); err == nil || !strings.Contains(err.Error(), "was not found") {
		t.Errorf("got %v", err)
	}
}

func fromDisk(t *testing.T, dirs ...string) *engine.Workspace {
	t.Helper()
	folders, err := disk.Folders(dirs)
	testkit.Must(t, err)
	return load(t, folders...)
}

func copyTo(ctx context.Context, t *testing.T, r *engine.Result, dir string, wrap func(archive.Destination) archive.Destination) (int, error) {
	t.Helper()
	bundle, err := archive.NewBundle(t.Context(), r)
	testkit.Must(t, errors.Join(err, os.MkdirAll(dir, 0o777)))
	folder, err := disk.Open(dir)
	testkit.Must(t, err)
	defer func() { testkit.Must(t, folder.Close()) }()
	if wrap == nil {
		return bundle.Copy(ctx, folder)
	}
	return bundle.Copy(ctx, wrap(folder))
}

func listing(t *testing.T, dir string) string {
	t.Helper()
	var names []string
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return strings.Join(names, " ")
}

func TestCopyKeepsTimesSkipsEqualFilesAndRefusesOthers(t *testing.T) {
	dir, out, then := goodRun().onDisk(t), t.TempDir(), time.Unix(1.6e9, 0)
	testkit.Must(t, os.Chtimes(filepath.Join(dir, "ckpt/step_20.pt"), then, then))
	testkit.Must(t, os.WriteFile(filepath.Join(out, "report.html"), []byte("the user's own"), 0o666))
	for round, want := range []int{0, 1} {
		if skipped, err := copyTo(t.Context(), t, rank(t, fromDisk(t, dir), top(1+round)), out, nil); err != nil || skipped != want {
			t.Fatalf("skipped %d, error %v", skipped, err)
		}
	}
	info, err := os.Stat(filepath.Join(out, "ckpt/step_20.pt"))
	const copied = "ckpt/step_20.pt ckpt/step_30.pt manifest.json podium-2-report.html podium-manifest.json podium-ranking.csv podium-report.html ranking.csv report.html"
	if testkit.Must(t, err); !info.ModTime().Equal(then) || listing(t, out) != copied {
		t.Errorf("got %s, modified %v", listing(t, out), info.ModTime())
	}
	testkit.Must(t, os.WriteFile(filepath.Join(out, "ckpt/step_30.pt"), []byte("ckpt/step_30.pX"), 0o666))
	if _, err := copyTo(t.Context(), t, rank(t, fromDisk(t, dir)), out, nil); err == nil || !strings.Contains(err.Error(), "ckpt/step_30.pt is already there") || listing(t, out) != copied {
		t.Errorf("got %v, and %s", err, listing(t, out))
	}
}

func TestAFolderOfSeveralCopiesRanksThemAll(t *testing.T) {
	early := files{eventFile: events().Curve("val_loss", 10, 10, 3, 2).Data}.with("step_10.pt step_20.pt")
	late := files{eventFile: events().Curve("val_loss", 10, 10, 3, 2, 1).Data}.with("step_10.pt step_20.pt step_30.pt")
	for folders, want := range map[[2]string]string{{".", "."}: "step_30.pt step_20.pt", {"a", "b"}: "b/step_30.pt a/step_20.pt"} {
		out := t.TempDir()
		for i, run := range []files{early, late} {
			_, err := copyTo(t.Context(), t, rank(t, run.load(t), top(1)), filepath.Join(out, folders[i]), nil)
			testkit.Must(t, err)
		}
		r := rank(t, fromDisk(t, out))
		if len(r.Entries) != 2 || engine.Label(&r.Entries[0])+" "+engine.Label(&r.Entries[1]) != want || r.Entries[0].Value != 1 {
			t.Errorf("want %s, got %+v", want, r.Entries)
		}
	}
}

func TestACopyKeepsTheOrderOfItsGroups(t *testing.T) {
	run := files{"a/" + eventFile: events().Curve("val_loss", 10, 10, 3, 2).Data, "b/" + eventFile: events().Curve("val_loss", 10, 10, 3, 1).Data}
	out := t.TempDir()
	_, err := copyTo(t.Context(), t, rank(t, run.with("a/alex_step10.pt a/alex_step20.pt b/vgg_step10.pt b/vgg_step20.pt").load(t), top(1)), out, nil)
	testkit.Must(t, err)
	expect(t, rank(t, fromDisk(t, out)), "b/vgg_step20.pt=1 a/alex_step20.pt=2")
}

func TestACopyInsideTheRunDoesNotCompete(t *testing.T) {
	dir := goodRun().onDisk(t)
	for _, count := range []int{3, 1} {
		_, err := copyTo(t.Context(), t, rank(t, fromDisk(t, dir), top(count)), filepath.Join(dir, "best"), nil)
		testkit.Must(t, err)
		r := rank(t, fromDisk(t, dir))
		if expect(t, r, goodRanking); len(r.All()) != 4 || len(r.Trainings) != 1 {
			t.Errorf("the copy shows: %d checkpoints in %d runs", len(r.All()), len(r.Trainings))
		}
	}
}

// failing lets every write begin, and then calls fail.
type failing struct {
	archive.Destination
	fail func() error
}

type failingWriter struct {
	io.Writer
	fail func() error
}

func (f failing) Write(name string, modified time.Time, fill func(io.Writer) error) error {
	return f.Destination.Write(name, modified, func(out io.Writer) error { return fill(failingWriter{out, f.fail}) })
}

func (w failingWriter) Write(p []byte) (int, error) {
	n, _ := w.Writer.Write(p[:len(p)/2])
	return n, w.fail()
}

func TestAFullDiskOrAnInterruptLeavesNoHalfWrittenFile(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	for _, c := range []struct {
		want error
		fail func() error
	}{
		{syscall.ENOSPC, func() error { return syscall.ENOSPC }},
		{context.Canceled, func() error { interrupt(); return nil }},
	} {
		out := t.TempDir()
		_, err := copyTo(ctx, t, rank(t, goodRun().load(t)), out, func(to archive.Destination) archive.Destination { return failing{to, c.fail} })
		if !errors.Is(err, c.want) || listing(t, out) != "" {
			t.Errorf("got %v, and left %s", err, listing(t, out))
		}
	}
}

func TestACopyDoesNotFollowALinkOutOfItsFolder(t *testing.T) {
	out, elsewhere := t.TempDir(), t.TempDir()
	testkit.Must(t, os.Symlink(elsewhere, filepath.Join(out, "ckpt")))
	if _, err := copyTo(t.Context(), t, rank(t, goodRun().load(t)), out, nil); err == nil || listing(t, elsewhere) != "" {
		t.Errorf("got %v, and wrote %s", err, listing(t, elsewhere))
	}
}

func TestLinksAreFollowedOnceAndOddNamesAreKept(t *testing.T) {
	run := goodRun()
	delete(run, "ckpt/step_20.pt")
	dir, cache := run.onDisk(t), files{}.with("blobs/abc").onDisk(t)
	for link, target := range map[string]string{
		"ckpt/step_20.pt": filepath.Join(cache, "blobs/abc"), "latest-run": "tb", "ckpt/loop": "..", "up": "..", "self": "self", "outside": cache, "outside2": cache,
		"tb/events.out.tfevents.gone": "nowhere", "debug-core.log": "nowhere",
	} {
		testkit.Must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	testkit.Must(t, errors.Join(os.Symlink(cache, filepath.Join(cache, "blobs/round")), syscall.Mkfifo(filepath.Join(dir, "pipe.csv"), 0o666)))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "ckpt/step_20.\xff\\x"), []byte("odd"), 0o666))
	r := rank(t, fromDisk(t, dir))
	expect(t, r, goodRanking, "tb/events.out.tfevents.gone: no such file")
	if contents := unzipped(t, r); contents["ckpt/step_20.pt"] != "blobs/abc" || contents["ckpt/step_20.\xff_x"] != "odd" || len(r.Trainings) != 1 || len(r.Workspace().Notes()) != 1 {
		t.Errorf("got %d runs and %q", len(r.Trainings), contents["manifest.json"])
	}
}

func TestJSONExportIsValidAndExact(t *testing.T) {
	var out bytes.Buffer
	w := files{eventFile: events().Curve("=\"a\"\n", 1, 1, 0.1, math.Inf(-1)).Data}.load(t)
	_, err := export.Write(t.Context(), w, &out, export.Options{JSON: true})
	var rows []map[string]any
	testkit.Must(t, errors.Join(err, json.Unmarshal(out.Bytes(), &rows)))
	if rows[0]["tag"] != "=\"a\"\n" || rows[0]["value"] != float64(float32(0.1)) || rows[1]["value"] != "-Infinity" {
		t.Errorf("got %v", rows)
	}
}

func TestTwinsShareARowAndAreFoundByEitherName(t *testing.T) {
	run := files{eventFile: events().Curve("val_loss", 1, 1, 2, 1).Data}
	for name, seed := range map[string]uint64{"step_1.pt": 1, "step_2.pt": 2, "best.pt": 2, "backup/step_2.pt": 2} {
		run[name] = synth.Torch(synth.StateDict(seed, 1, 4))
	}
	r := rank(t, run.load(t), top(1))
	if table := unzipped(t, r)["ranking.csv"]; !strings.Contains(table, "same weights as") || !strings.Contains(table, "best.pt") {
		t.Errorf("got %s", table)
	}
	expect(t, rank(t, run.load(t), manifestOf(t, r)), chosen(r))
}

func TestABrokenCheckpointIsNotHandedOverEvenIfTicked(t *testing.T) {
	run := goodRun()
	run["ckpt/step_20.pt"], run["ckpt/step_30.pt"] = nil, synth.Torch(synth.StateDict(1, 1, 4))[:200]
	expect(t, rank(t, run.load(t), top(1), ticking("/1/ckpt/step_20.pt", true)), "ckpt/step_10.pt=0.5")
	if r := rank(t, run.load(t), manifestOf(t, rank(t, goodRun().load(t)))); len(r.Missing) != 2 || !strings.Contains(r.Lacking(), "cannot be loaded") {
		t.Errorf("got %v", r.Missing)
	}
	delete(run, "ckpt/step_10.pt")
	delete(run, "ckpt/step_40.pt")
	expect(t, rank(t, run.load(t)), "", "Every checkpoint is broken")
}

func TestScoresFromInsideCheckpointsSurviveAReload(t *testing.T) {
	run := files{}
	for i, loss := range []float64{0.5, math.NaN(), 0.25} {
		run[fmt.Sprintf("epoch_%d.pt", i)] = synth.Torch(synth.Dict{"epoch", i, "val_loss", loss, "model", synth.StateDict(uint64(i), 1, 4)})
	}
	w := run.load(t)
	expect(t, rank(t, w), "epoch_2.pt=0.25 epoch_0.pt=0.5")
	expect(t, rank(t, reloaded(t, w)), "epoch_2.pt=0.25 epoch_0.pt=0.5")
}

func TestAManifestOfAnotherRunIsNotFollowed(t *testing.T) {
	logged := func(values ...float64) *engine.Workspace {
		run := goodRun()
		run["tb/"+eventFile] = events().Curve("val_loss", 10, 10, values...).Data
		return run.load(t)
	}
	listed := manifestOf(t, rank(t, goodRun().load(t), top(1)))
	other := rank(t, logged(0.9, 0.8, 0.7, 0.6), listed)
	expect(t, other, "", "of another run", "0.25", "0.8")
	if _, err := archive.NewBundle(t.Context(), other); err == nil || err.Error() != other.Problem {
		t.Errorf("got %v", err)
	}
	expect(t, rank(t, logged(0.5, 0.25, 0.375, 0.75, 0.125), listed), "ckpt/step_20.pt=0.25")
	expect(t, rank(t, logged(0.5, 0.2512, 0.375, 0.75), listed), "ckpt/step_20.pt=0.2512")
	expect(t, rank(t, goodRun().load(t), listed, func(q *engine.Query) { q.Scale = 2 }), "ckpt/step_20.pt=0.75")
}

func TestOnlyANamesakeWithTheSameContentsIsTakenForAnEarlierCopy(t *testing.T) {
	run := goodRun()
	for name, content := range unzipped(t, rank(t, run.load(t), top(1))) {
		run["best/"+name] = []byte(content)
	}
	run["best/ckpt/step_30.pt"], run["best/ckpt/step_40.pt"] = run["ckpt/step_30.pt"], []byte("other weights..")
	w := run.load(t)
	for _, w := range []*engine.Workspace{w, reloaded(t, w)} {
		if got := fmt.Sprint(w.Below("best/ckpt")); got != "[best/ckpt/step_40.pt]" {
			t.Errorf("of the copy there is %s", got)
		}
	}
}

func TestListedFilesThatAreNotHereAreToldOf(t *testing.T) {
	run := files{"metrics.csv": table(2)}.with("checkpoint-1/model.safetensors checkpoint-2/model.safetensors checkpoint-2/vocab.txt checkpoint-2/optimizer.pt")
	follow := manifestOf(t, rank(t, run.load(t), top(1)))
	for _, w := range []*engine.Workspace{run.load(t), load(t, subfolder(t, run, "checkpoint-2"))} {
		if notes := fmt.Sprint(rank(t, w, follow, func(q *engine.Query) { q.WeightsOnly = true }).Notes); strings.Contains(notes, "not here") {
			t.Errorf("with all files here, it says %s", notes)
		}
	}
	delete(run, "checkpoint-2/vocab.txt")
	expect(t, rank(t, run.load(t), follow), "checkpoint-2=998", "The manifest lists checkpoint-2/vocab.txt, which is not here.")
}

func TestMissingCheckpointsThatAreNotNamedAreCounted(t *testing.T) {
	follow := manifestOf(t, rank(t, files{"metrics.csv": table(8)}.with("s1.pt s2.pt s3.pt s4.pt s5.pt s6.pt s7.pt s8.pt").load(t), top(7)))
	if got := rank(t, files{"metrics.csv": table(8)}.with("s1.pt").load(t), follow).Lacking(); !strings.HasSuffix(got, "s4.pt was not found; and 2 more.") {
		t.Errorf("got %s", got)
	}
}
