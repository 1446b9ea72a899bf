package tune

import (
	"fmt"
	"strings"
	"testing"
)

func TestIdiomsAreRespelled(t *testing.T) {
	const call, unwind = "41 00 10 05 23 00 21 01 ", "0b 41 01 0b"
	withBase := func(code []instruction) []instruction {
		_, code = shareReturnBase([]byte{2, 1, typeI32, 1, typeI64}, code)
		return code
	}
	for _, c := range []struct {
		rewrite    func([]instruction) []instruction
		code, want string
	}{
		{returnToUnwind, "02 40 " + call + "0d 00 " + unwind, "02 40 " + call + "04 40 41 01 0f 0b " + unwind},
		{returnToUnwind, "02 40 02 40 " + call + "0d 00 0b " + unwind, "02 40 02 40 " + call + "0d 00 0b " + unwind},
		{foldStackOffsets, "20 01 ad 42 08 7c a7 20 01 29 03 10 37 03 02", "20 01 20 01 29 03 10 37 03 0a"},
		{foldStackOffsets, "20 01 ad 42 78 7c a7 29 03 00", "20 01 ad 42 78 7c a7 29 03 00"},
		// Here the sum is what is stored.
		{foldStackOffsets, "20 00 20 01 ad 42 08 7c a7 36 02 00", "20 00 20 01 ad 42 08 7c a7 36 02 00"},
		{withBase, "23 00 21 01 20 02 42 83 80 04 37 03 00 41 00 10 05", "42 80 80 04 21 02 23 00 21 01 20 03 20 02 42 03 7c 37 03 00 41 00 10 05"},
	} {
		var encoded, got []byte
		if _, err := fmt.Sscanf(strings.ReplaceAll(c.code, " ", ""), "%x", &encoded); err != nil {
			t.Fatal(err)
		}
		code, err := decode(encoded)
		for _, i := range c.rewrite(code) {
			got = append(got, i...)
		}
		if fmt.Sprintf("% x", got) != c.want || err != nil {
			t.Errorf("%s became % x; error %v", c.code, got, err)
		}
	}
}
