package tfevents

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// The kinds of sample. Any other is in words for people, and cannot be read.
const (
	Image     = "image"
	Audio     = "audio"
	Text      = "text"
	Histogram = "histogram"

	graph = "a graph"
	trace = "a trace"
)

// Readable reports whether ReadSample or ReadHistogram takes samples of a kind.
func Readable(kind string) bool {
	return kind == Image || kind == Audio || kind == Text || kind == Histogram
}

// keepsAll reports whether every sample of a kind is located. Of one that cannot be read, the first is enough.
func keepsAll(kind string) bool { return Readable(kind) || kind == series.Unstated }

const (
	// MaxSample is the size of the largest sample that is read.
	MaxSample = 256 << 20
	// encodedMedia is the field of both Summary.Image and Summary.Audio that holds the file's bytes.
	encodedMedia = 4
)

// ErrLargeSample is returned for a sample beyond MaxSample.
var ErrLargeSample = fmt.Errorf("the sample is larger than %d MiB", MaxSample>>20)

var errNoSample = errors.New("the sample is no longer where it was in the file")

// sampleKind is "" where the value does not say.
func (v *value) sampleKind(plugin string) string {
	switch {
	case v.field == valueHistogram, plugin == "histograms":
		return Histogram
	case v.field == valueImage, plugin == "images":
		return Image
	case v.field == valueAudio, plugin == "audio":
		return Audio
	case plugin == "text":
		return Text
	case plugin == "":
		return ""
	case strings.HasPrefix(plugin, "graph"):
		return graph
	case plugin == "pr_curves":
		return "precision-recall curves"
	case plugin == "custom_scalars":
		return "a layout of charts"
	case plugin == "scalars":
		return "scalars that are not single numbers"
	}
	return plugin + " data"
}

// Item is an image file, a sound file or a text.
type Item struct {
	Kind string
	Data []byte
}

// ReadSample returns every item of a logged batch. A sound's label follows it as a text.
func ReadSample(file *io.SectionReader, sample series.Sample) ([]Item, error) {
	values, err := readValues(file, sample)
	var items []Item
	for i := range values {
		items = append(items, values[i].items(sample.Kind)...)
	}
	return items, err
}

// readValues returns the values of a sample's tag in its record. There is at least one.
func readValues(file *io.SectionReader, sample series.Sample) ([]value, error) {
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, sample.Offset); err != nil {
		return nil, err
	}
	length, ok := payloadLength(header)
	if !ok || length > uint64(file.Size()) {
		return nil, errNoSample
	}
	if length > MaxSample {
		return nil, ErrLargeSample
	}
	record := make([]byte, frameSize+length)
	if _, err := file.ReadAt(record, sample.Offset); err != nil {
		return nil, err
	}
	if !payloadIntact(record) {
		return nil, fmt.Errorf("the record at byte %d %w", sample.Offset, errChecksum)
	}
	var e event
	if err := e.decode(record[headerSize : headerSize+length]); err != nil {
		return nil, errNoSample
	}
	values := slices.DeleteFunc(e.values, func(v value) bool { return string(v.tag) != sample.Tag })
	if len(values) == 0 || e.step != sample.Step {
		return nil, errNoSample
	}
	return values, nil
}

func (v *value) items(kind string) []Item {
	if v.field != valueTensor {
		return []Item{{kind, wire.Find(v.content, encodedMedia)}}
	}
	var texts [][]byte
	for r := wire.Read(v.content); r.Next(); {
		if r.Is(tensorStrings) {
			texts = append(texts, r.Bytes)
		}
	}
	if kind == Text {
		return []Item{{Text, asTable(texts, rowLength(v.content))}}
	}
	var items []Item
	for i, data := range texts {
		// Images come after their width and height, and each sound has a label.
		switch {
		case kind == Image && i >= 2, kind == Audio && i%2 == 0:
			items = append(items, Item{kind, data})
		case kind == Audio && len(data) > 0:
			items = append(items, Item{Text, data})
		}
	}
	return items
}

// rowLength returns the size of a tensor's last dimension, or 1 if it has fewer than two.
func rowLength(tensor []byte) int {
	length, rank := uint64(1), 0
	for r := wire.Read(wire.Find(tensor, tensorShape)); r.Next(); {
		if r.Is(shapeDim) {
			if rank++; rank > 1 {
				length = wire.Uint(r.Bytes, dimSize)
			}
		}
	}
	return int(min(max(length, 1), MaxSample))
}

func asTable(cells [][]byte, rowLength int) []byte {
	var rows [][]byte
	for row := range slices.Chunk(cells, rowLength) {
		rows = append(rows, bytes.Join(row, []byte("\t")))
	}
	return bytes.Join(rows, []byte("\n"))
}

// sampledTag is a tag that has had samples. Its track is that of the kind which it stated last.
type sampledTag struct {
	column *series.Column
	track  *series.Track
}

// goesOn reports whether the tag's samples go to a track, and none of its records can be a damaged scalar.
func (t *sampledTag) goesOn(track *series.Track) bool {
	return t.track == track && t.column.Kind == series.Other && t.column.Len() == 0
}
