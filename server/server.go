// Package server serves the page from the machine where the runs are, and answers its calls with the native engine.
//
// The view asks for everything at its own address, and says what it wants in the query. So it works under any
// prefix that a proxy gives it, whether or not the proxy takes that off:
//
//	GET                          the view, which holds no data
//	POST ?call=METHOD&tab=ID     a row of page.Methods, or one of ownMethods; it needs the token
//	GET  ?download=TICKET        a file that such a call has prepared, once
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/podium-ml/podium/engine"
)

// Config says what to serve, and to whom.
type Config struct {
	// Paths are what Folders were made from, as a command on this machine would take them.
	Paths   []string
	Folders []engine.Folder
	// Pattern reads printed logs, until a tab sets its own.
	Pattern string
	Engine  engine.Config
	// Machine is this machine's name. Over plain HTTP, a browser may know the server by that, by localhost,
	// by an IP address, or by one of Hosts.
	Machine string
	Hosts   []string
}

// Server serves one set of folders to any number of tabs. It never writes to disk.
type Server struct {
	guard     guard
	paths     []string
	logs      *logs
	tabs      *tabs
	transfers *transfers
	// calls holds a place for each call that is under way.
	calls chan struct{}
}

// New makes a server with a token of its own. It reads no logs before Serve.
func New(ctx context.Context, config Config) (*Server, error) {
	logs, err := newLogs(ctx, config.Engine, config.Folders, config.Pattern)
	if err != nil {
		return nil, err
	}
	return &Server{
		guard: guard{token: rand.Text(), machine: config.Machine, hosts: config.Hosts},
		logs:  logs, paths: config.Paths,
		tabs: &tabs{byID: map[string]*tab{}}, transfers: &transfers{byTicket: map[string]*transfer{}},
		calls: make(chan struct{}, maxCalls),
	}, nil
}

// URL returns the address to open. The token is in its fragment, which browsers send to no proxy and put in no referrer.
func (s *Server) URL(hostAndPort string) string {
	return "http://" + hostAndPort + "/#token=" + s.guard.token
}

// Serve reads the folders, and meanwhile starts to answer. It returns nil once ctx ends, or why it cannot go on.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: s, ConnState: new(connections).track,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: maxHeader,
	}
	failed := make(chan error, 2)
	go func() { failed <- web.Serve(listener) }()
	go func() {
		if err := s.logs.load(ctx); err != nil && ctx.Err() == nil {
			failed <- err
		}
	}()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
		return web.Close()
	}
}

// ownHeader tells the view that an answer is the server's, and not that of a proxy which has lost it.
// Its value says whether the way between them can carry a download in one answer.
const ownHeader = "X-Podium"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set(ownHeader, "streaming")
	// Jupyter's proxy holds each answer whole in memory, and takes no large one.
	if r.Header.Get("X-ProxyContextPath") != "" {
		header.Set(ownHeader, "buffered")
	}
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Content-Security-Policy", "default-src 'none'")
	if err := s.route(w, r); err != nil {
		refuse(w, err)
	}
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) error {
	if err := s.guard.checkHost(r); err != nil {
		return err
	}
	switch query := r.URL.Query(); {
	case query.Has("call"):
		return s.call(w, r, query.Get("call"), query.Get("tab"))
	case query.Has("download"):
		return s.download(w, r, query.Get("download"))
	}
	return serveView(w, r)
}
