//go:build !js

package sqlite_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAHomeMadeTableIsReadAsACSVIs(t *testing.T) {
	tr := newTrainer(t, `CREATE TABLE notes (name, "te""xt"); CREATE TABLE "my metrics" (epoch, split, name, value);
		INSERT INTO "my metrics" VALUES (1, 'val', 'loss', 0.9), (1, 'train', 'loss', NULL), (2, 'val', 'loss', 0.8);`)
	logs, err := parse(tr.files())
	if err != nil || len(logs) != 1 || !logs[0].StepsAreEpochs || logs[0].Lookup([]byte("train/loss")) != nil {
		t.Fatalf("got %v (%v)", logs, err)
	}
	if last := logs[0].Column("val/loss").Points().Last(); last.Step != 2 || last.Value != 0.8 {
		t.Errorf("got %+v", last)
	}
}

func TestATableWithHundredsOfColumns(t *testing.T) {
	var columns string
	for i := range 298 {
		columns += fmt.Sprintf("class_%d, ", i)
	}
	tr := newTrainer(t, "CREATE TABLE scores (epoch, "+columns+"val_loss); INSERT INTO scores VALUES (1, "+
		strings.Repeat("0, ", 298)+"0.9), (2, "+strings.Repeat("0, ", 298)+"0.8);")
	logs, err := parse(tr.files())
	if err != nil || len(logs) != 1 {
		t.Fatalf("got %v (%v)", logs, err)
	}
	if points := logs[0].Column("val_loss").Points(); points.Len() != 2 || points.Last().Value != 0.8 {
		t.Errorf("got %d points", points.Len())
	}
}
