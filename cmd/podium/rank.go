package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/human"
)

const watchInterval = 2 * time.Second

func rankCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rank PATH...",
		Short: "Rank the checkpoints, or the best steps where there are only logs",
		Example: `  podium rank runs/exp1
  podium rank logs weights --metric val/acc --top 5
  podium rank runs --run version_3 --json > manifest.json
  podium rank runs/exp1 --watch`,
		Args: needsPath,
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
		m, err := result.Manifest(cmd.Context())
		if err != nil {
			return err
		}
		return cmp.Or(c.show(result, m, flags.json), problemOf(result))
	}
	return cmd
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

// watch runs until it is interrupted, which is its usual end.
func watch(ctx context.Context, c *console, workspace *engine.Workspace, result *engine.Result, asJSON bool) error {
	c.showProgress = false
	var shown []byte
	for {
		m, err := result.Manifest(ctx)
		if err != nil {
			return err
		}
		// A half-written record is waited for, so a change in the notes alone is not news.
		state := *m
		state.Notes = nil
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
				return nil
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

// show prints a ranking, and then its notes.
func (c *console) show(result *engine.Result, m *manifest.Manifest, asJSON bool) error {
	c.endProgress()
	var err error
	if asJSON {
		var text []byte
		if text, err = m.JSON(); err == nil {
			_, err = c.data().Write(text)
		}
	} else {
		_, err = io.WriteString(c.out, c.table(result, m))
	}
	for _, tie := range result.Ties {
		c.notef("%s", tie.Sentence)
	}
	if result.StepsOnly && len(m.Checkpoints) > 0 {
		c.notef("note: No numbered checkpoints were found, so these are the best steps. Add the folder with the weights to rank files.")
	}
	c.notes(slices.Concat(result.Missing, result.AllNotes()))
	return err
}

func (c *console) table(result *engine.Result, m *manifest.Manifest) string {
	var rows, out strings.Builder
	table := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = plain(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // It writes to memory.
	}
	line("RANK", "CHECKPOINT", "STEP", m.Metric, "SIZE", "")
	for i, e := range m.Checkpoints {
		if e.Group != "" && (i == 0 || e.Group != m.Checkpoints[i-1].Group) {
			line("", "["+e.Group+"]", "", "", "", "")
		}
		size, remarks := human.Bytes(e.Size()), slices.Clone(e.Flags)
		if e.Path == "" {
			if size = "no file"; len(result.Trainings) > 1 {
				remarks = append(remarks, "in "+e.Run)
			}
		}
		if e.Guess {
			remarks = append(remarks, "step is a guess")
		}
		line(fmt.Sprint(e.Rank), cmp.Or(e.Path, e.Name, "-"), e.StepText(), fmt.Sprintf("%.6g", e.Value), size, strings.Join(remarks, "; "))
	}
	_ = table.Flush()
	if len(m.Checkpoints) > 0 {
		out.WriteString(c.bold(plain(m.Summary())) + "\n\n")
		for row := range strings.Lines(rows.String()) {
			out.WriteString(strings.TrimRight(row, " \n") + "\n")
		}
		if more := len(result.Entries) - len(m.Checkpoints); more > 0 && !result.StepsOnly {
			fmt.Fprintf(&out, "      and %d more (--top 0 lists all)\n", more)
		}
	}
	c.listUnranked(&out, "Also chosen", slices.DeleteFunc(slices.Clone(m.Aliases), func(u manifest.Unranked) bool { return !u.Packed }))
	c.listUnranked(&out, "Not scored", m.Unscored)
	return out.String()
}

func (c *console) listUnranked(out *strings.Builder, title string, entries []manifest.Unranked) {
	const most = 8
	if len(entries) > 0 {
		out.WriteString("\n" + c.bold(title) + "\n")
	}
	for _, e := range entries[:min(len(entries), most)] {
		out.WriteString(plain("  "+e.Path+": "+e.Reason) + "\n")
	}
	if len(entries) > most {
		fmt.Fprintf(out, "  and %d more (--json lists all)\n", len(entries)-most)
	}
}
