package tfevents

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// The kinds of sample.
const (
	Image = "image"
	Audio = "audio"
	Text  = "text"
)

const (
	maxSample = 256 << 20
	// encodedMedia is the field of both Summary.Image and Summary.Audio that holds the file's bytes.
	encodedMedia = 4
)

var errNoSample = errors.New("the sample is no longer at its place in the file")

func (v *value) sampleKind(plugin string) string {
	switch {
	case v.field == valueImage, plugin == "images":
		return Image
	case v.field == valueAudio, plugin == "audio":
		return Audio
	case plugin == "text":
		return Text
	}
	return ""
}

// ReadSample returns the bytes of a logged image or sound file, or a logged text.
// Of a batch of images or sounds it returns the first.
func ReadSample(file *io.SectionReader, sample series.Sample) ([]byte, error) {
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, sample.Offset); err != nil {
		return nil, err
	}
	length, ok := payloadLength(header)
	if !ok || length > uint64(file.Size()) {
		return nil, errNoSample
	}
	if length > maxSample {
		return nil, fmt.Errorf("the sample is larger than %d MiB", maxSample>>20)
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
	for _, v := range e.values {
		if string(v.tag) == sample.Tag {
			return v.sampleBytes(sample.Kind)
		}
	}
	return nil, errNoSample
}

func (v *value) sampleBytes(kind string) ([]byte, error) {
	if v.field != valueTensor {
		return wire.Find(v.content, encodedMedia), nil
	}
	var items [][]byte
	for r := wire.Read(v.content); r.Next(); {
		if r.Is(tensorStrings) {
			items = append(items, r.Bytes)
		}
	}
	switch {
	case kind == Text:
		return bytes.Join(items, []byte("\n")), nil
	case kind == Image && len(items) > 2:
		return items[2], nil // The width and the height come first.
	case kind == Audio && len(items) > 0:
		return items[0], nil
	}
	return nil, errNoSample
}
