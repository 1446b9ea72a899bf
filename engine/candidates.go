package engine

import (
	"fmt"
	"path"

	"github.com/podium-ml/podium/parser"
)

// mostAlike is how many files of one kind a folder may hold before it is taken for a data set, unless they are named as logs.
const mostAlike = 200

// crowd is more than mostAlike files. Only its sample is read to begin with.
type crowd []*file

// sample is from the middle, since the odd ones out tend to sort first or last.
func (c crowd) sample() *file { return c[len(c)/2] }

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

// admit returns the files to read, now that the sample has been: all, if each is one step of a log, or if the crowd
// has grown out of files that were read before. Where the sample is a whole log, its note says that the crowd is left out.
func (c crowd) admit() []*file {
	sample := c.sample()
	switch {
	case !sample.hasLog():
	case sample.format.Traits().FilePerStep || c[0].hasLog():
		return c
	default:
		sample.logs, sample.trouble = nil, trouble{crowded, fmt.Sprintf(
			"it and %d files like it were not read, since a folder with more than %d is taken for a data set; if they are logs, put \"logs\" in the folder's name",
			len(c)-1, mostAlike)}
	}
	return nil
}
