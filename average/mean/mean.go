// Package mean takes the element-wise mean of models in safetensors and PyTorch files, in bounded memory.
// The mean of one model is that model, which makes it a converter too.
package mean

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// File is a checkpoint, or one of its shards.
type File struct {
	Name string
	Data *io.SectionReader
	// Instead names the checkpoint's other models, where the user did not choose this one.
	Instead []string
}

// Options say what to write.
type Options struct {
	// Safetensors asks for that format. Otherwise the result has the format of the first checkpoint.
	Safetensors bool
	// Model is the key of the model to take from PyTorch files that hold several.
	Model string
}

// NewPlan opens checkpoints, each given as its shards. All but the floating-point weights come from the first.
func NewPlan(files [][]File, options Options) (*Plan, error) {
	var checkpoints []*checkpoint
	for _, shards := range files {
		c, err := open(shards)
		if err != nil {
			return nil, err
		}
		checkpoints = append(checkpoints, c)
	}
	first := checkpoints[0]
	p := &Plan{Safetensors: options.Safetensors || first.torch == nil}
	if p.Safetensors && !options.Safetensors {
		p.notef("The result is a safetensors file, as the inputs are. Give it that extension to load it.")
	}
	if taken := files[0][0]; len(taken.Instead) > 0 {
		p.notef("The model is %s. Its checkpoint also holds %s, which was left out.", taken.Name, list(taken.Instead))
	}
	stacks, err := p.stack(checkpoints, options.Model)
	if err != nil {
		return nil, err
	}
	comment := "converted"
	if len(files) > 1 {
		comment = fmt.Sprintf("mean of %d checkpoints, not evaluated", len(files))
		p.notef("The mean of %d checkpoints has not been evaluated. Test it before you rely on it.", len(files))
		p.noteWeights(stacks)
	}
	if p.Safetensors {
		return p, p.planSafetensors(first, stacks, comment)
	}
	return p, p.planTorch(first, stacks, comment)
}

func (p *Plan) noteWeights(stacks []stack) {
	named := func(part string) bool {
		return slices.ContainsFunc(stacks, func(s stack) bool { return strings.Contains(strings.ToLower(s[0].name), part) })
	}
	if named("lora") {
		p.notef("These are LoRA weights: the mean of the factors is not the mean of their updates.")
	}
	if named("running_var") {
		p.notef("Batch norm statistics were averaged too. Estimating them again on your data may do better.")
	}
}

// stack lines up the tensors of the models that are to be written.
func (p *Plan) stack(checkpoints []*checkpoint, key string) ([]stack, error) {
	first := checkpoints[0]
	models, err := first.choose(key, p.Safetensors)
	if err != nil {
		return nil, err
	}
	var stacks []stack
	for _, m := range models {
		own := make([]stack, len(m.tensors))
		for _, c := range checkpoints {
			other, err := c.counterpart(m, first)
			if err != nil {
				return nil, err
			}
			if name, found := other.repeated(); found {
				return nil, fmt.Errorf("%s has two tensors named %s", c.name, name)
			}
			tensors, err := lineUp(m, other)
			if err != nil {
				return nil, fmt.Errorf("%s and %s differ: %w", first.name, c.name, err)
			}
			for i, t := range tensors {
				own[i] = append(own[i], t)
			}
		}
		stacks = append(stacks, own...)
	}
	for _, s := range stacks {
		if t := s[0]; t.Dtype.Width() == 0 || len(s) > 1 && !canSum(t.Dtype) && (t.Dtype.IsFloat() || t.Dtype == "C64") {
			return nil, fmt.Errorf("%s: its tensor %s has the type %s, which cannot be computed with", first.name, t.name, t.Dtype)
		}
	}
	if left := first.besides(models); len(left) > 0 {
		fate := "was kept as it is"
		if p.Safetensors {
			fate = "was left out"
		}
		p.notef("The model is %s. %s also holds %s, which %s.", describe(models), first.name, describe(left), fate)
	}
	return stacks, nil
}

// lineUp returns the tensors of other in the order of first's.
func lineUp(first, other model) ([]tensor, error) {
	ours, theirs := first.byName(), other.byName()
	for i, name := range other.names() {
		if _, found := ours[name]; !found && len(theirs) > len(ours) {
			return nil, fmt.Errorf("only one has the tensor %s", other.tensors[i].name)
		}
	}
	tensors := make([]tensor, len(first.tensors))
	for i, name := range first.names() {
		index, found := theirs[name]
		if !found {
			return nil, fmt.Errorf("only one has the tensor %s", first.tensors[i].name)
		}
		switch a, b := first.tensors[i], other.tensors[index]; {
		case !slices.Equal(a.Shape, b.Shape):
			return nil, fmt.Errorf("the tensor %s has the shapes %v and %v", a.name, a.Shape, b.Shape)
		case a.Dtype != b.Dtype:
			return nil, fmt.Errorf("the tensor %s has the types %s and %s", a.name, a.Dtype, b.Dtype)
		case (!a.Contiguous() || !b.Contiguous()) && !slices.Equal(a.Strides, b.Strides):
			return nil, fmt.Errorf("the tensor %s has the strides %v and %v", a.name, a.Strides, b.Strides)
		}
		tensors[i] = other.tensors[index]
	}
	return tensors, nil
}
