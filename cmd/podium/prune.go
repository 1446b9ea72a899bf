package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/prune"
)

func pruneCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune [PATH...]",
		Short: "Show which checkpoints can go to free the disk, and with --delete delete them",
		Example: `  podium prune runs/exp1
  podium prune runs/exp1 --top 2 --delete`,
	}
	flags := addQueryFlags(cmd)
	cmd.Flags().Lookup("json").Usage = "print the plan as JSON"
	deleting := cmd.Flags().Bool("delete", false, "delete them for good")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		workspace, result, err := flags.rank(cmd, c, paths)
		if err != nil {
			return err
		}
		c.explain(result)
		if err := problemOf(result); err != nil {
			return err
		}
		plan, err := prune.New(cmd.Context(), result, prune.Options{Resolve: disk.Resolver(workspace)})
		if refusal, ok := errors.AsType[*prune.Refusal](err); ok && refusal.Guess {
			c.notef("podium: %v", err)
			return errGuess
		} else if ok {
			return &engine.NothingError{Reason: refusal.Reason}
		} else if err != nil {
			return err
		}
		// A plan that could not be shown is not carried out.
		if err := c.showPlan(plan, flags.json); err != nil && *deleting {
			return fmt.Errorf("nothing was deleted, since the plan could not be printed: %v", err) //nolint:errorlint // A closed pipe must not pass for success here.
		} else if err != nil {
			return err
		}
		switch {
		case len(plan.Delete) == 0:
			c.notef("There is nothing to delete.")
		case !*deleting:
			c.notef("Deleting %s would free %s. Nothing was deleted; add --delete to do it.", human.Count(len(plan.Delete), "checkpoint"), human.Bytes(plan.Bytes))
		default:
			return c.carryOut(cmd.Context(), workspace, plan)
		}
		return nil
	}
	return cmd
}

func (c *console) showPlan(plan *prune.Plan, asJSON bool) error {
	if asJSON {
		return printJSON(c.data(), plan)
	}
	rows := [][]string{{"ACTION", "CHECKPOINT", ""}}
	for _, kept := range plan.Keep {
		why := string(kept.Reason)
		if kept.File != "" {
			why += ": " + kept.File
		}
		rows = append(rows, []string{"keep", kept.Path, why})
	}
	for _, doomed := range plan.Delete {
		rows = append(rows, []string{"delete", doomed.Path,
			fmt.Sprintf("%s %.6g, %s in %s", plan.Metric, doomed.Value, human.Bytes(doomed.Bytes), human.Count(len(doomed.Files), "file"))})
	}
	if err := c.printRows(rows); err != nil {
		return err
	}
	if names := plan.OtherNames(); len(names) > 0 {
		return c.printf("The files that go with them are named %s.", strings.Join(names, ", "))
	}
	return nil
}

// carryOut stops at the first surprise, between two checkpoints.
func (c *console) carryOut(ctx context.Context, workspace *engine.Workspace, plan *prune.Plan) error {
	if err := plan.Confirm(ctx); err != nil {
		return fmt.Errorf("nothing was deleted: %w", err)
	}
	name := engine.RecordPrefix + time.Now().UTC().Format("20060102-150405-") + rand.Text()[:4] + ".json"
	record := filepath.Join(disk.Top(workspace, plan.Delete[0].Path), name)
	if err := disk.WriteFile(record, func(out *os.File) error { return cmp.Or(printJSON(out, plan), out.Sync()) }); err != nil {
		return fmt.Errorf("nothing was deleted, since the record could not be written: %w", err)
	}
	count, freed := 0, int64(0)
	defer func() {
		c.notef("Deleted %s of %d, which freed %s. The record is %s.", human.Count(count, "checkpoint"), len(plan.Delete), human.Bytes(freed), record)
	}()
	for _, doomed := range plan.Delete {
		if err := disk.Delete(ctx, workspace, doomed); err != nil {
			return err
		}
		count, freed = count+1, freed+doomed.Bytes
	}
	return nil
}
