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
