//go:build !js

package sqlite_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ncruces/go-sqlite3"

	"github.com/podium-ml/podium/parser/sqlite"
	"github.com/podium-ml/podium/series"
)

const toolkitTables = `
	CREATE TABLE steps (step INTEGER PRIMARY KEY, wall_time REAL);
	CREATE TABLE metrics (step INTEGER, key TEXT, value_real REAL, value_text TEXT, PRIMARY KEY (step, key));`

const mlflowStore = `
	CREATE TABLE runs (run_uuid, name, artifact_uri);
	CREATE TABLE metrics (key, value, timestamp, run_uuid, step, is_nan);
	CREATE TABLE params (key, value, run_uuid);
	CREATE TABLE tags (key, value, run_uuid);
	CREATE TABLE logged_models (model_id, source_run_id, creation_timestamp_ms);
	CREATE TABLE inputs (destination_type, destination_id, step);
	CREATE TABLE logged_model_metrics (model_id, metric_name, metric_timestamp_ms, metric_step, metric_value);
	INSERT INTO runs VALUES ('a', 'steady', 'file:///C:\work\mlruns\0\a\artifacts'), ('b', '', 's3://bucket/0/b/artifacts'),
		('c', 'served', 'mlflow-artifacts:/1/c/artifacts');
	INSERT INTO tags VALUES ('mlflow.runName', 'diverged', 'b');
	INSERT INTO params VALUES ('lr', '0.1', 'a');
	INSERT INTO metrics VALUES ('loss', 0.9, 1000, 'a', 0, 0), ('loss', 0, 1500, 'b', 0, 1), ('loss', 0.4, 2000, 'a', 1, 0),
		('loss', 1.7976931348623157e308, 2500, 'b', 1, 0), ('loss', 0.5, 3000, 'a', 2, 0);
	INSERT INTO logged_models VALUES ('m-first', 'a', 1100), ('m-second', 'a', 2100), ('m-final', 'a', 3100);
	INSERT INTO inputs VALUES ('MODEL_OUTPUT', 'm-first', 0), ('MODEL_OUTPUT', 'm-second', 1), ('MODEL_OUTPUT', 'm-final', 0);
	INSERT INTO logged_model_metrics VALUES ('m-first', 'loss', 1000, 0, 0.9), ('m-second', 'loss', 2000, 1, 0.4), ('m-final', 'loss', 1000, 0, 0.9);`

// trainer has a database open until the test ends.
type trainer struct {
	testing.TB
	dir        string
	connection *sqlite3.Conn
}

func newTrainer(t testing.TB, script string) trainer {
	dir := t.TempDir()
	connection, err := sqlite3.Open(filepath.Join(dir, "log.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	tr := trainer{t, dir, connection}
	tr.run("PRAGMA synchronous = off; PRAGMA page_size = 512;" + script)
	return tr
}

func (t trainer) run(script string) {
	if err := t.connection.Exec(script); err != nil {
		t.Error(err)
	}
}

func (t trainer) log(step int) {
	t.run(fmt.Sprintf("BEGIN; INSERT INTO steps VALUES (%d, %[1]d); INSERT INTO metrics VALUES (%[1]d, 'loss', %[1]d, NULL); COMMIT", step))
}

// files returns a copy of the folder as it is now.
func (t trainer) files() fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range []string{"log.db", "log.db-wal", "log.db-shm", "log.db-journal"} {
		if data, err := os.ReadFile(filepath.Join(t.dir, name)); err == nil {
			files[name] = &fstest.MapFile{Data: data}
		}
	}
	return files
}

func parse(files fs.FS) ([]*series.Log, error) {
	data, err := fs.ReadFile(files, "log.db")
	if err != nil {
		return nil, err
	}
	return sqlite.Parse(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), files, "log.db")
}

