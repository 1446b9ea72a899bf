package engine

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
)

// dropOwnCopies leaves out the files that Podium copied or packed earlier, where their originals' folders are here too.
func (v *view) dropOwnCopies(ctx context.Context) error {
	copies, namesakes := map[string]bool{}, map[string]*file{}
	for _, name := range v.read {
		if m := v.files[name].manifest; m != nil && path.Dir(name) != "." && m.WasPacked() {
			v.markCopies(name, copies, namesakes)
		}
	}
	maps.DeleteFunc(namesakes, func(name string, _ *file) bool { return copies[name] })
	var compared []*file
	for name, original := range namesakes {
		compared = append(compared, v.files[name], original)
	}
	if err := v.inspector.w.stat(ctx, compared); err != nil {
		return err
	}
	for name, original := range namesakes {
		copies[name] = !v.files[name].differsFrom(original)
	}
	if len(copies) > 0 {
		isCopy := func(name string) bool { return copies[name] }
		v.paths, v.read = slices.DeleteFunc(v.paths, isCopy), slices.DeleteFunc(v.read, isCopy)
	}
	return nil
}

// differsFrom goes by sizes and ends, as far as both are known.
func (f *file) differsFrom(other *file) bool {
	return f.stamp != nil && other.stamp != nil && f.stamp.size != other.stamp.size || f.ends != 0 && other.ends != 0 && f.ends != other.ends
}

// markCopies marks what lies with the manifest at a path, if the run that it was made from is here.
// To namesakes it adds the files that are copies only if they equal the run's, with those.
func (v *view) markCopies(listing string, copies map[string]bool, namesakes map[string]*file) {
	dir, m := path.Dir(listing), v.files[listing].manifest
	var bases []string
	for base := dir; base != "."; {
		base = path.Dir(base)
		bases = append(bases, base)
	}
	for _, prefix := range slices.Compact(slices.Sorted(maps.Values(v.prefixes))) {
		bases = append(bases, path.Clean(prefix))
	}
	i := slices.IndexFunc(bases, func(base string) bool {
		return base != dir && slices.ContainsFunc(m.Files(), func(f *manifest.File) bool {
			original := path.Join(base, f.Path)
			return v.files[original] != nil || path.Dir(f.Path) != "." && path.Dir(original) != dir && len(v.below(path.Dir(original))) > 0
		})
	})
	if i < 0 {
		return
	}
	copies[listing] = true
	for _, f := range m.Files() {
		copies[path.Join(dir, f.StoredName())] = true
	}
	// The first release kept only the newest manifest. What it had copied before still has its original.
	for _, name := range v.below(dir) {
		f, original := v.files[name], v.files[path.Join(bases[i], name[len(dir)+1:])]
		if original != nil && (f.logs == nil || f.format.Traits().InCheckpoint) {
			namesakes[name] = original
		}
	}
}
