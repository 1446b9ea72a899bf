package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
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

func run(env []string, name string, args ...string) error {
	if err := command(env, name, args...).Run(); err != nil {
		return fmt.Errorf("%s %s: %w", filepath.Base(name), strings.Join(args, " "), err)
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

// installNodeModules runs npm only when the lock file has changed.
func installNodeModules() error {
	const installed = "node_modules/.podium-lock"
	lock, err := os.ReadFile("package-lock.json")
	if err != nil {
		return err
	}
	if before, _ := os.ReadFile(installed); bytes.Equal(before, lock) {
		return nil
	}
	if err := run(nil, "npm", "ci", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	return os.WriteFile(installed, lock, 0o666)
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
)

func (t systemTool) find() (string, bool) {
	for _, candidate := range append([]string{os.Getenv(t.variable)}, t.candidates...) {
		if found, err := exec.LookPath(candidate); err == nil {
			return t.variable + "=" + found, true
		}
	}
	return "", false
}

// needTools installs what is missing where it may, and returns the environment that says where each tool is.
func needTools(tools ...systemTool) ([]string, error) {
	var missing []systemTool
	var env, packages []string
	for _, tool := range tools {
		if setting, ok := tool.find(); ok {
			env = append(env, setting)
		} else {
			missing, packages = append(missing, tool), append(packages, tool.debian)
		}
	}
	if len(missing) == 0 {
		return env, nil
	}
	if runtime.GOOS == "darwin" {
		return nil, fmt.Errorf("%s is missing; install it with: brew install %s", missing[0].debian, missing[0].brew)
	}
	if _, err := exec.LookPath("apt-get"); err != nil || os.Geteuid() != 0 {
		return nil, fmt.Errorf("set %s to the program's path, or install what is missing with: sudo apt-get install -y %s",
			missing[0].variable, strings.Join(packages, " "))
	}
	quiet := []string{"DEBIAN_FRONTEND=noninteractive"}
	if err := run(quiet, "apt-get", "update", "-qq"); err != nil {
		return nil, err
	}
	if err := run(quiet, "apt-get", append([]string{"install", "-y", "-qq"}, packages...)...); err != nil {
		return nil, err
	}
	for _, tool := range missing {
		setting, ok := tool.find()
		if !ok {
			return nil, fmt.Errorf("%s was installed but cannot be found; set %s to its path", tool.debian, tool.variable)
		}
		env = append(env, setting)
	}
	return env, nil
}
