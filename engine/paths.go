package engine

import (
	"cmp"
	"slices"
)

// fileAt returns the file at a listed path, or at one that expand gave.
func (v *view) fileAt(name string) *file { return cmp.Or(v.files[name], v.linked[name]) }

// below returns the paths inside a folder, which is not the top.
func (v *view) below(dir string) []string {
	from, _ := slices.BinarySearch(v.paths, dir+"/")
	to, _ := slices.BinarySearch(v.paths, dir+string('/'+1))
	return v.paths[from:to]
}
