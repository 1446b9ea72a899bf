// The build command builds, serves, tests, measures and releases Podium. Run it from the repository's root.
package main

import (
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"time"
)

const usage = `usage: go run ./build [command]

  (none)        write the site to dist/
  serve [addr]  build the site and serve it, at 127.0.0.1:8080 by default
  generate      write the view's types and the server's view; "generate types" writes only the first
  test          run the linters, the type checks, and the tests of Go, the wheel and the page
  bench [name]  measure against other tools; name is a table of docs/performance.md, or a folder
  fuzz [time]   fuzz each parser, for 1m by default
  release [tag] write binaries, wheels, the site and checksums to release/
  wheel [tag]   write the Python wheel for this machine to release/, and print its path
  rename repo   set the repository's name, given as OWNER/NAME`

func main() {
	log.SetFlags(0)
	args := slices.Concat(os.Args[1:], []string{"", ""})
	commands := map[string]func(argument string) error{
		"":         func(string) error { return buildSite() },
		"serve":    serve,
		"generate": generate,
		"test":     func(string) error { return test() },
		"bench":    measure,
		"fuzz":     fuzz,
		"release":  release,
		"wheel":    wheel,
		"rename":   rename,
	}
	command := commands[args[0]]
	if _, err := os.Stat("build/main.go"); command == nil || err != nil {
		log.Print(usage)
		os.Exit(2)
	}
	if err := command(args[1]); err != nil {
		log.Fatal("build: ", err)
	}
}

func serve(address string) error {
	if address == "" {
		address = "127.0.0.1:8080"
	}
	if err := buildSite(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return errors.Join(err, errors.New("give another address, as in: go run ./build serve 127.0.0.1:8081"))
	}
	fmt.Printf("Podium is at http://%s/\n", listener.Addr())
	server := &http.Server{Handler: http.FileServer(http.Dir(distDir)), ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}
