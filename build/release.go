package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const releaseDir = "release"

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func release(version string) error {
	version = cmp.Or(version, "dev")
	if err := cmp.Or(buildSite(), os.RemoveAll(releaseDir)); err != nil {
		return err
	}
	packed, err := zipOf(os.DirFS(distDir))
	if err != nil {
		return err
	}
	archives := map[string][]byte{"podium-" + version + "-site.zip": packed}
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		name, content, err := releaseFor(system, processor, version)
		if err != nil {
			return err
		}
		archives[name] = content
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archives[name]), name)
		if err := writeFile(filepath.Join(releaseDir, name), archives[name]); err != nil {
			return err
		}
	}
	fmt.Print(string(sums))
	return writeFile(filepath.Join(releaseDir, "SHA256SUMS"), sums)
}

func releaseFor(system, processor, version string) (name string, content []byte, err error) {
	env := []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0"}
	dir := filepath.Join(cacheDir, "release", system+"-"+processor)
	if err := run(env, "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", dir+string(filepath.Separator), "./cmd/podium"); err != nil {
		return "", nil, err
	}
	bundled, err := goLicences(env, "./cmd/podium")
	if err != nil {
		return "", nil, err
	}
	notices, err := bundled.text()
	if err := cmp.Or(err, writeFile(filepath.Join(dir, "NOTICES.txt"), notices)); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("podium-%s-%s-%s", version, system, processor)
	if system == "windows" {
		content, err = zipOf(os.DirFS(dir))
		return name + ".zip", content, err
	}
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	writer := tar.NewWriter(compressor)
	err = errors.Join(writer.AddFS(os.DirFS(dir)), writer.Close(), compressor.Close())
	return name + ".tar.gz", out.Bytes(), err
}

func zipOf(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return out.Bytes(), err
}
