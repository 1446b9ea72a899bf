package engine

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/podium-ml/podium/series"
)

// TooManyPointsError is returned when logs pass Config.MaxPoints.
type TooManyPointsError struct{ Limit int64 }

func (e *TooManyPointsError) Error() string {
	return fmt.Sprintf("the logs hold more than %d million points (an image, sound, text or histogram counts as %d), which is all that fits in memory here", e.Limit/1e6, sampleFootprint)
}

// ErrNoRoomForBoth is returned when a folder would fit, but not while the earlier reading of it is still held.
var ErrNoRoomForBoth = errors.New("there is no room to read the folder again while it is open; close it first")

// sampleFootprint is how many points take the memory of a sample, once it has been sorted for viewing.
const sampleFootprint = 4

func footprint(logs ...*series.Log) int64 {
	var total int64
	for _, log := range logs {
		total += int64(log.Len()) + sampleFootprint*int64(log.SampleCount())
	}
	return total
}

// Footprint returns the size of what was read, in the points that Config.MaxPoints counts.
func (w *Workspace) Footprint() int64 { return w.footprint }

func footprintOf(sources []*source) int64 {
	var total int64
	for _, s := range sources {
		for _, f := range s.files {
			total += footprint(f.logs...)
		}
	}
	return total
}

// replace notes that points which were to be kept give way to a new reading of their file.
func (l *loader) replace(points int64) {
	l.points.Add(-points)
	l.replaced.Add(points)
	l.keep(-points)
}

func (l *loader) keep(points int64) {
	if l.config.Kept != nil {
		l.config.Kept(points * int64(unsafe.Sizeof(series.Point{})))
	}
}

func (l *loader) count(logs ...*series.Log) error {
	for _, log := range logs {
		log.Trim()
		l.keep(int64(log.Len() + log.SampleCount()))
		switch total, limit := l.points.Add(footprint(log)), l.config.MaxPoints; {
		case limit == 0:
		case total > limit:
			return &TooManyPointsError{limit}
		case total+l.replaced.Load() > limit+limit/4:
			return ErrNoRoomForBoth
		}
	}
	return nil
}
