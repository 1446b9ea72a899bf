package tfevents

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/series"
)

func parse(t *testing.T, data []byte) *series.Log {
	t.Helper()
	log, err := Parse(testkit.Section(data), 0, int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// dump lists every scalar, bit for bit.
func dump(logs ...*series.Log) (points []string) {
	for _, s := range series.NewRun(series.Origin{}, series.File{Logs: logs}).Series {
		for p := range s.Raw.All() {
			points = append(points, fmt.Sprintf("%s@%d=%v %x", s.Tag, p.Step, p.Value, math.Float64bits(p.Time)))
		}
	}
	return points
}

func TestChecksumIsMaskedCastagnoli(t *testing.T) {
	length, ok := payloadLength([]byte("\x18\x00\x00\x00\x00\x00\x00\x00\xa3\x7f\x4b\x22"))
	if got := mask(crc32.Checksum([]byte("123456789"), castagnoli)); got != 0xc78ab0e5 || length != 24 || !ok {
		t.Errorf("got %#x, and length %d, %v", got, length, ok)
	}
}

func tensor(code int64, fields ...[]byte) []byte {
	return synth.Bytes(8, append([][]byte{synth.Varint(1, code)}, fields...)...)
}

func TestEveryScalarEncodingIsRead(t *testing.T) {
	raw := func(bits uint64, size int) []byte {
		return synth.Bytes(4, binary.LittleEndian.AppendUint64(nil, bits)[:size])
	}
	shape := func(sizes ...int64) (out []byte) {
		for _, size := range sizes {
			out = append(out, synth.Bytes(2, synth.Varint(1, size))...)
		}
		return synth.Bytes(2, out)
	}
	none := math.NaN()
	for name, c := range map[string]struct {
		content []byte
		want    float64
	}{
		"simple zero":      {synth.Float(2, 0), 0},
		"float32 raw":      {tensor(1, raw(0x3fc00000, 4)), 1.5},
		"float32 unpacked": {tensor(1, synth.Float(5, 1.5)), 1.5},
		"float32 packed":   {tensor(1, synth.Bytes(5, synth.Float(5, 1.5)[1:])), 1.5},
		"float64 raw":      {tensor(2, raw(math.Float64bits(0.1), 8)), 0.1},
		"float64":          {tensor(2, synth.Double(6, 0.1)), 0.1},
		"float16":          {tensor(19, synth.Varint(13, 0xc100)), -2.5},
		"float16 raw":      {tensor(19, raw(0x3c00, 2)), 1},
		"bfloat16":         {tensor(14, synth.Varint(13, 0x3fc0)), 1.5},
		"int32":            {tensor(3, synth.Varint(7, -7)), -7},
		"int16 raw":        {tensor(5, raw(0xfffe, 2)), -2},
		"int8 raw":         {tensor(6, raw(0xff, 1)), -1},
		"uint8":            {tensor(4, synth.Varint(7, 200)), 200},
		"uint16 raw":       {tensor(17, raw(0xfffe, 2)), 65534},
		"int64 packed":     {tensor(9, synth.Bytes(10, synth.Varint(1, -1<<40)[1:])), -1 << 40},
		"uint32":           {tensor(22, synth.Varint(16, 1<<31)), 1 << 31},
		"uint64 raw":       {tensor(23, raw(1<<63, 8)), 1 << 63},
		"bool":             {tensor(10, synth.Varint(11, 1)), 1},
		"shape [1,1]":      {tensor(1, shape(1, 1), synth.Float(5, 2)), 2},
		"shape [2]":        {tensor(1, shape(2), synth.Float(5, 2)), none},
		"string":           {tensor(7, synth.Text(8, "2")), none},
	} {
		// Only the first point has metadata.
		data := synth.NewEvents(1).Summary(0, synth.Bytes(1, synth.Text(1, "x"), c.content, synth.Plugin("scalars")))
		for step := range int64(3) {
			data.Summary(1+step, synth.Bytes(1, synth.Text(1, "x"), c.content))
		}
		points := parse(t, data.Data).Columns[0].Points()
		if math.IsNaN(c.want) && points.Len() > 0 || !math.IsNaN(c.want) && (points.Len() != 4 || points.Last().Value != c.want) {
			t.Errorf("%s: got %v, want four of %v", name, slices.Collect(points.All()), c.want)
		}
	}
}

func TestATagsFirstValueDecidesItsKind(t *testing.T) {
	number := tensor(1, synth.Float(5, 2))
	first := synth.NewEvents(1).Summary(1,
		synth.Bytes(1, synth.Text(1, "bare"), number),
		synth.Bytes(1, synth.Text(1, "histogram"), number, synth.Plugin("histograms")),
		synth.Bytes(1, synth.Text(1, "classed"), number, synth.Bytes(9, synth.Varint(4, 1))),
		synth.Bytes(1, synth.Text(7, "node"), synth.Float(2, 2)))
	second := synth.NewEvents(1).Summary(2, synth.Bytes(1, synth.Text(1, "classed"), number))
	var got []string
	for _, point := range dump(parse(t, first.Data), parse(t, second.Data)) {
		got = append(got, strings.Fields(point)[0])
	}
	if want := "classed@1=2 classed@2=2 node@1=2"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// anySample returns a value of any kind and length. Some share a tag, and some leave their kind unstated.
func anySample(random *rand.Rand) []byte {
	content := strings.Repeat("x", random.IntN(1<<random.IntN(9)))
	rows := synth.Bytes(2, synth.Bytes(2, synth.Varint(1, 3)))
	values := [][]byte{
		synth.Prose("text", content), synth.Prose("both", content), synth.Audio("both", []byte(content)),
		synth.Bytes(1, synth.Text(1, "both"), tensor(7, synth.Text(8, content))),
		synth.Bytes(1, synth.Text(1, "bare"), tensor(1, synth.Text(4, content))),
		synth.Bytes(1, synth.Text(1, "rows"), synth.Plugin("histograms"), tensor(1, rows, synth.Text(4, content))),
		synth.Bell("bell", 0, 1, len(content)/8), stringTensor("pr", "pr_curves", nil, content),
	}
	return values[random.IntN(len(values))]
}

// mixedFile has records of many shapes, in no fixed order.
func mixedFile(random *rand.Rand, records int) []byte {
	events := synth.NewEvents(1.7e9)
	tags := []string{"a", "b", "train/loss", strings.Repeat("long/", 12), strings.Repeat("longer/", 40)}
	for i := range records {
		step := int64(i) << []int{0, 0, 0, 7, 30, 50}[random.IntN(6)]
		tag, value := tags[random.IntN(len(tags))], random.NormFloat64()
		switch random.IntN(16) {
		case 0:
			events.Summary(step, synth.Simple(tag, value), synth.Tensor("tensor", value), synth.Simple("b", math.NaN()))
		case 1:
			events.Summary(step, synth.Image("image", make([]byte, random.IntN(100))))
		case 2:
			events.Summary(step, synth.Bytes(1, synth.Text(1, "double"), tensor(2, synth.Double(6, value)), synth.Plugin("scalars")))
		case 3:
			events.Summary(-step, synth.Tensor(tag, value))
		case 8:
			events.Summary(step, synth.Integer("count", random.Int64()>>random.IntN(64)-9))
		case 9:
			events.Summary(step, synth.Simple("merged", value), anySample(random), synth.Tensor("tensor", value), anySample(random))
		case 10:
			events.Summary(step, synth.Bell("first", 0, 1, random.IntN(9)), synth.Simple(tag, value), synth.Integer("count", int64(i)))
		case 4, 5, 6, 7:
			events.Summary(step, anySample(random))
		default:
			events.Scalar(tag, step, value)
		}
	}
	return events.Data
}

func checkCacheAgrees(t *testing.T, data []byte) {
	t.Helper()
	general := newDecoder(testkit.Section(data))
	general.shapes.disabled = true
	want, wantErr := general.run(0, int64(len(data)))
	got, err := Parse(testkit.Section(data), 0, int64(len(data)))
	if err != nil || wantErr != nil {
		t.Fatal(err, wantErr)
	}
	if !slices.Equal(dump(got), dump(want)) || !slices.Equal(samplesOf(got), samplesOf(want)) ||
		!slices.Equal(got.Damage, want.Damage) || got.Unfinished != want.Unfinished || got.Resume != want.Resume {
		t.Fatalf("the cache gives %d points and %q; the general decoder %d and %q", got.Len(), got.Damage, want.Len(), want.Damage)
	}
}

func TestTheShapeCacheAgreesWithTheGeneralDecoder(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		data := mixedFile(random, []int{300, 300, 300, 15_000}[seed%4])
		for range seed % 5 {
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		}
		checkCacheAgrees(t, data)
	}
}

// FuzzParse also frames its input, since a fuzzer cannot guess checksums.
func FuzzParse(f *testing.F) {
	f.Add(mixedFile(rand.New(rand.NewPCG(1, 1)), 12), uint16(0), byte(0))
	for _, value := range [][]byte{
		synth.Simple("a", 1), synth.Tensor("a", 1), synth.Prose("a", "b"), synth.Bell("a", 0, 1, 2), synth.Hyperparameter("a", 1),
		synth.Integer("a", 300), slices.Concat(synth.Simple("a", 1), synth.Prose("b", "c"), synth.Integer("d", 1)),
	} {
		f.Add(slices.Concat(synth.Double(1, 1), synth.Varint(2, 300), synth.Bytes(5, value)), uint16(11), byte(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, at uint16, flip byte) {
		checkCacheAgrees(t, data)
		changed := append(slices.Clone(data), 0)
		changed[int(at)%len(changed)] ^= flip
		large := slices.Concat(data, synth.Bytes(4, make([]byte, 20<<10)))
		checkCacheAgrees(t, synth.NewEvents(1).Record(data).Record(data).Record(changed[:len(data)]).Record(large).Record(data).Data)
	})
}

func TestTheShapeCacheTakesSamplesAndIntegersOfAnyLength(t *testing.T) {
	rows := synth.Bytes(2, synth.Bytes(2, synth.Varint(1, 30)))
	events := synth.NewEvents(1)
	logAll := func(step int64, size int) {
		content := strings.Repeat("x", size)
		events.Summary(step, synth.Prose("text", content)).Summary(step, synth.Image("image", []byte(content))).Scalar("loss", 1, 1).
			Summary(step, synth.Bell("bell", 0, 1, size/16)).Summary(step, stringTensor("batch", "images", nil, "4", "4", content)).
			Summary(step, synth.Bytes(1, synth.Text(1, "rows"), tensor(2, rows, synth.Text(4, content)), synth.Plugin("histograms"))).
			Summary(step, synth.Integer("count", step)).
			Summary(step, synth.Simple("merged", 1), synth.Prose("note", content), synth.Tensor("rate", 2))
	}
	logAll(0, 20)
	taught := int64(len(events.Data))
	logAll(1<<40, 5000)
	logAll(3, 0)
	d := newDecoder(testkit.Section(events.Data))
	if _, err := d.run(0, taught); err != nil {
		t.Fatal(err)
	}
	if rest := d.window.held(taught); d.shapes.consume(rest, taught, int64(len(rest))) != len(rest) || d.log.SampleCount() != 18 {
		t.Errorf("the cache has got as far as sample %d", d.log.SampleCount())
	}
}

func TestCuttingAtAnyByteKeepsTheWholeRecordsAndReadingGoesOn(t *testing.T) {
	data := mixedFile(rand.New(rand.NewPCG(3, 3)), 25)
	whole := dump(parse(t, data))
	for cut := range data {
		head := parse(t, data[:cut])
		rest, err := Parse(testkit.Section(data), head.Resume, int64(len(data)))
		if err != nil || !slices.Equal(dump(head, rest), whole) || (head.Resume == int64(cut)) != (head.Unfinished == "") {
			t.Fatalf("cut at %d: resumes at %d, says %q, error %v", cut, head.Resume, head.Unfinished, err)
		}
	}
}

func TestFlippingAnyByteLosesOneRecordAndSaysSo(t *testing.T) {
	events := synth.NewEvents(1)
	for step := range int64(12) {
		events.Scalar("a", 1+step, float64(step)).Summary(1+step, synth.Tensor("b", 1))
	}
	whole := dump(parse(t, events.Data))
	for at := range events.Data {
		for _, flip := range []byte{0x01, 0x80, 0xff} {
			data := slices.Clone(events.Data)
			data[at] ^= flip
			log := parse(t, data)
			got, note := dump(log), strings.Join(log.Damage, "")+log.Unfinished
			if len(got) < len(whole)-1 || slices.ContainsFunc(got, func(p string) bool { return !slices.Contains(whole, p) }) || !strings.Contains(note, "checksum") {
				t.Fatalf("byte %d ^ %#x: %d of %d points, and the note %q", at, flip, len(got), len(whole), note)
			}
		}
	}
}

func TestDamageIsNamedByPlaceAndKind(t *testing.T) {
	good := synth.NewEvents(1).Scalar("a", 1, 1).Data
	for want, tail := range map[string][]byte{
		"corrupt from byte 79 to the end":  make([]byte, 300),
		"cut off in the record at byte 79": append(synth.Header(5<<30), "tail"...),
		"bytes 79 to 178 are corrupt":      slices.Concat(bytes.Repeat([]byte{7}, 100), good[40:]),
		"byte 79 is not a valid event":     new(synth.Events).Record([]byte{0xff}).Data,
	} {
		log := parse(t, slices.Concat(good, tail))
		if note := strings.Join(log.Damage, "") + log.Unfinished; !strings.Contains(note, want) || log.Len() == 0 {
			t.Errorf("got %q and %d points, want %q", note, log.Len(), want)
		}
	}
}

// counting tells how much of a file is read.
type counting struct {
	io.ReaderAt
	read int
}

func (c *counting) ReadAt(p []byte, offset int64) (int, error) {
	c.read += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestLargeMediaAndGraphsAreNotRead(t *testing.T) {
	events := synth.NewEvents(1).Event(0, synth.Bytes(4, make([]byte, 100<<20)))
	for step := range int64(10) {
		events.Scalar("a", step, 1).Summary(step, synth.Image("image", make([]byte, 2<<20)))
	}
	file := &counting{ReaderAt: bytes.NewReader(events.Data)}
	log, err := Parse(io.NewSectionReader(file, 0, int64(len(events.Data))), 0, int64(len(events.Data)))
	if err != nil || log.Len() != 10 || log.SampleCount() != 1+10 || file.read > 2<<20 {
		t.Errorf("got %d points and %d samples from %d bytes, error %v", log.Len(), log.SampleCount(), file.read, err)
	}
}

func TestScalarsBesideLargeMediaAreReadAndChecked(t *testing.T) {
	for _, size := range []int{30 << 10, 3 << 20} {
		data := synth.NewEvents(1).Summary(1, synth.Image("image", make([]byte, size)), synth.Simple("a", 2)).Data
		if log := parse(t, data); log.Len() != 1 {
			t.Errorf("%d bytes: got %d points", size, log.Len())
		}
		data[size/2] ^= 1
		if log := parse(t, data); log.Len() != 0 || len(log.Damage) != 1 {
			t.Errorf("%d bytes, damaged: got %d points and %q", size, log.Len(), log.Damage)
		}
	}
}

func TestOnlyARecordThatYieldsNothingGoesUnchecked(t *testing.T) {
	long := strings.Repeat("x", 600)
	histogram := synth.Bytes(1, synth.Text(1, "weights"), synth.Text(5, long))
	for name, c := range map[string]struct {
		value   []byte
		damaged bool
	}{
		"one more histogram":    {histogram, false},
		"a new tag's histogram": {synth.Bytes(1, synth.Text(1, "biases"), synth.Text(5, long)), true},
		"a scalar":              {synth.Simple(long, 2), true},
		"a scalar, unreadable":  {synth.Bytes(1, synth.Text(1, long), synth.Text(5, "")), true},
	} {
		data := synth.NewEvents(1).Summary(1, histogram).Scalar(long, 1, 1).Summary(2, c.value).Data
		data[len(data)-1] ^= 1
		if log := parse(t, data); (len(log.Damage) == 1) != c.damaged || log.Len() != 1 {
			t.Errorf("%s: %d points, and the damage %q", name, log.Len(), log.Damage)
		}
	}
}

func TestHyperparametersLargerThanTheWindowAreRead(t *testing.T) {
	name := strings.Repeat("n", 3*windowSize)
	if got := parse(t, synth.NewEvents(1).Summary(0, synth.Hyperparameter(name, 2)).Data).Hyperparameters[name]; got != "2" {
		t.Errorf("got %q", got)
	}
}
