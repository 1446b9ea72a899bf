package main

import (
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
)

func TestAModelConvertedBesideItsCheckpointIsNotRanked(t *testing.T) {
	t.Chdir(smallRun(t))
	write(t, ".", "step_1.pt", synth.Torch(synth.StateDict(1, 1, 2)))
	podium(t, exitDone, "convert", "step_1.pt", "-o", "step_1.safetensors")
	if out, _ := podium(t, exitDone, "best"); strings.TrimSpace(out) != "step_1.pt" {
		t.Errorf("printed %q", out)
	}
}

func TestConvertFindsTheModelInAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "ckpt", "pytorch_model-00001-of-00002.bin", synth.Torch(synth.Dict{"a.weight", synth.StateDict(1, 1, 2)[1]}))
	write(t, "ckpt", "pytorch_model-00002-of-00002.bin", synth.Torch(synth.Dict{"b.weight", synth.StateDict(1, 3, 4)[1]}))
	write(t, "ckpt", "optimizer.pt", synth.Torch(synth.Dict{"state", synth.Dict{}, "param_groups", synth.Dict{}}))
	write(t, "ckpt", "training_args.bin", synth.Torch(synth.Dict{"lr", 0.1}))
	write(t, "ckpt", "config.json", []byte("{}"))
	podium(t, exitDone, "convert", "ckpt/", "-o", "model.safetensors")
	holds(t, tool(t, ".", "cat", "model.safetensors"), `"a.weight"`, `"b.weight"`)

	_, log := podium(t, exitUsage, "convert", "ckpt/pytorch_model-00001-of-00002.bin", "-o", "part.safetensors")
	holds(t, log, "or their folder")
	_, log = podium(t, exitNothing, "convert", t.TempDir(), "-o", "none.safetensors")
	holds(t, log, "holds none")

	write(t, "pipeline", "unet/model.safetensors", synth.Safetensors("F32", 4, []byte("unet")))
	write(t, "pipeline", "vae/model.safetensors", synth.Safetensors("F32", 4, []byte("vae!")))
	_, log = podium(t, exitUsage, "convert", "pipeline", "-o", "vae.safetensors")
	holds(t, log, "several models", "--model unet/model.safetensors")
	podium(t, exitDone, "convert", "pipeline", "-o", "vae.safetensors", "--model", "vae")
	holds(t, tool(t, ".", "cat", "vae.safetensors"), "vae!")
	podium(t, exitUsage, "convert", "pipeline", "-o", "pipeline/unet/model.safetensors", "--model", "vae", "--force")
}
