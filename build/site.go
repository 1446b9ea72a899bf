package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/podium-ml/podium/internal/example"
)

const (
	distDir = "dist"
	// maxCodeSize is the budget for the code that the page loads at its start, as downloaded:
	// the module as Zstandard, and the rest gzipped.
	maxCodeSize = 3_000_000
)

// site maps the names of files to their contents.
type site map[string][]byte

// add stores a file under a name that changes with its contents, so that no cache can mix two releases.
func (s site) add(name string, content []byte) string {
	sum := sha256.Sum256(content)
	stem, extension, _ := strings.Cut(name, ".")
	hashed := fmt.Sprintf("%s-%x.%s", stem, sum[:5], extension)
	s[hashed] = content
	return hashed
}

// isLazy reports whether the page fetches a file only when it is needed.
func isLazy(name string) bool { return strings.HasPrefix(name, "sqlite") }

func buildSite() error {
	if err := installNodeModules(); err != nil {
		return err
	}
	files := site{}
	if err := files.build(); err != nil {
		return err
	}
	if err := os.RemoveAll(distDir); err != nil {
		return err
	}
	for name, content := range files {
		if err := writeFile(filepath.Join(distDir, name), content); err != nil {
			return err
		}
	}
	size, err := files.codeSize()
	fmt.Printf("The page downloads %.3f MB of code; the limit is %.1f MB.\n", float64(size)/1e6, maxCodeSize/1e6)
	if size > maxCodeSize {
		return errors.New("the page's code is too large")
	}
	return err
}

func (s site) build() error {
	wasm, wasmErr := buildModule("./wasm")
	sqlite, sqliteErr := buildModule("./wasm/sqlite")
	worker, workerErr := buildWorker()
	pump, pumpErr := bundle("ui/worker/pump.ts", nil)
	sample, exampleErr := json.Marshal(example.Files())
	shell, shellErr := os.ReadFile("index.html")
	icon, iconErr := os.ReadFile("ui/icon.svg")
	notices, noticesErr := siteNotices()
	if err := errors.Join(wasmErr, sqliteErr, workerErr, pumpErr, exampleErr, shellErr, iconErr, noticesErr); err != nil {
		return err
	}
	sqliteName := s.add("sqlite.wasm.zst", sqlite)
	view, err := bundle("ui/main.tsx", map[string]any{
		"WASM_FILE": s.add("podium.wasm.zst", wasm), "SQLITE_FILE": sqliteName, "EXAMPLE_FILE": s.add("example.json", sample),
		"SERVED": false, "WORKER_SOURCE": worker, "PUMP_SOURCE": string(pump[".js"]),
	})
	if err != nil {
		return err
	}
	iconName := s.add("icon.svg", icon)
	styles := withIcon(view[".css"], iconName)
	page := strings.NewReplacer("main.js", s.add("main.js", view[".js"]), "main.css", s.add("main.css", styles), "icon.svg", iconName).Replace(string(shell))
	offline, err := bundle("ui/worker/offline.ts", map[string]any{"SITE": map[string]any{
		"version": site{}.add("page", []byte(page)), "page": page,
		"files": slices.DeleteFunc(slices.Sorted(maps.Keys(s)), isLazy), "lazy": []string{sqliteName},
	}})
	s["index.html"], s["offline.js"], s["notices.txt"] = []byte(page), offline[".js"], notices
	return err
}

func withIcon(styles []byte, address string) []byte {
	return bytes.ReplaceAll(styles, []byte("../icon.svg"), []byte(address))
}

// buildWorker puts Go's own JavaScript support, from the toolchain that built the module, before the worker.
func buildWorker() (string, error) {
	root, err := askGo(nil, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	support, err := bundle(filepath.Join(root, "lib", "wasm", "wasm_exec.js"), nil)
	if err != nil {
		return "", err
	}
	worker, err := bundle("ui/worker/worker.ts", nil)
	return string(support[".js"]) + string(worker[".js"]), err
}

// bundle returns the outputs for an entry point, by extension. constants replace global names.
func bundle(entry string, constants map[string]any) (map[string][]byte, error) {
	defines := map[string]string{}
	for name, value := range constants {
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		defines[name] = string(text)
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Outdir: distDir, Bundle: true, Format: api.FormatIIFE, Target: api.ES2022,
		Define: defines, External: []string{"*.svg"}, LogLevel: api.LogLevelWarning,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("%s could not be bundled", entry)
	}
	outputs := map[string][]byte{}
	for _, file := range result.OutputFiles {
		outputs[filepath.Ext(file.Path)] = file.Contents
	}
	return outputs, nil
}

// codeSize adds up all but the example, the notices and what loads later, at gzip's default level.
func (s site) codeSize() (int, error) {
	var compressed bytes.Buffer
	for name, content := range s {
		if extension := path.Ext(name); extension == ".json" || extension == ".txt" || isLazy(name) {
			continue
		}
		writer := gzip.NewWriter(&compressed)
		if _, err := writer.Write(content); errors.Join(err, writer.Close()) != nil {
			return 0, fmt.Errorf("compressing %s: %w", name, err)
		}
	}
	return compressed.Len(), nil
}
