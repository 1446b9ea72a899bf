package discover

import (
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// weightExtensions are in order of preference among files of one stem; longer ones come before their own endings.
var weightExtensions = strings.Fields(`.safetensors .onnx .pth.tar .pt.tar .ckpt.tar .pth .pt .ckpt .weights.h5 .keras .h5 .hdf5 .bin
	.nemo .gguf .pdparams .pdiparams .msgpack .flax .eqx .jld2 .bson .caffemodel .params .weights .model .t7 .th .torch .chkpt .checkpoint .ptl
	.pb .tflite .nn .distcp .mdl .state .zip .tar.gz .tar .pkl .pickle .joblib .npz`)

var (
	// dataExtensions also hold results and data sets, so a name must look like a checkpoint's as well.
	dataExtensions = metric.SetOf(".zip .tar .tar.gz .pkl .pickle .joblib .npz .bin")
	dataWords      = metric.SetOf(`pred preds prediction predictions sample samples eval evaluations result results data dataset features
		embeddings cache history stats scores logits outputs args vecnormalize normalize tokenizer vocab labels metrics`)
	// partExtensions are those of the files that may come with weights of the same stem.
	partExtensions = metric.SetOf(".json .yaml .yml .data .meta .index .pdopt .pdmodel .states .config")
	// plainExtensions are never weights, so that a file with one is not worth a look.
	plainExtensions = metric.SetOf(`.json .jsonl .yaml .yml .toml .ini .cfg .txt .md .rst .csv .tsv .log .out .err .py .pyc .ipynb .sh .html
		.xml .js .css .pdf .png .jpg .jpeg .gif .webp .bmp .svg .tif .tiff .wav .mp3 .flac .ogg .mp4 .avi .npy .db .sqlite .wandb .lock
		.parquet .arrow .gz .index .meta .jinja .gitignore .gitattributes .env`)
)

// tensorFlowPart matches the files of a TensorFlow checkpoint, old and new, and gives their prefix.
var tensorFlowPart = lazy.Regexp(`^(.+?)(\.data-\d{5}-of-\d{5}|-\d{5}-of-\d{5})$`)

// bareCheckpoint matches the names that people give to checkpoints without an extension.
var bareCheckpoint = lazy.Regexp(`(?i)^(checkpoint|ckpt|model|params|weights|epoch|step|iter)[a-z_.-]*\d[\d_-]*$`)

// splitExtension parts a weights file's name. The extension is "" for any other file.
func splitExtension(base string) (stem, extension string, preference int) {
	for i, known := range weightExtensions {
		if cut := len(base) - len(known); cut > 0 && base[cut] == '.' && strings.EqualFold(base[cut:], known) {
			return base[:cut], base[cut:], i
		}
	}
	if extension = path.Ext(base); strings.HasSuffix(extension, "_model") {
		return strings.TrimSuffix(base, extension), extension, len(weightExtensions)
	}
	return base, "", len(weightExtensions)
}

// HoldsWeights reports whether a file's name is that of a model or a part of one.
func HoldsWeights(base string) bool {
	stem, extension, _ := splitExtension(base)
	if extension == "" {
		return strings.Contains(base, "-of-") && tensorFlowPart().MatchString(base) || path.Ext(base) == "" && bareCheckpoint().MatchString(base)
	}
	if dataExtensions[strings.ToLower(extension)] {
		words := Words(stem)
		return !dataWords.AnyExact(words) &&
			(strings.ContainsAny(stem, "0123456789") || saveWords.AnyExact(words) || bestWords.AnyExact(words) || lastWords.AnyExact(words))
	}
	if !startsWithDataWord(stem) {
		return true
	}
	// A word such as "tokenizer" may be the name of the model, which an epoch beside it shows.
	words := Words(stem)
	return saveWords.AnyExact(words) || countsTraining(words) && !outputWords.AnyExact(words) || len(words) == 1 && words[0] == "data"
}

func startsWithDataWord(stem string) bool {
	stem = strings.TrimLeft(stem, "_-. ")
	if end := strings.IndexAny(stem, "_-. 0123456789"); end >= 0 {
		stem = stem[:end]
	}
	words := metric.Words(stem)
	return len(words) > 0 && dataWords[words[0]]
}

// outputWords name what a model gives out, which people save once an epoch too.
var outputWords = metric.SetOf("pred preds prediction predictions sample samples eval evaluations result results features embeddings stats scores logits outputs labels metrics history")

// countsTraining reports whether one of the words is a spelled-out step or epoch.
func countsTraining(words []string) bool {
	for _, word := range words {
		if len(word) > 2 && (stepWords[word] || epochWords[word]) {
			return true
		}
	}
	return false
}

// fileKind is what a file's name says that it is.
type fileKind int

const (
	plainFile fileKind = iota + 1
	weightsFile
	// markerFile proves its folder to be one saved model.
	markerFile
	unknownFile
)

func kindOfFile(base string) fileKind {
	marks := trainer.BaseMatches(folderMarkers, base)
	switch {
	case plainExtensions[strings.ToLower(path.Ext(base))] && !strings.HasSuffix(base, ".tar.gz") && !marks:
		return plainFile
	case HoldsWeights(base):
		return weightsFile
	case marks:
		return markerFile
	case strings.Contains(base, "tfevents"):
		return plainFile
	}
	return unknownFile
}
