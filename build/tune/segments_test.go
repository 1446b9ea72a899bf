package tune

import "testing"

func TestSegmentsAreJoinedWithTheirGaps(t *testing.T) {
	const preamble = "\x00asm\x01\x00\x00\x00"
	got, err := Segments([]byte(preamble + "\x0b\x0e\x02" + "\x00\x41\x01\x0b\x02ab" + "\x00\x41\x05\x0b\x01c"))
	if want := preamble + "\x0b\x0c\x01\x00\x41\x00\x0b\x06" + "\x00ab\x00\x00c"; string(got) != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
