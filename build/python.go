package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// pythonTools are spelled as both conda and pip take them. The wheel's tests give pandas its columns.
var pythonTools = []string{"ruff==0.16.9", "mypy==2.3.0", "pandas>=2"}

var python = systemTool{"PYTHON", []string{"python3"}, "python3-venv", "python"}

// installPythonTools returns the folder that holds a Python and pythonTools.
// They come from conda-forge where it has an installer, and from PyPI elsewhere.
func installPythonTools() (string, error) {
	prefix, err := filepath.Abs(filepath.Join(cacheDir, "python"))
	if err != nil {
		return "", err
	}
	bin := filepath.Join(prefix, "bin")
	return bin, installOnce(prefix, strings.Join(pythonTools, " "), func() error {
		fmt.Println("Installing", strings.Join(pythonTools, ", "))
		err := condaCreate(prefix, append([]string{"python", "pip"}, pythonTools...)...)
		if !errors.Is(err, errNoConda) {
			return err
		}
		if _, err := needTools(python); err != nil {
			return err
		}
		if err := run(nil, python.path(), "-m", "venv", prefix); err != nil {
			return err
		}
		return run(nil, filepath.Join(bin, "pip"), append([]string{"install", "-q"}, pythonTools...)...)
	})
}

func lintPython() error {
	bin, err := installPythonTools()
	if err != nil {
		return err
	}
	return cmp.Or(
		run(nil, filepath.Join(bin, "ruff"), "check"),
		run(nil, filepath.Join(bin, "ruff"), "format", "--check"),
		run(nil, filepath.Join(bin, "mypy"), "--strict", "--cache-dir", filepath.Join(cacheDir, "mypy"), "python/podium"),
	)
}

// testWheel installs the wheel as a user would: into a fresh environment, outside the checkout, and with no index.
func testWheel() (err error) {
	bin, binErr := installPythonTools()
	tests, testsErr := filepath.Abs("python/tests")
	if err := cmp.Or(binErr, testsErr); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "podium-wheel")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	built, err := writeOwnWheel(dir, untagged)
	if err != nil {
		return err
	}
	base, fresh := filepath.Join(bin, "python"), filepath.Join(dir, "env", "bin", "python")
	env := []string{"WHEEL=" + built, "PYTHON_WITH_PANDAS=" + base, "PYTHONPATH=", "PYTHONDONTWRITEBYTECODE=1", "PIP_DISABLE_PIP_VERSION_CHECK=1"}
	for _, step := range [][]string{
		{base, "-m", "venv", "env"},
		{fresh, "-m", "pip", "install", "--no-index", "--find-links", dir, "podium-ml"},
		{fresh, "-m", "unittest", "discover", "--start-directory", tests},
	} {
		cmd := command(env, step[0], step[1:]...)
		cmd.Dir = dir
		if err := wait(cmd); err != nil {
			return err
		}
	}
	return nil
}
