package engine

import (
	"cmp"
)

// fileAt returns the file at a listed path, or at one that expand gave.
func (v *view) fileAt(name string) *file { return cmp.Or(v.files[name], v.linked[name]) }
