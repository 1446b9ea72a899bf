package engine

import (
	"fmt"
	"path"
	"slices"

	"github.com/podium-ml/podium/parser"
)

// mostAlike is how many files of one kind a folder may hold before it is taken for a data set, unless they are named as logs.
const mostAlike = 200

// crowd is more than mostAlike files. Only its samples are read to begin with.
type crowd []*file

// samples are several, since a job that failed leaves an empty log. They avoid the ends, where the odd ones out tend to sort.
func (c crowd) samples() []*file {
	samples := make([]*file, 9)
	for i := range samples {
		samples[i] = c[(2*i+1)*len(c)/(2*len(samples))]
	}
	return samples
}

// candidates returns the files of a source that may be logs or manifests.
func (s *source) candidates() (single []*file, crowds []crowd) {
	type kind struct{ dir, extension string }
	var kinds []kind
	alike := map[kind][]*file{}
	for _, f := range s.sorted(func(f *file) bool { return f.fs != nil && (f.isLog || f.isManifest()) }) {
		k := kind{path.Dir(f.fullName), path.Ext(f.name)}
		if f.isManifest() || !isHomeMade(f.format) || parser.NamedAsLog(f.name) || parser.NamedAsLog(k.dir) {
			single = append(single, f)
			continue
		}
		if alike[k] = append(alike[k], f); len(alike[k]) == 1 {
			kinds = append(kinds, k)
		}
	}
	for _, k := range kinds {
		if len(alike[k]) > mostAlike {
			crowds = append(crowds, alike[k])
		} else {
			single = append(single, alike[k]...)
		}
	}
	return single, crowds
}

// admit returns the files to read, now that the samples have been: all, if each is one step of a log, or if the crowd
// has grown out of files that were read before. Where samples are whole logs, one's note says that the crowd is left out.
func (c crowd) admit() []*file {
	samples := c.samples()
	logs := slices.DeleteFunc(slices.Clone(c), func(f *file) bool { return !f.hasLog() })
	if slices.ContainsFunc(logs, func(f *file) bool { return f.format.Traits().FilePerStep || !slices.Contains(samples, f) }) {
		return c
	}
	for _, f := range logs {
		f.logs = nil
	}
	if len(logs) == 0 {
		return nil
	}
	// A crowd that has grown has other samples, and keeps its one note.
	noted := logs[len(logs)/2]
	if i := slices.IndexFunc(c, func(f *file) bool { return f.trouble.Kind == crowded }); i >= 0 {
		noted = c[i]
	}
	noted.trouble = trouble{crowded, fmt.Sprintf(
		"it and %d files like it were not read, since a folder with more than %d is taken for a data set; if they are logs, put \"logs\" in the folder's name",
		len(c)-1, mostAlike)}
	return nil
}
