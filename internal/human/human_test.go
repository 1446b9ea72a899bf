package human

import (
	"math"
	"testing"
)

func TestDurationsKeepTwoUnits(t *testing.T) {
	for seconds, want := range map[float64]string{
		0.25: "250ms", 9.5: "9.5s", 42: "42s", 59.7: "1m", 785: "13m5s", 3599.9: "1h", 7985: "2h13m", 76 * 3600: "3d4h", -1: "", math.Inf(1): "",
	} {
		if got := Duration(seconds); got != want {
			t.Errorf("%v seconds are %q, want %q", seconds, got, want)
		}
	}
}
