package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
)

// queryFlags are the flags of every command that ranks.
type queryFlags struct {
	query    engine.Query
	offset   int64
	manifest string
	json     bool
}

func addQueryFlags(cmd *cobra.Command) *queryFlags {
	f := &queryFlags{query: engine.NewQuery()}
	q, flags := &f.query, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&q.Metric, "metric", "", "the `TAG` to rank by, as logged (default: what the run monitored, or its validation loss)")
	flags.StringVar((*string)(&q.Mode), "mode", "", "which is better, `min|max` (default: from the tag's name)")
	flags.IntVar(&q.Top, "top", q.Top, "keep the best `N` of each group; 0 keeps all")
	flags.StringArrayVar(&q.Runs, "run", nil, "keep only the runs at or below `DIR`, relative to PATH; may be repeated")
	flags.StringVar((*string)(&q.Score), "score", "", "the `RULE` that scores a checkpoint: exact, mean, smoothed or nearest (default: by the kind of metric)")
	flags.Float64Var(&q.Smoothing, "smoothing", q.Smoothing, "the `WEIGHT` for --score smoothed")
	flags.BoolVar(&q.Together, "together", false, "rank different models and folds as one group")
	flags.BoolVar(&q.WeightsOnly, "weights-only", false, "leave out optimizer and resume state")
	flags.IntVar(&q.Number, "number", 0, "tie names to steps by their `N`-th number, from 1")
	flags.StringVar((*string)(&q.Unit), "unit", "", "what that number counts, `step|epoch`")
	flags.Int64Var(&f.offset, "offset", 0, "add `N` to that number to get the logged step or epoch")
	flags.StringVar(&q.Template, "template", "", "the `PATTERN` of checkpoint names, such as '{model}_s{step}.pth'")
	flags.StringVar(&f.manifest, "manifest", "", "take the metric, rule and selection from this manifest `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the manifest")
	complete(cmd, "mode", "min", "max")
	complete(cmd, "score", "exact", "mean", "smoothed", "nearest")
	complete(cmd, "unit", "step", "epoch")
	for _, name := range []string{"metric", "mode", "top", "score", "together"} {
		cmd.MarkFlagsMutuallyExclusive("manifest", name)
	}
	return f
}

func complete(cmd *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func require(cmd *cobra.Command, flag string) { cobra.CheckErr(cmd.MarkFlagRequired(flag)) }

func needsPath(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("give the folder with the logs and checkpoints; see %q", cmd.CommandPath()+" --help")
	}
	return nil
}

// rank loads the paths and answers the flags.
func (f *queryFlags) rank(cmd *cobra.Command, c *console, paths []string) (*engine.Workspace, *engine.Result, error) {
	if cmd.Flags().Changed("offset") {
		f.query.Offset = &f.offset
	}
	if f.manifest != "" {
		data, err := readLimited(f.manifest, manifest.MaxSize)
		if err != nil {
			return nil, nil, err
		}
		m, err := manifest.Parse(data)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", f.manifest, err)
		}
		f.query.Restore(m)
	}
	if err := f.query.Validate(); err != nil {
		return nil, nil, err
	}
	workspace, err := load(cmd.Context(), c, paths)
	if err != nil {
		return nil, nil, err
	}
	result, err := workspace.Rank(cmd.Context(), f.query)
	return workspace, result, err
}

func load(ctx context.Context, c *console, paths []string) (*engine.Workspace, error) {
	folders, err := disk.Folders(paths)
	if err != nil {
		return nil, err
	}
	workspace := engine.New(engine.Config{Readers: runtime.GOMAXPROCS(0), SplitFiles: true, Normalise: norm.NFC.String, Progress: c.progress})
	defer c.endProgress()
	return workspace, workspace.Add(ctx, folders...)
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
