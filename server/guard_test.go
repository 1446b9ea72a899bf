package server

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/page"
	"github.com/podium-ml/podium/series"
)

func TestEveryCallNeedsTheToken(t *testing.T) {
	s := serve(t, runOf(t, t.TempDir(), 2, 1))
	s.open("a")
	other, token := serve(t, t.TempDir()).guard.token, s.guard.token
	for _, method := range slices.AppendSeq(slices.Collect(maps.Keys(page.Methods)), maps.Keys(ownMethods)) {
		for _, wrong := range []string{"", other, token[1:], token + "A"} {
			got := s.send(http.MethodPost, "/?call="+method+"&tab=a&token="+token, "null", tokenHeader+": "+wrong, "Cookie: token="+token)
			if got.status != http.StatusUnauthorized {
				t.Errorf("%s with the token %q: %d", method, wrong, got.status)
			}
		}
	}
}

func TestTheViewHoldsNoDataAndSetsNoCookie(t *testing.T) {
	dir := runOf(t, filepath.Join(t.TempDir(), "unpublished"), 2, 1)
	s := serve(t, dir)
	got := s.send(http.MethodGet, "/", "")
	if got.status != http.StatusOK || strings.Contains(got.body, "unpublished") || strings.Contains(fmt.Sprint(got), s.guard.token) || got.header.Get("Set-Cookie") != "" {
		t.Errorf("got %d with %v", got.status, got.header)
	}
	if address, _, _ := strings.Cut(s.URL(s.address), "#"); strings.Contains(address, s.guard.token) {
		t.Errorf("the token in %s would be sent to proxies", address)
	}
}

func TestOnlyItsOwnPageMayCall(t *testing.T) {
	s := serve(t, runOf(t, t.TempDir(), 2, 1), "hub.lab")
	const allowed, refused = http.StatusOK, http.StatusForbidden
	const same, cross = "Sec-Fetch-Site: same-origin", "Sec-Fetch-Site: cross-site"
	for _, c := range []struct {
		name    string
		want    int
		headers []string
	}{
		{"a program", allowed, nil},
		{"its page", allowed, []string{"Origin: http://" + s.address, same}},
		{"a tunnel on another port", allowed, []string{"Host: localhost:9000", "Origin: http://localhost:9000", same}},
		{"a tunnel by IPv6", allowed, []string{"Host: [::1]:9000", "Origin: http://[::1]:9000", same}},
		{"the machine's name", allowed, []string{"Host: NODE7:7634", "Origin: http://NODE7:7634"}},
		{"Jupyter under HTTPS", allowed, []string{"Host: hub.example", "Origin: https://hub.example", same}},
		{"Jupyter at an IP address", allowed, []string{"Host: 192.0.2.1:8888", "Origin: http://192.0.2.1:8888"}},
		{"Jupyter under an allowed name", allowed, []string{"Host: hub.lab:8888", "Origin: http://hub.lab:8888"}},
		{"a local proxy that replaces the Host", allowed, []string{"Origin: http://localhost:8888", same}},
		{"an HTTPS proxy that replaces the Host", allowed, []string{"Origin: https://code.example", same}},
		{"an allowed proxy that replaces the Host", allowed, []string{"Origin: http://hub.lab"}},
		{"a proxy that names the first Host", allowed, []string{"Origin: http://192.0.2.1", "X-Forwarded-Host: 192.0.2.1"}},

		{"another site", refused, []string{"Origin: https://evil.example", cross}},
		{"another site in an old browser", refused, []string{"Origin: https://evil.example"}},
		{"another port", refused, []string{"Origin: http://127.0.0.1:1", "Sec-Fetch-Site: same-site"}},
		{"another port in an old browser", refused, []string{"Origin: http://127.0.0.1:1"}},
		{"a sandboxed frame", refused, []string{"Origin: null"}},
		{"another site that sends no Origin", refused, []string{cross}},
		{"rebinding", refused, []string{"Host: evil.example:7634", "Origin: http://evil.example:7634"}},
		{"rebinding that claims a proxy", refused, []string{"Host: evil.example", "X-Forwarded-Host: localhost", "X-Forwarded-Proto: https"}},
		{"rebinding under a name like localhost", refused, []string{"Host: localhost.evil.example"}},
		{"rebinding under a name like the machine's", refused, []string{"Host: node7.evil.example"}},
		{"rebinding through a proxy", refused, []string{"Origin: http://evil.example", "X-Forwarded-Host: evil.example"}},
	} {
		got := s.send(http.MethodPost, "/?call=start&tab=a", "{}", c.headers...)
		if got.status != c.want || got.header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s: %d %.100s", c.name, got.status, got.body)
		}
	}
	if got := s.send(http.MethodGet, "/", "", "Host: hub.example"); got.status != http.StatusForbidden || !strings.Contains(got.body, "--allow-host") {
		t.Errorf("the view under an unknown name: %d %.100s", got.status, got.body)
	}
	if got := s.send(http.MethodGet, "/", "", "Host: hub.example", cross); got.status != http.StatusOK {
		t.Errorf("the view in a frame, under HTTPS: %d", got.status)
	}
}

