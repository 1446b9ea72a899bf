package weights_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/weights"
)

func TestTheHeadAloneGivesWhatThePickleSays(t *testing.T) {
	data := synth.Torch(synth.Dict{"epoch", 3, "val_loss", 0.25, "model", synth.StateDict(1, 2, 600)})
	// Reading beyond the first half fails.
	facts := weights.InspectHead("epoch_3.pt", io.NewSectionReader(bytes.NewReader(data[:len(data)/2]), 0, int64(len(data))))
	if facts.Epoch == nil || *facts.Epoch != 3 || facts.Values["val_loss"] != 0.25 || facts.Content != weights.Model || facts.Weights != 0 {
		t.Errorf("got %+v", facts)
	}
}
