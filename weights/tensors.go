package weights

import (
	"errors"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/weights/safetensors"
	"github.com/podium-ml/podium/weights/torch"
)

func (in *inspection) legacyTorch() Facts {
	file, err := torch.OpenLegacy(in.file)
	if errors.Is(err, torch.ErrCut) {
		return Facts{Flaw: Cut}
	}
	if err != nil {
		return Facts{}
	}
	return in.torch(file)
}

func (in *inspection) torch(file *torch.File) Facts {
	if strings.HasPrefix(file.Comment, Mark) {
		return Facts{Content: Handover}
	}
	contents := file.Search()
	if isSample(file.Root, contents) {
		return Facts{Content: Data}
	}
	facts := factsOf(in.name, treeOfPickle(file.Root, file))
	switch {
	case len(contents.Models) > 0:
		facts.Content = Model
		if !contents.Partial {
			facts.Weights, facts.Layout = digests(file, contents.Main())
		}
		if contents.Resume {
			facts.ResumeBytes = file.StorageBytes() - modelBytes(file, contents.Models)
		}
	case contents.Resume && !contents.Loose && !contents.Partial && !namesModel(file.Root):
		facts.Content = ResumeState
	}
	return facts
}

var (
	modelWords = metric.SetOf("model net network weights params module")
	// sampleWords name the parts of a data set's sample.
	sampleWords = metric.SetOf(`x y input inputs label labels target targets image images img mask masks feature features
		feat feats latent latents audio waveform mel spectrogram tokens ids`)
)

// namesModel reports whether a key promises a model, which may be there in a form that was not recognised.
func namesModel(root pickle.Value) bool {
	for key, value := range root.Fields() {
		if value.Kind() > pickle.Text && len(key) <= maxKey && modelWords.AnyExact(metric.Words(key)) {
			return true
		}
	}
	return false
}

// isSample reports whether a file is clearly data: a bare tensor, a pair of them, a graph, or tensors named as a sample's are.
func isSample(root pickle.Value, contents torch.Contents) bool {
	if module, _ := root.Class(); strings.HasPrefix(module, "torch_geometric.data") {
		return true
	}
	var names []string
	for _, model := range contents.Models {
		if model.Path != "" || slices.ContainsFunc(model.Tensors, func(t torch.Tensor) bool { return t.Trained }) {
			return false
		}
	}
	for key, value := range root.Fields() {
		if value.IsTensor() {
			names = append(names, key)
		}
	}
	isPair := root.Len() == 2 && root.Index(0).IsTensor() && len(contents.Models) <= 1
	return !contents.Resume && (root.IsTensor() || isPair || namesSample(names))
}

func namesSample(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return len(name) > maxKey || strings.Contains(name, ".") }) &&
		slices.ContainsFunc(names, func(name string) bool { return sampleWords.AnyExact(metric.Words(name)) }) &&
		!slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "weight") || strings.Contains(name, "bias") })
}

// mix folds a number into a digest.
func mix(digest Digest, number uint64) Digest {
	high, low := bits.Mul64(uint64(digest)^number^0x9e3779b97f4a7c15, 0xd1342543de82ef95)
	return Digest(high ^ low)
}

func layoutOf(dtype pickle.Dtype, shape []int64) (layout Digest) {
	for _, letter := range []byte(dtype[:min(len(dtype), 16)]) {
		layout = mix(layout, uint64(letter))
	}
	for _, size := range shape {
		layout = mix(layout, uint64(size))
	}
	return layout
}

// digests sums over the tensors, so that neither their names nor their order count.
func digests(file *torch.File, models []torch.Model) (weights, layout Digest) {
	checksummed, complete := false, true
	for _, model := range models {
		for _, t := range model.Tensors {
			own := layoutOf(t.Dtype, t.Shape)
			layout += own
			storage, _ := file.Storage(t.Key)
			if complete = complete && storage.Entry != nil; complete {
				weights += mix(mix(own, uint64(storage.Entry.CRC32)), uint64(t.Offset))
				// PyTorch can be told to leave the checksums 0.
				checksummed = checksummed || storage.Entry.CRC32 != 0
			}
		}
	}
	if !complete || !checksummed {
		return 0, layout
	}
	return weights, layout
}

func modelBytes(file *torch.File, models []torch.Model) (total int64) {
	counted := map[string]bool{}
	for _, model := range models {
		for _, t := range model.Tensors {
			if storage, _ := file.Storage(t.Key); !counted[t.Key] {
				counted[t.Key], total = true, total+storage.Size
			}
		}
	}
	return total
}

// resumeTensor matches the names of the tensors of an optimizer or a random generator.
var resumeTensor = regexp.MustCompile(`^(optimizer|optim|state|param_groups)[./]|exp_avg|momentum_buffer|moment[12]_\d|(^|_)rng_`)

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
	case slices.ContainsFunc(names, func(name string) bool { return !resumeTensor.MatchString(name) }):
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
