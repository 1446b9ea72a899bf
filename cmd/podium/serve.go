package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/server"
)

const (
	loopback    = "127.0.0.1"
	defaultPort = 7634
	// sparePorts follow the default one, for the other users of a machine. A port that stays the same keeps a tunnel working.
	sparePorts = 100
)

type serveFlags struct {
	config   server.Config
	host     string
	port     int
	untilEOF bool
}

func serveCommand(c *console) *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Show the page for runs on this machine, to a browser here or over ssh",
		Example: `  podium serve runs
  podium serve logs weights --port 8000`,
		RunE: func(cmd *cobra.Command, paths []string) error { return f.serve(cmd, c, orHere(paths)) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.port, "port", defaultPort, "listen on port `N`; 0 takes a free one, and so does a default that is in use")
	flags.StringVar(&f.host, "host", loopback, "listen on this `ADDRESS`; 0.0.0.0 opens the server to the network, unencrypted")
	flags.StringArrayVar(&f.config.Hosts, "allow-host", nil, "also answer to this `NAME`, as of a proxy without HTTPS; may be repeated")
	addPattern(cmd, &f.config.Pattern)
	flags.BoolVar(&f.untilEOF, "until-eof", false, "stop when standard input closes, as it does when a parent program ends")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command, c *console, paths []string) error {
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	if err := f.configure(paths); err != nil {
		return err
	}
	s, err := server.New(ctx, f.config)
	if err != nil {
		return err
	}
	listener, err := f.listen(cmd.Flags().Changed("port"))
	if err != nil {
		return err
	}
	if err := f.announce(c, s, listener.Addr().(*net.TCPAddr)); err != nil {
		return err
	}
	if f.untilEOF {
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // An error ends the input too.
			stop()
		}()
	}
	return s.Serve(ctx, listener)
}

func (f *serveFlags) configure(paths []string) (err error) {
	config := &f.config
	config.Engine = nativeConfig(nil)
	if config.Machine, err = os.Hostname(); err != nil {
		return err
	}
	// An empty address, as from an unset variable, would listen on every network.
	if f.host == "" {
		f.host = loopback
	}
	if net.ParseIP(f.host) == nil && f.host != "localhost" {
		config.Hosts = append(config.Hosts, f.host)
	}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		config.Paths = append(config.Paths, absolute)
	}
	config.Folders, err = disk.Folders(paths)
	return err
}

func (f *serveFlags) listen(exact bool) (listener net.Listener, err error) {
	last := f.port
	if !exact {
		last += sparePorts
	}
	for port := f.port; port <= last; port++ {
		if listener, err = net.Listen("tcp", net.JoinHostPort(f.host, strconv.Itoa(port))); err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("%w; give another --host or --port, or --port 0 for any that is free", err)
}

// announce prints the address alone on standard output, for programs, and the rest for people.
func (f *serveFlags) announce(c *console, s *server.Server, address *net.TCPAddr) error {
	host := f.host
	if address.IP.IsUnspecified() {
		host = f.config.Machine
	}
	if err := c.printf("%s", s.URL(net.JoinHostPort(host, strconv.Itoa(address.Port)))); err != nil || f.untilEOF {
		return err
	}
	if !address.IP.IsLoopback() {
		c.notef("Other machines can connect, and nothing is encrypted. A tunnel by ssh is safer.")
	} else if tunnel := tunnelCommand(os.Getenv("SSH_CONNECTION"), os.Getenv("USER"), f.config.Machine, address); tunnel != "" {
		c.notef("To reach it, run this on your own computer, with the names that you give ssh if they differ:")
		c.notef("  %s", tunnel)
	}
	c.notef("Open the address in a browser. Whoever has it can read these runs. Ctrl-C stops the server.")
	return nil
}
