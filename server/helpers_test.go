package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
)

// eventually polls, and gives up only on what looks like a hang.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// write makes a file that is old enough to count as finished.
func write(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	name = filepath.Join(dir, name)
	testkit.Must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	testkit.Must(t, os.WriteFile(name, data, 0o666))
	testkit.Must(t, os.Chtimes(name, time.Time{}, time.Unix(1.7e9, 0)))
}

const logName = "events.out.tfevents.1"

// runOf writes a run with a checkpoint for each loss, from step 1.
func runOf(t *testing.T, dir string, losses ...float64) string {
	t.Helper()
	write(t, dir, logName, synth.NewEvents(1e9).Summary(1, synth.Image("picture", []byte("pixels"))).Curve("val/loss", 1, 1, losses...).Data)
	for i := range losses {
		write(t, dir, fmt.Sprintf("step_%d.pt", i+1), fmt.Append(nil, "weights ", i+1))
	}
	return dir
}

// running is a server on loopback.
type running struct {
	*Server
	t       *testing.T
	address string
}

func serve(t *testing.T, dir string, hosts ...string) running {
	t.Helper()
	folders, err := disk.Folders([]string{dir})
	testkit.Must(t, err)
	return serveFolders(t, Config{Paths: []string{dir}, Folders: folders, Hosts: hosts})
}

func serveFolders(t *testing.T, config Config) running {
	t.Helper()
	config.Engine, config.Machine = engine.Config{Readers: 2}, "node7"
	s, err := New(t.Context(), config)
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- s.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		testkit.Must(t, <-ended)
	})
	return running{s, t, listener.Addr().String()}
}

type response struct {
	status int
	header http.Header
	body   string
	// broken is set if the body ended early.
	broken error
}

// send makes a request with the token. Each header is "Name: value", and an empty value leaves that one out.
func (r running) send(method, target, body string, headers ...string) response {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), method, "http://"+r.address+target, strings.NewReader(body))
	testkit.Must(r.t, err)
	request.Header.Set(tokenHeader, r.guard.token)
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); {
		case name == "Host":
			request.Host = value
		case value == "":
			request.Header.Del(name)
		default:
			request.Header.Set(name, value)
		}
	}
	answer, err := http.DefaultClient.Do(request)
	testkit.Must(r.t, err)
	data, broken := io.ReadAll(answer.Body)
	testkit.Must(r.t, answer.Body.Close())
	return response{answer.StatusCode, answer.Header, string(data), broken}
}

// visitor is one tab of a browser.
type visitor struct {
	running
	id string
}

func (r running) open(id string) visitor {
	r.t.Helper()
	v := visitor{r, id}
	v.screen("start", `{}`)
	return v
}

func (v visitor) try(method, params string) response {
	v.t.Helper()
	return v.send(http.MethodPost, "/?call="+method+"&tab="+v.id, params)
}

func (v visitor) ask(method, params string, into any) {
	v.t.Helper()
	answer := v.try(method, params)
	if answer.status != http.StatusOK {
		v.t.Fatalf("%s: %d %s", method, answer.status, answer.body)
	}
	testkit.Must(v.t, json.Unmarshal([]byte(answer.body), into))
}

func (v visitor) screen(method, params string) (screen *page.Screen) {
	v.t.Helper()
	v.ask(method, params, &screen)
	return screen
}

// await polls a download until it has got far enough.
func (v visitor) await(ticket string, enough func(Transfer) bool) (state Transfer) {
	v.t.Helper()
	eventually(v.t, "the download", func() bool {
		v.ask("transfer", asJSON(ticket), &state)
		return enough(state)
	})
	return state
}

func ended(state Transfer) bool { return state.Ended }

// prepare returns the ticket of a download that waits to be fetched.
func (v visitor) prepare(method string) (ticket string) {
	v.t.Helper()
	v.ask(method, "null", &ticket)
	if state := v.await(ticket, func(state Transfer) bool { return state.Ready || state.Ended }); state.Ended {
		v.t.Fatalf("%s: %s", method, state.Failure)
	}
	return ticket
}

// fetch does what a browser's download does, which has no token.
func (r running) fetch(ticket string, headers ...string) response {
	r.t.Helper()
	return r.send(http.MethodGet, "/?download="+ticket, "", append(headers, tokenHeader+": ")...)
}

func asJSON(value any) string {
	var text bytes.Buffer
	_ = json.NewEncoder(&text).Encode(value)
	return text.String()
}

func ticked(screen *page.Screen) string {
	var paths []string
	for _, row := range screen.Ranking.Ranked.Rows {
		if row.Chosen {
			paths = append(paths, row.Path)
		}
	}
	return strings.Join(paths, " ")
}

func wantTicked(t *testing.T, screen *page.Screen, want string) {
	t.Helper()
	if got := ticked(screen); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
