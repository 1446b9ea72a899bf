package parser_test

import (
	"os"
	"testing"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/series"
)

// binaryHistories were written by pickle.dump, numpy.save, numpy.savez and torch.save.
var binaryHistories = map[string]string{
	"history.pkl":     "positions; loss 0:2 1:1; val_loss 0:3 1:2.5",
	"history.npy":     "positions; loss 0:2 1:1; val_loss 0:3 1:2.5",
	"history.npz":     "positions; loss 0:2 1:1; val_loss 0:3 1:2.5",
	"history.pt":      "positions; loss 0:2 1:1; val_loss 0:3 1:2.5",
	"val_loss.npy":    "positions; val_loss 0:3 1:2.5",
	"evaluations.npz": "steps; eval/mean_reward 500:2 1000:5",
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestBinaryHistories(t *testing.T) {
	for name, want := range binaryHistories {
		if logs, err := parse(name, fixture(t, name)); outline(logs) != want {
			t.Errorf("%s: got %s (%v), want %s", name, outline(logs), err, want)
		}
	}
}

func TestACutHistoryKeepsItsWholeNumbers(t *testing.T) {
	if logs := expect(t, "history.json", `{"val_loss": [0.5, 0.25, 0.`, "val_loss@0=0.5 val_loss@1=0.25"); notes(logs) == "" {
		t.Error("no note")
	}
}

func TestFilesThatFormOneRun(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		format series.Format
		same   bool
	}{
		{"r/metrics_epoch_9.json", "r/metrics_epoch_10.json", series.Results, true},
		{"r/seed1_epoch_9.json", "r/seed2_epoch_9.json", series.Results, false},
		{"r/train_loss.npy", "r/val_loss.npy", series.History, true},
		{"r/history_1.json", "r/history_2.json", series.History, false},
	} {
		if same := parser.OriginOf(c.a, c.format) == parser.OriginOf(c.b, c.format); same != c.same {
			t.Errorf("%s and %s: got %v", c.a, c.b, same)
		}
	}
}

func FuzzBinaryHistory(f *testing.F) {
	var seeds []string
	for name := range binaryHistories {
		seeds = append(seeds, string(fixture(f, name)))
	}
	fuzz(f, "loss_history.npy", prefixed("\x80\x04"), seeds...)
}

func FuzzResult(f *testing.F) {
	fuzz(f, "metrics_epoch_3.txt", prefixed(`{"val_loss": `), seedsFor(f, ".json", ".csv")...)
}
