package page_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

func TestRunsOfOneNameAreSavedApart(t *testing.T) {
	store := browser{}
	a, b := newTab(t, store).drop(runOf("results", 1, 2, 3, 4)), newTab(t, store).drop(runOf("results", 8, 7, 6, 5))
	a.reloaded().wantTicked("1 2 3")
	b.reloaded().wantTicked("5 6 7")
	if lines := a.Library.Recent(t.Context()); len(lines) != 2 || lines[0].About == lines[1].About {
		t.Errorf("got %v", lines)
	}
}

func TestTicksSurvive(t *testing.T) {
	run := func() engine.Folder { return runOf("run", 1, 2, 3, 4) }
	for name, step := range map[string]func(tab) tab{
		"a reload":          func(a tab) tab { return a.reloaded() },
		"a reconnection":    func(a tab) tab { return a.reloaded().drop(run()) },
		"the same drop":     func(a tab) tab { return a.drop(run()) },
		"a rename":          func(a tab) tab { return a.drop(runOf("renamed", 1, 2, 3, 4)) },
		"a second drop":     func(a tab) tab { return a.drop(runOf("other", 8, 9)) },
		"a drop in new tab": func(a tab) tab { return newTab(a.t, a.store).drop(run()) },
		"a drop alone, after a second drop": func(a tab) tab {
			a.drop(runOf("other", 8, 9))
			return newTab(a.t, a.store).drop(run())
		},
		"a removal": func(a tab) tab {
			a.drop(runOf("other", 8, 9)).remove("other")
			return a.reloaded()
		},
		"an edited address": func(a tab) tab {
			a.Start(a.t.Context(), map[string]string{"workspace": a.Settings.Workspace, "logY": "true"})
			return a
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newTab(t, browser{}).drop(run())
			a.tick("1")
			a.tick("4")
			step(a).wantTicked("2 3 4")
		})
	}
}

