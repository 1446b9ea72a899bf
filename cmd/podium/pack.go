package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
)

// outputFlags are the flags of the commands that write files.
type outputFlags struct {
	*queryFlags
	output        string
	force, sha256 bool
}

func addOutputFlags(cmd *cobra.Command, usage string) *outputFlags {
	f := &outputFlags{}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", usage)
	require(cmd, "output")
	f.queryFlags = addQueryFlags(cmd)
	return f
}

func (f *outputFlags) addForce(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.force, "force", false, "replace the output file if it exists")
}

func (f *outputFlags) addSHA256(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.sha256, "sha256", false, "add a SHA256SUMS file")
}

// toStdout as the output stands for standard output.
const toStdout = "-"

// mayWrite refuses to replace a file without --force, and one of the inputs even with it. Podium's own output is no input.
func (f *outputFlags) mayWrite(result *engine.Result) error {
	existing, err := os.Lstat(f.output)
	switch {
	case f.output == toStdout:
		return errors.New("only zip can write to standard output")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !existing.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; give the name of a file to write", f.output)
	case !f.force:
		return fmt.Errorf("%s exists; use --force to replace it", f.output)
	case result == nil || disk.IsHandover(f.output):
		return nil
	case disk.IsAmong(f.paths, f.output) || result.Workspace().Holds(func(info fs.FileInfo) bool { return os.SameFile(info, existing) }):
		return fmt.Errorf("%s is one of the run's own files, and is never replaced", f.output)
	}
	return nil
}

// writeFile checks again just before the rename, since the file may have appeared in the meantime.
func (f *outputFlags) writeFile(result *engine.Result, fill func(*os.File) error) error {
	if err := f.mayWrite(result); err != nil {
		return err
	}
	return disk.WriteFile(f.output, func(file *os.File) error { return cmp.Or(fill(file), f.mayWrite(nil)) })
}

// ontoItself reports whether the output is a folder that was given, or one where a file's copy would be that file.
func (f *outputFlags) ontoItself(result *engine.Result, bundle *archive.Bundle) bool {
	for _, file := range bundle.Manifest.Files() {
		if from, ok := disk.Path(result.Workspace(), file.Path); ok && sameFile(filepath.Dir(from), filepath.Dir(filepath.Join(f.output, file.StoredName()))) {
			return true
		}
	}
	return slices.ContainsFunc(f.paths, func(given string) bool { return sameFile(given, f.output) })
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// handOver ranks, runs write, and prints the ranking and what write says that it did.
func (f *outputFlags) handOver(cmd *cobra.Command, c *console, paths []string, write func(*engine.Result, *archive.Bundle) (string, error)) error {
	_, result, err := f.rank(cmd, c, paths)
	if err != nil {
		return err
	}
	bundle, err := archive.NewBundle(cmd.Context(), result)
	if err != nil {
		if result.Unreadable {
			err = problemOf(result)
		}
		err = c.report(err)
		c.notes(result.AllNotes())
		return err
	}
	if f.sha256 {
		bundle.SHA256 = sha256.New
	}
	done, err := write(result, bundle)
	if err != nil {
		return err
	}
	if f.output == toStdout {
		c.out = c.err
	}
	err = c.show(result, bundle.Manifest, f.json)
	c.notes(bundle.Remarks)
	c.notef("%s", done)
	return err
}

func zipCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "zip [PATH...] -o FILE",
		Short: "Pack the best checkpoints, with a manifest and a report",
		Example: `  podium zip runs/exp1 -o best.zip
  podium zip runs/exp1 -o best.zip --top 1 --weights-only --sha256
  podium zip --manifest manifest.json /scratch/exp1 -o best.zip`,
	}
	flags := addOutputFlags(cmd, "the zip `FILE` to write, or - for standard output")
	flags.addSHA256(cmd)
	flags.addForce(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case flags.output != toStdout:
			return flags.mayWrite(nil)
		case isTerminal(c.out):
			return errors.New("a zip is not for a terminal; send standard output to a file or a pipe")
		case flags.json:
			return errors.New("--json and -o - cannot share standard output; the zip holds the manifest")
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return flags.handOver(cmd, c, paths, func(result *engine.Result, bundle *archive.Bundle) (string, error) {
			if flags.output == toStdout {
				return fmt.Sprintf("Wrote %s.", bundle.Contents()), bundle.StreamZip(cmd.Context(), c.out)
			}
			err := flags.writeFile(result, func(file *os.File) error { return bundle.WriteZip(cmd.Context(), file) })
			return fmt.Sprintf("Wrote %s: %s.", flags.output, bundle.Contents()), err
		})
	}
	return cmd
}

func copyCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "copy [PATH...] -o DIR",
		Short:   "Copy the best checkpoints into a folder, with a manifest and a report",
		Example: `  podium copy runs/exp1 -o best --top 5`,
	}
	flags := addOutputFlags(cmd, "the `DIR` to copy into")
	flags.addSHA256(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return flags.handOver(cmd, c, paths, func(result *engine.Result, bundle *archive.Bundle) (string, error) {
			if flags.output == toStdout {
				return "", flags.mayWrite(nil)
			}
			if flags.ontoItself(result, bundle) {
				return "", fmt.Errorf("%s is where the checkpoints are; choose another folder", flags.output)
			}
			if err := os.MkdirAll(flags.output, 0o777); err != nil {
				return "", err
			}
			folder, err := disk.Open(flags.output)
			if err != nil {
				return "", err
			}
			skipped, err := bundle.Copy(cmd.Context(), folder)
			return bundle.Copied(flags.output, skipped), errors.Join(err, folder.Close())
		})
	}
	return cmd
}
