package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// licences maps what is bundled to the folder that holds its licence.
type licences map[string]string

// goLicences finds Go and every module that a program links.
func goLicences(env []string, program string) (licences, error) {
	root, err := askGo(nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules, err := askGo(env, "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", program)
	found := licences{"Go": root}
	for line := range strings.Lines(modules) {
		if name, dir, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			found[name] = dir
		}
	}
	return found, err
}

func siteNotices() ([]byte, error) { return noticesOf(wasmEnv, "./wasm/...") }

// noticesOf gathers the licences of what a program links, and of the view, which both the site and the CLI hold.
func noticesOf(env []string, program string) ([]byte, error) {
	found, err := goLicences(env, program)
	if err := cmp.Or(err, installNodeModules()); err != nil {
		return nil, err
	}
	text, err := os.ReadFile("package.json")
	if err != nil {
		return nil, err
	}
	var manifest struct{ Dependencies map[string]string }
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, err
	}
	for name := range manifest.Dependencies {
		found[name] = filepath.Join("node_modules", name)
	}
	return found.text()
}

func (l licences) text() ([]byte, error) {
	var out []byte
	for _, name := range slices.Sorted(maps.Keys(l)) {
		files, _ := filepath.Glob(filepath.Join(l[name], "LICEN[CS]E*"))
		if len(files) == 0 && name == "Go" {
			// Homebrew keeps it one level up.
			files, _ = filepath.Glob(filepath.Join(l[name], "..", "LICENSE"))
		}
		if len(files) == 0 {
			return nil, fmt.Errorf("no licence was found for %s", name)
		}
		text, err := os.ReadFile(files[0])
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "%s\n%s\n\n%s\n\n", name, strings.Repeat("=", len(name)), text)
	}
	return out, nil
}
