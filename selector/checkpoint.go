package selector

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/weights"
)

// Checkpoint is one saved model: a file, a folder, or several files with one prefix.
type Checkpoint struct {
	// Path is the file, the folder, or the main one of several files.
	Path  string
	Files []string

	found  *discover.Checkpoint
	family *join.Family
	files  *inside.Files
	// index is that of its family in the catalog, and member its own in the family.
	index, member int
}

// WeightsOnly returns the files of a checkpoint less its optimizer and other resume state.
func (c *Checkpoint) WeightsOnly() []string {
	byName := c.found.WeightsOnly(c.family.Trainer)
	// Only beside a whole model is it safe to go by contents: a shard of an optimizer may hold the weights.
	if !slices.ContainsFunc(byName, func(file string) bool { return c.files.Content(file) == weights.Model }) || slices.ContainsFunc(byName, discover.IsPart) {
		return byName
	}
	return slices.DeleteFunc(slices.Clone(byName), func(file string) bool {
		return c.files.Content(file) == weights.ResumeState && slices.Contains(c.found.Weights, file)
	})
}

// Numbered reports whether a checkpoint's name holds a step, an epoch or a value.
func (c *Checkpoint) Numbered() bool { return c.family.Counts() || len(c.family.Values) > 0 }

// Matches reports whether a checkpoint is the one that an expected name stands for.
// A * stands for anything, but the number that the name gives must be the checkpoint's own counter.
func (c *Checkpoint) Matches(expected string) bool {
	if base := path.Base(c.Path); base == expected || !trainer.Glob(expected, base) {
		return base == expected
	}
	f, given := c.family, discover.ParseName(expected, "").Numbers
	return f.Role == discover.Competing && slices.ContainsFunc([]int{f.Step, f.Epoch, f.Counter}, func(slot int) bool {
		return slot >= 0 && slices.ContainsFunc(given, func(n discover.Number) bool { return n.Whole == c.found.Name.Numbers[slot].Whole })
	})
}

// runConfigs are the files in which people and frameworks keep what is needed to build a run's model again.
var runConfigs = []string{"config.json", "config.yaml", "config.yml", "hparams.yaml", "args.yaml", ".hydra/config.yaml", ".hydra/overrides.yaml"}

// Companions returns the files outside a checkpoint that are needed to use it, such as a tokenizer or a config.
func (c *Catalog) Companions(checkpoint *Checkpoint) []string {
	f := checkpoint.family
	templates, model := runConfigs, f.Model
	if f.Trainer != nil {
		templates = slices.Concat(f.Trainer.Companions, runConfigs)
		if i := slices.IndexFunc(f.Matches, func(m discover.Match) bool { return m.Trainer == f.Trainer }); i >= 0 {
			model = cmp.Or(f.Matches[i].ModelIn(&checkpoint.found.Name), model)
		}
	}
	dirs := homesOf(f)
	var found []string
	for _, template := range templates {
		pattern := strings.ToLower(discover.Fill(template, model, f.Numbers(checkpoint.found)))
		if slices.ContainsFunc(checkpoint.Files, func(file string) bool { return trainer.BaseMatches([]string{pattern}, file) }) {
			continue
		}
		for _, dir := range dirs {
			if matches := c.found.Tree.Matching(path.Join(dir, path.Dir(pattern)), path.Base(pattern)); len(matches) > 0 {
				found = append(found, matches...)
				break
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// homesOf returns the folders that are a family's run's own, the nearest first.
func homesOf(f *join.Family) []string {
	// Above a folder that is only called checkpoints, eval or fold_0 lies the run's.
	withParent := func(dir string) []string {
		if base := path.Base(dir); discover.Key(base) == "" || discover.FoldIn(base) != "" {
			return []string{dir, path.Dir(dir)}
		}
		return []string{dir}
	}
	dirs := withParent(f.Dir)
	if len(f.Decisions) > 0 && len(f.Decisions[0].Training.Parts()) == 1 {
		dirs = append(dirs, withParent(f.Decisions[0].Training.Runs[0].Dir)...)
	}
	return slices.Compact(dirs)
}

// ResumeState returns the files beside a checkpoint that serve only to resume from its step.
func (c *Catalog) ResumeState(checkpoint *Checkpoint) []string {
	f := checkpoint.family
	if !f.Counts() {
		return nil
	}
	var files []string
	for _, other := range c.join.In(f.Dir) {
		if other.Role == discover.Competing && other.Counts() && other.Family != f.Family && other.Model != f.Model {
			// With two models in the folder, the state may be the other's.
			return nil
		}
		if other.Role != discover.State || !other.Counts() {
			continue
		}
		for _, state := range other.Members {
			if other.Numbers(state)["step"] == f.Numbers(checkpoint.found)["step"] {
				files = append(files, state.Files...)
			}
		}
	}
	return files
}