func TestATicketIsGoodOnceAndNotFromAnotherSite(t *testing.T) {
	a := serve(t, runOf(t, t.TempDir(), 2, 1)).open("a")
	ticket := a.prepare("zip")
	for _, step := range []struct {
		got  response
		want int
	}{
		{a.fetch(""), http.StatusNotFound},
		{a.fetch(a.guard.token), http.StatusNotFound},
		{a.fetch(ticket, "Sec-Fetch-Site: cross-site"), http.StatusForbidden},
		{a.fetch(ticket, "Host: evil.example"), http.StatusForbidden},
		{a.fetch(ticket), http.StatusOK},
		{a.fetch(ticket), http.StatusNotFound},
	} {
		if step.got.status != step.want {
			t.Errorf("got %d, want %d", step.got.status, step.want)
		}
	}
}

// stateOf describes every file below a folder.
func stateOf(t *testing.T, dir string) (state []string) {
	t.Helper()
	testkit.Must(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		state = append(state, fmt.Sprint(name, info.Size(), info.ModTime(), info.Mode()))
		return err
	}))
	return state
}

func TestItOnlyReads(t *testing.T) {
	dir := runOf(t, t.TempDir(), 5, 1, 2, 3, 4, 6)
	before, a := stateOf(t, dir), serve(t, dir).open("a")
	if pruning := a.screen("prune", "null").Ranking.Pruning; !strings.Contains(pruning.Command, dir) || !strings.Contains(pruning.Advice, "on the server") {
		t.Errorf("got %v", pruning)
	}
	a.fetch(a.prepare("zip"))
	for method := range page.Methods {
		a.try(method, "null")
	}
	for _, method := range []string{"add", "remove", "close", "copy", "open", "recent", "forget", "undelete", "delete"} {
		if got := a.try(method, "null"); got.status != http.StatusNotFound {
			t.Errorf("%s: %d", method, got.status)
		}
	}
	for _, verb := range []string{http.MethodPut, http.MethodDelete, http.MethodPatch, http.MethodOptions} {
		for _, target := range []string{"/", "/step_1.pt", "/?call=update&tab=a"} {
			if got := a.send(verb, target, "{}"); got.status < http.StatusBadRequest {
				t.Errorf("%s %s: %d", verb, target, got.status)
			}
		}
	}
	if after := stateOf(t, dir); !slices.Equal(before, after) {
		t.Errorf("%v became %v", before, after)
	}
}

