package page

import (
	"testing"
	"time"
)

func TestLooksAreSpacedByTheirCost(t *testing.T) {
	const asked, hour = 2 * time.Second, time.Hour
	for _, c := range []struct {
		name        string
		cost        time.Duration
		changing    bool
		least, most int
	}{
		{"a small folder", time.Millisecond, false, 1799, 1800},
		{"a large one that changes", 50 * time.Millisecond, true, 1750, 1800},
		{"a large one that is finished", 50 * time.Millisecond, false, 220, 230},
		{"a huge one that changes", 5 * time.Second, true, 170, 180},
		{"a huge one that is finished", 5 * time.Second, false, 55, 60},
	} {
		var p pace
		looks, start := 0, time.Unix(1e9, 0)
		for now := start; now.Sub(start) < hour; now = now.Add(asked) {
			if p.due(now) {
				p.looked(now, now.Add(c.cost), c.changing)
				looks, now = looks+1, now.Add(c.cost)
			}
		}
		if looks < c.least || looks > c.most {
			t.Errorf("%s is looked at %d times an hour", c.name, looks)
		}
	}
}
