package server

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

// catchUp refreshes until a tab has ticked what it should.
func (v visitor) catchUp(want string) {
	v.t.Helper()
	eventually(v.t, "ticking "+want, func() bool {
		v.screen("refresh", "null")
		return ticked(v.screen("update", "{}")) == want
	})
}

func TestTabsDoNotDisturbEachOther(t *testing.T) {
	dir := runOf(t, t.TempDir(), 3, 1, 2)
	s := serve(t, dir)
	a, b := s.open("a"), s.open("b")
	wantTicked(t, a.screen("update", `{"top": 1, "mode": "max"}`), "step_1.pt")
	a.screen("pattern", `"loss (?P<loss>\\S+)"`)
	a.screen("follow", "false")
	ticket := b.prepare("zip")
	a.try("cancel", "null")
	if got := b.fetch(ticket); got.status != http.StatusOK || got.broken != nil {
		t.Errorf("the other tab's download: %d, %v", got.status, got.broken)
	}
	if screen := b.screen("update", `{"top": 1}`); ticked(screen) != "step_2.pt" || screen.Ranking.Reading.Pattern != "" || !screen.Following {
		t.Errorf("got %s with %v", ticked(screen), screen.Memo)
	}
	runOf(t, dir, 3, 1, 2, 0.5, 9)
	b.catchUp("step_4.pt")
	if a.screen("refresh", "null") != nil {
		t.Error("a tab that does not follow has changed")
	}
	wantTicked(t, a.screen("update", "{}"), "step_1.pt")
}

// counted is a folder that counts how often its log is opened, and how often it is listed.
type counted struct {
	fs.FS
	opened, listed *atomic.Int64
}

func (c counted) Open(name string) (fs.File, error) {
	if name == logName {
		c.opened.Add(1)
	}
	return c.FS.Open(name)
}

func (c counted) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c counted) ReadDir(name string) ([]fs.DirEntry, error) {
	c.listed.Add(1)
	return fs.ReadDir(c.FS, name)
}

func TestASecondTabReadsNoLogAndNothingIsReadUnasked(t *testing.T) {
	folder := counted{os.DirFS(runOf(t, t.TempDir(), 2, 1)), new(atomic.Int64), new(atomic.Int64)}
	s := serveFolders(t, Config{Paths: []string{"run"}, Folders: []engine.Folder{{Name: "run", FS: folder}}})
	s.open("a")
	opened := folder.opened.Load()
	b := s.open("b")
	listed := folder.listed.Load()
	b.try("progress", "null")
	if folder.opened.Load() != opened || folder.listed.Load() != listed {
		t.Errorf("opened %d times, and then %d", opened, folder.opened.Load())
	}
}

func TestANewTabSeesWhatWasWrittenWhileNoneWasOpen(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	if screen := s.open("a").screen("update", "{}"); !strings.HasPrefix(screen.Ranking.Problem, "Waiting for") {
		t.Errorf("of an empty folder, it says %q", screen.Ranking.Problem)
	}
	runOf(t, dir, 2, 1)
	s.logs.looked = time.Time{}
	wantTicked(t, visitor{s, "b"}.screen("start", "{}"), "step_2.pt step_1.pt")
}

func TestFollowingOutlastsAFolderThatIsMadeAnew(t *testing.T) {
	dir := runOf(t, filepath.Join(t.TempDir(), "run"), 2, 1)
	a := serve(t, dir).open("a")
	testkit.Must(t, os.RemoveAll(dir))
	if screen := a.screen("refresh", "null"); !screen.Following || !strings.Contains(screen.Notice, "out of date") {
		t.Errorf("got %q", screen.Notice)
	}
	runOf(t, dir, 1, 3, 2)
	if a.catchUp("step_1.pt step_3.pt step_2.pt"); a.screen("update", "{}").Notice != "" {
		t.Error("the notice stays")
	}
}

func TestATabComesBackFromItsAddressAndMemo(t *testing.T) {
	a := serve(t, runOf(t, t.TempDir(), 4, 1, 3, 2)).open("a")
	rows := a.screen("update", `{"top": 1}`).Ranking.Ranked.Rows
	a.screen("toggle", asJSON(page.Toggled{Kind: "pick", ID: rows[3].ID}))
	last := a.screen("follow", "false")
	a.try("leave", "null")
	if got := a.try("update", "{}"); got.status != http.StatusGone {
		t.Errorf("after leaving: %d", got.status)
	}
	// An address from the static page names a workspace that only a browser has.
	last.Fragment["workspace"] = "0123"
	back := a.screen("start", asJSON(page.Arrival{Fragment: last.Fragment, Memo: last.Memo}))
	if wantTicked(t, back, "step_2.pt step_1.pt"); back.Following || back.Notice != "" {
		t.Errorf("following is %v, and it says %q", back.Following, back.Notice)
	}
}

