// Package selector finds checkpoints among files, ties them to logged steps on the evidence, and ranks them.
//
// Folder.Catalog does the work that depends only on the files, and Catalog.Rank answers one question. Neither reads
// a file itself. The stages are the packages below this one; docs/ranking.md gives the rules.
package selector

import (
	"slices"
	"sync"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/join"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// Folder is what a catalog is made from.
type Folder struct {
	// Name is the folder that the paths are relative to, or "". It may be the only place where a run's name stands.
	Name string
	// Paths are slash-separated.
	Paths []string
	Runs  []*series.Run
	// Inspect, if set, returns a look at each of some paths, in their order. Catalog and Rank call it.
	Inspect func(paths []string) []weights.File
}

// Catalog is the checkpoints and trainings of a folder, joined. It is not safe for concurrent use.
type Catalog struct {
	// Trainings are sorted by name. Those made of the scores that checkpoints hold are among them.
	Trainings []*Training

	root   string
	logs   []*Training
	found  discover.Found
	reader *inside.Reader
	join   *join.Join
}

// Catalog joins the folder's files to its runs.
func (f Folder) Catalog() *Catalog {
	series.Link(f.Runs)
	files := inside.NewFiles(f.Inspect)
	c := &Catalog{root: f.Name}
	// The logs and the names need nothing of each other.
	var logs sync.WaitGroup
	logs.Go(func() {
		c.logs = training.Group(f.Runs)
		for _, t := range c.logs {
			t.Prepare()
		}
	})
	c.found = discover.Find(f.Paths, f.Runs, files.AreModels)
	logs.Wait()
	c.reader = inside.NewReader(files, c.found.Tree, f.Runs)
	c.join = join.New(c.found, c.logs, c.reader, f.Name)
	c.Trainings = slices.Concat(c.logs, c.join.Lineages)
	slices.SortStableFunc(c.Trainings, func(a, b *Training) int { return NaturalCompare(a.Name, b.Name) })
	return c
}

// NewCatalog joins files to runs by their names alone. The arguments are the fields of a Folder.
func NewCatalog(root string, paths []string, runs []*series.Run) *Catalog {
	return Folder{Name: root, Paths: paths, Runs: runs}.Catalog()
}
