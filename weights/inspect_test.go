package weights_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/weights"
)

type dict = synth.Dict

func inspect(data []byte) weights.Facts { return weights.Inspect("file", testkit.Section(data)) }

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../testdata/torch/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// says puts all but the digests and sizes on one line.
func says(f weights.Facts) string {
	parts := []string{string(f.Content), string(f.Flaw)}
	if f.Step != nil {
		parts = append(parts, fmt.Sprint("step ", *f.Step))
	}
	if f.Epoch != nil {
		parts = append(parts, fmt.Sprint("epoch ", *f.Epoch))
	}
	if f.Monitor != "" {
		parts = append(parts, "by", f.Monitor, string(f.Mode))
	}
	if !f.Started.IsZero() {
		parts = append(parts, fmt.Sprint("started ", f.Started.Unix()))
	}
	if !f.Saved.IsZero() {
		parts = append(parts, fmt.Sprint("saved ", f.Saved.Unix()))
	}
	for _, key := range slices.Sorted(maps.Keys(f.Values)) {
		parts = append(parts, fmt.Sprint(key, "=", f.Values[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(f.Histories)) {
		parts = append(parts, fmt.Sprint(key, "=", f.Histories[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(f.Others)) {
		parts = append(parts, key+"("+says(f.Others[key])+")")
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, f.Needs...), " ")), " ")
}

func zipOf(namesAndContents ...string) []byte {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		entry, _ := writer.CreateHeader(&zip.FileHeader{Name: pair[0]})
		_, _ = io.WriteString(entry, pair[1])
	}
	_ = writer.Close()
	return out.Bytes()
}

func safetensorsOf(name, metadata string) []byte {
	header := fmt.Sprintf(`{"__metadata__":{%s},%q:{"dtype":"F32","shape":[2],"data_offsets":[0,8]}}`, metadata, name)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), make([]byte, 8))
}

// hdf5Of returns a file of 100 bytes whose superblock, of version 0 or 2, says where it ends.
func hdf5Of(version, end byte) []byte {
	data := append([]byte("\x89HDF\r\n\x1a\n"), make([]byte, 92)...)
	if data[8] = version; version == 0 {
		data[13], data[40] = 8, end
	} else {
		data[9], data[28] = 8, end
	}
	return data
}

