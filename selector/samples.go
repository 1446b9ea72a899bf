package selector

import (
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/tie"
)

// Sampled is an image, a sound or a video that a training saved as a file, and the step that it is from.
type Sampled struct {
	Path string
	// Folder holds all of its kind, and Pattern is their path below it.
	Folder, Pattern string
	// Training and Source are nil where no log is its own. Step is then the number in its name.
	Training *Training
	Source   *Source
	Step     int64
	Guess    bool
}

// StepsOfSamples ties files to steps as checkpoints are. It leaves out those that are no samples, such as a data set.
func (c *Catalog) StepsOfSamples(paths []string) []Sampled {
	sets := discover.SampleSets(paths)
	families := make([]*discover.Family, len(sets))
	for i, set := range sets {
		families[i] = set.Family
	}
	var all []Sampled
	for i, f := range c.join.DecideOthers(families, c.logs, c.root) {
		for member, first := range f.Members {
			found := Sampled{Folder: sets[i].Dir, Pattern: sets[i].Pattern, Step: first.Name.Numbers[f.Main()].Whole}
			if len(f.Decisions) > 0 && f.Decisions[0].Places[member].Miss == tie.NoMiss {
				d := f.Decisions[0]
				found.Training, found.Source, found.Step = d.Training, d.Best.Axis.Source, d.Places[member].Step
				found.Guess = len(d.Rivals) > 0 || d.Doubt != tie.NoDoubt
			}
			for _, found.Path = range first.Files {
				all = append(all, found)
			}
		}
	}
	return all
}
