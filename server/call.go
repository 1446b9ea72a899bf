package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/podium-ml/podium/page"
)

// ownMethods are about the line itself. They take no tab's lock, so they answer while a long call is under way.
var ownMethods = map[string]func(s *Server, tabID, ticket string) (page.Answer, error){
	"progress": func(s *Server, tabID, _ string) (page.Answer, error) {
		if t := s.tabs.find(tabID); t != nil {
			return page.Answer{Value: t.progress.take()}, nil
		}
		return page.Answer{Value: s.logs.progress.take()}, nil
	},
	"transfer": func(s *Server, _, ticket string) (page.Answer, error) {
		state, err := s.transfers.state(ticket)
		return page.Answer{Value: state}, err
	},
	"piece": func(s *Server, _, ticket string) (page.Answer, error) { return s.transfers.piece(ticket) },
	"leave": func(s *Server, tabID, _ string) (page.Answer, error) {
		s.tabs.remove(tabID)
		return page.Answer{}, nil
	},
}

func (s *Server) call(w http.ResponseWriter, r *http.Request, method, tabID string) error {
	if err := cmp.Or(s.guard.checkOrigin(r), s.guard.checkToken(r)); err != nil {
		return err
	}
	if r.Method != http.MethodPost {
		return errWrongMethod
	}
	select {
	case s.calls <- struct{}{}:
		defer func() { <-s.calls }()
	default:
		return errTooMany
	}
	params, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	} else if err != nil {
		return err
	}
	if err := takeTime(w); err != nil {
		return err
	}
	answer, err := s.answer(r.Context(), tabID, page.Request{Method: method, Params: params})
	if err != nil {
		return err
	}
	return writeAnswer(w, answer)
}

func (s *Server) answer(ctx context.Context, tabID string, request page.Request) (answer page.Answer, err error) {
	if own := ownMethods[request.Method]; own != nil {
		var ticket string
		_ = json.Unmarshal(request.Params, &ticket) // Anything else is as good as no ticket.
		return own(s, tabID, ticket)
	}
	t := s.tabs.find(tabID)
	switch {
	case t == nil && request.Method == "start":
		return s.start(ctx, tabID, request)
	case t == nil:
		return answer, errTabGone
	}
	if answer, err = t.call(request); err == nil && answer.Download != nil {
		answer.Value, err = s.transfers.start(t, answer.Download)
	}
	return answer, err
}

// start opens a tab only once its first screen is there, on which all other methods rely.
func (s *Server) start(ctx context.Context, tabID string, request page.Request) (answer page.Answer, err error) {
	workspace, progress, err := s.logs.open(ctx)
	if err != nil {
		return answer, failure(page.Explain(err))
	}
	t := &tab{Endpoint: page.NewEndpoint(page.NewServedSession(workspace, s.paths)), progress: progress}
	if answer, err = t.call(request); err == nil {
		s.tabs.add(tabID, t)
	}
	return answer, err
}

func (t *tab) call(request page.Request) (page.Answer, error) {
	answer, err := t.Call(request)
	switch {
	case errors.Is(err, page.ErrNoSuchMethod):
		return answer, errNotFound
	case err != nil:
		return answer, failure(t.Explain(err))
	}
	return answer, nil
}
