// Podium ranks a training's checkpoints by its logs, and hands over the best.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/garbage"
)

// version is set by the release build.
var version string

const (
	exitDone        = 0
	exitNothing     = 1
	exitUsage       = 2
	exitGuess       = 3
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// errCheckFailed ends a check whose verdict has been printed.
var errCheckFailed = errors.New("the check failed")

// errGuess ends a command that will not act on a guess, once it has said so.
var errGuess = errors.New("the ranking is a guess")

// reportedError has been printed already, ahead of the details.
type reportedError struct{ error }

func (e reportedError) Unwrap() error { return e.error }

func main() {
	// Nearly all memory is points that live to the end, so collecting often would only cost time.
	if os.Getenv("GOGC") == "" {
		garbage.Pace(200, 24<<20)
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Asking for this one would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := newConsole(stdout, stderr)
	root := &cobra.Command{
		Use:   "podium",
		Short: "Rank a training's checkpoints by its logs, and hand over the best",
		Example: `  podium rank runs/exp1
  podium zip runs/exp1 -o best.zip
  podium rank logs weights --metric val/acc --top 5`,
		Version:                    currentVersion(),
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args:                       unknownCommand,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.AddCommand(rankCommand(c), zipCommand(c), copyCommand(c), averageCommand(c), convertCommand(c), scalarsCommand(c), checkCommand(c),
		bestCommand(c), runsCommand(c), tagsCommand(c), pruneCommand(c), serveCommand(c))
	for _, cmd := range root.Commands() {
		refuseRepeats(cmd)
	}
	root.SetFlagErrorFunc(explainFlag)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	c.endProgress()

	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errCheckFailed):
		return exitNothing
	case errors.Is(err, errGuess):
		return exitGuess
	case !errors.As(err, new(reportedError)):
		err = c.report(err)
	}
	if errors.As(err, new(*engine.NothingError)) {
		return exitNothing
	}
	return exitUsage
}

// unknownCommand refuses any word that is left over for the root command.
func unknownCommand(root *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	if near := root.SuggestionsFor(words[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %s?", words[0], strings.Join(near, " or "))
	}
	return fmt.Errorf(`there is no command %q; "podium --help" lists them`, words[0])
}

// explainFlag words a flag that could not be parsed. Those of a mistyped command are not the first thing that is wrong.
func explainFlag(cmd *cobra.Command, err error) error {
	if !cmd.HasParent() {
		return cmp.Or(unknownCommand(cmd, cmd.Flags().Args()), err)
	}
	if repeated, ok := errors.AsType[*repeatedError](err); ok {
		return repeated
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		kind := cmp.Or(map[string]string{"bool": "true or false", "float64": "a number"}[flag.Value.Type()], "a whole number")
		return fmt.Errorf("--%s takes %s, not %q", flag.Name, kind, invalid.GetValue())
	}
	return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
