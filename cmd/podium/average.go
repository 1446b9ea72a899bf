package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"

	"github.com/podium-ml/podium/engine"
	"github.com/spf13/cobra"
)

func averageCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "average PATH... -o FILE",
		Short:   "Write the element-wise mean of the best .safetensors checkpoints",
		Example: `  podium average runs/exp1 -o mean.safetensors --top 5`,
		Args:    needsPath,
	}
	flags := addOutputFlags(cmd, "the .safetensors `FILE` to write")
	flags.addForce(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error { return flags.mayWrite(nil) }
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return flags.handOver(cmd, c, paths, func(result *engine.Result, _ *engine.Bundle) (string, error) {
			err := flags.writeFile(result, func(file *os.File) error {
				out := bufio.NewWriterSize(file, 64<<10)
				notes, err := result.Average(cmd.Context(), out)
				result.Notes = append(result.Notes, notes...)
				return cmp.Or(err, out.Flush())
			})
			return fmt.Sprintf("Wrote %s.", flags.output), err
		})
	}
	return cmd
}