func TestAZipIsAnOrdinaryDownload(t *testing.T) {
	a := serve(t, runOf(t, filepath.Join(t.TempDir(), `résumé "1"`), 2, 1)).open("a")
	ticket := a.prepare("zip")
	// The tab answers while its download waits.
	a.screen("update", `{"top": 1}`)
	got := a.fetch(ticket)
	if got.header.Get("Content-Length") != strconv.Itoa(len(got.body)) || !strings.HasSuffix(got.header.Get("Content-Disposition"), "r%C3%A9sum%C3%A9%20%221%22-best.zip") {
		t.Errorf("got %v", got.header)
	}
	files, err := zip.NewReader(strings.NewReader(got.body), int64(len(got.body)))
	testkit.Must(t, err)
	if data, err := fs.ReadFile(files, "step_1.pt"); string(data) != "weights 1" {
		t.Errorf("got %q, %v", data, err)
	}
	if state := a.await(ticket, ended); state.Delivery == nil {
		t.Errorf("got %v", state)
	}
}

func TestADownloadThatFailsMidwayIsBrokenOffAndExplained(t *testing.T) {
	dir := runOf(t, t.TempDir(), 1, 2)
	write(t, dir, "step_1.pt", []byte(strings.Repeat("w", 1<<20)))
	a := serve(t, dir).open("a")
	ticket := a.prepare("zip")
	write(t, dir, "step_2.pt", []byte("written over"))
	if got := a.fetch(ticket); got.broken == nil {
		t.Error("the download looks whole")
	}
	if got := a.await(ticket, ended).Failure; !strings.HasPrefix(got, "step_2.pt has changed") {
		t.Errorf("got %q", got)
	}
}

func TestCancelEndsADownloadThatWaits(t *testing.T) {
	a := serve(t, runOf(t, t.TempDir(), 1, 2)).open("a")
	ticket := a.prepare("export")
	a.try("cancel", "null")
	if state := a.await(ticket, ended); state.Delivery != nil || state.Failure != "" || a.fetch(ticket).status != http.StatusNotFound {
		t.Errorf("got %v", state)
	}
}

func TestItAnswersUnderAnyPrefix(t *testing.T) {
	s := serve(t, runOf(t, t.TempDir(), 1))
	for _, prefix := range []string{"/", "/node/7634/", "/node/7634"} {
		view, call := s.send(http.MethodGet, prefix, "", "Accept: text/html"), s.send(http.MethodPost, prefix+"?call=start&tab=a", "{}")
		if view.status != http.StatusOK || call.status != http.StatusOK {
			t.Errorf("%s: %d and %d", prefix, view.status, call.status)
		}
	}
}

// This is for the race detector, since tabs share their points.
func TestTabsWorkSideBySide(t *testing.T) {
	dir := runOf(t, t.TempDir(), 3, 1, 2)
	s := serve(t, dir)
	var tabs []visitor
	for i := range 4 {
		tabs = append(tabs, s.open(fmt.Sprint(i)))
	}
	runOf(t, dir, 3, 1, 2, 0.5)
	var group sync.WaitGroup
	for _, v := range tabs {
		group.Go(func() {
			for _, tab := range []string{"curves", "histograms", "media", "runs", "compare", ""} {
				v.screen("update", asJSON(map[string]string{"tab": tab}))
				v.try("chart", `{"tag": "val/loss", "width": 500, "height": 300}`)
			}
		})
		group.Go(func() { v.fetch(v.prepare("export")) })
		group.Go(func() { v.try("refresh", "null") })
	}
	group.Wait()
	for _, v := range tabs {
		v.catchUp("step_4.pt step_2.pt step_3.pt")
	}
}

func TestTheWebAssemblyModuleLinksNoHTTP(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "../wasm")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages, err := list.Output()
	if testkit.Must(t, err); strings.Contains(string(packages), "net/http") || !strings.Contains(string(packages), "podium/page\n") {
		t.Errorf("it links:\n%s", packages)
	}
}
