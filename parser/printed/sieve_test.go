package printed

import (
	"bytes"
	"testing"
)

// A mark more or less would give a label another number than its own.
func FuzzTheSieveKeepsEveryMark(f *testing.F) {
	f.Add("id=3fa9c2d41b step 1 | asked for 12 or so of them at once | loss 0.5 | from in/7_a.py:12 3d 5%")
	marks := func(skeleton []byte) [2]int {
		return [2]int{bytes.Count(skeleton, []byte{markInteger}), bytes.Count(skeleton, []byte{markReal})}
	}
	f.Fuzz(func(t *testing.T, line string) {
		var s scan
		s.read([]byte(line))
		if sifted := new(sieve).sift(s.skeleton); sifted != nil && marks(sifted) != marks(s.skeleton) {
			t.Errorf("%q became %q", s.skeleton, sifted)
		}
	})
}
