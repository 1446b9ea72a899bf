package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
)

func runsCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "runs [PATH...]", Short: "List the trainings that a folder holds", Example: "  podium runs lightning_logs"}
	header := []string{"RUN", "NAME", "STARTED (UTC)", "LAST STEP", "TAGS", "POINTS", "CHECKPOINTS"}
	return listing(c, cmd, (*engine.Result).Runs, header, func(run engine.RunSummary) []string {
		started := "-"
		if run.Started > 0 {
			started = time.Unix(int64(run.Started), 0).UTC().Format("2006-01-02 15:04")
		}
		return []string{run.Name, cmp.Or(run.Title, "-"), started, fmt.Sprint(run.LastStep), fmt.Sprint(run.Tags), fmt.Sprint(run.Points), fmt.Sprint(run.Checkpoints)}
	})
}

func tagsCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{Use: "tags [PATH...]", Short: "List the tags that can be ranked by, the most telling first", Example: "  podium tags runs/exp1"}
	number := func(v *float64) string {
		if v == nil {
			return "-"
		}
		return human.Number(*v)
	}
	return listing(c, cmd, (*engine.Result).Tags, []string{"TAG", "BETTER", "RUNS", "POINTS", "MIN", "MAX", ""}, func(tag engine.TagSummary) []string {
		remark := ""
		if tag.Default {
			remark = "the default metric"
		}
		return []string{tag.Name, cmp.Or(string(tag.Mode), "-"), fmt.Sprint(tag.Runs), fmt.Sprint(tag.Points), number(tag.Min), number(tag.Max), remark}
	})
}

// listing makes a command print a list, as a table or as JSON.
func listing[T any](c *console, cmd *cobra.Command, list func(*engine.Result) []T, header []string, cells func(T) []string) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the list as JSON")
	var pattern string
	addPattern(cmd, &pattern)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		workspace, err := load(cmd.Context(), c, paths, pattern)
		if err != nil {
			return err
		}
		result, err := workspace.Rank(cmd.Context(), engine.NewQuery())
		if err != nil {
			return err
		}
		c.notes(workspace.Notes())
		items, rows := list(result), [][]string{header}
		for _, item := range items {
			rows = append(rows, cells(item))
		}
		if *asJSON {
			err = printJSON(c.data(), items)
		} else if len(items) > 0 {
			err = c.printRows(rows)
		}
		if err != nil || len(items) > 0 {
			return err
		}
		return cmp.Or[error](problemOf(result), &engine.NothingError{Reason: "No logs were found."})
	}
	return cmd
}
