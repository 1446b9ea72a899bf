package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/podium-ml/podium/series"
)

// arrangement works out what new sources are to those of a workspace: a newer view of one, or another.
type arrangement struct {
	w       *Workspace
	sources []*source
	lastID  int
}

func (a *arrangement) add(ctx context.Context, drop []*source) error {
	switch {
	case drop[0].name != "":
		return a.addFolder(ctx, drop[0])
	case drop[0].entry != "":
		return a.addLoose(ctx, drop)
	}
	return nil
}

func (a *arrangement) addFolder(ctx context.Context, added *source) error {
	i, err := a.earlierReading(ctx, added)
	if err != nil {
		return err
	}
	if i < 0 {
		a.lastID++
		added.settle(a.lastID, a.mountFor(added))
		a.sources = append(a.sources, added)
		return nil
	}
	old := a.sources[i]
	if added.isPartOf(old) {
		files := old.clone().files
		maps.Copy(files, added.files)
		added.files, added.folders = files, slices.Concat(old.folders, added.folders)
	}
	a.sources = slices.Delete(a.sources, i, i+1)
	mount := old.mount
	if added.name != old.name || !a.fits(added, mount) {
		mount = a.mountFor(added)
	}
	added.settle(old.id, mount)
	a.sources = slices.Insert(a.sources, i, added)
	return nil
}

// earlierReading returns the index of the source that is the same folder as added, or -1.
// Folders that are added together are never the same.
func (a *arrangement) earlierReading(ctx context.Context, added *source) (int, error) {
	if i := slices.IndexFunc(a.sources, func(s *source) bool { return s.id == added.folders[0].Replaces && !s.carried }); i >= 0 {
		return i, nil
	}
	renamed := -1
	for i, old := range a.sources {
		if old.name == "" || old.carried || !slices.Contains(a.w.sources, old) {
			continue
		}
		mark := old.mark()
		if err := a.w.stat(ctx, mark.among(added.files)); err != nil {
			return 0, err
		}
		switch {
		case old.name == added.name && len(mark.Logs)+len(mark.Files) == 0:
			// Nothing is known of it but its name.
			return i, nil
		case !mark.identifies(added):
		case old.name == added.name:
			return i, nil
		case renamed < 0 && !added.isPartOf(old):
			renamed = i
		}
	}
	return renamed, nil
}

// isPartOf reports whether s lacks all the logs or all the weights that old has, which replacing old would lose.
func (s *source) isPartOf(old *source) bool {
	lacks := func(kind func(*file) bool) bool { return old.any(kind) && !s.any(kind) }
	return s.folders[0].Replaces != old.id && (lacks((*file).hasLog) || lacks((*file).hasWeights))
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s (%d)", cmp.Or(name, "files"), n)
}

// mountFor returns the mount of a folder's namesake if it fits that and no other, or else the first that is free.
func (a *arrangement) mountFor(added *source) string {
	taken, fitting := map[string]bool{}, map[string]bool{}
	for _, s := range a.sources {
		if taken[s.mount] = true; s.name == added.name && !s.carried && a.fits(added, s.mount) {
			fitting[s.mount] = true
		}
	}
	if len(fitting) == 1 {
		return slices.Collect(maps.Keys(fitting))[0]
	}
	n := 1
	for taken[numbered(added.name, n)] {
		n++
	}
	return numbered(added.name, n)
}

// fits reports whether a folder can share a mount with those that are there, as the weights of a run can with its logs.
// Two sets of weights, or of logs in one format, are two runs.
func (a *arrangement) fits(added *source, mount string) bool {
	return !slices.ContainsFunc(a.sources, func(other *source) bool {
		if other.mount != mount {
			return false
		}
		formats := map[series.Format]bool{}
		for _, f := range other.files {
			formats[f.format] = formats[f.format] || f.hasLog()
		}
		return other.any((*file).hasWeights) && added.any((*file).hasWeights) ||
			added.any(func(f *file) bool { return other.files[f.name] != nil || f.hasLog() && formats[f.format] })
	})
}

// addLoose keeps the files of one drop together: they join the first loose files whose namesakes they do not contradict.
func (a *arrangement) addLoose(ctx context.Context, drop []*source) error {
	files := map[string]*file{}
	for _, s := range drop {
		maps.Copy(files, s.files)
	}
	for n := 1; ; n++ {
		mount, there, mark := numbered("", n), map[string]int{}, Mark{}
		for i, old := range a.sources {
			if old.entry != "" && old.mount == mount {
				there[old.entry] = i
				own := old.mark()
				mark.Logs, mark.Files = append(mark.Logs, own.Logs...), append(mark.Files, own.Files...)
			}
		}
		if err := a.w.stat(ctx, mark.among(files)); err != nil {
			return err
		}
		if cmp.Or(mark.byLogs(files), mark.byFiles(files)) == different {
			continue
		}
		for _, s := range drop {
			if i, known := there[s.entry]; known {
				s.settle(a.sources[i].id, mount)
				a.sources[i] = s
			} else {
				a.lastID++
				s.settle(a.lastID, mount)
				a.sources = append(a.sources, s)
			}
		}
		return nil
	}
}
