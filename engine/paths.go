package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector"
)

// fileAt returns the file at a listed path, or at one that expand gave.
func (v *view) fileAt(name string) *file { return cmp.Or(v.files[name], v.linked[name]) }

// below returns the paths inside a folder, which is not the top.
func (v *view) below(dir string) []string {
	from, _ := slices.BinarySearch(v.paths, dir+"/")
	to, _ := slices.BinarySearch(v.paths, dir+string('/'+1))
	return v.paths[from:to]
}

// pathsOf returns the paths of a checkpoint and its twins.
func pathsOf(e *selector.Entry) []string {
	if e.Checkpoint == nil {
		return nil
	}
	return append([]string{e.Checkpoint.Path}, e.Twins...)
}

// endsAlike reports whether one path is the other with folders in front, as when a run is opened from another level.
func endsAlike(a, b string) bool {
	return a == b || a == "." || b == "." || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}