func TestReconnectingRefusesAnotherFolderAndChangesNothing(t *testing.T) {
	a := newTab(t, browser{}).drop(runOf("run", 1, 2, 3, 4))
	a.tick("4")
	a = a.reloaded()
	for want, folder := range map[string]engine.Folder{"other is not run, ": runOf("other", 8, 9), "That run holds other files": runOf("run", 8, 9)} {
		if err := a.Reconnect(t.Context(), folder); err == nil || !strings.HasPrefix(page.Explain(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if screen := after(t, a.Session, `{}`); len(screen.Sources) != 1 || screen.Name != "run" || screen.Connected {
			t.Errorf("got %v", screen.Sources)
		}
	}
	testkit.Must(t, a.Reconnect(t.Context(), runOf("renamed", 1, 2, 3, 4)))
	if a.wantTicked("1 2 3 4"); !a.Workspace.Connected() {
		t.Error("the right folder was not connected")
	}
}

func TestADropThatConnectsNothingSaysSo(t *testing.T) {
	a := newTab(t, browser{}).drop(runOf("run", 1, 2, 3, 4)).reloaded().drop(runOf("other", 8, 9))
	if got := a.Notice(); !strings.Contains(got, "other is not run") || !strings.Contains(got, "added beside it") {
		t.Errorf("got %q", got)
	}
}

func TestATickJustBeforeCloseIsSaved(t *testing.T) {
	a := newTab(t, browser{})
	testkit.Must(t, a.Add(t.Context(), runOf("run", 1, 2, 3, 4)))
	a.Toggle("pick", after(t, a.Session, `{}`).Ranking.Ranked.Rows[3].ID)
	a.Close()
	testkit.Must(t, a.Open(t.Context(), a.Library.Recent(t.Context())[0].ID, nil))
	a.wantTicked("1 2 3 4")
}

func TestTabsOnOneWorkspaceKeepEachOthersTicksAndSources(t *testing.T) {
	a := newTab(t, browser{}).drop(runOf("run", 1, 2, 3, 4))
	b := a.reloaded()
	a.tick("4")
	b.tick("1")
	after(t, b.Session, `{"tab": "curves"}`)
	b.drop(runOf("other", 0, 0)).remove("run")
	a.reloaded().wantTicked("2 3 4")
}

func TestStepsOnTheWayLeaveNoRecords(t *testing.T) {
	store := browser{}
	logs, weights := halves(runOf("exp1", 3, 1, 2, 4))
	a := newTab(t, store).drop(logs, weights, loose("photo.jpg", "JFIF"))
	a.remove("photo.jpg")
	a.Follow(true)
	for _, losses := range [][]int{{3, 1, 2, 4, 5}, {3, 1, 2, 4, 5, 6}} {
		logs.FS.(fstest.MapFS)["metrics.csv"] = logOf(losses...)
		if !a.Refresh(t.Context()) {
			t.Error("the longer log was not seen")
		}
		a.screen()
	}
	a.Close()
	lines := a.Library.Recent(t.Context())
	if len(lines) != 1 || !strings.Contains(lines[0].About, "7 points") {
		t.Fatalf("got %v", lines)
	}
	testkit.Must(t, a.Open(t.Context(), lines[0].ID, nil))
	if a.drop(weights, logs).wantTicked("1 2 3"); !a.screen().Connected || len(store) != 1 {
		t.Errorf("got %v and %d records", a.screen().Sources, len(store))
	}
}

func TestTheExampleGivesWay(t *testing.T) {
	a := newTab(t, browser{})
	testkit.Must(t, a.AddExample(t.Context(), runOf("example", 1, 2, 3)))
	if again := a.reloaded(); !again.screen().Example {
		t.Error("the example is not known after a reload")
	}
	if a.drop(runOf("mine", 7, 8)).wantTicked("7 8"); a.screen().Name != "mine" || a.screen().Example {
		t.Errorf("got %v", a.screen().Sources)
	}
}

func TestDeletingCanBeUndoneAndMovesNoLine(t *testing.T) {
	store := browser{}
	a := newTab(t, store).drop(runOf("a", 1, 2, 3, 4))
	a.tick("4")
	newTab(t, store).drop(runOf("b", 5, 6))
	before, key := a.Library.Recent(t.Context()), []string{a.Settings.Workspace}
	testkit.Must(t, a.Library.Delete(t.Context(), key))
	testkit.Must(t, a.Library.Delete(t.Context(), key))
	for i, line := range a.Library.Recent(t.Context()) {
		if line.ID != before[i].ID || line.Deleted != (line.Name == "a") || len(store) != 1 {
			t.Errorf("line %d is %v, with %d records", i, line, len(store))
		}
	}
	testkit.Must(t, a.Library.Undelete(t.Context(), key))
	a.reloaded().wantTicked("1 2 3 4")
}

// slowStore opens when it is told to.
type slowStore struct {
	browser
	opened chan struct{}
}

func (s slowStore) Ready(ctx context.Context) error {
	select {
	case <-s.opened:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func TestSlowStorageHoldsUpNoDropAndGetsItLater(t *testing.T) {
	store := slowStore{browser{}, make(chan struct{})}
	a := newTab(t, store)
	testkit.Must(t, a.Add(t.Context(), runOf("run", 1, 2)))
	if a.Keep(); a.Saved() {
		t.Error("it counts as saved too early")
	}
	close(store.opened)
	a.reloaded().wantTicked("1 2")
}

type handle string

func (h handle) Name() string                { return string(h) }
func (h handle) Same(other page.Handle) bool { return h == other }

type handled struct {
	fs.FS
	handle handle
}

func (h handled) Handle() page.Handle { return h.handle }

func onDisk(path handle, folder engine.Folder) engine.Folder {
	folder.FS = handled{folder.FS, path}
	return folder
}

func TestHandlesBelongToSourcesAndNotToNames(t *testing.T) {
	a := newTab(t, browser{}).drop(onDisk("a/results", runOf("results", 1, 2)), onDisk("b/results", runOf("results", 3, 4))).reloaded()
	first := fmt.Sprint(a.Reconnectable())
	// The folder was trained over since, and is still the same source.
	a.drop(onDisk("a/results", runOf("results", 5, 6)))
	if got := fmt.Sprint(first, a.Reconnectable(), len(a.screen().Sources)); got != "[a/results b/results][b/results] 2" {
		t.Errorf("got %s", got)
	}
}

func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	snapshot, err := os.ReadFile("../testdata/stored/snapshot-1.bin")
	testkit.Must(t, err)
	store := browser{"old": {
		Entry: `{"id":"old","name":"run","size":1000,"saved":1798848000000}`, Snapshot: blob{bytes.NewReader(snapshot)},
		Settings: `{"top":1,"smoothing":0.6,"picks":{"ckpt/step_10.pt":true}}`, Handles: []page.Handle{handle("run")},
	}}
	a := newTab(t, store)
	testkit.Must(t, a.Open(t.Context(), "old", nil))
	rows := a.screen().Ranking.Ranked.Rows
	if got := fmt.Sprintln(rows[0].Path, rows[0].Chosen, rows[2].Path, rows[2].Chosen, a.Reconnectable()); got != "ckpt/step_20.pt true ckpt/step_10.pt true [run]\n" {
		t.Errorf("got %s", got)
	}
	a.tick(rows[2].Value)
	a.reloaded().wantTicked(rows[0].Value)
}

func TestSettingsStoredByTheFirstReleaseStillOpen(t *testing.T) {
	var snapshot bytes.Buffer
	testkit.Must(t, open(t).Workspace.Snapshot().Write(t.Context(), &snapshot))
	stored, err := os.ReadFile("../testdata/stored/settings-1.json")
	testkit.Must(t, err)
	for settings, want := range map[string]string{string(stored): "val/acc 28 lr2_seed1/step_3.pt true", "damaged": "val/loss 1 lr1_seed1/step_2.pt true"} {
		s := newTab(t, browser{"old": {Entry: "{}", Settings: settings, Snapshot: blob{bytes.NewReader(snapshot.Bytes())}}})
		testkit.Must(t, s.Open(t.Context(), "old", nil))
		fields := len(s.Settings.Fragment())
		ranking := after(t, s.Session, `{"tab": ""}`).Ranking
		if got := fmt.Sprint(ranking.Metric, " ", fields, " ", ranking.Ranked.Rows[0].Path, " ", ranking.Ranked.Rows[2].Chosen); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// fullStore refuses writes while it is full.
type fullStore struct {
	browser
	full *bool
}

func (s fullStore) Write(key string, parts page.Record) error {
	if *s.full {
		return errors.New("quota exceeded")
	}
	return s.browser.Write(key, parts)
}

func TestASaveThatFailsKeepsTheEarlierRecordAndIsTriedAgainAtTheNextChange(t *testing.T) {
	store := fullStore{browser{}, new(false)}
	logs, weights := halves(runOf("run", 9, 8, 7, 6))
	tab := newTab(t, store).drop(logs)
	*store.full = true
	testkit.Must(t, tab.Add(t.Context(), weights))
	rows := after(t, tab.Session, `{}`).Ranking.Ranked.Rows
	tab.Keep()
	tab.NotKept(tab.Library.Flush(t.Context()))
	if len(store.browser) != 1 || tab.Saved() || tab.HasNewData() {
		t.Errorf("there are %d records; saved: %t; tried again at once: %t", len(store.browser), tab.Saved(), tab.HasNewData())
	}
	*store.full = false
	// Saves are spaced by their cost.
	time.Sleep(time.Millisecond)
	tab.Toggle("pick", rows[3].ID)
	if tab.screen(); len(store.browser) != 1 || !tab.Saved() {
		t.Fatalf("there are %d records; saved: %t", len(store.browser), tab.Saved())
	}
	tab.reloaded().wantTicked("6 7 8 9")
}

func TestASaveThatIsTriedAgainKeepsAnotherTabsTicks(t *testing.T) {
	store := fullStore{browser{}, new(false)}
	first := newTab(t, store).drop(runOf("run", 9, 8, 7, 6, 5))
	second, rows := first.reloaded(), first.screen().Ranking.Ranked.Rows
	*store.full = true
	first.Toggle("pick", rows[0].ID)
	first.Keep()
	first.NotKept(first.Library.Flush(t.Context()))
	*store.full = false
	second.tick("9")
	// Saves are spaced by their cost.
	time.Sleep(time.Millisecond)
	first.tick("6")
	first.reloaded().wantTicked("7 9")
}
