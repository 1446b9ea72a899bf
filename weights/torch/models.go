package torch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/metric"
)

const (
	// maxDepth is deeper than the modules of any real model are nested.
	maxDepth = 32
	// maxVisits bounds the search of a pickle that holds its values many times over.
	maxVisits = 1 << 20
	// maxName is far longer than the name of any tensor or key, and bounds the work on each.
	maxName = 1 << 10
)

// Tensor is a tensor with the name that its model's state dict gives it.
type Tensor struct {
	Name string
	pickle.Tensor
}

// Model is a state dict, a whole module, or other weights that lie together.
type Model struct {
	// Path holds the keys that lead to the model, joined by /. It is empty for the saved object itself.
	Path    string
	Tensors []Tensor
	// Stray marks tensors that lie among other things, and only look like weights.
	Stray bool
}

var copyWords = metric.SetOf("ema swa avg average averaged shadow best target")

// IsCopy reports whether the model is named as a by-product of another, as a moving average is.
func (m Model) IsCopy() bool { return copyWords.AnyExact(metric.Words(m.Path)) }

// Contents is what a search of a file found.
type Contents struct {
	Models []Model
	// Resume reports the state of an optimizer, a scheduler or a random generator.
	Resume bool
	// Loose reports tensors of several elements that are neither that nor in a model.
	Loose bool
	// Partial reports that the models may have more weights, in a form that is not read or past a limit.
	Partial bool
}

// Main returns the models but for their copies, unless there are only copies.
func (c Contents) Main() []Model {
	if main := slices.DeleteFunc(slices.Clone(c.Models), Model.IsCopy); len(main) > 0 {
		return main
	}
	return c.Models
}

var (
	resumeWords = metric.SetOf("optimizer optimizers optimiser optimisers optim scheduler schedulers scaler rng random")
	// besideWords end the name of what may hold tensors, and is neither a model nor resume state. A metric_head is a model.
	besideWords = metric.SetOf("loops callbacks criterion loss losses metric metrics history config cfg args hparams hyperparameters hyper")
	// fillerWords say nothing of what a key holds.
	fillerWords = metric.SetOf("state dict fn parameters")
	// resumeKeys are found in the state of an optimizer, of three kinds of scheduler, of a scaler and of random generators.
	resumeKeys = metric.SetOf("param_groups base_lrs _last_lr num_bad_epochs _growth_tracker torch_manual_seed")
)

// IsResumeState reports whether a dictionary is the state of an optimizer or the like, by its own keys.
func IsResumeState(v pickle.Value) bool {
	const mostKeys = 32
	if v.Len() > mostKeys {
		return false
	}
	for key := range v.Fields() {
		if resumeKeys[key] {
			return true
		}
	}
	// Transformers' rng_state.pth.
	return v.Field("numpy").Kind() != pickle.None && v.Field("cpu").IsTensor()
}

// IsModule reports whether v is a whole torch.nn.Module.
func IsModule(v pickle.Value) bool {
	return v.State().Field("_modules").Kind() == pickle.Dict
}

// IsStateDict reports whether v is a dictionary of mostly tensors, with weights among them.
func IsStateDict(v pickle.Value) bool {
	tensors, weights := 0, false
	for name, item := range v.Fields() {
		if !item.IsTensor() {
			continue
		}
		if tensors++; !weights && len(name) <= maxName {
			t, plain := item.Tensor()
			weights = plain && looksLikeWeights(Tensor{name, t})
		}
	}
	return weights && 2*tensors > v.Len()
}

type search struct {
	Contents
	visits int
}

// Search finds the models in a file.
func (f *File) Search() Contents {
	var s search
	if t, ok := f.Root.Tensor(); ok && t.Trained {
		s.Models = []Model{{Tensors: []Tensor{{"weight", t}}}}
	} else if s.Loose = f.Root.IsTensor(); !s.Loose {
		s.value("", f.Root, 0)
	}
	return s.Contents
}

// spend reports whether the search may go on to look at so many more values.
func (s *search) spend(visits, depth int) bool {
	s.visits += visits + 1
	within := s.visits <= maxVisits && depth <= maxDepth
	s.Partial = s.Partial || !within
	return within
}

