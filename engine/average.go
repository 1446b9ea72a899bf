package engine

import (
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/average/mean"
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
	models := make([][]mean.File, len(names))
	for m, files := range names {
		for _, name := range files {
			o, err := r.w.files[name].openUnchanged(name)
			if err != nil {
				return nil, err
			}
			defer o.Release()
			models[m] = append(models[m], mean.File{Name: name, Data: o.SectionReader})
		}
	}
	plan, err := mean.NewPlan(models, mean.Options{})
	if err != nil {
		return nil, &NothingError{"These checkpoints cannot be averaged. " + err.Error() + "."}
	}
	j := r.w.NewJob("Averaging", plan.Size)
	if err := plan.Write(ctx, out, j.Advance); err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(names...) {
		o, err := r.w.files[name].openUnchanged(name)
		if err != nil {
			return nil, err
		}
		o.Release()
	}
	return plan.Notes, nil
}
