package main

import (
	"errors"
	"os"
	"path/filepath"
)

type platform struct {
	system, processor string
	// wheelTags are sorted, and joined by dots. A static binary needs no C library, and Go 1.26 needs macOS 12.
	wheelTags string
}

var platforms = []platform{
	{"linux", "amd64", "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64", "win_amd64"},
}

func (p platform) fileName() string {
	if p.system == "windows" {
		return "podium.exe"
	}
	return "podium"
}

// binary is the CLI, built for release.
type binary struct {
	platform
	version          string
	program, notices []byte
}

func (p platform) build(version string) (*binary, error) {
	env := []string{"GOOS=" + p.system, "GOARCH=" + p.processor, "CGO_ENABLED=0"}
	out := filepath.Join(cacheDir, "release", p.system+"-"+p.processor, p.fileName())
	if err := run(env, "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", out, "./cmd/podium"); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(out)
	notices, noticesErr := noticesOf(env, "./cmd/podium")
	return &binary{p, version, program, notices}, errors.Join(err, noticesErr)
}