func (s *search) value(path string, v pickle.Value, depth int) {
	switch {
	case !s.spend(v.Len()+v.State().Len(), depth):
	case IsModule(v):
		if tensors := s.module(nil, "", v, depth); len(tensors) > 0 {
			s.Models = append(s.Models, Model{Path: path, Tensors: tensors})
		}
	case v.Kind() == pickle.Object:
		s.value(path, v.State(), depth+1)
	case IsResumeState(v):
		s.Resume = true
	default:
		s.container(path, v, depth)
	}
}

// container takes the weights that lie directly in a dictionary or a list as one model, and searches the rest.
func (s *search) container(path string, v pickle.Value, depth int) {
	var tensors []Tensor
	member := func(key string, item pickle.Value) {
		switch {
		case len(key) > maxName:
			s.Partial = true
		case item.IsTensor():
			tensors = s.appendTensor(tensors, key, item)
		case item.Len() > 0 || item.State().Len() > 0:
			s.named(path, key, item, depth)
		}
	}
	for key, item := range v.Fields() {
		member(key, item)
	}
	for i, item := range v.Items() {
		if item.Kind() > pickle.Bytes {
			member(strconv.Itoa(i), item)
		}
	}
	// In a state dict everything counts, even a batch norm's counter. Elsewhere only what looks like weights does.
	stray := !IsStateDict(v)
	if stray {
		tensors = slices.DeleteFunc(tensors, func(t Tensor) bool {
			s.Loose = s.Loose || t.Count > 1 && !looksLikeWeights(t) && !resumeWords.AnyExact(metric.Words(t.Name))
			return !looksLikeWeights(t)
		})
	}
	if len(tensors) > 0 {
		s.Models = append(s.Models, Model{path, tensors, stray})
	}
}

// named searches what lies under a key, unless the key says that it is no model.
func (s *search) named(path, key string, v pickle.Value, depth int) {
	words := slices.DeleteFunc(metric.Words(key), func(word string) bool { return fillerWords[word] })
	if resumeWords.AnyExact(words) {
		s.Resume = true
	} else if len(words) == 0 || !besideWords[words[len(words)-1]] {
		s.value(strings.TrimPrefix(path+"/"+key, "/"), v, depth+1)
	}
}

func (s *search) appendTensor(tensors []Tensor, name string, v pickle.Value) []Tensor {
	t, plain := v.Tensor()
	if !plain || len(name) > maxName {
		s.Partial = s.Partial || v.IsTensor()
		return tensors
	}
	return append(tensors, Tensor{name, t})
}

func looksLikeWeights(t Tensor) bool {
	named := strings.Contains(t.Name, ".") || strings.HasSuffix(t.Name, "weight") || t.Name == "bias"
	return len(t.Shape) > 0 && named || t.Count > 1 && (t.Trained || len(t.Shape) > 1 && t.Dtype.IsFloat())
}

// module appends what the module's state_dict method would return.
func (s *search) module(tensors []Tensor, prefix string, v pickle.Value, depth int) []Tensor {
	state := v.State()
	if !s.spend(state.Len(), depth) {
		return tensors
	}
	parameters, buffers, modules := state.Field("_parameters"), state.Field("_buffers"), state.Field("_modules")
	// Below protocol 4 a set is a call on a list.
	unsaved := state.Field("_non_persistent_buffers_set")
	if unsaved.Kind() == pickle.Object {
		unsaved = unsaved.Args().Index(0)
	}
	if !s.spend(parameters.Len()+buffers.Len()*(1+unsaved.Len())+modules.Len(), depth) {
		return tensors
	}
	for name, parameter := range parameters.Fields() {
		tensors = s.appendTensor(tensors, prefix+name[:min(len(name), maxName+1)], parameter)
	}
	for name, buffer := range buffers.Fields() {
		if !holdsText(unsaved, name) {
			tensors = s.appendTensor(tensors, prefix+name[:min(len(name), maxName+1)], buffer)
		}
	}
	for name, child := range modules.Fields() {
		if len(prefix)+len(name) > maxName {
			s.Partial = true
		} else {
			tensors = s.module(tensors, prefix+name+".", child, depth+1)
		}
	}
	return tensors
}

func holdsText(list pickle.Value, wanted string) bool {
	for _, item := range list.Items() {
		if text, _ := item.Text(); text == wanted {
			return true
		}
	}
	return false
}
