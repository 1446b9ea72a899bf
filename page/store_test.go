package page_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

// browser is the storage that tabs share.
type browser map[string]page.Record

type blob struct{ *bytes.Reader }

func (blob) Close() error { return nil }

func (browser) Ready(context.Context) error { return nil }

func (browser) NewBlob(fill func(io.Writer) error) (page.Blob, error) {
	var out bytes.Buffer
	err := fill(&out)
	return blob{bytes.NewReader(out.Bytes())}, err
}

func (b browser) Entries() (map[string]string, error) {
	entries := map[string]string{}
	for key, record := range b {
		entries[key] = record.Entry
	}
	return entries, nil
}

func (b browser) Read(key string) (page.Record, error) { return b[key], nil }

func (b browser) Write(key string, parts page.Record) error {
	record := b[key]
	record.Entry, record.Settings = cmp.Or(parts.Entry, record.Entry), cmp.Or(parts.Settings, record.Settings)
	if parts.Snapshot != nil {
		record.Snapshot, record.Handles = parts.Snapshot, parts.Handles
	}
	b[key] = record
	return nil
}

func (b browser) Delete(key string) error {
	delete(b, key)
	return nil
}

// tab is a session that saves after every step, as the worker has it do.
type tab struct {
	*page.Session
	t     *testing.T
	store page.Store
}

func newTab(t *testing.T, store page.Store) tab {
	s := page.NewSession(engine.Config{})
	s.Library = page.NewLibrary(store)
	return tab{s, t, store}
}

func (tab tab) screen() *page.Screen {
	tab.t.Helper()
	screen, err := tab.Screen(tab.t.Context())
	testkit.Must(tab.t, err)
	tab.Keep()
	testkit.Must(tab.t, tab.Library.Flush(tab.t.Context()))
	return screen
}

func (tab tab) drop(folders ...engine.Folder) tab {
	tab.t.Helper()
	for _, folder := range folders {
		testkit.Must(tab.t, tab.Add(tab.t.Context(), folder))
		tab.screen()
	}
	return tab
}

// reloaded is a new tab at the same address.
func (tab tab) reloaded() tab {
	next := newTab(tab.t, tab.store)
	next.Start(tab.t.Context(), tab.screen().Fragment)
	next.screen()
	return next
}

// tick flips the row that has a value.
func (tab tab) tick(value string) {
	tab.t.Helper()
	for _, row := range tab.screen().Ranking.Ranked.Rows {
		if row.Value == value {
			tab.Toggle("pick", row.ID)
			tab.screen()
			return
		}
	}
	tab.t.Fatalf("no row has the value %s", value)
}

func (tab tab) remove(name string) {
	tab.t.Helper()
	for _, source := range tab.screen().Sources {
		if source.Name == name {
			testkit.Must(tab.t, tab.Remove(tab.t.Context(), source.ID))
			tab.screen()
			return
		}
	}
	tab.t.Fatalf("no source is named %s", name)
}

// wantTicked compares the values of the ticked rows.
func (tab tab) wantTicked(want string) {
	tab.t.Helper()
	var values []string
	for _, row := range tab.screen().Ranking.Ranked.Rows {
		if row.Chosen {
			values = append(values, row.Value)
		}
	}
	if got := strings.Join(values, " "); got != want {
		tab.t.Errorf("ticked are %s, want %s", got, want)
	}
}

// logOf has a loss at steps 1, 2, 3 and so on, after a first row that all runs share.
func logOf(losses ...int) *fstest.MapFile {
	text := "step,val_loss\n0,99\n"
	for i, loss := range losses {
		text += fmt.Sprintf("%d,%d\n", i+1, loss)
	}
	return &fstest.MapFile{Data: []byte(text), ModTime: time.Unix(1e9, 0)}
}

func runOf(name string, losses ...int) engine.Folder {
	files := fstest.MapFS{"metrics.csv": logOf(losses...)}
	for i, loss := range losses {
		files[fmt.Sprintf("step_%d.pt", i+1)] = &fstest.MapFile{Data: fmt.Appendf(nil, "weights of loss %d", loss), ModTime: time.Unix(1e9, 0)}
	}
	return engine.Folder{Name: name, FS: files}
}

// halves splits a run into a folder of logs and one of weights, both with its name.
func halves(run engine.Folder) (logs, weights engine.Folder) {
	files := run.FS.(fstest.MapFS)
	logs = engine.Folder{Name: run.Name, FS: fstest.MapFS{"metrics.csv": files["metrics.csv"]}}
	delete(files, "metrics.csv")
	return logs, run
}

func loose(name, content string) engine.Folder {
	return engine.Folder{FS: fstest.MapFS{name: {Data: []byte(content)}}}
}
