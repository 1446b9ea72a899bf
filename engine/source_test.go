package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
)

// csvRun starts as every other does, and has its best at step_2.pt.
func csvRun(best float64, more ...string) files {
	log := fmt.Sprintf("step,val_loss\n1,0.9\n2,%g\n3,0.8\n%s", best, strings.Join(more, "\n"))
	return files{"log.csv": []byte(log)}.with("step_1.pt step_2.pt step_3.pt")
}

func (f files) as(name string) engine.Folder { return engine.Folder{Name: name, FS: f.tree()} }

func added(t *testing.T, folders ...engine.Folder) *engine.Workspace {
	t.Helper()
	w := engine.New(engine.Config{})
	for _, folder := range folders {
		testkit.Must(t, w.Add(t.Context(), folder))
	}
	return w
}

func reloaded(t *testing.T, w *engine.Workspace) *engine.Workspace {
	t.Helper()
	var stored bytes.Buffer
	testkit.Must(t, w.Snapshot().Write(t.Context(), &stored))
	restored, err := restore(t, stored.Bytes())
	testkit.Must(t, err)
	return restored
}

func ticking(id string, picked bool) func(*engine.Query) {
	return func(q *engine.Query) { q.Picks = map[string]bool{id: picked} }
}

func sourcesOf(w *engine.Workspace) string {
	var all []string
	for _, s := range w.Sources() {
		all = append(all, fmt.Sprintf("%d=%s", s.ID, s.Name))
	}
	return strings.Join(all, ", ")
}

func TestASourceIsKnownByItsContents(t *testing.T) {
	logs, weights := files{"log.csv": csvRun(0.5)["log.csv"]}, files{}.with("step_1.pt step_2.pt step_3.pt")
	sameSize := files{"step_1.pt": []byte("other 1.."), "step_2.pt": []byte("other 2.."), "step_3.pt": []byte("other 3..")}
	for name, c := range map[string]struct {
		first, second engine.Folder
		want          string
	}{
		"dropped again":      {csvRun(0.5).as("results"), csvRun(0.5).as("results"), "1=results"},
		"grown":              {csvRun(0.5).as("results"), csvRun(0.5, "4,0.7\n").as("results"), "1=results"},
		"renamed":            {csvRun(0.5).as("results"), csvRun(0.5).as("final"), "1=final"},
		"another project's":  {csvRun(0.5).as("results"), csvRun(0.4).as("results"), "1=results, 2=results (2)"},
		"logs, then weights": {logs.as("exp1"), weights.as("exp1"), "1=exp1, 2=exp1"},
		"weights again":      {weights.as("ckpt"), weights.as("ckpt"), "1=ckpt"},
		"other weights":      {weights.as("ckpt"), sameSize.as("ckpt"), "1=ckpt, 2=ckpt (2)"},
		"a backup of a log":  {csvRun(0.5).as("results"), logs.as("backup"), "1=results, 2=backup"},
		"a loose log again":  {logs.as(""), logs.as(""), "1=log.csv"},
		"another loose log":  {logs.as(""), files{"log.csv": csvRun(0.4)["log.csv"]}.as(""), "1=log.csv, 2=files (2)/log.csv"},
		"known to be it":     {csvRun(0.5).as("results"), engine.Folder{Name: "results", FS: csvRun(0.4).tree(), Replaces: 1}, "1=results"},
	} {
		for _, w := range []*engine.Workspace{added(t, c.first), reloaded(t, added(t, c.first))} {
			if testkit.Must(t, w.Add(t.Context(), c.second)); sourcesOf(w) != c.want {
				t.Errorf("%s: got %s, want %s", name, sourcesOf(w), c.want)
			}
		}
	}
}

