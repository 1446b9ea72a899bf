// Package tfevents reads TensorBoard event files: TFRecord frames around Event messages.
//
// It keeps every scalar, the hyperparameters, the restart markers, and the place of each image,
// sound, text and histogram. Every record that yields a number has passed both of its checksums.
// Large media and graphs are stepped over, unread.
package tfevents

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/series"
)

// largeRecord is the payload size from which looking before reading pays off.
const largeRecord = 16 << 10

// largestChecked is the payload size up to which even a record that yields nothing has its checksum taken.
const largestChecked = 512

// Match reports whether a path names an event file.
func Match(name string) bool {
	name = strings.ToLower(path.Base(name))
	return strings.Contains(name, "tfevents") && !strings.HasSuffix(name, ".profile-empty")
}

// Parse reads the records that start in [from, to). From must be the start of a record.
// Damage is reported in the log; an error means that the file could not be read, or passes a limit.
func Parse(file *io.SectionReader, from, to int64) (*series.Log, error) {
	d := newDecoder(file)
	defer d.window.close()
	return d.run(from, to)
}

type decoder struct {
	window *window
	log    *series.Log
	shapes shapeCache
	// media maps a tag to its kind of sample, which only its first value may state.
	media map[*series.Column]string
	// others holds the kinds of event without a summary that have been met.
	others map[string]bool
	// event is reused from record to record.
	event event
}

func newDecoder(file *io.SectionReader) *decoder {
	return &decoder{window: openWindow(file), log: &series.Log{}, media: map[*series.Column]string{}, others: map[string]bool{}}
}

func (d *decoder) run(offset, to int64) (*series.Log, error) {
	from, stride := offset, 1+(to-offset)/256
	for offset < to && d.log.Unfinished == "" && d.window.err == nil {
		stop := min(offset+stride, to)
		d.log.Read = float64(stop-from) / float64(to-from)
		if offset += int64(d.shapes.consume(d.window.held(offset), stop-offset)); offset < stop {
			offset = d.record(offset)
		}
		if len(d.log.Columns) > series.MaxTags {
			return nil, series.ErrTooManyTags
		}
	}
	d.log.Resume = offset
	return d.log, d.window.err
}

// record decodes the record at offset and returns the offset of the next.
func (d *decoder) record(offset int64) int64 {
	header := d.window.peek(offset, headerSize)
	if len(header) < headerSize {
		return d.cutOff(offset)
	}
	length, ok := payloadLength(header)
	if !ok {
		return d.resync(offset)
	}
	if room := d.window.size - offset - frameSize; room < 0 || length > uint64(room) {
		return d.cutOff(offset)
	}
	size := int64(length)
	var err error
	if size > maxHeld || size > largeRecord && isOneValue(d.window.peek(offset+headerSize, 64), size) {
		err = d.largeRecord(offset, size)
	} else {
		err = d.wholeRecord(offset, size)
	}
	if err != nil {
		d.log.Damagef("the record at byte %d %v, and was left out", offset, err)
	}
	return offset + frameSize + size
}

var (
	errChecksum = errors.New("fails its data checksum")
	errNotEvent = errors.New("is not a valid event")
)

func (d *decoder) wholeRecord(offset, size int64) error {
	record := d.window.peek(offset, int(frameSize+size))
	if int64(len(record)) < frameSize+size {
		return errChecksum
	}
	err := d.event.decode(record[headerSize : headerSize+size])
	if unused := err == nil && size > largestChecked && d.onlyMoreMedia(); !unused && !payloadIntact(record) {
		return errChecksum
	}
	if err != nil {
		return errNotEvent
	}
	d.keep(offset)
	if size <= largeRecord {
		d.shapes.learn(record, &d.event)
	}
	return nil
}

// onlyMoreMedia reports whether the decoded event is one more value, such as a histogram, of a tag that has no scalars.
func (d *decoder) onlyMoreMedia() bool {
	if len(d.event.values) != 1 || d.event.used() {
		return false
	}
	column := d.log.Lookup(d.event.values[0].tag)
	return column != nil && column.Kind == series.Other
}

// keep adds the decoded event to the log.
func (d *decoder) keep(offset int64) {
	e := &d.event
	if e.start {
		d.log.MarkStart(e.step)
	}
	for i := range e.values {
		v := &e.values[i]
		if v.column = d.log.Lookup(v.tag); v.column == nil {
			v.column = d.log.Column(string(v.tag))
			v.column.Kind = v.kind()
		}
		if v.numeric {
			v.column.Add(series.Point{Step: e.step, Time: e.time, Value: v.number})
			continue
		}
		if plugin := v.plugin(); plugin == "hparams" {
			readHyperparameters(v.metadata, d.log)
		} else {
			d.keepSample(v, v.sampleKind(plugin), offset)
		}
	}
	if e.other != "" && !d.others[e.other] {
		d.others[e.other] = true
		d.addSample("", e.other, offset)
	}
}

// keepSample notes the place of every sample that can be read, and of a tag's first that cannot.
func (d *decoder) keepSample(v *value, stated string, offset int64) {
	known := d.media[v.column]
	if stated != "" && stated != known {
		d.media[v.column] = stated
	}
	switch kind := cmp.Or(stated, known); {
	case kind == "" && v.field == valueTensor:
		d.addSample(v.column.Tag, Unstated, offset)
	case kind != known, Readable(kind):
		d.addSample(v.column.Tag, kind, offset)
	}
}

func (d *decoder) addSample(tag, kind string, offset int64) {
	sample := series.Sample{Tag: tag, Kind: kind, Step: d.event.step, Offset: offset}
	if series.Finite(d.event.time) {
		sample.Time = d.event.time
	}
	d.log.AddSample(sample)
}

func (d *decoder) cutOff(offset int64) int64 {
	d.log.Unfinished = fmt.Sprintf("it is cut off in the record at byte %d; the points before it were kept", offset)
	return offset
}

// resync goes on from the next good record after a damaged header.
func (d *decoder) resync(offset int64) int64 {
	next := d.window.nextHeader(offset+1, d.window.size)
	switch {
	case next < d.window.size:
		d.log.Damagef("bytes %d to %d are corrupt (a record's length fails its checksum), and were left out", offset, next-1)
		return next
	case offset == 0:
		d.log.Unfinished = "it is not an event file: no record in it passes the length checksum, from byte 0 on"
	default:
		d.log.Unfinished = fmt.Sprintf("it is corrupt from byte %d to the end (a record's length fails its checksum); the points before that were kept", offset)
	}
	return offset
}

// NextRecord returns the first offset in [from, to) that looks like the start of a record, or to.
// The guess is confirmed when parsing the part before it resumes at that offset.
func NextRecord(file *io.SectionReader, from, to int64) (int64, error) {
	w := openWindow(file)
	defer w.close()
	return w.nextHeader(from, to), w.err
}
