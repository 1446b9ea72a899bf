package page

import (
	"context"
	"time"
)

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

// Follow starts or stops following the sources as they change.
func (s *Session) Follow(on bool) {
	s.Settings.Live, s.notice, s.followFault, s.pace = on, "", "", pace{}
}

// Refresh looks at followed sources again, and reports whether there is anything new to show.
func (s *Session) Refresh(ctx context.Context) bool {
	if !s.Settings.Live {
		return false
	}
	changed, err := s.Workspace.Refresh(ctx)
	if ctx.Err() != nil && !changed {
		return false
	}
	if err != nil && !s.served() {
		s.Settings.Live, s.notice = false, "Following has stopped. "+Explain(err)
		return true
	}
	fault := s.followFault
	if s.followFault = ""; err != nil {
		// A server's folder may be back in a moment, as on a network, or when a training is started afresh.
		s.followFault = "What is shown may be out of date. " + Explain(err)
	}
	if changed {
		s.dataChanged()
	}
	if changed && s.crossedTheLimit() {
		s.moveRecord(ctx, nil)
	}
	return changed || s.followFault != fault
}
