package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/podium-ml/podium/build/bench"
)

func measure(filter string) error {
	browser, err := needTools(chromium)
	if err != nil {
		return err
	}
	if err := cmp.Or(buildSite(), buildCLI()); err != nil {
		return err
	}
	return bench.Run(bench.Setup{
		CLI: cli, Loader: sync.OnceValues(loader.find), TensorBoard: sync.OnceValues(tensorboard.find), Python: sync.OnceValues(pytorch.find),
		BrowserEnv: browser, Dir: filepath.Join(cacheDir, "bench"), Filter: filter,
	})
}

// peer is a program that Podium is measured against, from conda-forge.
type peer struct {
	// variable names an environment variable that may give its path. Otherwise it is installed in folder, as program.
	name, variable, folder, program string
	packages                        []string
}

var (
	loader = peer{
		"TensorBoard's loader", "TENSORBOARD_DATA_SERVER", "peer", "lib/python*/site-packages/tensorboard_data_server/bin/server",
		[]string{"tensorboard-data-server=0.7"},
	}
	tensorboard = peer{"TensorBoard", "TENSORBOARD", "tensorboard", "bin/tensorboard", []string{"tensorboard=2.20", "setuptools<81"}}
	pytorch     = peer{"a Python with PyTorch", "TORCH_PYTHON", "pytorch", "bin/python", []string{"pytorch-cpu=2.10", "numpy", "safetensors"}}
)

func (p peer) find() (string, error) {
	if given := os.Getenv(p.variable); given != "" {
		return given, nil
	}
	prefix, err := filepath.Abs(filepath.Join(cacheDir, p.folder))
	if err != nil {
		return "", err
	}
	pattern := filepath.Join(prefix, p.program)
	if found, _ := filepath.Glob(pattern); len(found) > 0 {
		return found[0], nil
	}
	err = condaCreate(prefix, p.packages...)
	if found, _ := filepath.Glob(pattern); err == nil && len(found) > 0 {
		return found[0], nil
	}
	return "", errors.Join(err, fmt.Errorf("the benchmark needs %s, which is conda-forge's %s; or set %s to the program's path", p.name, p.packages[0], p.variable))
}
