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
// People often give the folder of the checkpoints, whose logs lie beside it. Beside a run lie other runs.
func logAbove(given string) (parent, log string) {
	// These reach runs/NAME/events, and keep the look short in a folder that holds much else.
	const deepest, mostNames = 3, 2000
	parent = filepath.Join(given, "..")
	own, err := filepath.Abs(given)
	if err != nil || selector.MayNameARun(filepath.Base(own)) {
		return "", ""
	}
	seen := 0
	// A folder that cannot be read only gives no hint.
	_ = fs.WalkDir(os.DirFS(parent), ".", func(name string, entry fs.DirEntry, err error) error {
		origin, mayBeLog := parser.Recognise(name)
		switch seen++; {
		case err != nil, seen > mostNames:
			return fs.SkipAll
		case entry.IsDir() && (name == filepath.Base(own) || strings.Count(name, "/") == deepest-1):
			return fs.SkipDir
		case !entry.IsDir() && name != filepath.Base(own) && mayBeLog && (origin.Format.Traits().Tracker || parser.NamedAsLog(name)):
			log = filepath.Join(parent, name)
			return fs.SkipAll
		}
		return nil
	})
	return parent, log
}
