package main

import (
	"net"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/human"
)

// tunnelCommand returns the ssh command that forwards a local port, given $SSH_CONNECTION, or "" outside ssh.
func tunnelCommand(connection, machine string, local *net.TCPAddr) string {
	fields := strings.Fields(connection)
	if len(fields) != 4 {
		return ""
	}
	host, sshPort, port := fields[2], fields[3], strconv.Itoa(local.Port)
	login := ""
	if me, err := user.Current(); err == nil {
		login = me.Username + "@"
	}
	words := human.Command{"ssh", "-N", "-L", port + ":" + local.String()}
	switch {
	case !isOwnAddress(host):
		// A job on a compute node inherits the variable from the node where the user logged in.
		return append(words, "-J", login+net.JoinHostPort(host, sshPort), login+machine).String()
	case sshPort != "22":
		words = append(words, "-p", sshPort)
	}
	return append(words, login+host).String()
}

func isOwnAddress(host string) bool {
	addresses, _ := net.InterfaceAddrs() // With none, the way through a jump host still works.
	return slices.ContainsFunc(addresses, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(net.ParseIP(host))
	})
}