func TestItServesNoFileThatNothingRefersTo(t *testing.T) {
	const secret = "not for the page"
	top := t.TempDir()
	dir := runOf(t, filepath.Join(top, "run"), 2, 1)
	for _, name := range []string{"outside.png", "home/id_rsa", "run/.env", "run/passport.png", "run/notes/todo.md"} {
		write(t, top, name, []byte(secret))
	}
	testkit.Must(t, os.Symlink(filepath.Join(top, "outside.png"), filepath.Join(dir, "linked.png")))
	testkit.Must(t, os.Symlink(filepath.Join(top, "home"), filepath.Join(dir, "home")))
	a := serve(t, dir).open("a")
	frame := new(page.Frame)
	a.ask("frame", `{"tag": "picture", "kind": "image"}`, frame)
	if got := a.try("sample", asJSON(frame.Stills[0].Samples[0])); !strings.Contains(got.body, "pixels") {
		t.Fatalf("a picture that Media shows: %d %s", got.status, got.body)
	}

	var answers []response
	for _, name := range []string{".env", "passport.png", "notes/todo.md", "linked.png", "home/id_rsa", "../outside.png", filepath.Join(top, "outside.png")} {
		direct, sample := a.send(http.MethodGet, "/"+name, ""), a.try("sample", asJSON(series.FileSample{Path: name}))
		if direct.status != http.StatusNotFound || sample.status == http.StatusOK {
			t.Errorf("%s: %d by its path, and %d as a sample", name, direct.status, sample.status)
		}
		a.try("toggle", asJSON(page.Toggled{Kind: "pick", ID: "/1/" + name}))
		a.try("update", fmt.Sprintf(`{"picks": {"/1/%s": true}}`, name))
		answers = append(answers, direct, sample, a.fetch(a.prepare("zip")))

		// A manifest can choose among checkpoints, but add no file to one.
		b := a.open("b")
		listing := strings.Replace(b.fetch(b.prepare("manifest")).body, `"files": [`, fmt.Sprintf(`"files": [{"path": %q, "size": %d},`, name, len(secret)), 1)
		b.try("document", asJSON(page.Document{Name: "manifest.json", Text: listing}))
		if b.try("zip", "null").status == http.StatusOK {
			answers = append(answers, b.fetch(b.prepare("zip")))
		}
		b.try("cancel", "null")
	}
	for _, answer := range answers {
		if strings.Contains(answer.body, secret) {
			t.Errorf("served with %v", answer.header)
		}
	}
}

func TestRequestsAreBoundedInSize(t *testing.T) {
	a := serve(t, runOf(t, t.TempDir(), 2, 1)).open("a")
	if got := a.try("pattern", asJSON(strings.Repeat("x", maxBody))); got.status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large body: %d", got.status)
	}
	if got := a.send(http.MethodGet, "/", "", "Cookie: "+strings.Repeat("x", 2*maxHeader)); got.status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a large header: %d", got.status)
	}
	if got := a.try("chart", `{"tag": "val/loss", "width": 2000000000, "height": 2000000000}`); got.status != http.StatusOK || len(got.body) > 1<<20 {
		t.Errorf("a large chart: %d, of %d bytes", got.status, len(got.body))
	}
}

func (r running) dial() net.Conn {
	r.t.Helper()
	conn, err := net.Dial("tcp", r.address)
	testkit.Must(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestCallsAreBoundedInNumber(t *testing.T) {
	a := serve(t, runOf(t, t.TempDir(), 2, 1)).open("a")
	var stalled []net.Conn
	for range maxCalls {
		conn := a.dial()
		_, err := fmt.Fprintf(conn, "POST /?call=update&tab=a HTTP/1.1\r\nHost: localhost\r\n%s: %s\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n", tokenHeader, a.guard.token)
		testkit.Must(t, err)
		// The server asks for the body once the call has its place.
		_, err = conn.Read(make([]byte, 100))
		testkit.Must(t, err)
		stalled = append(stalled, conn)
	}
	if got := a.try("update", "{}"); got.status != http.StatusTooManyRequests {
		t.Errorf("got %d", got.status)
	}
	testkit.Must(t, stalled[0].Close())
	eventually(t, "a free place", func() bool { return a.try("update", "{}").status == http.StatusOK })
}

func TestSilentConnectionsGiveWayToTheOwner(t *testing.T) {
	s := serve(t, runOf(t, t.TempDir(), 2, 1))
	first := s.dial()
	for range maxConnections {
		s.dial()
	}
	s.open("a")
	if data, _ := io.ReadAll(first); len(data) > 0 {
		t.Errorf("the oldest connection was answered with %s", data)
	}
}

func TestTabsAndDownloadsAreBoundedInNumber(t *testing.T) {
	s := serve(t, runOf(t, t.TempDir(), 2, 1))
	a, b := s.open("a"), s.open("b")
	for i := range maxTabs - 1 {
		a.screen("update", "{}")
		s.open(fmt.Sprint(i))
	}
	if got := b.try("update", "{}"); got.status != http.StatusGone {
		t.Errorf("the tab that was silent longest: %d", got.status)
	}
	for range maxTransfers {
		a.prepare("zip")
	}
	if got := a.try("zip", "null"); got.status != http.StatusTooManyRequests {
		t.Errorf("one more download: %d", got.status)
	}
}
