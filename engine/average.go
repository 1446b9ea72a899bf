package engine

import (
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/average"
	"github.com/podium-ml/podium/selector"
)

var shardName = regexp.MustCompile(`-(\d+)-of-(\d+)\.safetensors$`)

// Averageable returns the safetensors files of each chosen checkpoint, best first, or why there is no mean of them.
func (r *Result) Averageable() ([][]string, error) {
	refuse := func(format string, args ...any) ([][]string, error) {
		return nil, &NothingError{fmt.Sprintf(format, args...)}
	}
	chosen := slices.DeleteFunc(r.Chosen(), func(e *selector.Entry) bool { return e.Checkpoint == nil })
	if len(chosen) < 2 {
		return refuse("Averaging needs at least two checkpoints, and %d can be chosen here. %s", len(chosen), r.Problem)
	}
	var models [][]string
	for _, e := range chosen {
		files := slices.DeleteFunc(slices.Clone(e.Checkpoint.WeightsOnly()), func(name string) bool {
			return !strings.EqualFold(path.Ext(name), ".safetensors")
		})
		if len(files) == 0 {
			return refuse("Only .safetensors checkpoints can be averaged, and %s is not one.", e.Checkpoint.Path)
		}
		if !selector.SameTraining(chosen[0], e) {
			return refuse("%s and %s are from different trainings, whose weights do not line up. Keep one run.", chosen[0].Checkpoint.Path, e.Checkpoint.Path)
		}
		shard := shardName.FindStringSubmatch(files[0])
		if shard == nil && len(files) > 1 {
			return refuse("%s holds several models (%s, %s), not one.", e.Checkpoint.Path, files[0], files[1])
		}
		if shard != nil && strings.TrimLeft(shard[2], "0") != fmt.Sprint(len(files)) {
			return refuse("%s has %d .safetensors files, but its shards are numbered up to %s.", e.Checkpoint.Path, len(files), strings.TrimLeft(shard[2], "0"))
		}
		models = append(models, files)
	}
	return models, nil
}

// Average writes the mean of the chosen checkpoints as one safetensors file, and returns what the user should know of it.
func (r *Result) Average(ctx context.Context, out io.Writer) (notes []string, err error) {
	names, err := r.Averageable()
	if err != nil {
		return nil, err
	}
	models := make([][]average.Shard, len(names))
	for m, files := range names {
		for _, name := range files {
			o, err := r.w.files[name].openUnchanged(name)
			if err != nil {
				return nil, err
			}
			defer o.release()
			models[m] = append(models[m], average.Shard{Name: name, File: o.SectionReader})
		}
	}
	plan, err := average.NewPlan(models)
	if err != nil {
		return nil, &NothingError{"These checkpoints cannot be averaged. " + err.Error() + "."}
	}
	j := &job{w: r.w, name: "Averaging"}
	j.total.Store(plan.Size())
	if err := plan.Write(ctx, out, j.advance); err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(names...) {
		o, err := r.w.files[name].openUnchanged(name)
		if err != nil {
			return nil, err
		}
		o.release()
	}
	notes = []string{fmt.Sprintf("The mean of %d checkpoints has not been evaluated. Test it before you rely on it.", len(models))}
	if plan.IsLoRA() {
		notes = append(notes, "These are LoRA weights: the mean of the factors is not the mean of their updates.")
	}
	if len(names[0]) > 1 {
		notes = append(notes, "The shards were joined into one file. Load it as model.safetensors, without the shard index.")
	}
	return notes, nil
}
