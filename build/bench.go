package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/podium-ml/podium/build/bench"
)

func measure(filter string) error {
	browser, err := needTools(chromium)
	if err != nil {
		return err
	}
	peer, err := installPeer()
	if err != nil {
		return err
	}
	if err := cmp.Or(buildSite(), buildCLI()); err != nil {
		return err
	}
	return bench.Run(bench.Setup{CLI: cli, Peer: peer, BrowserEnv: browser, Dir: filepath.Join(cacheDir, "bench"), Filter: filter})
}

// installPeer returns the path of TensorBoard's Rust loader.
func installPeer() (string, error) {
	if given := os.Getenv("TENSORBOARD_DATA_SERVER"); given != "" {
		return given, nil
	}
	prefix, err := filepath.Abs(filepath.Join(cacheDir, "peer"))
	if err != nil {
		return "", err
	}
	pattern := filepath.Join(prefix, "lib", "python*", "site-packages", "tensorboard_data_server", "bin", "server")
	if found, _ := filepath.Glob(pattern); len(found) > 0 {
		return found[0], nil
	}
	args := []string{"create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", "tensorboard-data-server=0.7"}
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(installer); err == nil {
			err := run(nil, installer, args...)
			found, _ := filepath.Glob(pattern)
			if err != nil || len(found) == 0 {
				return "", errors.Join(err, errors.New("TensorBoard's loader was not installed"))
			}
			return found[0], nil
		}
	}
	return "", fmt.Errorf("the benchmark needs TensorBoard's loader: install micromamba or conda, which fetch conda-forge's %s, or set TENSORBOARD_DATA_SERVER to its bin/server", args[len(args)-1])
}
