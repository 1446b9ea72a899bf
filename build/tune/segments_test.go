package tune

import "testing"

func TestSegmentsAreJoinedWithTheirGaps(t *testing.T) {
	got := joinSegments([]byte("\x02" + "\x00\x41\x01\x0b\x02ab" + "\x00\x41\x05\x0b\x01c"))
	if want := "\x01\x00\x41\x00\x0b\x06" + "\x00ab\x00\x00c"; string(got) != want {
		t.Errorf("got %q", got)
	}
}