func TestEachContainerIsToldByItsContent(t *testing.T) {
	tensor := synth.Floats([]float32{1, 2, 3, 4}, 2, 2)
	for i, c := range []struct {
		data []byte
		want string
	}{
		{fixture(t, "epoch_2.pt"), "model step 200 epoch 2 metrics/acc=0.75 val_loss=0.25 history/val_loss=[0.5 0.25]"},
		{fixture(t, "legacy_3.pt"), "model epoch 3 val_loss=0.375"},
		{fixture(t, "module_2.pt"), "model"},
		{fixture(t, "optimizer_2.pt"), "resume state"},
		{synth.Torch(dict{"epoch", 1, "optimizer", synth.Adam(synth.StateDict(1, 1, 1), 5)}), "resume state epoch 1"},
		{synth.Torch(dict{"model", []any{0.5, "?"}, "optimizer", dict{"lr", 0.1}}), "model=[0.5 NaN]"},
		{synth.Torch(tensor), "data"},
		{synth.Torch(synth.Tuple{tensor, 7}), "data"},
		{synth.Torch(dict{"image", tensor, "label", 7}), "data"},
		{synth.Torch(dict{"mask", tensor, "epoch", 7}), "model epoch 7"},
		{synth.Pickle(dict{"step", 5, "val_loss", 0.5}), "step 5 val_loss=0.5"},
		{safetensorsOf("a.weight", `"ss_steps":"700","ss_epoch":"7","ss_num_epochs":"9","ss_training_started_at":"1700000000.5"`), "model step 700 epoch 7 started 1700000000"},
		{safetensorsOf("a.weight", `"training_info":"{\"step\": 250, \"epoch\": 3}"`), "model step 250 epoch 3"},
		{safetensorsOf("state/0/exp_avg", ""), "resume state"},
		{safetensorsOf("latents", ""), "data"},
		{safetensorsOf("a.weight", `"podium":"converted"`), "handover"},
		{zipOf("data", `{"num_timesteps": 5000, "start_time": 1700000000123456789}`, "policy.pth", "p"), "model step 5000 started 1700000000"},
		{zipOf("best/manifest.json", "{}", "best/ranking.csv", "", "best/report.html", ""), "handover"},
		{zipOf("a/data.pkl", "no pickle"), ""},
		{hdf5Of(0, 100), ""},
		{hdf5Of(0, 101), "cut"},
		{hdf5Of(2, 101), "cut"},
		{[]byte("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 5\n"), "pointer"},
		{[]byte("a stand-in"), ""},
		{nil, "empty"},
	} {
		if got := says(inspect(c.data)); got != c.want {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestEveryPrefixOfAContainerIsCut(t *testing.T) {
	// The last is a zip that holds a whole zip.
	for i, data := range [][]byte{
		fixture(t, "parallel_2.pt"), fixture(t, "legacy_1.pt"), fixture(t, "model_2.safetensors"),
		zipOf("data", "{}", "policy.pth", string(zipOf("archive/data.pkl", "N.")), "version", "2"),
	} {
		for end := 21; end < len(data); end++ {
			if got := says(inspect(data[:end])); got != "cut" {
				t.Fatalf("file %d, %d of %d bytes: got %q", i, end, len(data), got)
			}
		}
	}
}

func TestTheSameModelHasOneDigestInAnyWrapping(t *testing.T) {
	full := inspect(fixture(t, "epoch_2.pt"))
	for name, same := range map[string]bool{"parallel_2.pt": true, "module_2.pt": true, "epoch_1.pt": false} {
		if other := inspect(fixture(t, name)); other.Weights == 0 || (other.Weights == full.Weights) != same || other.Layout != full.Layout {
			t.Errorf("%s has the digests %x and %x, against %x and %x", name, other.Weights, other.Layout, full.Weights, full.Layout)
		}
	}
	for _, name := range []string{"legacy_2.pt", "model_2.safetensors"} {
		if other := inspect(fixture(t, name)); other.Weights != 0 || other.Layout != full.Layout {
			t.Errorf("%s has no checksums, and got %x and %x", name, other.Weights, other.Layout)
		}
	}
	if inspect(synth.Torch(synth.StateDict(1, 1, 2))).Layout == inspect(synth.Torch(synth.StateDict(1, 1, 3))).Layout {
		t.Error("two widths have one layout")
	}
}

func TestModelsThatShareAFrozenPartAreNoTwins(t *testing.T) {
	frozen, empty := synth.StateDict(1, 2, 2), synth.Floats(nil, 0)
	for name, of := range map[string]func(seed uint64) dict{
		"a head": func(seed uint64) dict { return dict{"backbone", frozen, "metric_fc", synth.StateDict(seed, 1, 2)} },
		"a prompt": func(seed uint64) dict {
			return dict{"model", frozen, "prompt", synth.StateDict(seed, 1, 2)[1], "lr", 0.1}
		},
		"ZeRO-3": func(uint64) dict {
			return dict{"module", dict{"a.weight", empty, "a.bias", empty, "a.table", frozen[1]}}
		},
	} {
		if a, b := inspect(synth.Torch(of(2))).Weights, inspect(synth.Torch(of(3))).Weights; a == b && a != 0 {
			t.Errorf("%s: both have the digest %x", name, a)
		}
	}
}

func TestResumeBytesAreThoseOutsideTheModels(t *testing.T) {
	model := synth.StateDict(1, 1, 10)
	if got := inspect(synth.Torch(dict{"model", model, "optimizer", synth.Adam(model, 1)})).ResumeBytes; got != 2*440+2*4 {
		t.Errorf("got %d", got)
	}
}

// counted counts reads, and fails from some read on.
type counted struct {
	io.ReaderAt
	reads, bytes, failFrom int
}

func (c *counted) ReadAt(p []byte, at int64) (int, error) {
	if c.reads, c.bytes = c.reads+1, c.bytes+len(p); c.reads == c.failFrom {
		return 0, errors.New("the disk is gone")
	}
	return c.ReaderAt.ReadAt(p, at)
}

func TestALargeFileCostsItsHeadAndItsTail(t *testing.T) {
	model := synth.StateDict(1, 10, 100)
	data := synth.Torch(dict{"epoch", 3, "model", model, "optimizer", synth.Adam(model, 30)})
	for failFrom, want := range map[int]string{0: "model epoch 3", 2: ""} {
		file := &counted{ReaderAt: bytes.NewReader(data), failFrom: failFrom}
		if got := says(weights.Inspect("a.pt", io.NewSectionReader(file, 0, int64(len(data))))); got != want || file.reads != 2 || file.bytes != 32<<10 {
			t.Errorf("got %q from %d bytes in %d reads, want %q", got, file.bytes, file.reads, want)
		}
	}
}

func TestAPickleThatRepeatsItselfSaysNothing(t *testing.T) {
	// Each of 30 lists holds the one before a hundred times.
	bomb := "]q\x00" + strings.Repeat("("+strings.Repeat("h\x00", 100)+"lq\x00", 30)
	if got := says(inspect(zipOf("a/data.pkl", bomb+"."))); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestATextStandsForALinkOnlyIfItIsAPath(t *testing.T) {
	for text, want := range map[string]string{
		"1500.ckpt": "1500.ckpt", "../a/epoch=3.ckpt\n": "../a/epoch=3.ckpt", "0.25": "", "/etc/a.pt": "", "see a.pt": "", "a.pta.pt": "",
	} {
		if got := weights.TextLink(testkit.Section([]byte(text))); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzInspect(f *testing.F) {
	f.Add("a.pt", fixture(f, "legacy_1.pt"))
	f.Add("a.pt", synth.Torch(dict{"epoch", 1, "loss", synth.Floats([]float32{1}), "model", synth.StateDict(1, 1, 1)}))
	f.Add("a.pkl", synth.Pickle(lightning("val_loss", dict{"epoch=1.ckpt", 0.5})))
	f.Add("a", safetensorsOf("a", `"training_info":"{\"step\": 1}"`))
	f.Add("a.h5", hdf5Of(2, 100))
	f.Add("a.yaml", []byte("a: &a [1, {b: 2}]\nc: *a\n"))
	f.Add("trial.json", []byte(kerasTrial))
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		first, second := weights.Inspect(name, testkit.Section(data)), weights.Inspect(name, testkit.Section(data))
		if first.Weights != second.Weights || first.Flaw != second.Flaw || first.Content != second.Content || len(first.Values) != len(second.Values) {
			t.Errorf("got %s, and then %s", says(first), says(second))
		}
	})
}

func TestCurvesWithNoTensorAreData(t *testing.T) {
	curves := synth.Dict{"val_loss", []any{0.9, 0.7, 0.8}}
	for want, value := range map[weights.Content]synth.Dict{weights.Data: curves, weights.Model: append(curves[:2:2], "model", synth.StateDict(1, 2, 2))} {
		if got := inspect(synth.Torch(value)); got.Content != want || len(got.Histories["val_loss"]) != 3 {
			t.Errorf("got %q with %v, want %q", got.Content, got.Histories, want)
		}
	}
}
