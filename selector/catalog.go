// Package selector finds checkpoints among file names, ties them to logged steps, and ranks them.
//
// NewCatalog does the work that depends only on the files. Catalog.Rank answers one question.
// Neither reads a file. docs/ranking.md gives the rules.
package selector

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// Catalog is the checkpoints and trainings of a folder, joined. It is not safe for concurrent use.
type Catalog struct {
	// Trainings are sorted by name.
	Trainings []*Training

	families []*family
	tree     tree
	root     string
	assigner *assigner
}

// Folder is what a catalog is made from.
type Folder struct {
	// Name is the folder that the paths are relative to, or "".
	Name  string
	Paths []string
	Runs  []*series.Run
	// Inspect, if set, returns a look at each of some paths, in their order. Catalog and Rank call it.
	Inspect func(paths []string) []weights.File
}

// Catalog joins the folder's files to its runs.
func (f Folder) Catalog() *Catalog { return NewCatalog(f.Name, f.Paths, f.Runs) }

// NewCatalog joins the files at slash-separated paths to runs. root is the name of the folder
// that the paths are relative to, or ""; it may be the only place where a run's name stands.
func NewCatalog(root string, paths []string, runs []*series.Run) *Catalog {
	series.Link(runs)
	c := &Catalog{Trainings: findTrainings(runs), tree: buildTree(paths, runs), root: root}
	c.assigner = newAssigner(c.Trainings, root)
	logNames := map[string]bool{}
	for key := range c.assigner.named {
		logNames[key] = true
	}
	checkpoints := c.tree["."].checkpoints(nameParser{}, nil)
	c.families = findFamilies(checkpoints, logNames)
	c.assigner.assign(c.separateByHistory())
	return c
}

// separateByHistory gives each checkpoint that holds its own history to that history's training.
// It returns the families that are left for weaker evidence.
func (c *Catalog) separateByHistory() []*family {
	histories := map[string]*series.Run{}
	owners := map[*series.Run]*Training{}
	for _, t := range c.Trainings {
		for _, run := range t.Runs {
			if run.Format == series.Snapshot {
				histories[run.Dir], histories[run.Name()], owners[run] = run, run, t
			}
		}
	}
	var all, rest []*family
	for _, f := range c.families {
		byTraining := map[*Training]*family{}
		for _, member := range f.members {
			member.history = histories[member.Path]
			owner := owners[member.history]
			if byTraining[owner] == nil {
				split := *f
				split.members, split.training = nil, owner
				byTraining[owner] = &split
				if all = append(all, &split); owner == nil {
					rest = append(rest, &split)
				}
			}
			member.family = byTraining[owner]
			member.family.members = append(member.family.members, member)
		}
		for owner, split := range byTraining {
			if owner != nil {
				split.adopt()
			}
		}
	}
	c.families = all
	return rest
}

// Companions returns the files outside a checkpoint that are needed to use it, such as a tokenizer.
func (c *Catalog) Companions(checkpoint *Checkpoint) []string {
	f := checkpoint.family
	trainer := f.trainer
	if trainer == nil && f.training != nil {
		trainer = f.training.trainer
	}
	if trainer == nil {
		return nil
	}
	dirs := []string{f.dir}
	if f.training != nil {
		dirs = append(dirs, f.training.Name, path.Dir(f.training.Name))[:2+compareBool(path.Base(f.training.Name) == "eval", false)]
	}
	model, numbers := f.model, map[string]int64{}
	if f.step >= 0 {
		numbers["step"] = checkpoint.name.numbers[f.step].whole
	}
	if i := slices.IndexFunc(f.conventions, func(m matchedConvention) bool { return m.convention == f.convention }); i >= 0 {
		if pins, ok := tableTemplates()[f.convention.Template].match(&checkpoint.name); ok && pins.modelEnd > 0 {
			model = checkpoint.name.stem[:pins.modelEnd]
		}
	}
	var found []string
	for _, template := range trainer.Companions {
		pattern := []string{strings.ToLower(fillTemplate(template, model, numbers))}
		if slices.ContainsFunc(checkpoint.Files, func(file string) bool { return baseMatches(pattern, file) }) {
			continue
		}
		for _, dir := range slices.Compact(dirs) {
			if matches := c.tree[dir].matching(pattern[0]); len(matches) > 0 {
				found = append(found, matches...)
				break
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// matching returns the files directly in f whose lower-case name fits a pattern.
func (f *folder) matching(pattern string) []string {
	if f == nil {
		return nil
	}
	if f.lowerCase == nil {
		f.lowerCase = make(map[string][]string, len(f.files))
		for _, base := range f.files {
			f.lowerCase[strings.ToLower(base)] = append(f.lowerCase[strings.ToLower(base)], path.Join(f.path, base))
		}
	}
	if _, known := f.lowerCase[pattern]; !known && strings.Contains(pattern, "*") {
		f.lowerCase[pattern] = nil
		for _, base := range f.files {
			if glob(pattern, strings.ToLower(base)) {
				f.lowerCase[pattern] = append(f.lowerCase[pattern], path.Join(f.path, base))
			}
		}
	}
	return f.lowerCase[pattern]
}
