package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/internal/garbage"
	"github.com/podium-ml/podium/metric"
)

// queryFlags are the flags of every command that ranks.
type queryFlags struct {
	query             engine.Query
	metrics, modes    []string
	offset            int64
	pattern, manifest string
	json              bool
	// paths are those that were ranked.
	paths []string
}

func addQueryFlags(cmd *cobra.Command) *queryFlags {
	f := &queryFlags{query: engine.NewQuery()}
	q, flags := &f.query, cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.metrics, "metric", nil, "the `TAG` to rank by; a * takes the mean of its matches; repeat it for the best by each (default: what the run monitored, or its validation loss)")
	flags.StringArrayVar(&f.modes, "mode", nil, "which is better, `min|max`, once for each --metric (default: from the tag's name)")
	flags.StringArrayVar(&q.Where, "where", nil, "rank only what meets this `CONSTRAINT`, such as 'step>=1000' or 'val/wer<0.2'; may be repeated")
	flags.IntVar(&q.Top, "top", q.Top, "keep the best `N` of each group; 0 keeps all")
	flags.StringArrayVar(&q.Runs, "run", nil, "keep only the runs at or below `DIR`, relative to PATH; may be repeated")
	flags.StringVar((*string)(&q.Score), "score", "", "the `RULE` that scores a checkpoint: exact, mean, smoothed or nearest (default: by the kind of metric)")
	flags.Float64Var(&q.Smoothing, "smoothing", q.Smoothing, "the `WEIGHT` for --score smoothed")
	flags.BoolVar(&q.Together, "together", false, "rank different models and folds as one group")
	flags.BoolVar(&q.WeightsOnly, "weights-only", false, "leave out optimizer and resume state")
	flags.IntVar(&q.Number, "number", 0, "tie names to steps by their `N`-th number, from 1")
	flags.StringVar((*string)(&q.Unit), "unit", "", "what that number counts, `step|epoch`")
	flags.Float64Var(&q.Scale, "scale", 0, "multiply that number by `X`, as by 0.5 where two optimizers each count a step")
	flags.Int64Var(&f.offset, "offset", 0, "add `N` to that number to get the logged step or epoch")
	flags.StringVar(&q.At, "at", "", "where in its log a checkpoint without a number was saved, `best|last`")
	flags.StringVar(&q.Template, "template", "", "the `PATTERN` of checkpoint names, such as '{model}_s{step}.pth'")
	flags.StringVar(&q.Log, "log", "", "the `RUN` that the checkpoints are from")
	flags.StringVar(&q.Family, "family", "", "the `NAMES` that these corrections are for (default: those that lead without them)")
	addPattern(cmd, &f.pattern)
	flags.StringVar(&f.manifest, "manifest", "", "take the metric, rule and selection from this manifest `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the manifest")
	complete(cmd, "mode", "min", "max")
	complete(cmd, "score", "exact", "mean", "smoothed", "nearest")
	complete(cmd, "unit", "step", "epoch")
	return f
}

func addPattern(cmd *cobra.Command, pattern *string) {
	cmd.Flags().StringVar(pattern, "pattern", "", "read printed logs by this `REGEXP`, whose named groups are step, epoch and the metrics")
}