func TestLogsAndWeightsOfOneNameReconnectInEitherOrder(t *testing.T) {
	logs, weights := files{"log.csv": csvRun(0.5)["log.csv"]}.as("exp1"), files{}.with("step_1.pt step_2.pt step_3.pt").as("exp1")
	for _, order := range [][]engine.Folder{{logs, weights}, {weights, logs}} {
		w := reloaded(t, added(t, logs, weights))
		for i, folder := range order {
			testkit.Must(t, w.Add(t.Context(), folder))
			if expect(t, rank(t, w, top(1)), "step_2.pt=0.5"); w.Connected() != (i == 1) {
				t.Errorf("connected after %d: %v", i+1, w.Connected())
			}
		}
	}
}

func TestATickStaysWithItsFile(t *testing.T) {
	w := added(t, csvRun(0.5).as("a"))
	first := rank(t, w)
	tick := ticking(first.ID(&first.Entries[2]), true)
	testkit.Must(t, w.Add(t.Context(), csvRun(0.4).as("b")))
	expect(t, rank(t, w, top(1), tick), "b/step_2.pt=0.4 a/step_1.pt=0.9")
	testkit.Must(t, w.Add(t.Context(), csvRun(0.5).as("renamed")))
	w = reloaded(t, w)
	expect(t, rank(t, w, top(1), tick), "b/step_2.pt=0.4 renamed/step_1.pt=0.9")
	testkit.Must(t, w.Remove(t.Context(), 2))
	expect(t, rank(t, w, top(1), tick), "step_2.pt=0.5 step_1.pt=0.9")
	testkit.Must(t, w.Remove(t.Context(), 1))
	testkit.Must(t, w.Add(t.Context(), csvRun(0.3).as("a")))
	expect(t, rank(t, w, top(1), tick), "step_2.pt=0.3")
}

func TestTicksMoveFromASavedWorkspaceAndFromTheFirstFormat(t *testing.T) {
	saved := added(t, csvRun(0.4).as("b"), csvRun(0.5).as("a"))
	text, err := json.Marshal(saved.Sources())
	var sources []engine.Source
	testkit.Must(t, errors.Join(err, json.Unmarshal(text, &sources)))
	w, ids := added(t, csvRun(0.5, "4,0.7\n").with("step_4.pt").as("a")), map[int]int{}
	for _, s := range sources {
		if id, ok := w.Recognise(s); ok {
			ids[s.ID] = id
		}
	}
	picks := engine.MovePicks(saved.StablePicks(map[string]bool{"a/step_1.pt": true, "b/step_3.pt": true}), ids)
	expect(t, rank(t, w, top(1), func(q *engine.Query) { q.Picks = picks }), "step_2.pt=0.5 step_1.pt=0.9")
}

func TestAStrayFileDoesNotNameTheWorkspace(t *testing.T) {
	if w := added(t, files{}.with("photo.jpg").as(""), csvRun(0.5).as("exp1")); w.Name() != "exp1" || sourcesOf(w) != "1=photo.jpg, 2=exp1" {
		t.Errorf("%s holds %s", w.Name(), sourcesOf(w))
	}
}

func TestAFrozenFileThatOnlyReadingShowsToHaveChangedStopsTheZip(t *testing.T) {
	tree := csvRun(0.5).tree()
	r := rank(t, added(t, engine.Folder{Name: "run", FS: tree, Frozen: true}))
	tree["step_2.pt"].Data = []byte("STEP_2.PT")
	if _, err := archive.NewBundle(t.Context(), r); !errors.As(err, new(*engine.ChangedError)) {
		t.Errorf("got %v", err)
	}
}

func TestFollowingNoticesALogReplacedByALongerOne(t *testing.T) {
	tree := goodRun().tree()
	w := added(t, engine.Folder{Name: "run", FS: tree})
	tree["tb/"+eventFile].Data = later().Curve("val_loss", 10, 10, 0.125, 1, 1, 1, 1).Data
	_, err := w.Refresh(t.Context())
	testkit.Must(t, err)
	expect(t, rank(t, w, top(1)), "ckpt/step_10.pt=0.125")
}

