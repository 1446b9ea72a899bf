package manifest

import (
	"cmp"
	"path"
	"slices"

	"github.com/podium-ml/podium/metric"
)

// Comparable reports whether the scores of two manifests mean the same.
func (m *Manifest) Comparable(other *Manifest) bool {
	return m.Metric == other.Metric && m.Mode == other.Mode && m.Score == other.Score
}

// Below returns the manifest of a hand-over with the paths of its checkpoints as they are seen from above its folder.
func (m *Manifest) Below(dir string) *Manifest {
	moved := *m
	move := func(files []File) []File {
		files = slices.Clone(files)
		for i := range files {
			files[i].Path = path.Join(dir, files[i].Path)
		}
		return files
	}
	moved.Checkpoints, moved.Aliases, moved.Unscored = slices.Clone(m.Checkpoints), m.Extras(), nil
	for i, c := range moved.Checkpoints {
		moved.Checkpoints[i].Path, moved.Checkpoints[i].Files = path.Join(dir, c.Path), move(c.Files)
	}
	for i, c := range moved.Aliases {
		moved.Aliases[i].Path, moved.Aliases[i].Files = path.Join(dir, c.Path), move(c.Files)
	}
	return &moved
}

// With returns the manifest with the checkpoints that only an earlier, comparable one lists, all ranked anew.
func (m *Manifest) With(earlier *Manifest) *Manifest {
	merged, listed := *m, map[string]bool{}
	for _, c := range m.Checkpoints {
		listed[c.Path] = true
	}
	merged.Checkpoints = slices.Concat(m.Checkpoints, slices.DeleteFunc(slices.Clone(earlier.Checkpoints), func(c Checkpoint) bool { return listed[c.Path] }))
	slices.SortStableFunc(merged.Checkpoints, func(a, b Checkpoint) int {
		if metric.Mode(m.Mode) == metric.Max {
			a, b = b, a
		}
		return cmp.Compare(a.Value, b.Value)
	})
	ranks := map[string]int{}
	for i, c := range merged.Checkpoints {
		ranks[c.Group]++
		merged.Checkpoints[i].Rank = ranks[c.Group]
	}
	return &merged
}
