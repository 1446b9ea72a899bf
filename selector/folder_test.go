package selector_test

import (
	"maps"
	"slices"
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

func record(epoch int64, loss float64) weights.File {
	return model(weights.Facts{Epoch: &epoch, Values: map[string]float64{"best_val_loss": loss}})
}

func accurate(accuracy float64) weights.File {
	return model(weights.Facts{Values: map[string]float64{"val_acc": accuracy}})
}

func weighing(digest weights.Digest) weights.File { return model(weights.Facts{Weights: digest}) }
