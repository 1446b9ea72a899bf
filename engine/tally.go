package engine

import (
	"path"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/unpack"
	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

// tally sorts paths by what their names suggest.
type tally struct {
	// logs are a tracker's, or are named as logs. tracked says that some are a tracker's.
	logs, weights []string
	tracked       bool
	// maybeLogs counts all that a reader would try, and archives.
	maybeLogs int
}

func (t *tally) add(name string) {
	origin, maybe := parser.Recognise(name)
	maybe = maybe && origin.Format != series.Config
	if _, isArchive := unpack.Stem(name); maybe || isArchive {
		t.maybeLogs++
	}
	switch {
	case maybe && origin.Format.Traits().Tracker:
		t.logs, t.tracked = append(t.logs, name), true
	case maybe && (!isHomeMade(origin.Format) || parser.NamedAsLog(path.Base(name))):
		t.logs = append(t.logs, name)
	case selector.HoldsWeights(path.Base(name)):
		t.weights = append(t.weights, name)
	}
}

func (t *tally) isEmpty() bool { return len(t.logs)+len(t.weights) == 0 }

// hasSeries reports whether two weights files differ only in their numbers, as a training's checkpoints do.
func (t *tally) hasSeries() bool {
	seen := map[string]string{}
	for _, name := range t.weights {
		model := shard().ReplaceAllLiteralString(name, "")
		if other := seen[withoutNumbers(model)]; other != "" && other != model {
			return true
		}
		seen[withoutNumbers(model)] = model
	}
	return false
}

var (
	number = lazy.Regexp(`-?\d+(\.\d+)?`)
	// shard numbers the files of one model.
	shard = lazy.Regexp(`\d+-of-\d+|(rank|shard|layer|part)[-_]?\d+`)
)

func withoutNumbers(name string) string { return number().ReplaceAllLiteralString(name, "#") }
