package discover

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Defect is what a checkpoint's file names show to be wrong with it.
type Defect int

// The defects.
const (
	NoDefect Defect = iota
	// Unfinished has the name or the marker of a save in progress.
	Unfinished
	MissingShard
	// NoModel holds resume state and nothing else.
	NoModel
)

var (
	unfinishedName = lazy.Regexp(`(?i)checkpoint-tmp|^tmp-checkpoint|[-_.](tmp|temp|part|partial|incomplete|unfinished)$`)
	shardOf        = lazy.Regexp(`^(.*?)\d+-of-(\d+)|^(.*world_size_(\d+))_rank_\d+`)
	resumeState    = trainer.Gather(func(t *trainer.Trainer) []trainer.Resume { return t.Resume })
)

// finished puts the model's files first, and looks for defects. parent is the folder that c lies in.
func (c *Checkpoint) finished(parent *folder) *Checkpoint {
	if len(c.Weights) > 1 || c.Folder {
		model := c.without(c.Weights, nil)
		if c.Folder && len(model) == 0 && len(c.Weights) > 0 && !slices.ContainsFunc(c.Files, func(file string) bool { return trainer.BaseMatches(folderMarkers, file) && path.Dir(file) == c.Path }) {
			c.Defect = NoModel
		}
		c.Weights = slices.Concat(model, slices.DeleteFunc(c.Weights, func(file string) bool { return slices.Contains(model, file) }))
	}
	if lacksShard(c.without(c.Weights, nil)) {
		c.Defect = MissingShard
	}
	if _, marked := slices.BinarySearch(parent.files, c.Name.Stem+"-unfinished"); marked || c.Folder && unfinishedName().MatchString(c.Name.Stem) {
		c.Defect = Unfinished
	}
	return c
}

// lacksShard reports whether files that are numbered "n of m" are fewer than m.
func lacksShard(files []string) bool {
	type set struct {
		prefix string
		of     int
	}
	counts := map[set]int{}
	for _, file := range files {
		if !strings.Contains(file, "-of-") && !strings.Contains(file, "world_size_") {
			continue
		}
		if found := shardOf().FindStringSubmatch(path.Base(file)); found != nil {
			of, _ := strconv.Atoi(found[2] + found[4])
			counts[set{path.Dir(file) + found[1] + found[3] + path.Ext(strings.TrimRight(file, "0123456789-of")), of}]++
		}
	}
	for s, count := range counts {
		if count < s.of {
			return true
		}
	}
	return false
}

// WeightsOnly returns the files of a checkpoint less its optimizer and other resume state. Its trainer may be nil.
func (c *Checkpoint) WeightsOnly(row *trainer.Trainer) []string {
	if c.Defect == NoModel {
		return c.Files
	}
	return c.without(c.Files, row)
}

func (c *Checkpoint) without(files []string, row *trainer.Trainer) []string {
	if len(c.Files) == 1 && !c.Folder {
		return files
	}
	holds := func(pattern string) bool {
		return slices.ContainsFunc(c.Files, func(file string) bool { return trainer.BaseMatches([]string{pattern}, file) })
	}
	kept := slices.Clone(files)
	for _, r := range resumeState {
		if r.Own && (row == nil || !slices.Contains(row.Resume, r)) {
			continue
		}
		if !slices.ContainsFunc(kept, func(file string) bool { return c.isState(file, r.Pattern) }) || r.With != "" && !holds(r.With) || r.Unless != "" && holds(r.Unless) {
			continue
		}
		kept = slices.DeleteFunc(kept, func(file string) bool { return c.isState(file, r.Pattern) })
	}
	return kept
}

func (c *Checkpoint) isState(file, pattern string) bool {
	folder, isFolder := strings.CutSuffix(pattern, "/")
	if !isFolder {
		return file != c.Path && trainer.Glob(pattern, strings.ToLower(file[strings.LastIndex(file, "/")+1:]))
	}
	within, inside := strings.CutPrefix(file, c.Path+"/")
	first, _, nested := strings.Cut(within, "/")
	return inside && nested && trainer.Glob(folder, strings.ToLower(first))
}
