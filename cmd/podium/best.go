package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/selector"
)

func bestCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "best [PATH...]",
		Short: "Print only the path of the best checkpoint, for a script",
		Example: `  python evaluate.py --weights "$(podium best runs/exp1)"
  podium best --metric val/acc --top 3`,
	}
	flags := addQueryFlags(cmd)
	flags.query.Top, cmd.Flags().Lookup("top").DefValue = 1, "1"
	cmd.Flags().Lookup("json").Usage = "print the paths as a JSON list"
	allowGuess := cmd.Flags().Bool("allow-guess", false, "print a path even if it is a guess")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		workspace, result, err := flags.rank(cmd, c, paths)
		if err != nil {
			return err
		}
		best, guess := bestOf(result)
		if guess || len(best) == 0 {
			c.explain(result)
		} else {
			c.notes(result.AllNotes())
		}
		switch {
		case len(result.Missing) > 0:
			return &engine.NothingError{Reason: "The manifest lists checkpoints that are not here."}
		case len(best) == 0:
			return cmp.Or[error](problemOf(result), &engine.NothingError{Reason: "There is no checkpoint to name. Add the folder with the weights."})
		case guess && !*allowGuess:
			open := best[max(0, slices.IndexFunc(best, func(e *selector.Entry) bool { return e.Guess }))]
			c.notef("podium: %s is only a guess, for the reason above. To print it anyway, add --allow-guess.", open.Checkpoint.Path)
			return errGuess
		}
		found, err := pathsOnDisk(workspace, best)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(c.data(), found)
		}
		if i := slices.IndexFunc(found, func(name string) bool { return strings.ContainsAny(name, "\r\n") }); i >= 0 {
			return fmt.Errorf("the path %q holds a line break; use --json", found[i])
		}
		_, err = io.WriteString(c.data(), strings.Join(found, "\n")+"\n")
		return err
	}
	return cmd
}

// bestOf returns the chosen checkpoints that have a rank, or else the trainer's own pick.
func bestOf(result *engine.Result) (best []*selector.Entry, guess bool) {
	var picks []*selector.Entry
	for _, e := range result.Chosen() {
		switch {
		case e.Checkpoint == nil:
		case result.Query.Manifest != nil && slices.ContainsFunc(best, func(leader *selector.Entry) bool { return leader.Group == e.Group }):
			// A manifest chooses as many as its own top says.
		case e.Rank > 0, len(result.Reasons(e)) > 0:
			best = append(best, e)
		default:
			picks = append(picks, e)
		}
	}
	// A better step than any ranked one may be what the trainer's pick holds.
	guess = len(best) > 0 && (len(picks) > 0 && result.Unsaved != nil || result.ModeGuessed)
	if len(best) == 0 {
		best, guess = picks, len(picks) > 1
	}
	return best, guess || slices.ContainsFunc(best, func(e *selector.Entry) bool { return e.Guess })
}

func pathsOnDisk(workspace *engine.Workspace, entries []*selector.Entry) ([]string, error) {
	var found []string
	for _, e := range entries {
		name, ok := disk.Path(workspace, e.Checkpoint.Path)
		if !ok {
			return nil, &engine.NothingError{Reason: e.Checkpoint.Path + ` is inside an archive, so no path opens it. Get it out with "podium copy".`}
		}
		// Another program would take it for a flag.
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		found = append(found, name)
	}
	return found, nil
}
