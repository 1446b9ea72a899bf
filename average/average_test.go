package average_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podium-ml/podium/average"
	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/synth"
)

type files map[string][]byte

const eventFile = "events.out.tfevents.100.trainbox"

func logOf(losses ...float64) []byte {
	return synth.NewEvents(1e9).Curve("val_loss", 1, 1, losses...).Data
}

func (f files) rank(t *testing.T) *engine.Result {
	t.Helper()
	tree := fstest.MapFS{}
	for name, data := range f {
		tree[name] = &fstest.MapFile{Data: data}
	}
	w := engine.New(engine.Config{Readers: 1})
	if err := w.Add(t.Context(), engine.Folder{FS: tree}); err != nil {
		t.Fatal(err)
	}
	var query engine.Query
	query.Top = 3
	result, err := w.Rank(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// with adds PyTorch checkpoints numbered from 1.
func (f files) with(pattern string, count int) files {
	all := maps.Clone(f)
	for i := 1; i <= count; i++ {
		all[fmt.Sprintf(pattern, i)] = synth.Torch(synth.StateDict(uint64(len(all)), 1, 2))
	}
	return all
}

func TestEachStretchChoosesItsCheckpoints(t *testing.T) {
	// The newest checkpoint has not been evaluated yet.
	run := files{eventFile: logOf(5, 2, 4, 1, 3, 6, 7, 8, 9)}.with("step_%d.pt", 10)
	for _, c := range []struct {
		run     files
		stretch average.Stretch
		count   int
		want    string
	}{
		{run, average.Chosen, 0, "step_4.pt step_2.pt step_5.pt "},
		{run, average.Last, 3, "step_10.pt step_9.pt step_8.pt "},
		{run, average.UpToBest, 2, "step_4.pt step_3.pt "},
		{run, average.UpToBest, 9, "step_4.pt step_3.pt step_2.pt step_1.pt "},
		{files{}.with("epoch_%d.pt", 11), average.Last, 2, "epoch_11.pt epoch_10.pt "},
		{files{}.with("epoch_%d.pt", 3), average.UpToBest, 2, "No checkpoint is ranked"},
		{files{}.with("a/epoch_%d.pt", 3).with("b/epoch_%d.pt", 3), average.Last, 2, "different trainings"},
	} {
		var got string
		selection, err := average.Choose(c.run.rank(t), c.stretch, c.count)
		if err != nil {
			got = err.Error()
		} else {
			for _, e := range selection.Entries {
				got += e.Checkpoint.Path + " "
			}
		}
		if got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%q, %d: got %q, want %q", c.stretch, c.count, got, c.want)
		}
	}
}

func outcome(t *testing.T, run files, options mean.Options) string {
	t.Helper()
	var notes []string
	selection, err := average.Choose(run.rank(t), average.Chosen, 0)
	if err == nil {
		notes, err = selection.Write(t.Context(), io.Discard, options)
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(notes, " ")
}

func safetensorsOf(name string) []byte {
	return bytes.Replace(synth.Safetensors("F32", 4, make([]byte, 4)), []byte("weight"), []byte(name), 1)
}

// folders returns two checkpoints that each hold the same files.
func folders(inside files) files {
	run := files{eventFile: logOf(1, 2)}
	for name, data := range inside {
		run["step_1/"+name], run["step_2/"+name] = data, data
	}
	return run
}

func TestAveragingRefusesWithAReasonOrSaysWhatItMade(t *testing.T) {
	model, lora, log := safetensorsOf("weight"), safetensorsOf("lora_A"), logOf(1, 2)
	const made = "has not been evaluated"
	for _, c := range []struct {
		want string
		run  files
	}{
		{"Only safetensors and PyTorch", files{eventFile: log, "step_1.h5": {1}, "step_2.h5": {2}}},
		{"neither a safetensors nor a PyTorch", files{eventFile: log, "step_1.pt": {1}, "step_2.pt": {2}}},
		{"at least two", files{eventFile: log, "step_1.safetensors": model}},
		{"different trainings", files{"a/" + eventFile: log, "b/" + eventFile: log}.with("a/step_%d.pt", 1).with("b/step_%d.pt", 1)},
		{"different trainings", files{eventFile: log}.with("seed0_step_%d.pt", 2).with("seed1_step_%d.pt", 2)},
		{"different trainings", files{}.with("a/epoch=%[1]d-val_loss=0.%[1]d1.ckpt", 2).with("b/epoch=%[1]d-val_loss=0.%[1]d2.ckpt", 2)},
		{"Only the group of", files{eventFile: log}.with("model_%d.pt", 2).with("ema_%d.pt", 2)},
		{"only one has the tensor", files{eventFile: log, "step_1.safetensors": model, "step_2.safetensors": lora}},
		{"mean of their updates", files{eventFile: log, "step_1.safetensors": lora, "step_2.safetensors": lora}},
		{"shards were joined", folders(files{"model-00001-of-00002.safetensors": model, "model-00002-of-00002.safetensors": lora})},
		{"several models (ema/model.safetensors, unet/model.safetensors)", folders(files{"unet/model.safetensors": model, "ema/model.safetensors": model})},
		{made, folders(files{"model.safetensors": model, "adam.safetensors": safetensorsOf("state/")})},
		{"also holds generator.pt, which was left out", folders(files{"text/model.safetensors": model, "generator.pt": synth.Torch(synth.StateDict(1, 1, 2))})},
		{made, folders(files{"model.safetensors": model, "pytorch_model.bin": synth.Torch(synth.StateDict(1, 1, 2))})},
	} {
		if got := outcome(t, c.run, mean.Options{Safetensors: true}); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

func TestAModelIsNamedByItsFolder(t *testing.T) {
	run := folders(files{"unet/model.safetensors": safetensorsOf("weight"), "text/model.safetensors": safetensorsOf("lora_A")})
	if got := outcome(t, run, mean.Options{Safetensors: true, Model: "text"}); !strings.Contains(got, "LoRA") {
		t.Errorf("got %q", got)
	}
}

func TestAMissingShardIsReported(t *testing.T) {
	if err := average.CheckShards([]mean.File{{Name: "model-00001-of-00002.bin"}}); err == nil || !strings.Contains(err.Error(), "numbered up to 2") {
		t.Errorf("got %v", err)
	}
}
