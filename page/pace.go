package page

import "time"

const (
	// After a look at followed folders comes a rest of so many times as long: busyRest while they change,
	// and up to idleRest as they stay the same. A small folder is then looked at as often as the view asks.
	busyRest, idleRest = 3, 300
	// longestRest bounds how late a change to a huge folder shows.
	longestRest = time.Minute
)

// pace spaces the looks at followed folders by what they cost, so that following a finished run costs next to nothing.
// Polling is the only way, since network file systems do not report what other machines write.
type pace struct {
	// quietSince is when the last change was seen, and next the earliest time for a look.
	quietSince, next time.Time
}

func (p *pace) due(now time.Time) bool { return !now.Before(p.next) }

func (p *pace) looked(from, to time.Time, changed bool) {
	if changed || p.quietSince.IsZero() {
		p.quietSince = from
	}
	cost, quiet := to.Sub(from), to.Sub(p.quietSince)
	p.next = to.Add(min(max(quiet, busyRest*cost), idleRest*cost, longestRest))
}
