package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/series"
)

// Tree is the dropped folders, by path.
type Tree map[string]*folder

type folder struct {
	path string
	// files are sorted.
	files []string
	// weights are the files that are models or parts of one.
	weights map[string]bool
	folders map[string]*folder
	// These cover everything below it. A tracker's log is one that no checkpoint would hold.
	hasLog, hasTracker, hasWeights bool
	// lowerCase caches the paths that a lower-case name or pattern stands for.
	lowerCase map[string][]string
}

var folderMarkers = trainer.Gather(func(t *trainer.Trainer) []string { return t.Markers })

func (t Tree) at(dir string) *folder {
	if t[dir] == nil {
		t[dir] = &folder{path: dir, folders: map[string]*folder{}, weights: map[string]bool{}}
		if dir != path.Dir(dir) {
			t.at(path.Dir(dir)).folders[path.Base(dir)] = t[dir]
		}
	}
	return t[dir]
}

// pathOf is path.Join without its cleaning, which a sweep would pay for thousands of times.
func (f *folder) pathOf(base string) string {
	if f.path == "." {
		return base
	}
	return f.path + "/" + base
}

// dirOf is path.Dir, likewise.
func dirOf(file string) string {
	if cut := strings.LastIndexByte(file, '/'); cut > 0 {
		return file[:cut]
	}
	return path.Dir(file)
}

func (t Tree) markUpward(dir string, flag func(*folder) *bool) {
	for ; !*flag(t.at(dir)); dir = path.Dir(dir) {
		*flag(t.at(dir)) = true
	}
}

func buildTree(paths []string, runs []*series.Run, areModels Probe) Tree {
	t, logs := Tree{}, map[string]bool{}
	t.at(".")
	for _, run := range runs {
		if traits := run.Format.Traits(); !traits.InCheckpoint {
			for _, file := range run.Files {
				logs[file] = true
			}
			if len(run.Series) > 0 {
				t.markUpward(run.Dir, func(f *folder) *bool { return &f.hasLog })
			}
			if traits.Tracker && len(run.Series) > 0 {
				t.markUpward(run.Dir, func(f *folder) *bool { return &f.hasTracker })
			}
		}
	}
	var unknown []string
	// The runs of a sweep repeat each other's names.
	kinds := map[string]fileKind{}
	for _, file := range paths {
		node, base := t.at(dirOf(file)), path.Base(file)
		node.files = append(node.files, base)
		if kinds[base] == 0 {
			kinds[base] = kindOfFile(base)
		}
		switch kind := kinds[base]; {
		case logs[file]:
		case kind == weightsFile:
			t.addWeights(node, base)
		case kind == markerFile:
			t.markUpward(node.path, func(f *folder) *bool { return &f.hasWeights })
		case kind == unknownFile:
			unknown = append(unknown, file)
		}
	}
	for _, file := range probeAlike(unknown, areModels, func(file string) string { return strings.Map(withoutDigits, file) }) {
		t.addWeights(t[path.Dir(file)], path.Base(file))
	}
	for _, node := range t {
		slices.Sort(node.files)
	}
	return t
}

func withoutDigits(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

func (t Tree) addWeights(f *folder, base string) {
	f.weights[base] = true
	t.markUpward(f.path, func(f *folder) *bool { return &f.hasWeights })
}

// probeAlike returns the files that are models, going by one of each kind.
func probeAlike(files []string, areModels Probe, kindOf func(string) string) []string {
	// More kinds of unknown file than this are a data set or a source tree, and not worth their time.
	const mostKinds = 64
	kinds := map[string][]string{}
	var samples []string
	for _, file := range files {
		kind := kindOf(file)
		if kinds[kind] == nil && len(samples) == mostKinds {
			continue
		}
		if kinds[kind] = append(kinds[kind], file); len(kinds[kind]) == 1 {
			samples = append(samples, file)
		}
	}
	var models []string
	for i, isModel := range areModels(samples) {
		if isModel {
			models = append(models, kinds[kindOf(samples[i])]...)
		}
	}
	return models
}

// Matching returns the files directly in a folder whose name fits a pattern, in any letter case.
func (t Tree) Matching(dir, pattern string) []string {
	f := t[dir]
	if f == nil {
		return nil
	}
	if f.lowerCase == nil {
		f.lowerCase = make(map[string][]string, len(f.files))
		for _, base := range f.files {
			f.lowerCase[strings.ToLower(base)] = append(f.lowerCase[strings.ToLower(base)], path.Join(f.path, base))
		}
	}
	pattern = strings.ToLower(pattern)
	if _, known := f.lowerCase[pattern]; !known && strings.Contains(pattern, "*") {
		f.lowerCase[pattern] = nil
		for _, base := range f.files {
			if trainer.Glob(pattern, strings.ToLower(base)) {
				f.lowerCase[pattern] = append(f.lowerCase[pattern], path.Join(f.path, base))
			}
		}
	}
	return f.lowerCase[pattern]
}
