package weights

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/weights/safetensors"
)

// resumeTensor matches the names of the tensors of an optimizer or a random generator.
var resumeTensor = lazy.Regexp(`^(optimizer|optim|state|param_groups)[./]|exp_avg|momentum_buffer|moment[12]_\d|(^|_)rng_`)

func (in *inspection) safetensors() Facts {
	header, err := safetensors.Read(in.file)
	if errors.Is(err, safetensors.ErrCut) {
		return Facts{Flaw: Cut}
	}
	if err != nil {
		return Facts{}
	}
	if _, marked := header.Metadata[Mark]; marked {
		return Facts{Content: Handover}
	}
	facts := factsOf(in.name, treeOfMetadata(header.Metadata))
	var names []string
	for _, t := range header.Tensors {
		names = append(names, t.Name)
		facts.Layout += layoutOf(t.Dtype, t.Shape)
	}
	switch {
	case len(names) == 0:
	case namesSample(names):
		return Facts{Content: Data}
	case slices.ContainsFunc(names, func(name string) bool { return !resumeTensor().MatchString(name) }):
		facts.Content = Model
	default:
		facts.Content, facts.Layout = ResumeState, 0
	}
	return facts
}

// treeOfMetadata reads the numbers and the JSON in a safetensors file's metadata, which can only be text.
func treeOfMetadata(metadata map[string]string) any {
	tree := dict{}
	for key, text := range metadata {
		if strings.HasPrefix(key, "ss_") && kohyaKeys[key] == "" || strings.HasPrefix(key, "modelspec.") {
			continue
		}
		if own := kohyaKeys[key]; own != "" {
			key = own
		}
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			tree[key] = number
		} else if value := pyjson.Parse(text); value.IsObject() && len(text) <= maxStateFile {
			tree[key] = treeOfJSON(value)
		}
	}
	return tree
}

// kohyaKeys are those of kohya's keys that are not settings.
var kohyaKeys = map[string]string{
	"ss_steps": "step", "ss_epoch": "epoch", "ss_training_started_at": "start_time", "ss_training_finished_at": "save_time",
}
