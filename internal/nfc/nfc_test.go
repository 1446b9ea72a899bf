package nfc

import "testing"

func TestAccentsAndHangulAreComposed(t *testing.T) {
	if got := String("cafe\u0301 \u1112\u1161\u11ab"); got != "caf\u00e9 \ud55c" {
		t.Errorf("got %+q", got)
	}
}
