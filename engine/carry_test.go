package engine_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// apart parts a run into its logs and the rest. A log that lies inside a checkpoint stays with the weights.
func apart(t *testing.T, dir string) (logs, rest files) {
	t.Helper()
	logs, rest = files{}, files{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		side := rest
		if origin, ok := parser.Recognise(name); ok && (origin.Format.Traits().Tracker || strings.HasSuffix(name, ".csv") || origin.Format == series.Database) {
			side = logs
		}
		side[name], err = fs.ReadFile(os.DirFS(dir), name)
		return err
	}))
	return logs, rest
}

func manifestText(t *testing.T, r *engine.Result) []byte {
	t.Helper()
	m, err := archive.Describe(t.Context(), r)
	testkit.Must(t, err)
	text, err := m.JSON()
	testkit.Must(t, err)
	return text
}

// carry gives a workspace a manifest, and returns what makes a query follow it.
func carry(t *testing.T, w *engine.Workspace, text []byte) func(*engine.Query) {
	t.Helper()
	m, err := manifest.Parse(text)
	testkit.Must(t, err)
	testkit.Must(t, w.Carry(t.Context(), m))
	return func(q *engine.Query) { q.Restore(m) }
}

func TestAManifestFromLogsAlonePacksWhatTheWholeFolderWould(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../docs/manifest.schema.json")
	testkit.Must(t, err)
	eachCase(t, "*/truth.json", func(t *testing.T, dir string, known truth, whole *engine.Workspace) {
		want := chosen(rank(t, whole, known.query, top(3)))
		logs, rest := apart(t, dir+"/run")
		for _, order := range [][]files{{logs, rest}, {rest, logs}} {
			w := order[0].load(t)
			testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "run", FS: order[1].tree()}))
			expect(t, rank(t, w, known.query, top(3)), want)
		}
		if len(logs) == 0 {
			return
		}
		text := manifestText(t, rank(t, logs.load(t), known.query, top(3)))
		parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		testkit.Must(t, errors.Join(err, schema.Validate(parsed)))
		if bytes.Contains(text, []byte("trainbox")) {
			t.Error("the manifest names the host")
		}
		for _, name := range []string{"run", "elsewhere"} {
			w := load(t, engine.Folder{Name: name, FS: rest.tree()})
			expect(t, rank(t, w, carry(t, w, text)), want)
		}
		expect(t, rank(t, whole, carry(t, whole, text)), want)
	})
}

func TestCarriedLogsMayComeFirstAndAreSaved(t *testing.T) {
	w := engine.New(engine.Config{})
	follow := carry(t, w, manifestText(t, rank(t, load(t, subfolder(t, goodRun(), "tb")), top(1))))
	testkit.Must(t, w.Add(t.Context(), engine.Folder{Name: "weights", FS: files{}.with("step_10.pt step_30.pt step_40.pt").tree()}))
	if expect(t, rank(t, w, follow), "step_30.pt=0.375"); !w.Connected() || w.Name() != "weights" {
		t.Errorf("%s is connected: %v", w.Name(), w.Connected())
	}
	expect(t, rank(t, reloaded(t, w), follow), "step_30.pt=0.375")
}

func TestStepsTickedByHandAreMeantAndAMissingOneCanBeUnticked(t *testing.T) {
	logs := load(t, subfolder(t, goodRun(), "tb"))
	plain := rank(t, logs, top(1))
	text := manifestText(t, rank(t, logs, top(1), ticking(plain.ID(&plain.Entries[3]), true)))
	w := files{}.with("step_10.pt step_30.pt step_40.pt").load(t)
	follow := carry(t, w, text)
	r := rank(t, w, follow)
	if _, err := archive.NewBundle(t.Context(), r); len(r.Missing) != 1 || err == nil {
		t.Fatalf("got %v and %v", r.Missing, err)
	}
	if got := unzipped(t, rank(t, w, follow, ticking(r.Missing[0].ID, false))); got["step_40.pt"] == "" || len(got) != 4 {
		t.Errorf("got %q", got)
	}
}

func TestATagThatWasCarriedInPartIsNotRankedBy(t *testing.T) {
	log := events().Curve("train_loss", 1, 1, slices.Repeat([]float64{1}, 2000)...).Curve("val_loss", 1000, 1000, 2, 1)
	w := files{}.with("step_1000.pt step_2000.pt").load(t)
	follow := carry(t, w, manifestText(t, rank(t, files{eventFile: log.Data}.load(t), top(1))))
	expect(t, rank(t, w, follow), "step_2000.pt=1")
	r := rank(t, w, func(q *engine.Query) { q.Metric = "train_loss" })
	if expect(t, r, "", "carries too little of train_loss"); len(r.Unscored) != 2 {
		t.Errorf("%d of the 2 checkpoints are listed", len(r.Unscored))
	}
}

