// Podium ranks a training's checkpoints by its logs, and hands over the best.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/engine"
)

// version is set by the release build.
var version string

const (
	exitDone        = 0
	exitNothing     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errCheckFailed ends a check whose verdict has been printed.
var errCheckFailed = errors.New("the check failed")

func main() {
	// Nearly all memory is points that live to the end, so collecting often would only cost time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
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
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(rankCommand(c), zipCommand(c), copyCommand(c), averageCommand(c), scalarsCommand(c), checkCommand(c))
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	c.endProgress()

	_, nothing := errors.AsType[*engine.NothingError](err)
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return exitDone
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errCheckFailed):
		return exitNothing
	}
	if c.notef("podium: %v", err); nothing {
		return exitNothing
	}
	return exitUsage
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
