package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/average"
	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/internal/human"
)

func convertCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert FILE... -o FILE",
		Short: "Write the model of one checkpoint, or of its shards, as .safetensors",
		Example: `  podium convert runs/exp1/best.pt -o model.safetensors
  podium convert runs/exp1/best.pt -o ema.safetensors --model ema`,
		Args: cobra.MinimumNArgs(1),
	}
	flags, options := &outputFlags{}, mean.Options{Safetensors: true}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "the .safetensors `FILE` to write")
	require(cmd, "output")
	flags.addForce(cmd)
	addModelFlag(cmd, &options.Model)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if !isSafetensors(flags.output) {
			return fmt.Errorf("%s does not end in .safetensors, the format that convert writes", flags.output)
		}
		var shards []mean.File
		for _, name := range names {
			file, size, err := openInput(name, flags.output)
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }() // It was only read.
			shards = append(shards, mean.File{Name: name, Data: io.NewSectionReader(file, 0, size)})
		}
		if err := average.CheckShards(shards); err != nil {
			return err
		}
		plan, err := mean.NewPlan([][]mean.File{shards}, options)
		if err != nil {
			return hintModel(err)
		}
		var done int64
		err = flags.writeFile(nil, buffered(func(out io.Writer) error {
			return plan.Write(cmd.Context(), out, func(bytes int64) {
				done += bytes
				c.progress("Converting", done, plan.Size)
			})
		}))
		if c.endProgress(); err == nil {
			c.notes(plan.Notes)
			c.notef("Wrote %s: %s.", flags.output, human.Bytes(plan.Size))
		}
		return err
	}
	return cmd
}

// openInput opens a regular file that is not the output.
func openInput(name, output string) (*os.File, int64, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a file; give the file that holds the model", name)
	}
	if sameFile(name, output) {
		return nil, 0, fmt.Errorf("%s is the input, and is never replaced", output)
	}
	file, err := os.Open(name)
	return file, info.Size(), err
}
