package selector_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/weights"
)

type folder map[string]weights.File

// fiveEpochs is best at step 2. Its points are 200 s apart.
var fiveEpochs = []curve{values("logs", "val_loss", 0, 1, 0.9, 0.7, 0.3, 0.5, 0.6)}

func (f folder) rank(curves []curve, options selector.Options) selector.Ranking {
	inspect := func(paths []string) (files []weights.File) {
		for _, path := range paths {
			files = append(files, f[path])
		}
		return files
	}
	return selector.Folder{Paths: slices.Sorted(maps.Keys(f)), Runs: runsOf(curves), Inspect: inspect}.Catalog().Rank(options)
}

func model(facts weights.Facts) weights.File {
	facts.Content = weights.Model
	return weights.File{Size: 1000, Modified: time.Unix(2e9, 0), Facts: facts}
}

func scoring(loss float64) weights.File {
	return model(weights.Facts{Values: map[string]float64{"val_loss": loss}})
}

func TestWhatFilesHoldDecidesTheFirstPlace(t *testing.T) {
	cut := scoring(0.3)
	cut.Flaw = weights.Cut
	for _, c := range []struct {
		name   string
		curves []curve
		files  folder
		first  string
		value  float64
		ranked int
	}{
		{"scores inside say where the count starts", fiveEpochs, folder{"m_2.pt": scoring(0.7), "m_3.pt": scoring(0.3), "m_4.pt": scoring(0.5)}, "m_3.pt", 0.3, 3},
		{"no log at all", nil, folder{"m_1.pt": scoring(0.4), "m_2.pt": scoring(0.2)}, "m_2.pt", 0.2, 2},
		{"a cut file takes no rank", fiveEpochs, folder{"m_1.pt": scoring(0.7), "m_2.pt": cut, "m_3.pt": scoring(0.5)}, "m_3.pt", 0.5, 2},
		{"an unnumbered file has a score of its own", fiveEpochs, folder{"best.pt": scoring(0.3), "m_3.pt": scoring(0.5), "m_4.pt": scoring(0.6)}, "best.pt", 0.3, 3},
		{"a twin takes no second place", fiveEpochs, folder{
			"m_0.pt": model(weights.Facts{Weights: 1}), "m_2.pt": model(weights.Facts{Weights: 2}), "m_4.pt": model(weights.Facts{Weights: 3}), "best.pt": model(weights.Facts{Weights: 2}),
		}, "m_2.pt", 0.3, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			entries := c.files.rank(c.curves, selector.Options{}).Entries
			if len(entries) != c.ranked {
				t.Fatalf("%d files are ranked, want %d", len(entries), c.ranked)
			}
			if e := entries[0]; e.Checkpoint.Path != c.first || e.Value != c.value || e.Guess {
				t.Errorf("got %s at %g (guess: %v), want %s at %g, sure", e.Checkpoint.Path, e.Value, e.Guess, c.first, c.value)
			}
		})
	}
}

func TestALastFileWithWeightsOfItsOwnLeavesOpenWhenTheLoopSaves(t *testing.T) {
	for last, guess := range map[weights.Digest]bool{5: false, 6: true} {
		files := folder{"m_final.pt": model(weights.Facts{Weights: last})}
		for epoch := range 5 {
			files[fmt.Sprintf("m_%d.pt", epoch)] = model(weights.Facts{Weights: weights.Digest(epoch + 1)})
		}
		r := files.rank(fiveEpochs, selector.Options{})
		if e := r.Entries[0]; e.Checkpoint.Path != "m_2.pt" || e.Guess != guess || guess && r.Ties[0].Rival.Winner != "m_3.pt" {
			t.Errorf("got %s, want m_2.pt (guess: %v): %+v", e.Checkpoint.Path, guess, r.Ties)
		}
	}
}

func TestTheUserMaySayWhereAnUnnumberedFileLies(t *testing.T) {
	for at, want := range map[string]float64{"best": 0.3, "last": 0.6} {
		r := folder{"model.pt": model(weights.Facts{})}.rank(fiveEpochs, selector.Options{Override: selector.Override{At: at}})
		if r.Misfit != nil || len(r.Entries) != 1 || r.Entries[0].Value != want || r.Entries[0].Guess {
			t.Errorf("at %s: got %+v (%v), want a sure %g", at, r.Entries, r.Misfit, want)
		}
	}
}

func TestACorrectionThatFitsNothingIsAnError(t *testing.T) {
	files := folder{"m_1.pt": scoring(0.7), "m_2.pt": scoring(0.3)}
	for _, wrong := range []selector.Override{{Number: 3}, {Log: "elsewhere"}, {Template: "net-{step}.h5"}, {At: "best"}, {At: "middle"}} {
		if files.rank(fiveEpochs, selector.Options{Override: wrong}).Misfit == nil {
			t.Errorf("%+v was accepted", wrong)
		}
	}
}
