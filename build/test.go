package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// corePackages are tested under WebAssembly too, tuned as the page is.
var corePackages = []string{"./series", "./parser/...", "./average/...", "./weights/...", "./internal/pickle", "./chart", "./build/tune"}

func test() error {
	tools, err := needTools(chromium, firefox, unzip, compiler)
	if err != nil {
		return err
	}
	for _, step := range []struct {
		name string
		run  func() error
	}{
		{"Site", buildSite},
		{"Linters and type checks", lint},
		{"Go tests", func() error { return run(tools, "go", "test", "./...") }},
		{"The server under the race detector", func() error { return run(append(tools, "CGO_ENABLED=1"), "go", "test", "-race", "./server") }},
		{"Go tests under WebAssembly", testUnderWasm},
		{"The wheel", testWheel},
		{"Browser tests", func() error { return testInBrowsers(tools) }},
	} {
		fmt.Println("==", step.name)
		if err := step.run(); err != nil {
			return err
		}
	}
	return nil
}

func lint() error {
	golangci, err := goTool("github.com/golangci/golangci-lint/v2/cmd/golangci-lint", "v2.15.0")
	if err != nil {
		return err
	}
	actionlint, err := goTool("github.com/rhysd/actionlint/cmd/actionlint", "v1.7.12")
	if err != nil {
		return err
	}
	return cmp.Or(
		run(nil, golangci, "run", "./..."),
		run(wasmEnv, golangci, "run", "./wasm/..."),
		run(nil, "npx", "--no", "--", "biome", "ci", "--error-on-warnings", "."),
		run(nil, "npx", "--no", "--", "tsc"),
		run(nil, actionlint),
		lintPython(),
	)
}

func testUnderWasm() error {
	root, err := askGo(nil, "env", "GOROOT")
	if err != nil {
		return err
	}
	tuner, err := filepath.Abs(filepath.Join(cacheDir, "run-tuned"))
	if err = cmp.Or(err, run(nil, "go", "build", "-o", tuner, "./build/tune/run")); err != nil {
		return err
	}
	runner := fmt.Sprintf("'%s' '%s'", tuner, filepath.Join(root, "lib", "wasm", "go_js_wasm_exec"))
	return run(wasmEnv, "go", append([]string{"test", "-exec", runner, "./wasm"}, corePackages...)...)
}

var servedTest = regexp.MustCompile(`^(main|handover|viewer.*)\.test\.js$`)

func testInBrowsers(env []string) error {
	tests, err := filepath.Glob("e2e/*.test.js")
	if err != nil {
		return err
	}
	if err := buildCLI(); err != nil {
		return err
	}
	// The main job and the viewer are tested through "podium serve" too.
	served := slices.DeleteFunc(slices.Clone(tests), func(name string) bool { return !servedTest.MatchString(filepath.Base(name)) })
	node := []string{"--test", "--test-concurrency=1", "--test-reporter=spec"}
	if err := run(env, "node", slices.Concat(node, tests)...); err != nil {
		return err
	}
	return run(append(env, "TRANSPORT=server"), "node", slices.Concat(node, served)...)
}

// cli is where the browser tests and the benchmarks find the command-line tool.
var cli = filepath.Join(cacheDir, "podium")

func buildCLI() error { return run(nil, "go", "build", "-o", cli, "./cmd/podium") }

func fuzz(duration string) error {
	listing, err := askGo(nil, "test", "-list", "^Fuzz", "./...")
	if err != nil {
		return err
	}
	// The listing gives a package's targets, and then "ok" and the package.
	var targets []string
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		if strings.HasPrefix(line, "Fuzz") {
			targets = append(targets, fields[0])
		}
		for ; fields[0] == "ok" && len(targets) > 0; targets = targets[1:] {
			if err := run(nil, "go", "test", "-run", "^$", "-fuzz", "^"+targets[0]+"$", "-fuzztime", cmp.Or(duration, "1m"), "-fuzzminimizetime", "2s", fields[1]); err != nil {
				return err
			}
		}
	}
	return nil
}
