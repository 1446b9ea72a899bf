package rows

import (
	"math"

	"github.com/podium-ml/podium/series"
)

// part is one training's log, and where its steps have got to.
type part struct {
	log  *series.Log
	rows int64
	// step and epoch are the last ones seen, as written.
	step, epoch float64
	hasStep     bool
	// base is added to steps that start again in every epoch.
	base int64
	// fractional is set once an epoch serves as the axis but is not a whole number.
	fractional bool
	// file is the checkpoint last named, first at fileStep.
	file     string
	fileStep int64
	// seen counts the rows of each split, in a table with no axis.
	seen map[string]int64
}

// advance returns the step of a row.
func (p *part) advance(l labels) (int64, bool) {
	for _, c := range []*Cell{l.step, l.epoch, l.index} {
		if c != nil && !IsStep(c.Number) {
			return 0, false
		}
	}
	if l.step == nil && l.epoch == nil {
		return p.position(l), true
	}
	newEpoch := l.epoch != nil && p.rows > 0 && l.epoch.Number > p.epoch
	if l.epoch != nil {
		if l.epoch.Number < p.epoch {
			p.base = 0
		}
		p.epoch = l.epoch.Number
	}
	p.rows++
	switch {
	case l.step != nil:
		// A step that falls back as the epoch rises counts batches within the epoch.
		if step := l.step.Number; newEpoch && p.hasStep && (step < p.step || step == p.step && p.step > 0) {
			p.base += int64(p.step) + int64(1-min(step, 1))
		}
		p.step, p.hasStep = l.step.Number, true
	case !p.hasStep:
		if !p.fractional && p.epoch != math.Trunc(p.epoch) {
			p.fractional = true
			p.base = int64(p.epoch)
		}
		if p.fractional {
			return p.base + p.rows, true
		}
		return int64(p.epoch), true
	}
	return p.base + int64(p.step), true
}

// position numbers a row that has no step or epoch. Where pandas's index is 0 again, a training was appended.
func (p *part) position(l labels) int64 {
	if p.seen == nil || l.index != nil && l.index.Number == 0 && p.step > 0 {
		p.seen = map[string]int64{}
	}
	if l.index != nil {
		p.step = l.index.Number
	}
	p.seen[l.split+l.tag]++
	return p.seen[l.split+l.tag] - 1
}
