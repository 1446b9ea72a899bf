package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/series"
)

type checkFlags struct {
	golden, pattern string
	options         golden.Options
	tolerance       golden.Tolerance
	choice          golden.LogChoice
	update, json    bool
}

func checkCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...] --golden FILE",
		Short: "Compare a run with golden values, as Megatron-LM's tests do",
		Example: `  podium check tensorboard --golden golden_values.json
  podium check tensorboard --golden golden_values.json --exact
  podium check runs/exp1 --golden golden.json --update --tag val/loss
  podium check runs/exp2 --golden golden.json --tag val/loss --rtol 0.02`,
	}
	f, flags := &checkFlags{}, cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.golden, "golden", "", "the `FILE` of expected values")
	flags.BoolVar(&f.options.Exact, "exact", false, "want the losses and num-zeros equal to five decimals")
	flags.StringArrayVar(&f.options.Tags, "tag", nil, "check this `TAG` instead of Megatron-LM's; may be repeated")
	flags.Float64Var(&f.tolerance.Absolute, "atol", 0, "the absolute `TOLERANCE` of every point")
	flags.Float64Var(&f.tolerance.Relative, "rtol", 0, "the relative `TOLERANCE` of every point")
	flags.IntVar(&f.choice.File, "file", 1, "read the `N`-th event file with scalars, oldest first")
	flags.BoolVar(&f.choice.Merge, "merge", false, "read all event files; the earliest wins a repeated step")
	addPattern(cmd, &f.pattern)
	flags.BoolVar(&f.update, "update", false, "write the golden file from this run")
	flags.BoolVar(&f.json, "json", false, "print the verdict as JSON")
	require(cmd, "golden")
	for _, pair := range [][]string{{"file", "merge"}, {"exact", "atol"}, {"exact", "rtol"}} {
		cmd.MarkFlagsMutuallyExclusive(pair...)
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !(f.tolerance.Absolute >= 0 && f.tolerance.Relative >= 0) || f.choice.File < 1 {
			return errors.New("a tolerance cannot be negative, and --file counts from 1")
		}
		if flags.Changed("atol") || flags.Changed("rtol") {
			f.options.Tolerance = &f.tolerance
		}
		expected, err := f.readGolden()
		if err != nil {
			return err
		}
		workspace, err := load(cmd.Context(), c, paths, f.pattern)
		if err != nil {
			return err
		}
		c.notes(workspace.Notes())
		points, note, err := golden.Gather(workspace.EachLog).Scalars(f.choice)
		if errors.Is(err, golden.ErrNoScalars) {
			return &engine.NothingError{Reason: "No log with scalars was found."}
		} else if err != nil {
			return err
		}
		if note != "" {
			c.notef("note: %s See --file and --merge.", note)
		}
		if f.update {
			return f.record(c, points, expected)
		}
		return f.report(c, golden.Check(expected, points, f.options))
	}
	return cmd
}

// readGolden also runs before an update, so that only a golden file is ever replaced.
func (f *checkFlags) readGolden() (golden.File, error) {
	data, err := readLimited(f.golden, golden.MaxSize)
	if f.update && (errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0) {
		return golden.File{}, nil
	}
	if err != nil {
		return nil, err
	}
	file, err := golden.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.golden, err)
	}
	return file, nil
}

func (f *checkFlags) record(c *console, points map[string]series.Points, old golden.File) error {
	file, err := golden.Record(points, f.options.Tags, old)
	if err != nil {
		return err
	}
	text, err := file.JSON()
	if err != nil {
		return err
	}
	if err := disk.WriteFile(f.golden, func(out *os.File) error {
		_, err := out.Write(text)
		return err
	}); err != nil {
		return err
	}
	c.notef("Wrote %s.", f.golden)
	return nil
}

func (f *checkFlags) report(c *console, verdict golden.Verdict) error {
	var err error
	if f.json {
		err = printJSON(c.data(), verdict)
	} else {
		for _, tag := range verdict.Tags {
			word := "FAIL"
			if tag.Passed {
				word = "PASS"
			}
			err = cmp.Or(err, c.printf("%s  %s: %s", word, tag.Tag, tag.Summary))
		}
		for _, tag := range verdict.Unchecked {
			err = cmp.Or(err, c.printf("SKIP  %s: was not checked; name it with --tag", tag))
		}
		if verdict.Problem != "" {
			err = cmp.Or(err, c.printf("FAIL  %s", verdict.Problem))
		}
	}
	if !verdict.Passed {
		return errCheckFailed
	}
	return err
}
