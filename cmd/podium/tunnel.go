package main

import (
	"fmt"
	"net"
	"slices"
	"strings"
)

// tunnelCommand returns the ssh command that forwards a local port, given $SSH_CONNECTION, or "" outside ssh.
func tunnelCommand(connection, user, machine string, local *net.TCPAddr) string {
	fields := strings.Fields(connection)
	if len(fields) != 4 {
		return ""
	}
	host, sshPort := fields[2], fields[3]
	if user != "" {
		user += "@"
	}
	forward := fmt.Sprintf("ssh -N -L %d:%s", local.Port, local)
	switch {
	case !isOwnAddress(host):
		// A job on a compute node inherits the variable from the node where the user logged in.
		return forward + " -J " + user + net.JoinHostPort(host, sshPort) + " " + user + machine
	case sshPort != "22":
		forward += " -p " + sshPort
	}
	return forward + " " + user + host
}

func isOwnAddress(host string) bool {
	addresses, _ := net.InterfaceAddrs() // With none, the way through a jump host still works.
	return slices.ContainsFunc(addresses, func(address net.Addr) bool {
		network, ok := address.(*net.IPNet)
		return ok && network.IP.Equal(net.ParseIP(host))
	})
}