func describe(t *testing.T, files fs.FS) string {
	t.Helper()
	logs, err := parse(files)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, log := range logs {
		fmt.Fprintf(&text, "%q %q %q %v", log.Title, log.Home, log.Part, log.Hyperparameters)
		for _, column := range log.Columns {
			for point := range column.Points().All() {
				fmt.Fprintf(&text, " %s:%d=%g@%g", column.Tag, point.Step, point.Value, point.Time)
			}
		}
		for _, mention := range log.Mentions {
			fmt.Fprintf(&text, " %s:%d=%v", mention.Name, *mention.Step, mention.Values)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestMLflowRunsFindTheirFoldersAndModels(t *testing.T) {
	files := newTrainer(t, mlflowStore).files()
	files["mlruns/0/a/artifacts/1.pt"], files["mlartifacts/1/c/artifacts/1.pt"] = &fstest.MapFile{}, &fstest.MapFile{}
	// The final model was logged with no step, and must not take the loss of step 0.
	const want = `"steady" "mlruns/0/a" "" map[lr:0.1] loss:0=0.9@1 loss:1=0.4@2 loss:2=0.5@3 m-first:0=map[loss:0.9] m-second:1=map[loss:0.4] m-final:2=map[]
"diverged" "" "b" map[] loss:0=NaN@1.5 loss:1=+Inf@2.5
"served" "mlartifacts/1/c" "" map[]
`
	if got := describe(t, files); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestToolkitRowsAreOrderedAndNullIsNaN(t *testing.T) {
	tr := newTrainer(t, toolkitTables+"INSERT INTO metrics VALUES (3, 'loss', NULL, NULL), (3, 'note', NULL, 'text');")
	tr.log(2)
	if got, want := describe(t, tr.files()), `"" "" "" map[] loss:2=2@2 loss:3=NaN@0`+"\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAColumnThatATableLacksIsEmpty(t *testing.T) {
	tr := newTrainer(t, `CREATE TABLE steps (step, wall_time); CREATE TABLE metrics (step, key, value_real);
		INSERT INTO steps VALUES (2, 7); INSERT INTO metrics VALUES (2, 'loss', 0.5);`)
	if got, want := describe(t, tr.files()), `"" "" "" map[] loss:2=0.5@7`+"\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func pointCount(t *testing.T, files fs.FS) int {
	t.Helper()
	logs, err := parse(files)
	if err != nil {
		t.Fatal(err)
	}
	step := int64(0)
	for point := range logs[0].Column("loss").Points().All() {
		if step++; point != (series.Point{Step: step, Time: float64(step), Value: float64(step)}) {
			t.Fatalf("point %d is %v", step, point)
		}
	}
	return int(step)
}

func TestAnOpenDatabaseGivesWhatWasCommitted(t *testing.T) {
	tr := newTrainer(t, "PRAGMA journal_mode = wal;"+toolkitTables)
	if _, err := parse(fstest.MapFS{"log.db": tr.files()["log.db"]}); err == nil || !strings.Contains(err.Error(), "-wal") {
		t.Errorf("without its log: got %v", err)
	}
	tr.run("PRAGMA wal_autocheckpoint = 70")
	for step := 1; step <= 120; step++ {
		if tr.log(step); step%17 > 0 && step < 120 {
			continue
		}
		before := tr.files()
		if got := pointCount(t, os.DirFS(tr.dir)); got != step {
			t.Errorf("got %d points of %d", got, step)
		}
		if !maps.EqualFunc(before, tr.files(), func(a, b *fstest.MapFile) bool { return bytes.Equal(a.Data, b.Data) }) {
			t.Error("reading changed the folder")
		}
	}
	tr.run("PRAGMA wal_checkpoint(truncate)")
	tr.log(121)
	tr.log(122)
	torn := tr.files()
	torn["log.db-wal"].Data[len(torn["log.db-wal"].Data)-1]++
	if got := pointCount(t, torn); got != 121 {
		t.Errorf("with a torn commit: got %d points", got)
	}
}

// interrupted has the trainer commit each time a file is opened, for a while.
type interrupted struct {
	trainer
	step, last int
}

func (i *interrupted) Open(name string) (fs.File, error) {
	file, err := os.DirFS(i.dir).Open(name)
	for n := 0; n < 20 && i.step < i.last; n++ {
		i.step++
		i.log(i.step)
	}
	return file, err
}

func TestCommitsDuringAReadNeverMixStates(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		tr := newTrainer(t, "PRAGMA wal_autocheckpoint = 150; PRAGMA journal_mode = "+mode+";"+toolkitTables)
		if got := pointCount(t, &interrupted{trainer: tr, last: 300}); got < 20 {
			t.Errorf("%s: got %d points", mode, got)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	const endless = `CREATE TABLE steps (step, wall_time);
		CREATE VIEW metrics (step, key, value_real, value_text) AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i, i, i, i FROM n`
	for _, files := range []fs.FS{newTrainer(t, "CREATE TABLE images (path)").files(), newTrainer(t, endless).files(), fstest.MapFS{"log.db": {Data: []byte("Thumbs")}}} {
		if logs, err := parse(files); logs != nil || err != nil {
			t.Errorf("got %v and %v", logs, err)
		}
	}
}

func TestACutDatabaseIsAnError(t *testing.T) {
	files := newTrainer(t, mlflowStore).files()
	files["log.db"].Data = files["log.db"].Data[:2048]
	if _, err := parse(files); err == nil || !strings.Contains(err.Error(), "malformed") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	open := newTrainer(f, "PRAGMA journal_mode = wal;"+toolkitTables)
	open.log(1)
	f.Add(open.files()["log.db"].Data, open.files()["log.db-wal"].Data)
	f.Add(newTrainer(f, mlflowStore).files()["log.db"].Data, []byte{})
	closed, err := os.ReadFile("testdata/loss_log.db")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(closed, []byte{})
	f.Fuzz(func(t *testing.T, db, wal []byte) {
		logs, _ := parse(fstest.MapFS{"log.db": {Data: db}, "log.db-wal": {Data: wal}})
		for _, log := range logs {
			if log.Home != "" && !fs.ValidPath(log.Home) {
				t.Errorf("its home is %q", log.Home)
			}
		}
	})
}
