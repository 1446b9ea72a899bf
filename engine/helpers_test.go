package engine_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
)

const eventFile = "events.out.tfevents.100.trainbox"

// files holds contents by path.
type files map[string][]byte

// with adds checkpoints, each of which holds its own name.
func (f files) with(names string) files {
	for name := range strings.FieldsSeq(names) {
		f[name] = []byte(name)
	}
	return f
}

func (f files) tree() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, data := range f {
		tree[name] = &fstest.MapFile{Data: data}
	}
	return tree
}

func (f files) onDisk(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	testkit.Must(t, os.CopyFS(dir, f.tree()))
	return dir
}

func events() *synth.Events { return synth.NewEvents(1e9) }

func later() *synth.Events { return synth.NewEvents(1e9 + 1000) }

// goodRun's best checkpoints are step_20, step_30 and step_10.
func goodRun() files {
	return files{"tb/" + eventFile: events().Curve("val_loss", 10, 10, 0.5, 0.25, 0.375, 0.75).Data}.with("ckpt/step_10.pt ckpt/step_20.pt ckpt/step_30.pt ckpt/step_40.pt")
}

const goodRanking = "ckpt/step_20.pt=0.25 ckpt/step_30.pt=0.375 ckpt/step_10.pt=0.5"

func load(t testing.TB, folders ...engine.Folder) *engine.Workspace {
	t.Helper()
	w := engine.New(engine.Config{Readers: 2, SplitFiles: true})
	testkit.Must(t, w.Add(t.Context(), folders...))
	return w
}

func (f files) load(t testing.TB) *engine.Workspace {
	t.Helper()
	return load(t, engine.Folder{Name: "run", FS: f.tree()})
}

func rank(t testing.TB, w *engine.Workspace, changes ...func(*engine.Query)) *engine.Result {
	t.Helper()
	query := engine.NewQuery()
	for _, change := range changes {
		change(&query)
	}
	result, err := w.Rank(t.Context(), query)
	testkit.Must(t, err)
	return result
}

func chosen(r *engine.Result) string {
	var all []string
	for _, e := range r.Chosen() {
		all = append(all, fmt.Sprintf("%s=%.4g", engine.Label(e), e.Value))
	}
	return strings.Join(all, " ")
}

func expect(t *testing.T, r *engine.Result, want string, notes ...string) {
	t.Helper()
	if got := chosen(r); got != want {
		t.Errorf("chose %s\n want %s\n%s %v", got, want, r.Problem, r.Unscored)
	}
	said := fmt.Sprint(r.Problem, r.AllNotes(), r.Ties)
	for _, note := range notes {
		if !strings.Contains(said, note) {
			t.Errorf("does not say %q in %s", note, said)
		}
	}
}

// unzipped joins a zip's parts as a browser does, and reads it.
func unzipped(t *testing.T, r *engine.Result) map[string]string {
	t.Helper()
	bundle, err := archive.NewBundle(t.Context(), r)
	testkit.Must(t, err)
	parts, err := bundle.ZipParts(t.Context())
	testkit.Must(t, err)
	var joined bytes.Buffer
	for _, part := range parts {
		if joined.Write(part.Bytes); part.File != nil {
			_, err := io.Copy(&joined, part.File)
			testkit.Must(t, err)
		}
	}
	reader, err := zip.NewReader(bytes.NewReader(joined.Bytes()), int64(joined.Len()))
	testkit.Must(t, err)
	contents := map[string]string{}
	for _, file := range reader.File {
		member, err := file.Open()
		testkit.Must(t, err)
		data, err := io.ReadAll(member)
		testkit.Must(t, err)
		contents[file.Name] = string(data)
	}
	return contents
}