func complete(cmd *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func require(cmd *cobra.Command, flag string) { cobra.CheckErr(cmd.MarkFlagRequired(flag)) }

// rank loads the paths and answers the flags.
func (f *queryFlags) rank(cmd *cobra.Command, c *console, paths []string) (*engine.Workspace, *engine.Result, error) {
	if cmd.Flags().Changed("offset") {
		f.query.Offset = &f.offset
	}
	if cmd.Flags().Changed("scale") && f.query.Scale == 0 {
		return nil, nil, errors.New("the scale must be above 0")
	}
	if err := f.setMetrics(); err != nil {
		return nil, nil, err
	}
	m, err := f.restore(cmd)
	if err := cmp.Or(err, f.query.Validate()); err != nil {
		return nil, nil, err
	}
	f.paths = orHere(paths)
	workspace, err := load(cmd.Context(), c, paths, cmp.Or(f.pattern, m.Pattern))
	if err != nil {
		return nil, nil, err
	}
	if err := workspace.Carry(cmd.Context(), m); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.manifest, err)
	}
	result, err := workspace.Rank(cmd.Context(), f.query)
	if err != nil {
		return nil, nil, err
	}
	if result.Problem != "" && !result.Unreadable && len(result.Trainings) == 0 && len(f.query.Runs) == 0 && len(f.paths) == 1 {
		if parent, log := logAbove(f.paths[0]); log != "" {
			result.Problem += fmt.Sprintf(" %s may be its log; if so, give the folder %s.", log, parent)
		}
	}
	// In a live run, what a correction is for may be still to come.
	if f.query.Live {
		return workspace, result, nil
	}
	return workspace, result, result.Misfit
}

// setMetrics pairs each --mode with its --metric.
func (f *queryFlags) setMetrics() error {
	if len(f.modes) > 0 && len(f.modes) != max(len(f.metrics), 1) {
		return fmt.Errorf("give --mode once for each --metric, in the same order, or not at all")
	}
	q := &f.query
	q.Modes = map[string]metric.Mode{}
	if len(f.modes) > 0 {
		q.Mode = metric.Mode(f.modes[0])
	}
	for i, name := range f.metrics {
		if i == 0 {
			q.Metric = name
		} else if slices.Index(f.metrics, name) == i {
			if q.Also = append(q.Also, name); len(f.modes) > 0 {
				q.Modes[name] = metric.Mode(f.modes[i])
			}
		}
	}
	return nil
}

// restore applies the manifest, or returns an empty one if none was given. Runs and corrections among the flags go before its own.
func (f *queryFlags) restore(cmd *cobra.Command) (*manifest.Manifest, error) {
	if f.manifest == "" {
		return &manifest.Manifest{}, nil
	}
	for _, name := range []string{"metric", "mode", "where", "top", "score", "together"} {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("--%s cannot go with --manifest, which sets it", name)
		}
	}
	data, err := readLimited(f.manifest, manifest.MaxSize)
	if err != nil {
		return nil, err
	}
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.manifest, err)
	}
	q, typed := &f.query, f.query
	q.Restore(m)
	if q.Override = cmp.Or(typed.Override, q.Override); len(typed.Runs) > 0 {
		q.Runs = typed.Runs
	}
	return m, nil
}

// orHere returns the paths, or the current folder if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

// nativeConfig reads with every core. Progress may be nil.
func nativeConfig(progress func(job string, done, total int64)) engine.Config {
	return engine.Config{Readers: runtime.GOMAXPROCS(0), SplitFiles: true, Progress: progress, Kept: garbage.Keep}
}

// load reads the paths, and printed logs by a pattern if there is one.
func load(ctx context.Context, c *console, paths []string, pattern string) (*engine.Workspace, error) {
	workspace := engine.New(nativeConfig(c.progress))
	folders, err := disk.Folders(orHere(paths))
	if err := cmp.Or(err, workspace.SetPattern(ctx, pattern)); err != nil {
		return nil, err
	}
	defer c.endProgress()
	if err := workspace.Add(ctx, folders...); err != nil {
		return nil, err
	}
	if len(folders) > 1 {
		c.explainNames(workspace)
	}
	return workspace, nil
}

// explainNames says which path is meant wherever a folder goes by another name than its own.
func (c *console) explainNames(workspace *engine.Workspace) {
	for _, source := range workspace.Sources() {
		if given := disk.Given(source.Folders[0]); filepath.Base(given) != source.Name {
			c.notef("%s stands for %s.", source.Name, given)
		}
	}
}

func readLimited(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		err = fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return data, errors.Join(err, file.Close())
}
