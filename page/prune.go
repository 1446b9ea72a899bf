package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/cliflags"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/prune"
)

// Pruning says what podium prune would free. The page itself deletes nothing.
type Pruning struct {
	Text string `json:"text"`
	// Command is "" where there is nothing to delete. Advice says how to run it.
	Command string `json:"command"`
	Advice  string `json:"advice"`
}

// PlanPruning works out what could be deleted beside the ticked checkpoints. It looks at every file, so it waits to be asked.
func (s *Session) PlanPruning(ctx context.Context) error {
	if !s.Workspace.Connected() {
		return engine.ErrDisconnected
	}
	plan, err := prune.New(ctx, s.Result, prune.Options{})
	switch refusal, refused := errors.AsType[*prune.Refusal](err); {
	case refused:
		s.pruning = &Pruning{Text: refusal.Reason}
	case err != nil:
		return err
	case len(plan.Delete) == 0:
		s.pruning = &Pruning{Text: "No checkpoint can go: the ticked, the newest and the unscored all stay."}
	default:
		paths, where := s.prunePaths()
		s.pruning = &Pruning{
			Text:    fmt.Sprintf("Deleting %s would free %s, and keep %d.", human.Count(len(plan.Delete), "checkpoint"), human.Bytes(plan.Bytes), len(plan.Keep)),
			Command: s.pruneCommand(paths),
			Advice:  where + " It lists what would go, which is less if links lead to some; add --delete to delete.",
		}
		if s.chosenByHand() {
			s.pruning.Advice = "Download the manifest first, since it holds your ticks. " + s.pruning.Advice
		}
	}
	return nil
}

// prunePaths returns the command's paths, and says where to run it. A page is never told where a folder lies.
func (s *Session) prunePaths() (paths []string, where string) {
	if s.served() {
		return s.servedPaths, "Run it on the server."
	}
	sources, count := slices.DeleteFunc(slices.Clone(s.sources), func(source engine.Source) bool { return source.Carried }), map[string]int{}
	for _, source := range sources {
		count[source.OnDisk]++
	}
	where = "Run it in the folder above what you dropped."
	for i, source := range sources {
		parent := "."
		if count[source.OnDisk] > 1 {
			parent, where = fmt.Sprint("PARENT", i+1), "Some of what you dropped has the same name, so put the folder above each in place of its PARENT."
		}
		paths = append(paths, parent+"/"+source.OnDisk)
	}
	return paths, where
}

// pruneCommand asks the command-line tool the question that the page has answered.
func (s *Session) pruneCommand(paths []string) string {
	words := append(human.Command{"podium", "prune"}, paths...)
	if s.chosenByHand() {
		return append(words, "--manifest", manifest.Name).String()
	}
	return append(words, cliflags.Question(s.Result)...).String()
}
