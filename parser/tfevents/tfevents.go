// Package tfevents reads TensorBoard event files: TFRecord frames around Event messages.
//
// It keeps every scalar, the hyperparameters, the restart markers, and the offset of each image,
// sound, text and histogram. Every record that yields a number has passed both of its checksums.
// A sample's is taken when it is read back. Large media and graphs are stepped over, unread.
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
	window  *window
	log     *series.Log
	shapes  shapeCache
	sampled map[*series.Column]*sampledTag
	// event is reused from record to record.
	event event
}

func newDecoder(file *io.SectionReader) *decoder {
	return &decoder{window: openWindow(file), log: &series.Log{}, sampled: map[*series.Column]*sampledTag{}}
}

func (d *decoder) run(offset, to int64) (*series.Log, error) {
	from, stride := offset, 1+(to-offset)/256
	for offset < to && d.log.Unfinished == "" && d.window.err == nil {
		stop := min(offset+stride, to)
		d.log.Read = float64(stop-from) / float64(to-from)
		if offset += int64(d.shapes.consume(d.window.held(offset), offset, stop-offset)); offset < stop {
			offset = d.record(offset)
		}
		if max(len(d.log.Columns), len(d.log.Tracks)) > series.MaxTags {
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
	if (err != nil || !d.onlyOneMoreSample()) && !payloadIntact(record) {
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

// onlyOneMoreSample reports whether the decoded event only adds to a track. Its checksum is then taken when it is shown.
func (d *decoder) onlyOneMoreSample() bool {
	if len(d.event.values) != 1 || d.event.used() || d.event.other != "" {
		return false
	}
	v := &d.event.values[0]
	tag, stated := d.sampled[d.log.Lookup(v.tag)], v.sampleKind(v.plugin())
	return tag != nil && tag.goesOn(tag.track) && v.content != nil && (stated == "" || stated == tag.track.Kind)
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
	if e.other != "" {
		d.addSample(d.log.Track("", e.other), offset)
	}
}

// keepSample takes a value of a stated kind, or else of "", since a tag may state it only once.
func (d *decoder) keepSample(v *value, stated string, offset int64) {
	tag := d.sampled[v.column]
	if tag == nil {
		if stated == "" && v.field != valueTensor {
			return
		}
		tag = &sampledTag{v.column, d.log.Track(v.column.Tag, cmp.Or(stated, series.Unstated))}
		d.sampled[v.column] = tag
	} else if stated != "" && stated != tag.track.Kind {
		tag.track = d.log.Track(v.column.Tag, stated)
	}
	v.sampled = tag
	d.addSample(tag.track, offset)
}

func (d *decoder) addSample(track *series.Track, offset int64) {
	if track.Len() == 0 || keepsAll(track.Kind) {
		track.Add(series.Point{Step: d.event.step, Time: d.event.time, Value: float64(offset)})
	}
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

// largeRecord decodes a copy of the record with its media emptied, so that they are never read.
func (d *decoder) largeRecord(offset, size int64) error {
	start := offset + headerSize
	slim, err := d.slim(start, start+size, eventSummary, summaryValue)
	if err != nil {
		return err
	}
	if err := d.event.decode(slim); err != nil {
		return errNotEvent
	}
	if d.event.used() && !d.intact(start, start+size) {
		return errChecksum
	}
	d.keep(offset)
	return nil
}
