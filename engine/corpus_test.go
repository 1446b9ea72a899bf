package engine_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/export"
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// truth is described in testdata/corpus/README.md.
type truth struct {
	Metric, Select string
	Mode           metric.Mode
	Default        bool `json:"default_metric"`
	Ranking        []struct {
		Path  string
		Value float64
		Files []string
	}
	Golden []struct {
		File        string
		Exact       bool `json:"passes_deterministic"`
		Approximate bool `json:"passes_approximate"`
		Differs     *struct{ Step int64 }
	}
}

func eachCase(t *testing.T, pattern string, check func(t *testing.T, dir string, want truth, w *engine.Workspace)) {
	t.Helper()
	found, _ := filepath.Glob("../testdata/corpus/" + pattern)
	if len(found) == 0 {
		t.Fatal("no case has ", pattern)
	}
	for _, name := range found {
		dir := filepath.Dir(name)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var want truth
			text, err := os.ReadFile(filepath.Join(dir, "truth.json"))
			testkit.Must(t, err)
			testkit.Must(t, json.Unmarshal(text, &want))
			check(t, dir, want, load(t, engine.Folder{Name: "run", FS: os.DirFS(filepath.Join(dir, "run"))}))
		})
	}
}

func (want truth) query(q *engine.Query) {
	if q.Top = 0; !want.Default {
		q.Metric = want.Metric
	}
	q.Runs = strings.Fields(want.Select)
}

func TestCorpusRankings(t *testing.T) {
	eachCase(t, "*/truth.json", func(t *testing.T, _ string, want truth, w *engine.Workspace) {
		r := rank(t, w, want.query)
		if r.Metric != want.Metric || r.Mode != want.Mode || len(r.Entries) != len(want.Ranking) {
			t.Fatalf("got %d ranked by %s %s", len(r.Entries), r.Metric, r.Mode)
		}
		for i, e := range r.Entries {
			if known := want.Ranking[i]; e.Checkpoint.Path != known.Path || math.Abs(e.Value-known.Value) > 2e-6*known.Value || e.Guess ||
				!slices.Equal(slices.Sorted(slices.Values(e.Checkpoint.Files)), known.Files) {
				t.Errorf("place %d: got %v = %v (guess: %v), want %+v", i+1, e.Checkpoint.Files, e.Value, e.Guess, known)
			}
		}
	})
}

func TestCorpusScalarsAreTensorBoardsAndRoundTrip(t *testing.T) {
	normalised := func(t *testing.T, text []byte) []string {
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		testkit.Must(t, err)
		slices.SortStableFunc(rows[1:], func(a, b []string) int { return slices.Compare(a[:2], b[:2]) })
		var lines []string
		for _, row := range rows[1:] {
			value, err := strconv.ParseFloat(row[3], 64)
			testkit.Must(t, err)
			lines = append(lines, strings.Join(row[:3], ",")+","+strconv.FormatFloat(value, 'x', -1, 64))
		}
		return lines
	}
	eachCase(t, "*/scalars.csv", func(t *testing.T, dir string, _ truth, w *engine.Workspace) {
		var out bytes.Buffer
		_, err := export.Write(t.Context(), w, &out, export.Options{Raw: true, Run: func(run *series.Run) bool { return run.Format == series.Events }})
		testkit.Must(t, err)
		known, err := os.ReadFile(filepath.Join(dir, "scalars.csv"))
		testkit.Must(t, err)
		if got, want := normalised(t, out.Bytes()), normalised(t, known); !slices.Equal(got, want) {
			t.Errorf("got %d points that differ from the %d known", len(got), len(want))
		}
	})
}

func TestCorpusZipsHoldTheFilesAndAValidManifestWithoutTheHost(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../docs/manifest.schema.json")
	testkit.Must(t, err)
	eachCase(t, "*/truth.json", func(t *testing.T, dir string, want truth, w *engine.Workspace) {
		contents := unzipped(t, rank(t, w, want.query))
		for _, name := range want.Ranking[0].Files {
			original, err := fs.ReadFile(os.DirFS(dir), "run/"+name)
			if err != nil || contents[name] != string(original) {
				t.Errorf("%s differs: %v", name, err)
			}
		}
		manifest, err := jsonschema.UnmarshalJSON(strings.NewReader(contents["manifest.json"]))
		testkit.Must(t, err)
		testkit.Must(t, schema.Validate(manifest))
		for _, name := range []string{"manifest.json", "ranking.csv", "report.html"} {
			if !strings.Contains(contents[name], want.Ranking[0].Path) || strings.Contains(contents[name], "trainbox") {
				t.Errorf("%s lacks the winner, or names the host", name)
			}
		}
	})
}

func TestCorpusGoldenVerdicts(t *testing.T) {
	eachCase(t, "*/golden", func(t *testing.T, dir string, want truth, w *engine.Workspace) {
		points, _, err := golden.Gather(w.EachLog).Scalars(golden.LogChoice{})
		testkit.Must(t, err)
		for _, known := range want.Golden {
			text, err := os.ReadFile(filepath.Join(dir, known.File))
			testkit.Must(t, err)
			file, err := golden.Parse(text)
			testkit.Must(t, err)
			exact, approximate := golden.Check(file, points, golden.Options{Exact: true}), golden.Check(file, points, golden.Options{})
			if exact.Passed != known.Exact || approximate.Passed != known.Approximate || known.Differs != nil && exact.Tags[0].First.Step != known.Differs.Step {
				t.Errorf("%s: got %+v and %+v", known.File, exact, approximate)
			}
		}
	})
}
