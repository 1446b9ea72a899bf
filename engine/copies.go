package engine

import (
	"maps"
	"path"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
)

// withoutOwnCopies drops the files that Podium copied or packed earlier, where their originals' folders are here too.
func (v *view) withoutOwnCopies(paths []string) []string {
	var packed []string
	for _, name := range paths {
		if m := v.files[name].manifest; m != nil && path.Dir(name) != "." && m.WasPacked() {
			packed = append(packed, name)
		}
	}
	if packed == nil {
		return paths
	}
	dirs := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	copies := map[string]bool{}
	for _, name := range packed {
		v.markCopies(name, paths, dirs, copies)
	}
	return slices.DeleteFunc(paths, func(name string) bool { return copies[name] })
}

func (v *view) markCopies(listing string, paths []string, dirs, copies map[string]bool) {
	dir, m := path.Dir(listing), v.files[listing].manifest
	var bases []string
	for base := dir; base != "."; {
		base = path.Dir(base)
		bases = append(bases, base)
	}
	for _, prefix := range slices.Sorted(maps.Values(v.prefixes)) {
		bases = append(bases, path.Clean(prefix))
	}
	i := slices.IndexFunc(bases, func(base string) bool {
		return base != dir && slices.ContainsFunc(m.Files(), func(f *manifest.File) bool {
			original := path.Join(base, f.Path)
			return v.files[original] != nil || path.Dir(f.Path) != "." && dirs[path.Dir(original)] && path.Dir(original) != dir
		})
	})
	if i < 0 {
		return
	}
	copies[listing] = true
	for _, f := range m.Files() {
		copies[path.Join(dir, f.StoredName())] = true
	}
	// An earlier copy into the same folder is no longer listed, but still has its original.
	from, _ := slices.BinarySearch(paths, dir+"/")
	to, _ := slices.BinarySearch(paths, dir+"0")
	for _, name := range paths[from:to] {
		if v.files[path.Join(bases[i], name[len(dir)+1:])] != nil && (v.files[name].logs == nil || v.files[name].format.Traits().InCheckpoint) {
			copies[name] = true
		}
	}
}
