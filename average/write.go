package average

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/weights"
)

// Safetensors is the extension of that format.
const Safetensors = ".safetensors"

// otherFormats are the extensions of what a checkpoint may hold that is neither safetensors nor PyTorch's.
var otherFormats = metric.SetOf(`.h5 .hdf5 .keras .onnx .pb .tflite .nn .zip .npz .msgpack .index .meta .distcp .pdparams .gguf
	.json .yaml .yml .txt .md .py`)

// MayHoldModel reports whether a file of a checkpoint may hold a model that can be read, by its name.
func MayHoldModel(name string) bool { return !otherFormats[strings.ToLower(path.Ext(name))] }

func candidates(e *selector.Entry) []string { return keep(e.Checkpoint.WeightsOnly(), MayHoldModel) }

func (s *Selection) checkFormats() error {
	for _, e := range s.Entries {
		if len(candidates(e)) == 0 {
			return refuseFormat(e.Checkpoint.Path)
		}
	}
	return nil
}

// Extension returns that of the first checkpoint's own format. Folders give safetensors.
func (s *Selection) Extension() string {
	first := s.Entries[0].Checkpoint
	if !slices.Contains(first.Files, first.Path) {
		return Safetensors
	}
	if extension := path.Ext(first.Path); strings.ContainsFunc(extension, func(r rune) bool { return r > '9' }) {
		return extension
	}
	return ".pt"
}

// Write streams the mean, and returns what the user should know of it. Where the checkpoints hold several models
// and options names none, the error is a *mean.SeveralModelsError.
func (s *Selection) Write(ctx context.Context, out io.Writer, options mean.Options) (notes []string, err error) {
	w := s.result.Workspace()
	var opened []*engine.Opened
	defer func() {
		for _, o := range opened {
			o.Release()
		}
	}()
	models, key := make([][]mean.File, len(s.Entries)), options.Model
	for i, e := range s.Entries {
		for _, name := range candidates(e) {
			o, err := w.File(name).Open()
			if err != nil {
				return nil, err
			}
			opened, models[i] = append(opened, o), append(models[i], mean.File{Name: name, Data: o.SectionReader})
		}
		if models[i], options.Model, err = ModelFiles(e.Checkpoint.Path, models[i], key); err != nil {
			return nil, err
		}
	}
	plan, err := mean.NewPlan(models, options)
	if err != nil {
		return nil, err
	}
	if plan.Safetensors && !options.Safetensors && s.Extension() == Safetensors {
		return nil, fmt.Errorf("%s is in safetensors, and so is the mean; give it a name that ends in %s", s.Entries[0].Checkpoint.Path, Safetensors)
	}
	if err := plan.Write(ctx, out, w.NewJob("Writing the model", plan.Size).Advance); err != nil {
		return nil, err
	}
	// A trainer may have written over a file in the meantime.
	for _, file := range slices.Concat(models...) {
		o, err := w.File(file.Name).Open()
		if err != nil {
			return nil, err
		}
		o.Release()
	}
	return slices.Concat(s.notes, plan.Notes), nil
}

var shardNumber = lazy.Regexp(`-\d+-of-(\d+)(\.\w+)$`)

// ModelFiles returns the file, or the shards, of a checkpoint's model. Where it has several, the key must name one
// by its file or folder. Otherwise the key is returned, to name a model within the files.
func ModelFiles(checkpoint string, files []mean.File, key string) (model []mean.File, innerKey string, err error) {
	if len(files) == 1 && !shardNumber().MatchString(files[0].Name) {
		return files, key, nil
	}
	// Models are told by what they hold: an optimizer's state may be in safetensors too.
	byName := map[string][]mean.File{}
	var names, passed []string
	for _, file := range files {
		if facts := weights.Inspect(file.Name, file.Data); facts.Content == weights.Model || facts.Flaw == weights.Cut {
			name := shardNumber().ReplaceAllString(strings.TrimPrefix(file.Name, checkpoint+"/"), "$2")
			if byName[name] = append(byName[name], file); len(byName[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	isSafetensors := func(name string) bool { return strings.EqualFold(path.Ext(name), Safetensors) }
	if named := keep(names, func(name string) bool { return name == key || path.Dir(name) == key }); len(named) > 0 {
		names, key = named, ""
	} else if modern := keep(names, isSafetensors); len(modern) > 0 {
		// A folder often has the same model in both formats. The others may also be different models, so they get a note.
		names, passed = modern, keep(names, func(name string) bool { return !isSafetensors(name) })
	}
	if len(names) == 0 {
		return nil, "", refuseFormat(checkpoint)
	}
	if len(names) > 1 {
		return nil, "", &mean.SeveralModelsError{Checkpoint: checkpoint, Models: names}
	}
	model = byName[names[0]]
	model[0].Instead = passed
	return model, key, CheckShards(model)
}

func keep(names []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) })
}

// CheckShards reports a set of files that is not as large as their names say.
func CheckShards(files []mean.File) error {
	if match := shardNumber().FindStringSubmatch(files[0].Name); match != nil {
		if total, _ := strconv.Atoi(match[1]); total != len(files) {
			return fmt.Errorf("%s is one of shards numbered up to %d, of which %d are there", files[0].Name, total, len(files))
		}
	}
	return nil
}
