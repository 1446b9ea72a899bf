// Package page holds the state of the web page and decides all that it shows.
// It is plain Go, so that it is tested without a browser; wasm and server carry the calls of Methods to an Endpoint.
package page

import (
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/golden"
	"github.com/podium-ml/podium/internal/human"
	"github.com/podium-ml/podium/selector"
)

// Session is one tab's workspace and settings. It is not safe for concurrent use.
type Session struct {
	Settings  Settings
	Workspace *engine.Workspace
	Result    *engine.Result
	// Library, if set, keeps the workspace for a reload.
	Library *Library

	config engine.Config
	// servedPaths are those that a server was started on. A session in the browser has none.
	servedPaths []string
	pace        pace
	// followFault says why the last look at followed sources failed, or is "".
	followFault string
	// sources caches the workspace's, which take long to describe.
	sources []engine.Source
	// handles are those of the sources, by ID, where the browser gives any.
	handles map[int]Handle
	// example says that the workspace is the made-up one.
	example      bool
	kept         kept
	storageFault error
	// notice is said until the user next adds a source or follows.
	notice string
	// asked is the query that Result answers, as JSON.
	asked   string
	check   check
	verdict *golden.Verdict
	// pruning is about Result, and nil until it is asked for.
	pruning *Pruning
	// cleared is the choice that the last new question replaced.
	cleared handChoice
	// undo is that of the last manifest that was dropped, or nil.
	undo *manifestUndo
	// windows holds the first row in view of each table.
	windows map[string]int
	// revision changes whenever charts may look different.
	revision int
	// metrics caches the tags of the workspace, the best judges first.
	metrics []*selector.Source
	seen    viewCache
}

// NewSession starts an empty session.
func NewSession(config engine.Config) *Session {
	return &Session{Settings: defaultSettings(), Workspace: engine.New(config), config: config, windows: map[string]int{}}
}

func (s *Session) dataChanged() {
	s.asked, s.sources = "", s.Workspace.Sources()
	s.metrics = selector.Metrics(s.Workspace.Catalog().Trainings)
	s.revision++
	s.runCheck()
}

// Empty reports whether nothing has been added.
func (s *Session) Empty() bool { return len(s.sources) == 0 }

func (s *Session) summary() string {
	_, points := s.Workspace.Counts()
	checkpoints := 0
	for _, e := range s.Result.All() {
		if e.Checkpoint != nil {
			checkpoints++
		}
	}
	return strings.Join([]string{
		human.Count(len(s.Workspace.Catalog().Trainings), "run"), human.Count(checkpoints, "checkpoint"), human.Count(points, "point"),
	}, " · ")
}

func (s *Session) runCheck() {
	if s.verdict = nil; s.check.name == "" || s.Empty() {
		return
	}
	logs := golden.Gather(s.Workspace.EachLog)
	points, note, err := logs.Scalars(golden.LogChoice{Merge: s.check.merge})
	if err != nil {
		s.verdict = &golden.Verdict{Problem: Explain(err)}
		return
	}
	s.verdict, s.check.note = new(golden.Check(s.check.file, points, golden.Options{})), note
	s.check.canMerge = len(logs) > 1
}

func (s *Session) served() bool { return len(s.servedPaths) > 0 }
