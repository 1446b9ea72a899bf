package mean

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/weights"
	"github.com/podium-ml/podium/weights/torch"
)

func torchFixtures(t testing.TB, names string) (checkpoints [][]File) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		checkpoints = append(checkpoints, []File{shard(name, fixture(t, "torch/"+name))})
	}
	return checkpoints
}

func saved(values ...any) (checkpoints [][]File) {
	for _, value := range values {
		checkpoints = append(checkpoints, []File{shard("saved.pt", synth.Torch(value))})
	}
	return checkpoints
}

// checkModel converts a file's model, and compares it with what PyTorch computed.
func checkModel(t *testing.T, file File, key, want string) {
	t.Helper()
	got, _, err := write(t, Options{Safetensors: true, Model: key}, []File{file})
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(contents(t, got), contents(t, torchFixtures(t, want)[0][0])) {
		t.Errorf("the model %q is not %s", key, want)
	}
}

func TestConversionGivesWhatPyTorchSaves(t *testing.T) {
	for _, checkpoint := range torchFixtures(t, "epoch_2.pt legacy_2.pt module_2.pt model_2.safetensors") {
		t.Run(checkpoint[0].Name, func(t *testing.T) { checkModel(t, checkpoint[0], "", "model_2.safetensors") })
	}
}

func TestTheMeanIsPyTorchsInEitherFormat(t *testing.T) {
	for _, names := range []string{
		"epoch_2.pt epoch_1.pt epoch_3.pt", "legacy_2.pt legacy_1.pt legacy_3.pt", "module_2.pt epoch_1.pt legacy_3.pt",
	} {
		for _, options := range []Options{{}, {Safetensors: true}} {
			t.Run(names, func(t *testing.T) {
				result, _, err := write(t, options, torchFixtures(t, names)...)
				if err != nil {
					t.Fatal(err)
				}
				checkModel(t, result, "", "mean.safetensors")
				if facts := weights.Inspect("mean", result.Data); facts.Content != weights.Handover || facts.Values != nil {
					t.Errorf("the mean passes for a checkpoint: %+v", facts)
				}
			})
		}
	}
}

func TestARewrittenCheckpointKeepsAllElse(t *testing.T) {
	checkpoints := torchFixtures(t, "epoch_2.pt epoch_1.pt epoch_3.pt")
	result, _, err := write(t, Options{}, checkpoints...)
	if err != nil {
		t.Fatal(err)
	}
	checkModel(t, result, "ema", "mean_ema.safetensors")
	file, err := torch.Open(result.Data)
	if err != nil {
		t.Fatal(err)
	}
	score, _ := file.Root.Field("val_loss").Tensor()
	if got, _ := file.Number(score); got != 0.25 {
		t.Errorf("the score is %v, not the best checkpoint's", got)
	}
	for _, entry := range file.Archive.File {
		if offset, _ := entry.DataOffset(); offset%64 != 0 || !hasRightChecksum(entry) {
			t.Errorf("%s, at %d, is not aligned or has a wrong checksum", entry.Name, offset)
		}
	}
}

func hasRightChecksum(entry *zip.File) bool {
	reader, err := entry.Open()
	if err == nil {
		_, err = io.Copy(io.Discard, reader)
	}
	return err == nil
}

func TestAModelIsChosenOpenly(t *testing.T) {
	result, notes, err := write(t, Options{Safetensors: true}, torchFixtures(t, "epoch_2.pt parallel_2.pt")...)
	if err != nil || !strings.Contains(notes, `The model is "model". epoch_2.pt also holds "ema", which was left out`) {
		t.Fatalf("got %q, %v", notes, err)
	}
	checkModel(t, result, "", "model_2.safetensors")

	gan := saved(synth.Dict{"nets", synth.Dict{"G", synth.StateDict(1, 1, 2), "D", synth.StateDict(2, 1, 2)}})
	_, _, err = write(t, Options{Safetensors: true}, gan...)
	if several, _ := errors.AsType[*SeveralModelsError](err); several == nil || strings.Join(several.Models, " ") != "nets/G nets/D" {
		t.Errorf("got %v", err)
	}
	both, _, err := write(t, Options{Safetensors: true, Model: "nets"}, gan[0], gan[0])
	if err != nil || len(contents(t, both)) != 4 || contents(t, both)["D.layers.0.bias"] == "" {
		t.Errorf("the models below a key were not joined; error %v", err)
	}
}

