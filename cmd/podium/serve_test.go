//go:build unix

package main

import (
	"bufio"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/testkit"
)

// serving starts a server, and returns the address that it prints first.
func serving(t *testing.T, cmd *exec.Cmd) *url.URL {
	t.Helper()
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(t, err)
	address, err := url.Parse(strings.TrimSpace(line))
	testkit.Must(t, err)
	return address
}

func TestServePrintsItsAddressListensOnLoopbackAndStopsOnInterrupt(t *testing.T) {
	cmd := process(t, "serve", "--port", "0", "--host", "")
	cmd.Dir, cmd.Env = smallRun(t), append(cmd.Env, "SSH_CONNECTION=192.0.2.9 50000 127.0.0.1 22")
	notes, err := cmd.StderrPipe()
	testkit.Must(t, err)
	address := serving(t, cmd)
	token, found := strings.CutPrefix(address.Fragment, "token=")
	if address.Hostname() != loopback || !found || len(token) < 26 {
		t.Errorf("got %s", address)
	}
	conn, err := net.Dial("tcp", address.Host)
	testkit.Must(t, err)
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	said, _ := io.ReadAll(notes)
	testkit.Must(t, cmd.Wait())
	testkit.Must(t, conn.Close())
	if holds(t, string(said), "ssh -N -L "+address.Port()+":"+address.Host+" "); strings.Contains(string(said), token) {
		t.Error("the token is on standard error too")
	}
}

func TestServeEndsWithItsParentsPipe(t *testing.T) {
	cmd := process(t, "serve", smallRun(t), "--port", "0", "--until-eof")
	in, err := cmd.StdinPipe()
	testkit.Must(t, err)
	serving(t, cmd)
	testkit.Must(t, in.Close())
	testkit.Must(t, cmd.Wait())
}

func TestServePrintsNoAddressWhenItCannotStart(t *testing.T) {
	taken, err := net.Listen("tcp", loopback+":0")
	testkit.Must(t, err)
	defer func() { testkit.Must(t, taken.Close()) }()
	port, run := taken.Addr().(*net.TCPAddr).Port, smallRun(t)
	for want, args := range map[string][]string{
		"nowhere":  {"nowhere", "--port", "0"},
		"pattern":  {run, "--port", "0", "--pattern", "("},
		"--port 0": {run, "--port", strconv.Itoa(port)},
		"70000":    {run, "--port", "70000"},
	} {
		stdout, stderr := podium(t, exitUsage, append([]string{"serve"}, args...)...)
		if holds(t, stderr, want); stdout != "" {
			t.Errorf("%v printed %s", args, stdout)
		}
	}

	// The default is only where the search starts.
	next, err := (&serveFlags{host: loopback, port: port}).listen(false)
	testkit.Must(t, err)
	testkit.Must(t, next.Close())
}

func TestTheTunnelGoesThroughTheLoginNode(t *testing.T) {
	local := &net.TCPAddr{IP: net.ParseIP(loopback), Port: 7634}
	for connection, want := range map[string]string{
		"":                              "",
		"192.0.2.9 5000 127.0.0.1 22":   "ssh -N -L 7634:127.0.0.1:7634 ada@127.0.0.1",
		"192.0.2.9 5000 127.0.0.1 2222": "ssh -N -L 7634:127.0.0.1:7634 -p 2222 ada@127.0.0.1",
		"192.0.2.9 5000 192.0.2.77 22":  "ssh -N -L 7634:127.0.0.1:7634 -J ada@192.0.2.77:22 ada@node7",
	} {
		if got := tunnelCommand(connection, "ada", "node7", local); got != want {
			t.Errorf("%q gives %s", connection, got)
		}
	}
}
