package selector

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// weightExtensions are in order of preference among files of one stem; longer ones come before their own endings.
var weightExtensions = strings.Fields(`.safetensors .onnx .pth.tar .pt.tar .ckpt.tar .pth .pt .ckpt .weights.h5 .keras .h5 .hdf5 .bin
	.nemo .gguf .pdparams .msgpack .flax .eqx .jld2 .bson .caffemodel .params .weights .model .t7 .th .torch .chkpt .checkpoint .ptl
	.pb .tflite .nn .distcp .mdl .state .zip .tar .pkl .pickle .joblib .npz`)

// dataExtensions also hold results and data sets, so a name must look like a checkpoint's as well.
var (
	dataExtensions = metric.SetOf(".zip .tar .pkl .pickle .joblib .npz .bin")
	dataWords      = metric.SetOf(`pred preds prediction predictions sample samples eval evaluations result results data dataset features
		embeddings cache history stats scores logits outputs args vecnormalize normalize tokenizer vocab labels metrics`)
)

// resumeFiles are left out of a checkpoint when only weights are wanted. Anything not listed stays.
var resumeFiles = []string{
	"optimizer*.pt", "optimizer*.bin", "optimizer*.pth", "scheduler*.pt", "scheduler*.bin", "scaler.pt", "sampler*.bin",
	"rng_state*.pth", "random_states*", "trainer_state.json", "training_args.bin", "distrib_optim.pt", "*_optim_states.pt",
}

// folderMarkers prove that a folder is one saved model.
var folderMarkers = []string{"_checkpoint_metadata", "manifest.ocdbt", "_metadata", ".metadata", "saved_model.pb", ".zarray"}

// tensorFlowPart matches the files of a TensorFlow checkpoint, old and new, and gives their prefix.
var tensorFlowPart = regexp.MustCompile(`^(.+?)(\.data-\d{5}-of-\d{5}|-\d{5}-of-\d{5})$`)

// bareCheckpoint matches names that Flax and others write without an extension.
var bareCheckpoint = regexp.MustCompile(`(?i)^(checkpoint|ckpt|model|params|weights|epoch|step|iter)[a-z_.-]*\d+$`)

// splitExtension parts a weights file's name. The extension is "" for any other file.
func splitExtension(base string) (stem, extension string, preference int) {
	for i, known := range weightExtensions {
		if cut := len(base) - len(known); cut > 0 && base[cut] == '.' && strings.EqualFold(base[cut:], known) {
			return base[:cut], base[cut:], i
		}
	}
	return base, "", len(weightExtensions)
}

// HoldsWeights reports whether a file looks like a model or a part of one.
func HoldsWeights(base string) bool {
	stem, extension, _ := splitExtension(base)
	if extension == "" {
		return strings.Contains(base, "-of-") && tensorFlowPart.MatchString(base) || path.Ext(base) == "" && bareCheckpoint.MatchString(base)
	}
	if dataExtensions[strings.ToLower(extension)] {
		words := nameWords(stem)
		return !dataWords.AnyExact(words) && (strings.ContainsAny(stem, "0123456789") || saveWords.AnyExact(words) || aliasWords.AnyExact(words))
	}
	first, _, _ := strings.Cut(strings.ToLower(stem), "_")
	return !dataWords[strings.TrimRight(first, "-0123456789")] || saveWords.AnyExact(nameWords(stem))
}

// isResumeState reports whether a checkpoint's own name says that it is no use for inference.
func isResumeState(n *name, folder bool) bool {
	words := nameWords(n.stem)
	last := len(words) - 1
	switch {
	case strings.HasSuffix(strings.ToLower(n.full), ".state"):
		return true
	case last < 0:
		return false
	case folder && words[last] == "state", words[0] == "d" && last == 1, last > 0 && words[0] == "net" && words[1] == "d":
		return true
	}
	// The word must stand right before the numbers: opt-125m is a model, and so is model_and_optimizer.
	return slices.ContainsFunc(words, func(word string) bool {
		return stateWords[word] && (word != "opt" || last <= 2 && words[last] != "m" && words[last] != "b")
	}) &&
		!slices.Contains(words, "and") && !slices.Contains(words, "with")
}

// WeightsOnly returns the files of a checkpoint less its optimizer and other resume state.
func (c *Checkpoint) WeightsOnly() []string {
	// Under ZeRO-3 the model files are stubs, and the optimizer's files hold the weights.
	zero3 := slices.ContainsFunc(c.Files, func(file string) bool { return baseMatches([]string{"*zero_pp_rank_*model_states.pt"}, file) })
	kept := slices.DeleteFunc(slices.Clone(c.Files), func(file string) bool {
		if zero3 && strings.HasSuffix(file, "_optim_states.pt") {
			return false
		}
		// ML-Agents keeps its resume state in a .pt beside the exported model.
		twin := c.resumeTwin && file != c.Path && strings.HasSuffix(file, ".pt")
		return twin || file != c.Path && baseMatches(resumeFiles, file)
	})
	if !slices.ContainsFunc(kept, func(file string) bool { return HoldsWeights(path.Base(file)) }) {
		return c.Files
	}
	return kept
}
