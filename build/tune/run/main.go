// The run command runs a module as the page would have it, tuned. It serves as go test's -exec.
//
// usage: run GO_JS_WASM_EXEC MODULE [ARGUMENT…]
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"

	"github.com/podium-ml/podium/build/tune"
)

func main() {
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(runner, module string, args []string) error {
	wasm, err := os.ReadFile(module)
	if err == nil {
		wasm, err = tune.Jumps(wasm)
	}
	tuned := module + ".tuned"
	if err == nil {
		err = os.WriteFile(tuned, wasm, 0o666)
	}
	if err != nil {
		return err
	}
	cmd := exec.Command(runner, append([]string{tuned}, args...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return errors.Join(cmd.Run(), os.Remove(tuned))
}
