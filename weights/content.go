package weights

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/weights/torch"
)

var (
	modelWords = metric.SetOf("model net network weights params module")
	// sampleWords name the parts of a data set's sample, or of an evaluation's results.
	sampleWords = metric.SetOf(`x y input inputs label labels target targets image images img mask masks feature features
		feat feats latent latents audio waveform mel spectrogram tokens ids precision recall scores logits preds predictions`)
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
