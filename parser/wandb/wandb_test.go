package wandb_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/parser/wandb"
)

func TestARunHasItsLastDisplayName(t *testing.T) {
	named := func(name string) []byte { return synth.Bytes(17, synth.Text(1, "x7k2"), synth.Text(8, name)) }
	data := synth.NewWandB().Record(named("draft")).Record(named("wide-resnet")).Record(named("")).Data
	log, err := wandb.Parse(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil || log.Title != "wide-resnet" {
		t.Errorf("got %+v and %v", log, err)
	}
}
