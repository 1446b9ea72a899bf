package page

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/engine"
)

// Endpoint answers the calls of one browser tab from its session. It is safe for concurrent use.
type Endpoint struct {
	lock    sync.Mutex
	session *Session

	// busy counts the calls whose progress is shown.
	busy atomic.Int32
	// jobs is all that the user's Cancel stops, and chores the work that nobody is waiting for.
	jobs, chores scope
}

// NewEndpoint takes over a session.
func NewEndpoint(session *Session) *Endpoint { return &Endpoint{session: session} }

// Request is one call of a method.
type Request struct {
	Method string
	// Params is JSON.
	Params []byte
	// Browser is nil where the engine runs beside the files, and not in the browser.
	Browser Browser
}

// Browser gives what came with a call that JSON cannot carry.
type Browser interface {
	// Dropped returns the call's i-th folder, which the view knows by an ID.
	Dropped(i, id int) fs.FS
	// Destination returns the folder that the user chose to save into.
	Destination() (folder archive.Destination, name string)
}

// Answer is what a method returns: a value for JSON, and at most one of the rest.
type Answer struct {
	Value any
	// Handles come with a Screen. They are those that Reconnect would open.
	Handles  []Handle
	Buffer   []byte
	Media    []Medium
	Download *Download
}

// Progress says how much of the job in hand is done. Total is 0 while it is unknown.
type Progress struct {
	Job   string `json:"job"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// Medium is a picture, a sound or a text.
type Medium struct {
	Type string
	Data []byte
}

// ErrNoSuchMethod is also the answer to a method that needs the Browser, in a call without one.
var ErrNoSuchMethod = errors.New("there is no such method")

// errNothingOpen answers a call about a ranking that was closed while the call waited.
var errNothingOpen = errors.New("nothing is open")

// Call runs a method. After the user's Cancel, the error is context.Canceled.
func (e *Endpoint) Call(request Request) (Answer, error) {
	method, known := Methods[request.Method]
	if !known || method.browserOnly && request.Browser == nil {
		return Answer{}, ErrNoSuchMethod
	}
	if method.long {
		defer e.beginJob()()
	}
	// A Cancel also ends the calls that are waiting for the lock.
	ctx := e.jobs.context()
	if !method.lockless {
		e.lock.Lock()
		defer e.lock.Unlock()
	}
	if method.ranked && e.session.Result == nil {
		return Answer{}, errNothingOpen
	}
	return method.run(call{e.session, ctx, e, request.Browser}, request.Params)
}

// beginJob marks the start of work that shows progress, which goes ahead of chores.
func (e *Endpoint) beginJob() (end func()) {
	e.chores.cancel()
	e.busy.Add(1)
	return func() { e.busy.Add(-1) }
}

// Busy reports whether the user is waiting for something, and is shown its progress.
func (e *Endpoint) Busy() bool { return e.busy.Load() > 0 }

// Cancel stops the calls and downloads that are under way.
func (e *Endpoint) Cancel() { e.jobs.cancel() }

// Chore returns the context for work that nobody is waiting for. It ends with the next chore, or when the endpoint gets busy.
func (e *Endpoint) Chore() context.Context {
	e.chores.cancel()
	return e.chores.context()
}

// Use lends the session out between calls.
func (e *Endpoint) Use(work func(*Session)) {
	e.lock.Lock()
	defer e.lock.Unlock()
	work(e.session)
}

// unlocked runs slow work that does not touch the session, and lets other calls through meanwhile.
func (e *Endpoint) unlocked(work func() error) error {
	e.lock.Unlock()
	defer e.lock.Lock()
	return work()
}

// scope is a context that starts afresh after each cancel.
type scope struct {
	lock sync.Mutex
	ctx  context.Context //nolint:containedctx // It outlives single calls by design.
	stop context.CancelFunc
}

func (s *scope) context() context.Context {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.ctx == nil || s.ctx.Err() != nil {
		s.ctx, s.stop = context.WithCancel(context.Background())
	}
	return s.ctx
}

func (s *scope) cancel() {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.stop != nil {
		s.stop()
	}
}

// Explain words the failure of a call or a download, with the way out that this kind of session has. A Cancel gives "".
func (e *Endpoint) Explain(err error) string {
	if errors.Is(err, context.Canceled) {
		return ""
	}
	text := Explain(err)
	if _, changed := errors.AsType[*engine.ChangedError](err); changed {
		e.Use(func(s *Session) {
			text = strings.TrimSuffix(text, ".") + ", so nothing was handed over. " + s.howToReadAgain()
		})
	}
	return text
}

func (s *Session) howToReadAgain() string {
	switch {
	case s.Settings.Live:
		return "The ranking follows the folder: look at it again, and then try once more."
	case s.served():
		return "Switch Follow on to rank what is new."
	}
	return "Choose or drop the folder again."
}
