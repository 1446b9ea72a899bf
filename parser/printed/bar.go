package printed

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
)

var (
	// barSigns are those of tqdm, Keras and home-made bars, in a skeleton.
	barSigns = lazy.Regexp(`\x04|\[[=>.#]{8,}\]|\[[=#]+[>. -]*\]|[\x01\x02?] ?(?:it/s|s/it)[\],]`)
	// tqdmEnd is how tqdm's bracket of times starts.
	tqdmEnd = lazy.Regexp(`\[\x03[<,][^\]]*\] ?[^ ]`)
)

// isBar reports whether a skeleton is a progress bar, and whether other text follows the bar's end.
func isBar(skeleton string) (bar, glued bool) {
	bar = strings.ContainsAny(skeleton, "[\x04") && strings.ContainsRune(skeleton, markInteger) && barSigns().MatchString(skeleton)
	return bar, bar && tqdmEnd().MatchString(skeleton)
}

var writtenTqdmEnd = lazy.Regexp(`\[[\d:]+[<,][^\]]*\]`)

// cutBar parts a bar from what was printed behind it.
func cutBar(line []byte) (bar, rest []byte, ok bool) {
	found := writtenTqdmEnd().FindIndex(line)
	if found == nil {
		return line, nil, false
	}
	rest = bytes.TrimSpace(line[found[1]:])
	return line[:found[1]], rest, len(rest) > 0
}

// drawing is a progress bar that may be drawn again.
type drawing struct {
	heading             string
	epoch, count, total float64
	// row is where its last state stands in the journal.
	row int
}

// redraws reports whether a later drawing is a new state of the same bar.
func (d drawing) redraws(earlier drawing) bool {
	return d.heading == earlier.heading && same(d.epoch, earlier.epoch) && same(d.total, earlier.total) && !(d.count < earlier.count)
}

// redraw voids the earlier state of a bar. It reports false for a state that adds nothing.
func (r *reader) redraw(next row, s *shape) bool {
	const nested = 4
	now := drawing{heading: s.heading, epoch: r.epoch, count: next.at[step], total: math.NaN(), row: len(r.rows)}
	if s.total != absent {
		now.total = r.numbers[s.total].value
	}
	i := slices.IndexFunc(r.bars, now.redraws)
	if i < 0 {
		r.bars = slices.Insert(r.bars[:min(len(r.bars), nested-1)], 0, now)
		return true
	}
	if len(s.fields) == 0 {
		return false
	}
	earlier := r.bars[i].row
	if r.rows[earlier].void = true; earlier == len(r.rows)-1 {
		r.cut(earlier)
		now.row = earlier
	} else if r.overwrite(earlier, next, s) {
		r.bars[i].count = now.count
		return false
	}
	r.bars[i] = now
	return true
}

// overwrite puts a bar's new state in the place of the old one, if only other bars were drawn since.
func (r *reader) overwrite(earlier int, next row, s *shape) bool {
	const recent = 8
	since := r.rows[earlier:]
	if since[0].kind != next.kind || len(since) > recent || slices.ContainsFunc(since, func(other row) bool { return !r.kinds[other.kind].bar }) {
		return false
	}
	r.add(next, s, r.numbers)
	last := len(r.rows) - 1
	next.values = since[0].values
	copy(r.values[next.values:], r.values[r.rows[last].values:])
	r.cut(last)
	r.rows[earlier] = next
	return true
}