func TestAManifestWithADamagedLogChangesNothing(t *testing.T) {
	w := goodRun().load(t)
	err := w.Carry(t.Context(), &manifest.Manifest{Pattern: `(?P<step>\d+) (?P<loss>\S+)`, Logs: &manifest.Logs{Files: []manifest.LogFile{{Path: ".."}}}})
	if err == nil || w.Pattern() != "" {
		t.Errorf("got %v, and the pattern %q", err, w.Pattern())
	}
}

func TestAMetricThatNobodyNamedIsLeftToTheCheckpoints(t *testing.T) {
	logs := files{eventFile: events().Curve("val_loss", 1, 1, 1, 2, 3).Curve("val_wer", 1, 1, 0.3125, 0.125, 0.25).Data}.load(t)
	for name, want := range map[string]string{"": "step=2-val_wer=0.1250.ckpt=0.125", "val_loss": "step=1-val_wer=0.3125.ckpt=1"} {
		w := files{}.with("step=1-val_wer=0.3125.ckpt step=2-val_wer=0.1250.ckpt step=3-val_wer=0.2500.ckpt").load(t)
		expect(t, rank(t, w, carry(t, w, manifestText(t, rank(t, logs, top(1), func(q *engine.Query) { q.Metric = name })))), want)
	}
}

func TestAManifestKeepsCorrectionsAndSettings(t *testing.T) {
	for _, change := range []func(*engine.Query){
		func(q *engine.Query) { q.Offset = new(int64(10)) },
		func(q *engine.Query) { q.Score, q.Smoothing = selector.Smoothed, 0 },
		func(q *engine.Query) { q.Where = []string{"step>=30"} },
	} {
		w := goodRun().load(t)
		first := rank(t, w, change)
		if again := rank(t, w, carry(t, w, manifestText(t, first))); !bytes.Equal(manifestText(t, again), manifestText(t, first)) {
			t.Errorf("got %s\nwant %s", manifestText(t, again), manifestText(t, first))
		}
	}
}

func TestAFileThatIsNotTheListedOneIsRefused(t *testing.T) {
	run, listed := goodRun(), strings.Repeat("w", 100_000)
	run["ckpt/step_20.pt"] = []byte(listed)
	text := []byte(unzipped(t, rank(t, run.load(t)))["manifest.json"])
	for want, content := range map[string]string{
		"has 7 bytes, not the 100,000 listed": "shorter", "other contents": "x" + listed[1:],
		// No spot check looks here.
		"CRC-32 differs": listed[:5000] + "x" + listed[5001:],
	} {
		run["ckpt/step_20.pt"] = []byte(content)
		w := run.load(t)
		bundle, err := archive.NewBundle(t.Context(), rank(t, w, carry(t, w, text)))
		if err == nil {
			err = bundle.Checksum(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAManifestAmongTheFilesIsMentionedAndRanksACopy(t *testing.T) {
	copied, run := files{}, goodRun()
	for name, content := range unzipped(t, rank(t, run.load(t))) {
		copied[name] = []byte(content)
	}
	expect(t, rank(t, copied.load(t), top(2)), "ckpt/step_20.pt=0.25 ckpt/step_30.pt=0.375", "the scores are those of manifest.json")
	run["manifest.json"] = copied["manifest.json"]
	expect(t, rank(t, run.load(t)), goodRanking, "manifest.json is a Podium manifest, and was not applied")
	run["manifest.json"] = copied["manifest.json"][:100]
	expect(t, rank(t, run.load(t)), goodRanking, "manifest.json: the manifest is damaged")
}

func FuzzCarry(f *testing.F) {
	f.Add([]byte(`{"format":1,"metric":"loss","checkpoints":[],"logs":{"files":[{"path":"a.csv","format":"table","logs":[` +
		`{"restarts":[1],"series":[{"tag":"loss","before":[1],"steps":"1 2 1","values":"1 NaN 3"}]}]}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := manifest.Parse(data)
		if err != nil {
			return
		}
		w, query := files{}.with("step_1.pt step_2.pt").load(t), engine.NewQuery()
		if query.Restore(m); w.Carry(t.Context(), m) == nil && query.Validate() == nil {
			_, err := w.Rank(t.Context(), query)
			testkit.Must(t, err)
		}
	})
}
