package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/podium-ml/podium/build/tune"
)

var wasmEnv = []string{"GOOS=js", "GOARCH=wasm"}

// buildModule compiles a program for the page, and compresses it. Go's own tables of functions and lines stay in,
// for the stack of a crash.
func buildModule(program string) ([]byte, error) {
	out := filepath.Join(cacheDir, path.Base(program)+".wasm")
	if err := run(wasmEnv, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", out, program); err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(out)
	if err == nil {
		wasm, err = tune.Jumps(wasm)
	}
	if err != nil {
		return nil, err
	}
	return compressOnce(wasm, out+".packed")
}

// compressOnce keeps its last result in dir, because compressing takes longer than compiling.
func compressOnce(wasm []byte, dir string) ([]byte, error) {
	kept := filepath.Join(dir, "module.zst")
	if err := installOnce(dir, fmt.Sprintf("%x", sha256.Sum256(wasm)), func() error {
		var packed bytes.Buffer
		zstd := command(nil, "node", "build/zstd.js")
		zstd.Stdin, zstd.Stdout = bytes.NewReader(wasm), &packed
		if err := wait(zstd); err != nil {
			return err
		}
		return writeFile(kept, packed.Bytes())
	}); err != nil {
		return nil, err
	}
	return os.ReadFile(kept)
}
