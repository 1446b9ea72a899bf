package tfevents

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// Field numbers, from TensorBoard's event.proto and summary.proto.
const (
	eventTime       = 1
	eventStep       = 2
	eventGraph      = 4
	eventSummary    = 5
	eventSessionLog = 7
	eventRunTrace   = 8
	eventMetaGraph  = 9

	sessionStatus = 1
	statusStart   = 1

	summaryValue = 1

	valueTag       = 1
	valueSimple    = 2
	valueImage     = 4
	valueHistogram = 5
	valueAudio     = 6
	valueNodeName  = 7
	valueTensor    = 8
	valueMetadata  = 9

	metadataPlugin = 1
	metadataClass  = 4
	classScalar    = 1
	pluginName     = 1
	pluginContent  = 2
)

// The keys of an event's step and summary, as they are encoded.
const stepKey, summaryKey = eventStep << 3, eventSummary<<3 | 2

// event is a decoded Event. Its byte slices point into the payload.
type event struct {
	time   float64
	step   int64
	start  bool
	values []value
	// other is the kind of an event that holds no summary but something of note, such as a graph.
	other string
	// timeBytes and stepBytes are where the two were read from.
	timeBytes, stepBytes []byte
}

type value struct {
	tag      []byte
	metadata []byte
	// field is the number of the field that holds the content.
	field   protowire.Number
	content []byte

	numeric bool
	number  float64
	// floatBytes is where the number was read from, if it is a plain float32 or float64.
	floatBytes []byte

	// column and sampled are where it was kept.
	column  *series.Column
	sampled *sampledTag
}

func (e *event) decode(payload []byte) error {
	*e = event{values: e.values[:0]}
	r := wire.Read(payload)
	for r.Next() {
		switch {
		case r.Number == eventTime && r.Type == protowire.Fixed64Type:
			e.time, e.timeBytes = math.Float64frombits(r.Uint), r.Bytes
		case r.Number == eventStep && r.Type == protowire.VarintType:
			e.step, e.stepBytes = int64(r.Uint), r.Bytes
		case r.Is(eventSessionLog):
			e.start = wire.Uint(r.Bytes, sessionStatus) == statusStart
		case r.Is(eventGraph), r.Is(eventMetaGraph):
			e.other = graph
		case r.Is(eventRunTrace):
			e.other = trace
		case r.Is(eventSummary):
			if err := e.decodeSummary(r.Bytes); err != nil {
				return err
			}
		}
	}
	return r.Err()
}

// used reports whether anything but the offset of a sample is taken from the event, so that its checksum must hold.
func (e *event) used() bool {
	return e.start || len(e.values) > 1 || len(e.values) == 1 && (e.values[0].numeric || e.values[0].plugin() == "hparams")
}

func (e *event) decodeSummary(summary []byte) error {
	r := wire.Read(summary)
	for r.Next() {
		if r.Is(summaryValue) {
			e.values = append(e.values, value{})
			if err := e.values[len(e.values)-1].decode(r.Bytes); err != nil {
				return err
			}
		}
	}
	return r.Err()
}

func (v *value) decode(message []byte) error {
	var nodeName []byte
	r := wire.Read(message)
	for r.Next() {
		switch {
		case r.Is(valueTag):
			v.tag = r.Bytes
		case r.Is(valueNodeName):
			nodeName = r.Bytes
		case r.Is(valueMetadata):
			v.metadata = r.Bytes
		case r.Number == valueSimple && r.Type == protowire.Fixed32Type, r.Is(valueTensor), r.Is(valueImage), r.Is(valueAudio), r.Is(valueHistogram):
			v.field, v.content = r.Number, r.Bytes
		}
	}
	if len(v.tag) == 0 {
		v.tag = nodeName
	}
	switch v.field {
	case valueSimple:
		v.numeric, v.number, v.floatBytes = true, readFloat(v.content), v.content
	case valueTensor:
		v.number, v.floatBytes, v.numeric = decodeTensor(v.content)
	}
	return r.Err()
}

func (v *value) plugin() string { return string(wire.Find(v.metadata, metadataPlugin, pluginName)) }

// kind is what the value declares its tag to be, by TensorBoard's rule.
func (v *value) kind() series.Kind {
	class := wire.Uint(v.metadata, metadataClass)
	if class == classScalar || class == 0 && (v.field == valueSimple || v.plugin() == "scalars") {
		return series.Scalar
	}
	return series.Other
}

// isOneValue guesses from a payload's first bytes whether its first value fills it.
func isOneValue(head []byte, size int64) bool {
	length, _ := firstValue(head)
	return length == 0 || length > uint64(size-64)
}

// firstValue guesses the length and tag of a payload's first value from the usual field order.
// It only picks what to try first: nothing is decoded on its word.
func firstValue(payload []byte) (length uint64, tag []byte) {
	if len(payload) < 16 {
		return 0, nil
	}
	at := 9
	if payload[at] == stepKey {
		at += 2
		for at < len(payload) && payload[at-1] >= 0x80 {
			at++
		}
	}
	if at >= len(payload) || payload[at] != summaryKey {
		return 0, nil
	}
	// Three nested keys follow, each with a length: the summary, the value, the tag.
	var inner uint64
	for range 3 {
		length, inner = inner, 0
		at++
		for shift := 0; at < len(payload); shift += 7 {
			b := payload[at]
			inner |= uint64(b&0x7f) << shift
			if at++; b < 0x80 {
				break
			}
		}
	}
	if at > len(payload) || inner > uint64(len(payload)-at) {
		return length, nil
	}
	return length, payload[at : at+int(inner)]
}
