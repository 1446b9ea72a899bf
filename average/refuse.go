package average

import (
	"fmt"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/selector"
)

func refusef(format string, args ...any) error {
	return &engine.NothingError{Reason: strings.TrimSpace(fmt.Sprintf(format, args...))}
}

func refuseMixing(a, b *selector.Entry) error {
	return refusef("%s and %s are from different trainings or models, whose weights do not line up. Keep one run.", a.Checkpoint.Path, b.Checkpoint.Path)
}

func refuseFormat(checkpoint string) error {
	return refusef("Only safetensors and PyTorch models can be averaged or converted, and %s holds none.", checkpoint)
}
