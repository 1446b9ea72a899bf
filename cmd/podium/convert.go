package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/average"
	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

func convertCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert CHECKPOINT -o FILE",
		Short: "Write the model of a checkpoint's file, folder or shards as .safetensors",
		Example: `  podium convert runs/exp1/best.pt -o model.safetensors
  podium convert runs/exp1/checkpoint-500 -o model.safetensors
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
		in := &modelInput{output: flags.output}
		defer in.close()
		shards, key, err := in.find(names, options.Model)
		if err != nil {
			return hintModel(err)
		}
		options.Model = key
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

// modelInput opens the files that convert reads.
type modelInput struct {
	output string
	opened []*os.File
}

// find returns the file or the shards of a model, and what is left of the key for naming a model within them.
func (in *modelInput) find(names []string, key string) (shards []mean.File, innerKey string, err error) {
	if info, err := os.Stat(names[0]); err == nil && info.IsDir() && len(names) == 1 {
		return in.findInFolder(filepath.ToSlash(filepath.Clean(names[0])), key)
	}
	if shards, err = in.open(names); err != nil {
		return nil, "", err
	}
	if err := average.CheckShards(shards); err != nil {
		return nil, "", fmt.Errorf("%w; give all of them, or their folder", err)
	}
	return shards, key, nil
}

func (in *modelInput) findInFolder(folder, key string) (shards []mean.File, innerKey string, err error) {
	var names []string
	if err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && selector.HoldsWeights(entry.Name()) && average.MayHoldModel(name) {
			names = append(names, path.Join(folder, name))
		}
		return err
	}); err != nil {
		return nil, "", err
	}
	files, err := in.open(names)
	if err != nil {
		return nil, "", err
	}
	return average.ModelFiles(folder, files, key)
}

// open takes only regular files, and never the output.
func (in *modelInput) open(names []string) ([]mean.File, error) {
	var files []mean.File
	for _, name := range names {
		info, err := os.Stat(name)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a file; give one checkpoint's file, its shards or its folder", name)
		case sameFile(name, in.output):
			return nil, fmt.Errorf("%s is an input, and is never replaced", in.output)
		}
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		in.opened, files = append(in.opened, file), append(files, mean.File{Name: name, Data: io.NewSectionReader(file, 0, info.Size())})
	}
	return files, nil
}

func (in *modelInput) close() {
	for _, file := range in.opened {
		_ = file.Close() // It was only read.
	}
}