func TestWhatCannotComeOutRightIsRefused(t *testing.T) {
	square := func() *synth.View { return synth.Floats([]float32{1, 2, 3, 4}, 2, 2) }
	view := func(offset int, shape, strides []int) synth.Dict {
		return synth.Dict{"a.weight", &synth.View{Storage: square().Storage, Offset: offset, Shape: shape, Strides: strides}}
	}
	tied, model := square(), synth.Dict{"a.weight", square()}
	sparse := synth.Call{Module: "torch._utils", Name: "_rebuild_sparse_tensor"}
	for want, checkpoints := range map[string][][]File{
		"share memory":             saved(synth.Dict{"a.weight", tied, "b.weight", tied}, synth.Dict{"a.weight", square(), "b.weight", square()}),
		"strides [2 1] and [1 2]":  saved(model, view(0, []int{2, 2}, []int{1, 2})),
		"reaches past its storage": saved(model, view(1, []int{2, 2}, []int{2, 1})),
		"sparse":                   saved(synth.Dict{"a.weight", square(), "b.weight", sparse}),
		`has no model "ema"`:       saved(synth.Dict{"model", model, "ema", model}, model),
		"no state dict":            torchFixtures(t, "optimizer_2.pt"),
		"cut off":                  {{shard("cut.pt", fixture(t, "torch/epoch_1.pt")[:3000])}},
	} {
		if _, _, err := write(t, Options{}, checkpoints...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := meanOf(t, saved(view(0, []int{1 << 20, 1 << 20}, []int{0, 0}))...); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("four numbers were to be expanded to 4 TB: %v", err)
	}
}

func TestTwoTensorsOfOneNameAreRefused(t *testing.T) {
	of := func(name string) synth.Dict { return synth.Dict{name, synth.Floats([]float32{1, 2}, 2)} }
	// Both become a.b.c.weight.
	clash := synth.Dict{"nets", synth.Dict{"a", of("b.c.weight"), "a.b", of("c.weight")}}
	for _, safetensors := range []bool{false, true} {
		_, _, err := write(t, Options{Model: "nets", Safetensors: safetensors}, saved(clash, clash)...)
		if want := "saved.pt has two tensors named a.b.c.weight"; err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALargeViewIsReorderedInSlabs(t *testing.T) {
	const rows = maxSlab/(4*4096) + 2
	values := make([]float32, rows*4096)
	// Each row holds a transposed 2 by 2 matrix, and a gap.
	for row := range rows {
		copy(values[row*4096:], []float32{float32(row), 2, 1, 3})
	}
	var want []float32
	for row := range rows {
		want = append(want, float32(row), 1, 2, 3)
	}
	got, err := meanOf(t, saved(synth.Dict{"a.weight", &synth.View{Storage: synth.Floats(values).Storage, Shape: []int{rows, 2, 2}, Strides: []int{4096, 1, 2}}})...)
	if err != nil || !bytes.HasSuffix([]byte(contents(t, got)["a.weight"]), synth.Floats(want).Storage.Data) {
		t.Errorf("the elements are not in order; error %v", err)
	}
}

func FuzzTorch(f *testing.F) {
	f.Add(fixture(f, "torch/legacy_1.pt"))
	f.Add(synth.Torch(synth.StateDict(1, 1, 2)))
	f.Fuzz(func(t *testing.T, data []byte) {
		checkpoint := []File{shard("a", data)}
		if result, _, err := write(t, Options{}, checkpoint, checkpoint); err == nil {
			if _, err := open([]File{result}); err != nil {
				t.Errorf("the result does not open: %v", err)
			}
		}
	})
}

func TestAModelMeetsItsNamesakeBeforeTheMainOne(t *testing.T) {
	of := func(value float32) synth.Dict {
		return synth.Dict{"a.weight", synth.Floats([]float32{value, value}, 2)}
	}
	got, _, err := write(t, Options{Safetensors: true, Model: "ema"}, saved(synth.Dict{"ema", of(1)}, synth.Dict{"model", of(100), "ema", of(3)})...)
	if err != nil {
		t.Fatal(err)
	}
	if mean := contents(t, got)["a.weight"]; !strings.HasSuffix(mean, string(synth.Floats([]float32{2, 2}).Storage.Data)) {
		t.Errorf("the mean of 1 and 3 is %q", mean)
	}
}
