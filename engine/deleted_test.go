//go:build !js

package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/internal/testkit"
)

var keptRun, deletedRun, deletedModel = strings.Repeat("a", 32), strings.Repeat("d", 32), "m-" + strings.Repeat("e", 32)

func mlflowArtifacts() files {
	run := files{}
	for _, id := range []string{keptRun, deletedRun} {
		run = run.with("mlruns/0/" + id + "/artifacts/step_10.pt mlruns/0/" + id + "/artifacts/step_20.pt")
	}
	return run.with("mlruns/0/models/" + deletedModel + "/artifacts/MLmodel mlruns/0/models/" + deletedModel + "/artifacts/model.pth")
}

func expectDeletedRunLeftOut(t *testing.T, run files) {
	t.Helper()
	w := run.load(t)
	r := rank(t, w)
	expect(t, r, fmt.Sprintf("mlruns/0/%s/artifacts/step_20.pt=0.25 mlruns/0/%[1]s/artifacts/step_10.pt=0.5", keptRun))
	if len(r.All()) != 2 || len(r.Trainings) != 1 {
		t.Errorf("there are %d entries and %d trainings", len(r.All()), len(r.Trainings))
	}
	for name := range w.Paths() {
		if strings.Contains(name, deletedRun) {
			t.Errorf("%s is still on offer", name)
		}
	}
	if got, want := fmt.Sprint(w.Notes()), "[mlruns/0/"+deletedRun+": it was deleted in MLflow, and is left out with its files.]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestARunDeletedInAnMLflowFileStoreIsLeftOut(t *testing.T) {
	run := mlflowArtifacts()
	for name, text := range map[string]string{
		keptRun + "/meta.yaml": "lifecycle_stage: active\n", keptRun + "/metrics/val_loss": "1000 0.5 10\n2000 0.25 20\n",
		deletedRun + "/meta.yaml": "lifecycle_stage: deleted\n", deletedRun + "/metrics/val_loss": "1000 0.125 10\n2000 0.0625 20\n",
		"models/" + deletedModel + "/meta.yaml": "model_id: " + deletedModel + "\nsource_run_id: " + deletedRun,
	} {
		run["mlruns/0/"+name] = []byte(text)
	}
	expectDeletedRunLeftOut(t, run)
	expect(t, rank(t, load(t, subfolder(t, run, "mlruns/0/"+deletedRun)), top(1)), "artifacts/step_20.pt=0.0625")

	run["mlruns/0/"+keptRun+"/meta.yaml"] = []byte("lifecycle_stage: deleted\n")
	if got := rank(t, run.load(t)).Problem; !strings.Contains(got, "deleted in MLflow") {
		t.Errorf("with no other run: %s", got)
	}
}

func TestARunDeletedInAnMLflowDatabaseIsLeftOut(t *testing.T) {
	name := filepath.Join(t.TempDir(), "mlflow.db")
	db, err := sqlite3.Open(name)
	testkit.Must(t, err)
	testkit.Must(t, db.Exec(fmt.Sprintf(`
		CREATE TABLE runs (run_uuid, name, artifact_uri, lifecycle_stage);
		CREATE TABLE metrics (key, value, timestamp, run_uuid, step, is_nan);
		CREATE TABLE logged_models (model_id, source_run_id, creation_timestamp_ms);
		INSERT INTO runs VALUES ('%[1]s', '', '/mlruns/0/%[1]s/artifacts', 'active'), ('%[2]s', '', '/mlruns/0/%[2]s/artifacts', 'deleted');
		INSERT INTO metrics VALUES ('val_loss', 0.5, 1000, '%[1]s', 10, 0), ('val_loss', 0.25, 2000, '%[1]s', 20, 0),
			('val_loss', 0.125, 1000, '%[2]s', 10, 0), ('val_loss', 0.0625, 2000, '%[2]s', 20, 0);
		INSERT INTO logged_models VALUES ('%[3]s', '%[2]s', 2100);`, keptRun, deletedRun, deletedModel)))
	testkit.Must(t, db.Close())
	run := mlflowArtifacts()
	run["mlflow.db"], err = os.ReadFile(name)
	testkit.Must(t, err)
	expectDeletedRunLeftOut(t, run)
}

func TestACheckReadsOneRunOfAnMLflowStore(t *testing.T) {
	name := filepath.Join(t.TempDir(), "mlflow.db")
	db, err := sqlite3.Open(name)
	testkit.Must(t, err)
	older, newer := strings.Repeat("b", 32), strings.Repeat("a", 32)
	testkit.Must(t, db.Exec(fmt.Sprintf(`
		CREATE TABLE runs (run_uuid, name, artifact_uri, lifecycle_stage);
		CREATE TABLE metrics (key, value, timestamp, run_uuid, step, is_nan);
		INSERT INTO runs VALUES ('%[1]s', '', '/mlruns/0/%[1]s/artifacts', 'active'), ('%[2]s', '', '/mlruns/0/%[2]s/artifacts', 'active');
		INSERT INTO metrics VALUES ('loss', 5, 1000, '%[1]s', 1, 0), ('acc', 1, 1000, '%[1]s', 1, 0), ('loss', 7, 5000, '%[2]s', 2, 0);`, older, newer)))
	testkit.Must(t, db.Close())
	database, err := os.ReadFile(name)
	testkit.Must(t, err)
	for _, store := range []files{{"mlflow.db": database}, {
		"mlruns/0/" + older + "/metrics/loss": []byte("1000 5 1\n"), "mlruns/0/" + older + "/metrics/acc": []byte("1000 1 1\n"),
		"mlruns/0/" + newer + "/metrics/loss": []byte("5000 7 2\n"),
	}} {
		logs := golden.Gather(store.load(t).EachLog)
		for choice, want := range map[golden.LogChoice]string{{}: "2 1 5", {File: 2}: "1 1 7", {Merge: true}: "2 2 7"} {
			points, note, err := logs.Scalars(choice)
			testkit.Must(t, err)
			if got := fmt.Sprint(len(points), points["loss"].Len(), points["loss"].Last().Value); got != want {
				t.Errorf("%+v: got %s, want %s. %s", choice, got, want, note)
			}
		}
	}
}
