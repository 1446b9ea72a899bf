package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/average"
	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/engine"
)

type averageFlags struct {
	*outputFlags
	last, upToBest int
	model          string
}

func averageCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "average [PATH...] -o FILE",
		Short: "Write the element-wise mean of safetensors or PyTorch checkpoints",
		Example: `  podium average runs/exp1 -o mean.safetensors --top 5
  podium average runs/exp1 -o mean.pt --last 10`,
	}
	f := &averageFlags{outputFlags: addOutputFlags(cmd, "the `FILE` to write: .safetensors, or else a checkpoint in the inputs' own format")}
	f.addForce(cmd)
	addModelFlag(cmd, &f.model)
	cmd.Flags().IntVar(&f.last, "last", 0, "average the last `N` checkpoints instead of the best")
	cmd.Flags().IntVar(&f.upToBest, "up-to-best", 0, "average the `N` checkpoints that end at the best")
	cmd.MarkFlagsMutuallyExclusive("top", "last", "up-to-best")
	cmd.PreRunE = func(*cobra.Command, []string) error { return f.mayWrite(nil) }
	cmd.RunE = func(cmd *cobra.Command, paths []string) error { return f.run(cmd, c, paths) }
	return cmd
}

func addModelFlag(cmd *cobra.Command, model *string) {
	cmd.Flags().StringVar(model, "model", "", "the `KEY` or file of the model to take, where a checkpoint holds several")
}

func (f *averageFlags) run(cmd *cobra.Command, c *console, paths []string) error {
	stretch, count := average.Chosen, 0
	if cmd.Flags().Changed("last") {
		stretch, count = average.Last, f.last
	} else if cmd.Flags().Changed("up-to-best") {
		stretch, count = average.UpToBest, f.upToBest
	}
	if stretch != average.Chosen && count < 2 {
		return errors.New("--last and --up-to-best take a number of 2 or more")
	}
	_, result, err := f.rank(cmd, c, paths)
	if err != nil {
		return err
	}
	selection, err := average.Choose(result, stretch, count)
	if err != nil {
		if result.Unreadable {
			err = problemOf(result)
		}
		defer c.notes(result.AllNotes())
		return c.report(err)
	}
	var notes []string
	err = f.writeFile(result, buffered(func(out io.Writer) (err error) {
		notes, err = selection.Write(cmd.Context(), out, mean.Options{Safetensors: isSafetensors(f.output), Model: f.model})
		return err
	}))
	if err != nil {
		return hintModel(err)
	}
	result.Notes = append(result.Notes, notes...)
	if stretch == average.Chosen {
		err = f.showRanking(cmd, c, result)
	} else {
		err = f.showSelection(c, result, selection)
	}
	c.notef("Wrote %s.", f.output)
	return err
}

func (f *averageFlags) showRanking(cmd *cobra.Command, c *console, result *engine.Result) error {
	described, err := archive.Describe(cmd.Context(), result)
	if err != nil {
		return err
	}
	return c.show(result, described, f.json)
}

// showSelection lists checkpoints that were chosen by their age, and may have no rank.
func (f *averageFlags) showSelection(c *console, result *engine.Result, selection *average.Selection) error {
	c.endProgress()
	defer c.notes(result.AllNotes())
	var paths []string
	for _, e := range selection.Entries {
		paths = append(paths, e.Checkpoint.Path)
	}
	if f.json {
		return json.NewEncoder(c.data()).Encode(map[string][]string{"averaged": paths})
	}
	_, err := fmt.Fprintln(c.data(), strings.Join(paths, "\n"))
	return err
}

func isSafetensors(name string) bool {
	return strings.EqualFold(filepath.Ext(name), average.Safetensors)
}

// buffered gathers the many small writes of a model with many small tensors.
func buffered(write func(io.Writer) error) func(*os.File) error {
	return func(file *os.File) error {
		out := bufio.NewWriterSize(file, 64<<10)
		return cmp.Or(write(out), out.Flush())
	}
}

func hintModel(err error) error {
	if several, ok := errors.AsType[*mean.SeveralModelsError](err); ok {
		return fmt.Errorf("%w, as in --model %s", err, several.Models[0])
	}
	return err
}