func TestFollowingKeepsThePointsOfABusyLog(t *testing.T) {
	folder := &busyFolder{MapFS: goodRun().tree()}
	w := added(t, engine.Folder{Name: "run", FS: folder}, engine.Folder{Name: "run", FS: files{}.with("notes.md").tree(), Frozen: true})
	folder.MapFS["tb/"+eventFile] = &fstest.MapFile{Data: events().Curve("val_loss", 10, 10, 0.5, 0.25, 0.375, 0.75).Scalar("val_loss", 50, 1).Data}
	for _, folder.refusals = range []int{100, 0} {
		_, err := w.Refresh(t.Context())
		testkit.Must(t, err)
		expect(t, rank(t, w), goodRanking)
		if _, points := w.Counts(); (points == 5) != (folder.refusals == 0) || (len(w.Notes()) == 0) != (folder.refusals == 0) {
			t.Errorf("got %d points and %q", points, w.Notes())
		}
	}
}

func TestAFolderOfVeryManyTablesIsLeftOutWithANoteIfTheyAreLogs(t *testing.T) {
	run := goodRun()
	for i := range 201 {
		run[fmt.Sprintf("sweep/lr%d.csv", i)], run[fmt.Sprintf("labels/%d.txt", i)] = csvRun(0.1)["log.csv"], []byte("0 0.5 0.5 0.1 0.1\n")
	}
	w := run.load(t)
	if expect(t, rank(t, w), goodRanking, "sweep/lr189.csv: it and 200 files like it were not read"); len(w.Notes()) != 1 {
		t.Errorf("got %q", w.Notes())
	}
}

func TestAPatternReadsThePrintedLogsAgainAndIsSaved(t *testing.T) {
	w := files{"train.log": []byte("#1 ~ 0.5\n#2 ~ 0.25\n#3 ~ 0.75\n")}.with("step_1.pt step_2.pt step_3.pt").load(t)
	const pattern = `#(?P<step>\d+) ~ (?P<val_loss>\S+)`
	testkit.Must(t, w.SetPattern(t.Context(), pattern))
	if w = reloaded(t, w); w.Pattern() != pattern || !errors.Is(w.SetPattern(t.Context(), ""), engine.ErrDisconnected) {
		t.Errorf("got %q", w.Pattern())
	}
	expect(t, rank(t, w, top(1)), "step_2.pt=0.25")
}

// watchedFolder tells of each file that is opened.
type watchedFolder struct {
	fstest.MapFS
	opened func(name string)
}

func (f watchedFolder) Open(name string) (fs.File, error) {
	f.opened(name)
	return f.MapFS.Open(name)
}

func TestFilesAreLookedAtOnceAndAnInterruptedLookLeavesNoTrace(t *testing.T) {
	var opens atomic.Int64
	ctx, cancel := context.WithCancel(t.Context())
	folder := engine.Folder{Name: "run", FS: watchedFolder{goodRun().tree(), func(name string) {
		if opens.Add(1); strings.HasSuffix(name, ".pt") {
			cancel()
		}
	}}}
	w := engine.New(engine.Config{})
	if err := w.Add(ctx, folder); !errors.Is(err, context.Canceled) || len(w.Sources()) > 0 {
		t.Errorf("got %v and %s", err, sourcesOf(w))
	}
	testkit.Must(t, w.Add(t.Context(), folder))
	expect(t, rank(t, w), goodRanking)
	before, revision := opens.Load(), w.Revision()
	if expect(t, rank(t, w), goodRanking); opens.Load() != before || w.Revision() != revision {
		t.Errorf("the same question opened %d files", opens.Load()-before)
	}
}

func TestWeightsThatCouldBeOfEitherNamesakeJoinNeither(t *testing.T) {
	logs := func(best float64) engine.Folder { return files{"log.csv": csvRun(best)["log.csv"]}.as("exp") }
	if w := added(t, logs(0.5), logs(0.4), files{}.with("step_2.pt").as("exp")); sourcesOf(w) != "1=exp, 2=exp (2), 3=exp (3)" {
		t.Errorf("got %s", sourcesOf(w))
	}
}
