package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/export"
	"github.com/podium-ml/podium/internal/human"
)

func scalarsCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scalars [PATH...]",
		Short: "Print the logged scalars as CSV or JSON",
		Example: `  podium scalars runs > scalars.csv
  podium scalars runs --raw --format json --tag loss`,
	}
	raw := cmd.Flags().Bool("raw", false, "every point in file order, restarts unresolved")
	format := cmd.Flags().String("format", "csv", "the output format, `csv|json|series`; series is JSON with an array for each column of a series")
	asJSON := cmd.Flags().Bool("json", false, "the same as --format json")
	runs := cmd.Flags().StringArray("run", nil, "keep only the runs at or below `DIR`, relative to PATH; may be repeated")
	tags := cmd.Flags().StringArray("tag", nil, "keep only the tags that match this text or regular `EXPRESSION`; may be repeated")
	var pattern string
	addPattern(cmd, &pattern)
	complete(cmd, "format", "csv", "json", "series")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *format != "csv" && *format != "json" && *format != "series" {
			return fmt.Errorf("the format must be csv, json or series, not %q", *format)
		}
		workspace, err := load(cmd.Context(), c, paths, pattern)
		if err != nil {
			return err
		}
		c.notes(workspace.Notes())
		c.showProgress = c.showProgress && !isTerminal(c.out)
		count, err := export.Write(cmd.Context(), workspace, c.data(), export.Options{
			JSON: *asJSON || *format == "json", BySeries: *format == "series", Raw: *raw,
			Run: workspace.RunsBelow(*runs), Tag: matchingAny(*tags),
		})
		if err != nil || count > 0 {
			return err
		}
		return &engine.NothingError{Reason: cmp.Or(workspace.WhyNoScalars(), "No scalars match. Check any --run or --tag.")}
	}
	return cmd
}

// matchingAny returns a test for the names that match one of some patterns, or for all if there are none.
func matchingAny(patterns []string) func(string) bool {
	var filters []func(string) bool
	for _, pattern := range patterns {
		filters = append(filters, human.Filter(pattern))
	}
	return func(name string) bool {
		return len(filters) == 0 || slices.ContainsFunc(filters, func(matches func(string) bool) bool { return matches(name) })
	}
}
