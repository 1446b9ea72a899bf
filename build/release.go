package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const (
	releaseDir = "release"
	// untagged is the version of a build that was given no tag.
	untagged = "dev"
)

// archiveOf packs a binary as its system's users expect.
func archiveOf(b *binary) (name string, content []byte, err error) {
	members := []member{{b.fileName(), b.program, executable}, {"NOTICES.txt", b.notices, readable}}
	name = fmt.Sprintf("podium-%s-%s-%s", b.version, b.system, b.processor)
	if b.system == "windows" {
		content, err = zipOf(members)
		return name + ".zip", content, err
	}
	content, err = tarOf(members)
	return name + ".tar.gz", content, err
}

func release(tag string) error {
	tag = cmp.Or(tag, untagged)
	if _, err := pythonVersion(tag); err != nil {
		return err
	}
	if err := cmp.Or(buildSite(), os.RemoveAll(releaseDir)); err != nil {
		return err
	}
	site, siteErr := membersOf(os.DirFS(distDir), "*")
	packed, err := zipOf(site)
	if err := cmp.Or(siteErr, err); err != nil {
		return err
	}
	files := map[string][]byte{"podium-" + tag + "-site.zip": packed}
	for _, p := range platforms {
		b, err := p.build(tag)
		if err != nil {
			return err
		}
		for _, pack := range []func(*binary) (string, []byte, error){archiveOf, wheelOf} {
			name, content, err := pack(b)
			if err != nil {
				return err
			}
			files[name] = content
		}
	}
	return writeRelease(files)
}

func writeRelease(files map[string][]byte) error {
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name]), name)
		if err := writeFile(filepath.Join(releaseDir, name), files[name]); err != nil {
			return err
		}
	}
	fmt.Print(string(sums))
	return writeFile(filepath.Join(releaseDir, "SHA256SUMS"), sums)
}

func wheel(tag string) error {
	written, err := writeOwnWheel(releaseDir, cmp.Or(tag, untagged))
	if err == nil {
		fmt.Println(written)
	}
	return err
}

// writeOwnWheel writes the wheel for this machine into dir, and returns its path.
func writeOwnWheel(dir, tag string) (string, error) {
	own := slices.IndexFunc(platforms, func(p platform) bool { return p.system == runtime.GOOS && p.processor == runtime.GOARCH })
	if own < 0 {
		return "", fmt.Errorf("there is no wheel for %s/%s; use: go install ./cmd/podium", runtime.GOOS, runtime.GOARCH)
	}
	b, err := platforms[own].build(tag)
	if err != nil {
		return "", err
	}
	name, content, err := wheelOf(b)
	if err != nil {
		return "", err
	}
	name = filepath.Join(dir, name)
	return name, writeFile(name, content)
}
