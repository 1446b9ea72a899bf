package tie

import (
	"cmp"
	"math"
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// clock relates the times of files to the times in a log.
type clock struct {
	// skews are what may have to be taken from a file's time to get the log's, the likeliest first.
	skews []skew
	// logFile is the time of the log's own file, or 0; end is that of its last point, or 0.
	logFile, end float64
}

type skew struct {
	seconds float64
	// shown says that other files have borne it out.
	shown bool
	// measured says that it is only the lag of the log's own file, which may be a skew or a late last write.
	measured bool
}

const (
	// A save lies this share of the way to the point before its own at most, or to the point after it.
	shareBefore, shareAfter = 0.35, 0.45
	// zoneStep divides the offset of every time zone. A printed log's times are local, and say nothing of theirs.
	zoneStep, widestZone = 15 * 60, 14 * 3600
	// coarseGap is the least time between points that can be told apart where times are whole seconds, or even ones.
	coarseGap = 5
	// kernelTick is by how much the clock of file times may trail that of programs.
	kernelTick = 0.02
	day        = 24 * 3600
)

// LogFiles returns the files whose times say how a training's clock stands.
func LogFiles(t *training.Training) []string {
	run, _ := lastRun(t)
	if run == nil {
		return nil
	}
	// The last file by name need not be the last written.
	const lastFew = 4
	return run.Files[max(0, len(run.Files)-lastFew):]
}

func lastRun(t *training.Training) (last *series.Run, end float64) {
	for _, run := range t.Runs {
		if _, at := run.Span(); at > end || last == nil {
			last, end = run, at
		}
	}
	return last, end
}

func readClock(q Question) clock {
	run, end := lastRun(q.Training)
	k := clock{end: end}
	for _, file := range LogFiles(q.Training) {
		k.logFile = max(k.logFile, q.Reader.Modified(file))
	}
	if k.logFile == 0 || end == 0 || q.Known.untimed[q.Training] && !q.Counts() {
		return k
	}
	lag := k.logFile - end
	if seconds, ok := q.Known.skews[q.Training]; ok {
		k.skews = append(k.skews, skew{seconds: seconds, shown: true})
	}
	zone := 0.0
	if !run.Format.Traits().Tracker && math.Abs(lag) <= widestZone+zoneStep {
		zone = zoneStep * math.Floor((lag+coarseGap)/zoneStep)
	}
	// A log's file cannot be older than its last point, unless the clocks differ.
	slack := kernelTick
	if k.logFile == math.Trunc(k.logFile) {
		slack = coarseGap
	}
	if lag-zone > -slack {
		k.skews = append(k.skews, skew{seconds: zone})
	}
	k.skews = append(k.skews, skew{seconds: lag, measured: true})
	return k
}

// firm reports whether a skew needs no other files to bear it out: the log's own file agrees with its last point.
func (k clock) firm(s skew, axis *training.Axis) bool {
	line := axis.Curve.Line()
	before, _ := gapsAround(axis, line, line.Len()-1)
	return s.shown || !s.measured && math.Abs(k.logFile-s.seconds-k.end) <= shareBefore*before
}

// isOld reports whether a file is far older than a log. Copies make files newer, so this holds even where times are lost.
func (k clock) isOld(t *training.Training, a *inside.Account) bool {
	return a.Modified > 0 && a.Modified < min(t.Start, k.logFile-(t.End-t.Start))-day
}

// isBefore reports whether a firm clock shows that a file was written before its log began.
func (k clock) isBefore(axis *training.Axis, a *inside.Account) bool {
	return a.Modified > 0 && slices.ContainsFunc(k.skews, func(s skew) bool {
		return k.firm(s, axis) && predates(axis.Training, a.Modified-s.seconds)
	})
}

// gapsAround returns the time from the point before the i-th, and to the one after it.
func gapsAround(axis *training.Axis, line series.Points, i int) (before, after float64) {
	if i > 0 {
		before = line.At(i).Time - line.At(i-1).Time
	}
	if i+1 < line.Len() {
		after = line.At(i+1).Time - line.At(i).Time
	}
	// A pause, as between a crash and its restart, is not the length of an epoch.
	usual := (line.Last().Time - line.First().Time) / float64(max(line.Len()-1, 1))
	before, after = min(cmp.Or(before, after), 4*usual), min(cmp.Or(after, before), 4*usual)
	if !isPointwise(axis) && axis.Len() > densePoints {
		// Batches come faster than a file is written.
		stretch := usual * float64(line.Len()) / densePoints
		return max(before, stretch), max(after, stretch)
	}
	return before, after
}

// densePoints is into how many stretches of time a log of batches is parted, to say when a file was saved.
const densePoints = 100

// lagAt returns how long after a branch's point a file was written, and as which share of what is allowed.
func lagAt(axis *training.Axis, o training.Occurrence, written float64) (lag, share float64) {
	own := axis.Curve.Branches[o.Branch].Own
	before, after := gapsAround(axis, own, own.Through(o.Step)-1)
	if own.Len() == 1 {
		before, after = gapsAround(axis, axis.Curve.Line(), 0)
	}
	lag = written - o.Time
	wholeSeconds := o.Time == math.Trunc(o.Time) || written == math.Trunc(written)
	switch {
	case o.Time == 0 || before <= 0 || after <= 0 || wholeSeconds && min(before, after) < coarseGap:
		return lag, math.Inf(1)
	case lag < 0:
		return lag, -lag / (shareBefore * before)
	}
	return lag, lag / (shareAfter * after)
}

// stepAt returns the step that was logged when a file was written, if the clock is firm.
func (k clock) stepAt(axis *training.Axis, modified float64) (int64, bool) {
	i := slices.IndexFunc(k.skews, func(s skew) bool { return k.firm(s, axis) })
	if i < 0 || modified == 0 {
		return 0, false
	}
	written := modified - k.skews[i].seconds
	// With no number to go by, only a close match counts.
	step, closest := int64(0), 0.5
	for b, branch := range axis.Curve.Branches {
		after := branch.Own.Search(func(p series.Point) bool { return p.Time > written })
		for i := max(after-1, 0); i < min(after+1, branch.Own.Len()); i++ {
			o := training.Occurrence{Branch: b, Point: branch.Own.At(i)}
			lag, share := lagAt(axis, o, written)
			if !isPointwise(axis) && lag < 0 && i > 0 {
				continue
			}
			if share < closest {
				step, closest = o.Step, share
			}
		}
	}
	return step, closest < 0.5
}

func predates(t *training.Training, written float64) bool { return written < t.Start-(t.End-t.Start)/4 }
