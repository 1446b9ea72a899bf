package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/selector"
)

// A file that a manifest lists and that is not here stops nothing, since people leave an optimizer's state behind on purpose.
// A checkpoint that cannot be loaded without it is broken, and does stop the hand-over.

// absentFiles returns the listed files of a checkpoint that the entry found for it lacks, handed over or not.
func (v *view) absentFiles(e *selector.Entry, c *manifest.Checkpoint) (absent []string) {
	if e.Checkpoint == nil {
		return nil
	}
	own := slices.Concat(convertAll(e.Checkpoint.Files, v.expand)...)
	for _, f := range c.Files {
		inner := strings.TrimPrefix(f.Path, path.Dir(c.Path)+"/")
		beside := func(home string) bool { return v.fileAt(path.Join(path.Dir(home), inner)) != nil }
		if !slices.ContainsFunc(pathsOf(e), beside) && !holdsListed(own, inner) && !holdsListed(own, f.StoredName()) {
			absent = append(absent, f.Path)
		}
	}
	return absent
}

func (v *view) absentCompanions(m *manifest.Manifest) (absent []string) {
	for _, f := range m.Companions {
		if !holdsListed(v.paths, f.Path) && !holdsListed(v.paths, f.StoredName()) {
			absent = append(absent, f.Path)
		}
	}
	return absent
}

// holdsListed reports whether one of some paths is a listed one, seen from any level.
func holdsListed(paths []string, listed string) bool {
	base := path.Base(listed)
	return slices.ContainsFunc(paths, func(name string) bool { return strings.HasSuffix(name, base) && endsAlike(name, listed) })
}

func (r *Result) noteAbsent(names []string) {
	r.Notes = slices.Concat(r.Notes, atMost(convertAll(names, func(name string) string {
		return fmt.Sprintf("The manifest lists %s, which is not here.", name)
	})))
}
