package docs

import (
	"slices"
	"strings"
	"testing"
)

// layers go from the bottom up. A package imports only from layers below its own, and from its own sub-packages.
var layers = []string{
	"internal/lazy internal/garbage internal/testkit",
	"metric internal/pickle internal/human internal/nfc internal/pyjson internal/synth",
	"series weights internal/unpack internal/example",
	"parser selector archive/manifest golden",
	"engine chart",
	"archive average prune export internal/cliflags",
	"page internal/disk",
	"server",
	"wasm cmd/podium build docs",
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/podium-ml/podium/"
	layerOf := func(name string) (layer int, root string) {
		for layer, roots := range layers {
			for root := range strings.FieldsSeq(roots) {
				if strings.HasPrefix(name+"/", module+root+"/") {
					return layer, root
				}
			}
		}
		t.Fatalf("%s is in no layer", name)
		return 0, ""
	}
	const list = `go list -e -f '{{.ImportPath}} {{join .Imports " "}}' ./...`
	for line := range strings.Lines(shell(t, "..", t.TempDir(), "("+list+" && GOOS=js GOARCH=wasm "+list+") 2>/dev/null")) {
		names := strings.Fields(line)
		layer, root := layerOf(names[0])
		for _, imported := range names[1:] {
			if imported == "syscall/js" && root != "wasm" && root != "internal/nfc" {
				t.Errorf("%s imports %s", names[0], imported)
			}
			if imported == "os" && !slices.Contains([]string{"internal/disk", "cmd/podium", "build"}, root) {
				t.Errorf("%s imports os, but must work in the browser too", names[0])
			}
			if strings.HasPrefix(imported, module) {
				if below, other := layerOf(imported); below >= layer && other != root {
					t.Errorf("%s imports %s, which is not below it", names[0], imported)
				}
			}
		}
	}
}
