package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
)

const watchInterval = 2 * time.Second

func rankCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rank [PATH...]",
		Short: "Rank the checkpoints, or the best steps where there are only logs",
		Example: `  podium rank runs/exp1
  podium rank logs weights --metric val/acc --top 5
  podium rank runs --run version_3 --json > manifest.json
  podium rank runs/exp1 --watch`,
	}
	flags := addQueryFlags(cmd)
	cmd.Flags().BoolVar(&flags.query.Live, "watch", false, "follow a live run, and print the ranking whenever it changes")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		workspace, result, err := flags.rank(cmd, c, paths)
		if err != nil {
			return err
		}
		if flags.query.Live {
			return watch(cmd.Context(), c, workspace, result, flags.json)
		}
		m, err := describe(cmd.Context(), result, flags.json)
		if err != nil {
			return err
		}
		problem := c.report(problemOf(result))
		return cmp.Or(c.show(result, m, flags.json), problem)
	}
	return cmd
}

// describe leaves the logs out of a manifest that is only to be shown as a table.
func describe(ctx context.Context, result *engine.Result, asJSON bool) (*manifest.Manifest, error) {
	if asJSON {
		return archive.Describe(ctx, result)
	}
	return archive.Outline(ctx, result)
}

func problemOf(result *engine.Result) error {
	switch {
	case result.Unreadable:
		return errors.New(result.Problem)
	case result.Problem != "":
		return &engine.NothingError{Reason: result.Problem}
	}
	return nil
}

// watch runs until it is interrupted.
func watch(ctx context.Context, c *console, workspace *engine.Workspace, result *engine.Result, asJSON bool) error {
	c.showProgress = false
	var shown []byte
	for {
		m, err := describe(ctx, result, asJSON)
		if err != nil {
			return err
		}
		// A half-written record is waited for, so a change in the notes alone is not news.
		state := *m
		state.Notes, state.Logs = nil, nil
		if now, _ := state.JSON(); !bytes.Equal(now, shown) {
			shown = now
			c.notef("%s  %s", time.Now().Format(time.TimeOnly), result.Problem)
			if err := c.show(result, m, asJSON); err != nil {
				return err
			}
		}
		for changed := false; !changed; {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(watchInterval):
			}
			if changed, err = workspace.Refresh(ctx); err != nil {
				return err
			}
		}
		if result, err = workspace.Rank(ctx, result.Query); err != nil {
			return err
		}
	}
}
