package tfevents

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/series"
)

func samplesOf(logs ...*series.Log) (samples []series.Sample) {
	for _, sample := range series.Samples(series.NewRun(series.Origin{}, series.File{Logs: logs}).Tracks) {
		samples = append(samples, sample.Sample)
	}
	return samples
}

func stringTensor(tag, plugin string, shape []byte, texts ...string) []byte {
	fields := [][]byte{shape}
	for _, text := range texts {
		fields = append(fields, synth.Text(8, text))
	}
	return synth.Bytes(1, synth.Text(1, tag), tensor(7, fields...), synth.Plugin(plugin))
}

func TestEveryItemOfASampleIsReadBackFromItsOffset(t *testing.T) {
	twoByTwo := synth.Bytes(2, synth.Bytes(2, synth.Varint(1, 2)), synth.Bytes(2, synth.Varint(1, 2)))
	data := synth.NewEvents(1).Summary(1, synth.Image("i", []byte("png")), synth.Audio("a", []byte("wav"))).
		Summary(2, synth.Prose("t", "words"), stringTensor("batch", "images", nil, "4", "4", "one", "two"), synth.Hyperparameter("lr", 0.001)).
		Summary(3, stringTensor("voices", "audio", twoByTwo, "one", "", "two", "label"), stringTensor("table", "text", twoByTwo, "a", "b", "c", "d")).Data
	log := parse(t, data)
	got := log.Hyperparameters["lr"]
	for _, sample := range samplesOf(log) {
		items, err := ReadSample(testkit.Section(data), sample)
		if got += fmt.Sprintf(" %s", items); err != nil {
			t.Error(err)
		}
	}
	want := "0.001 [{image png}] [{audio wav}] [{text words}] [{image one} {image two}] [{audio one} {audio two} {text label}] [{text a\tb\nc\td}]"
	if got != want || samplesOf(log)[0].Time != 1.013 {
		t.Errorf("got %s at %v, want %s", got, samplesOf(log)[0].Time, want)
	}
}

func TestOnlyTheFirstOfAKindThatCannotBeShownIsNoted(t *testing.T) {
	events := synth.NewEvents(math.NaN())
	for step := range int64(3) {
		events.Event(step, synth.Bytes(4, make([]byte, 1<<20))).Summary(step, stringTensor("pr", "pr_curves", nil), stringTensor("shape", "mesh", nil))
	}
	var got []string
	for _, sample := range samplesOf(parse(t, events.Data)) {
		got = append(got, fmt.Sprint(sample.Kind, " ", sample.Time))
	}
	if want := []string{"a graph 0", "precision-recall curves 0", "mesh data 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATensorTakesTheKindThatItsTagStatedInAnEarlierFile(t *testing.T) {
	bare := func(tag string) []byte { return synth.Bytes(1, synth.Text(1, tag), tensor(7, synth.Text(8, "words"))) }
	first, second := synth.NewEvents(1).Summary(1, synth.Prose("t", "words")), synth.NewEvents(1).Summary(2, bare("t"), bare("other"))
	kinds := map[string]int{}
	for _, sample := range samplesOf(parse(t, first.Data), parse(t, second.Data)) {
		kinds[sample.Tag+" "+sample.Kind]++
	}
	if got := fmt.Sprint(kinds); got != "map[other tensors:1 t text:2]" {
		t.Errorf("got %s", got)
	}
}

// PyTorch and TensorBoard's own summary module wrote the file. Each line of quantiles.txt is what
// TensorBoard's compress_histogram gives for a tag, after its event accumulator has read it.
func TestHistogramsOfBothEncodingsHaveTensorBoardsQuantiles(t *testing.T) {
	data, err := os.ReadFile("testdata/histograms.tfevents")
	expected, expectedErr := os.ReadFile("testdata/quantiles.txt")
	if err != nil || expectedErr != nil {
		t.Fatal(err, expectedErr)
	}
	samples, lines := samplesOf(parse(t, data)), strings.Split(strings.TrimSpace(string(expected)), "\n")
	if len(samples) != len(lines) {
		t.Fatalf("got %v", samples)
	}
	for i, sample := range samples {
		fields := strings.Fields(lines[i])
		histogram, err := ReadHistogram(testkit.Section(data), sample)
		if err != nil || sample.Kind != Histogram || sample.Tag != fields[0] {
			t.Fatal(sample, err)
		}
		for n, share := range []float64{0, 0.0668, 0.1587, 0.3085, 0.5, 0.6915, 0.8413, 0.9332, 1} {
			if want, _ := strconv.ParseFloat(fields[n+1], 64); math.Abs(histogram.Quantile(share)-want) > 1e-6*math.Abs(want) {
				t.Errorf("%s at %v: got %v, want %v", sample.Tag, share, histogram.Quantile(share), want)
			}
		}
	}
}

func TestTheOuterEdgesOfAHistogramAreItsLeastAndGreatestValue(t *testing.T) {
	message := func(low float64, limitsAndCounts ...float64) []byte {
		fields := [][]byte{synth.Double(1, low), synth.Double(2, 7)}
		for pair := range slices.Chunk(limitsAndCounts, 2) {
			fields = append(fields, synth.Double(6, pair[0]), synth.Double(7, pair[1]))
		}
		return synth.Bytes(1, synth.Text(1, "h"), synth.Bytes(5, fields...))
	}
	for want, value := range map[string][]byte{
		"[{1 2 3} {4 7 5}]": message(1, 0, 0, 2, 3, 4, 0, math.MaxFloat64, 5),
		"[]":                message(math.NaN(), 2, 3),
	} {
		data := synth.NewEvents(1).Summary(1, value).Data
		if got, err := ReadHistogram(testkit.Section(data), samplesOf(parse(t, data))[0]); fmt.Sprint(got) != want || err != nil {
			t.Errorf("got %v and %v, want %s", got, err, want)
		}
	}
}

func FuzzReadSample(f *testing.F) {
	f.Add(synth.Bytes(5, synth.Double(6, 1), synth.Double(7, 1)))
	f.Add(tensor(2, synth.Bytes(4, make([]byte, 48)), synth.Text(8, "a")))
	f.Fuzz(func(t *testing.T, content []byte) {
		data := new(synth.Events).Summary(0, synth.Bytes(1, synth.Text(1, "a"), content)).Data
		for _, kind := range []string{Image, Audio, Text} {
			_, _ = ReadSample(testkit.Section(data), series.Sample{Tag: "a", Kind: kind})
		}
		histogram, _ := ReadHistogram(testkit.Section(data), series.Sample{Tag: "a"})
		if slices.ContainsFunc(histogram, func(b series.Bucket) bool { return !(b.Count > 0) || !series.Finite(b.High-b.Low) }) {
			t.Errorf("got %v", histogram)
		}
	})
}
