package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/podium-ml/podium/parser"
	"github.com/podium-ml/podium/selector"
)

// logAbove returns the folder above a given one, and a file that is named as a log in it or a little below it, or "".
// People often give the folder of the checkpoints, whose logs lie beside it. A folder with weights is another run.
func logAbove(given string) (parent, log string) {
	// These reach runs/NAME/events, and keep the look short in a folder that holds much else.
	const deepest, mostNames = 3, 2000
	parent = filepath.Join(given, "..")
	own, err := filepath.Abs(given)
	if err != nil {
		return "", ""
	}
	seen, hasWeights := 0, map[string]bool{}
	var logs []string
	beside := func(name string) string { return name[:strings.IndexByte(name, '/')+1] }
	// A folder that cannot be read only gives no hint.
	_ = fs.WalkDir(os.DirFS(parent), ".", func(name string, entry fs.DirEntry, err error) error {
		origin, mayBeLog := parser.Recognise(name)
		switch seen++; {
		case err != nil, seen > mostNames:
			return fs.SkipAll
		case entry.IsDir() && (name == filepath.Base(own) || strings.Count(name, "/") == deepest-1):
			return fs.SkipDir
		case entry.IsDir(), name == filepath.Base(own):
		case mayBeLog && (origin.Format.Traits().Tracker || parser.NamedAsLog(name)):
			logs = append(logs, name)
		case selector.HoldsWeights(entry.Name()):
			hasWeights[beside(name)] = true
		}
		return nil
	})
	for _, name := range logs {
		if beside(name) == "" || !hasWeights[beside(name)] {
			return parent, filepath.Join(parent, name)
		}
	}
	return "", ""
}
