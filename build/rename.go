package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	repositoryName = regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9-]*)/([A-Za-z0-9][\w.-]*)$`)
	// waysIn is the part of the README that says how to get Podium.
	waysIn = regexp.MustCompile(`(?s)(<!-- ways in.*?-->\n).*?(<!-- end -->)`)
)

const publishedWaysIn = "\n| Way in | Do |\n|---|---|\n" +
	"| The page | Open <%s> |\n" +
	"| The `podium` command and its [Python module](docs/python.md) | `pip install podium-ml`, or `uvx podium-ml` |\n" +
	"| The command alone | `go install %s/cmd/podium@latest` |\n\n"

// notSources are the folders that hold no mention of the module to change.
var notSources = []string{".git", cacheDir, distDir, releaseDir, "node_modules", "testdata"}

// rename gives the module the path of a repository on GitHub, and the README that repository's addresses.
func rename(repository string) error {
	parts := repositoryName.FindStringSubmatch(repository)
	if parts == nil || strings.HasSuffix(repository, ".git") {
		return fmt.Errorf("give the repository as OWNER/NAME, not %q", repository)
	}
	before, err := askGo(nil, "list", "-m")
	if err != nil {
		return err
	}
	module := "github.com/" + repository
	// The path must end there, or a dependency whose path begins alike would be renamed too.
	mention := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(before) + `([^\w.-]|$)`)
	ways := fmt.Appendf(nil, "${1}"+publishedWaysIn+"${2}", pagesAddress(parts[1], parts[2]), module)
	return rewriteSources(func(name string, text []byte) []byte {
		text = mention.ReplaceAll(text, []byte(module+"${1}"))
		if name == "README.md" {
			return waysIn.ReplaceAll(text, ways)
		}
		return text
	})
}

func pagesAddress(owner, name string) string {
	host := strings.ToLower(owner) + ".github.io"
	if strings.EqualFold(name, host) {
		return "https://" + host + "/"
	}
	return "https://" + host + "/" + name + "/"
}

func walkSources(visit func(name string, content []byte) error) error {
	return filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(notSources, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}

func rewriteSources(edit func(name string, text []byte) []byte) error {
	return walkSources(func(name string, content []byte) error {
		// Text has no NUL. A binary that was built here holds the module's path too.
		if bytes.Contains(content, []byte{0}) {
			return nil
		}
		if edited := edit(name, content); !bytes.Equal(edited, content) {
			return os.WriteFile(name, edited, 0o666)
		}
		return nil
	})
}
