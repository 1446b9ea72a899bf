package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// cacheDir holds installed tools and generated inputs. Git ignores it.
const cacheDir = ".cache"

// command prepares a program, with extra environment variables, to write to the terminal.
func command(env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stdout, os.Stderr
	return cmd
}

func run(env []string, name string, args ...string) error { return wait(command(env, name, args...)) }

// wait runs a command to its end, and names it if it fails.
func wait(cmd *exec.Cmd) error {
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err)
	}
	return nil
}

// askGo returns what the go command prints.
func askGo(env []string, args ...string) (string, error) {
	cmd := command(env, "go", args...)
	cmd.Stdout = nil
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), err
}

// installOnce fills dir afresh, unless it was last filled with what is wanted.
func installOnce(dir, wanted string, install func() error) error {
	receipt := filepath.Join(dir, ".podium-lock")
	if before, _ := os.ReadFile(receipt); string(before) == wanted {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := install(); err != nil {
		return err
	}
	return os.WriteFile(receipt, []byte(wanted), 0o666)
}

func installNodeModules() error {
	lock, err := os.ReadFile("package-lock.json")
	if err != nil {
		return err
	}
	return installOnce("node_modules", string(lock), func() error {
		npm := command(nil, "npm", "ci", "--no-audit", "--no-fund")
		// The wheel command's output is read as a path.
		npm.Stdout = os.Stderr
		return wait(npm)
	})
}

var errNoConda = errors.New("micromamba, mamba or conda is needed")

// condaCreate installs packages of conda-forge into a new environment.
func condaCreate(prefix string, packages ...string) error {
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(installer); err == nil {
			return run(nil, installer, append([]string{"create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge"}, packages...)...)
		}
	}
	return errNoConda
}

// goTool installs a program at a pinned version, apart from the product's own dependencies, and returns its path.
func goTool(pkg, version string) (string, error) {
	dir, err := filepath.Abs(filepath.Join(cacheDir, "bin", version))
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, path.Base(pkg))
	if _, err := exec.LookPath(program); err == nil {
		return program, nil
	}
	fmt.Printf("Installing %s %s\n", path.Base(pkg), version)
	return program, run([]string{"GOBIN=" + dir}, "go", "install", pkg+"@"+version)
}

// systemTool is a program that the system's package manager provides.
type systemTool struct {
	// variable names an environment variable that may give its path; candidates are looked for otherwise.
	variable     string
	candidates   []string
	debian, brew string
}

var (
	chromium = systemTool{"CHROMIUM", []string{
		"chromium", "google-chrome", "chromium-browser", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}, "chromium", "--cask google-chrome"}
	firefox = systemTool{"FIREFOX", []string{
		"firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox",
	}, "firefox-esr", "--cask firefox"}
	unzip = systemTool{"UNZIP_PROGRAM", []string{"unzip"}, "unzip", "unzip"}
	// compiler is for Go's race detector.
	compiler = systemTool{"CC", []string{"gcc", "clang"}, "build-essential", "gcc"}
)

// path returns where the program is, or nothing.
func (t systemTool) path() string {
	for _, candidate := range append([]string{os.Getenv(t.variable)}, t.candidates...) {
		if found, err := exec.LookPath(candidate); err == nil {
			return found
		}
	}
	return ""
}

// needTools installs what is missing where it may, and returns the environment that says where each tool is.
func needTools(tools ...systemTool) ([]string, error) {
	missing := slices.DeleteFunc(slices.Clone(tools), func(t systemTool) bool { return t.path() != "" })
	if len(missing) > 0 {
		if err := installSystemTools(missing); err != nil {
			return nil, err
		}
	}
	var env []string
	for _, tool := range tools {
		if tool.path() == "" {
			return nil, fmt.Errorf("%s was installed but cannot be found; set %s to its path", tool.debian, tool.variable)
		}
		env = append(env, tool.variable+"="+tool.path())
	}
	return env, nil
}

func installSystemTools(tools []systemTool) error {
	if runtime.GOOS == "darwin" {
		return fmt.Errorf("%s is missing; install it with: brew install %s", tools[0].debian, tools[0].brew)
	}
	var packages []string
	for _, tool := range tools {
		packages = append(packages, tool.debian)
	}
	if _, err := exec.LookPath("apt-get"); err != nil || os.Geteuid() != 0 {
		return fmt.Errorf("set %s to the program's path, or install what is missing with: sudo apt-get install -y %s",
			tools[0].variable, strings.Join(packages, " "))
	}
	quiet := []string{"DEBIAN_FRONTEND=noninteractive"}
	if err := run(quiet, "apt-get", "update", "-qq"); err != nil {
		return err
	}
	return run(quiet, "apt-get", append([]string{"install", "-y", "-qq"}, packages...)...)
}
