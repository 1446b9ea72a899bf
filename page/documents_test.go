package page_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

const otherRunsManifest = `{"format":1,"metric":"val_loss","top":1,"where":["step<3"],"checkpoints":[{"rank":1,"path":"step_1.pt","step":1,"value":2}]}`

func TestARefusedManifestLeavesTheQuestionAndTheTicksAsTheyWere(t *testing.T) {
	tab := newTab(t, browser{}).drop(runOf("run", 9, 8, 7, 6, 5))
	tab.tick("9")
	before := fmt.Sprint(tab.screen().Fragment)
	testkit.Must(t, tab.Add(t.Context(), loose("manifest.json", otherRunsManifest)))
	testkit.Same(t, fmt.Sprint(tab.screen().Fragment), before)
	tab.wantTicked("5 6 7 9")
	tab.reloaded().wantTicked("5 6 7 9")
}

// logsManifest is made from a run's logs alone, and so carries them.
func logsManifest(t *testing.T, logs engine.Folder, ticks ...int) string {
	t.Helper()
	tab := newTab(t, browser{}).drop(logs)
	for _, value := range ticks {
		tab.tick(strconv.Itoa(value))
	}
	m, err := archive.Describe(t.Context(), tab.Result)
	testkit.Must(t, err)
	text, err := m.JSON()
	testkit.Must(t, err)
	return string(text)
}

func TestARefusedManifestTakesItsLogsWithIt(t *testing.T) {
	logs, _ := halves(runOf("run", 4, 3, 2, 1))
	tab := newTab(t, browser{}).drop(runOf("run", 9, 8, 7, 6), loose("manifest.json", logsManifest(t, logs, 4)))
	if screen := tab.screen(); len(screen.Sources) != 1 || !strings.Contains(screen.Notice, "of another run") {
		t.Errorf("got %v and %q", screen.Sources, screen.Notice)
	}
}

func TestADropWithADamagedManifestChangesNothing(t *testing.T) {
	tab := newTab(t, browser{}).drop(runOf("one", 9, 8))
	err := tab.Add(t.Context(), runOf("two", 7, 6), loose("manifest.json", `{"format":1,"metric":"val_loss","checkpoints":[],"logs":{"files":[{"path":".."}]}}`))
	if got := tab.screen().Name; !errors.Is(err, manifest.ErrDamaged) || got != "one" {
		t.Errorf("got %v, and %s is open", err, got)
	}
}

func TestADocumentsErrorKeepsItsCause(t *testing.T) {
	s, cut := open(t), otherRunsManifest[:len(otherRunsManifest)-9]
	for _, err := range []error{s.Add(t.Context(), loose("manifest.json", cut)), s.AddDocument(t.Context(), page.Document{Name: "manifest.json", Text: cut})} {
		if !errors.Is(err, manifest.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	}
}

func call(t *testing.T, e *page.Endpoint, method string, params any) *page.Screen {
	t.Helper()
	text, err := json.Marshal(params)
	testkit.Must(t, err)
	answer, err := e.Call(page.Request{Method: method, Params: text})
	testkit.Must(t, err)
	screen, _ := answer.Value.(*page.Screen)
	return screen
}

func TestAServedPageKeepsAManifestsLogsOverAReloadOrSaysThatTheyAreGone(t *testing.T) {
	logs, weights := halves(runOf("run", 9, 7, 8))
	serve := func() *page.Endpoint {
		w := engine.New(engine.Config{})
		testkit.Must(t, w.Add(t.Context(), weights))
		return page.NewEndpoint(page.NewServedSession(w, []string{"run"}))
	}
	first := serve()
	screen := call(t, first, "document", page.Document{Name: "manifest.json", Text: logsManifest(t, logs)})
	arrival := page.Arrival{Fragment: screen.Fragment, Memo: screen.Memo}
	screen = call(t, first, "start", arrival)
	testkit.Same(t, describe(screen.Ranking.Ranked.Rows, chosen)+screen.Notice, "2[] 3[] 1[]")
	if screen = call(t, serve(), "start", arrival); len(screen.Sources) != 1 || !strings.Contains(screen.Notice, "Drop the manifest again") {
		t.Errorf("got %v and %q", screen.Sources, screen.Notice)
	}
}

func TestACallThatWasQueuedBehindCloseIsRefused(t *testing.T) {
	s := open(t)
	s.Close()
	for _, c := range [][2]string{
		{"toggle", `{"kind":"pick"}`}, {"toggle", `{"kind":"rival"}`},
		{"export", `{}`}, {"zip", `{}`}, {"manifest", `{}`}, {"average", `{}`}, {"convert", `{}`}, {"prune", `{}`},
	} {
		_, err := page.NewEndpoint(s).Call(page.Request{Method: c[0], Params: []byte(c[1])})
		testkit.Same(t, fmt.Sprint(err), "nothing is open")
	}
}
