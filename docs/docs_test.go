// The tests here keep the docs true.
package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/testkit"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	testkit.Must(t, err)
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("*.md")
	testkit.Must(t, err)
	return append(names, "../README.md", "../CHANGELOG.md")
}

// shell runs a line in dir, with the tools in bin, and returns what it printed.
func shell(t *testing.T, dir, bin, line string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func TestTheCommandsShownWork(t *testing.T) {
	bin := t.TempDir()
	shell(t, "..", bin, "go install ./cmd/podium")
	ran := 0
	for _, page := range pages(t) {
		dir := t.TempDir()
		for name, run := range map[string]string{"runs/exp1": "hf-trainer/run", "runs/sweep": "lightning-sweep/run", "megatron": "megatron"} {
			testkit.Must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS("../testdata/corpus/"+run)))
		}
		for _, line := range regexp.MustCompile(`(?m)^podium .*`).FindAllString(read(t, page), -1) {
			// A server stops at once, since its input is empty.
			shell(t, dir, bin, strings.Replace(line, "podium serve", "podium serve --until-eof", 1))
			ran++
		}
	}
	if ran < 20 {
		t.Errorf("only %d commands were found", ran)
	}

	help := shell(t, ".", bin, "for command in rank best serve runs tags prune zip copy average convert scalars check; do podium $command --help; done")
	reference, flag := read(t, "cli.md")+" --help", regexp.MustCompile(`--[a-z][a-z0-9-]+`)
	for _, name := range flag.FindAllString(help+reference, -1) {
		if !strings.Contains(help, name) || !strings.Contains(reference, name) {
			t.Errorf("%s is not in both --help and cli.md", name)
		}
	}
}

func TestTheBuildCommandsShownExist(t *testing.T) {
	usage := shell(t, "..", t.TempDir(), "! go run ./build help")
	for _, page := range pages(t) {
		for _, found := range regexp.MustCompile(`go run \./build ([a-z]+)`).FindAllStringSubmatch(read(t, page), -1) {
			if !strings.Contains(usage, "\n  "+found[1]+" ") {
				t.Errorf("%s shows %q", page, found[0])
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	// An anchor is its heading in lower case, without punctuation, and with hyphens for spaces.
	punctuation := regexp.MustCompile(`[^\pL\pN_ #\n-]`)
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)#?([^):]*)\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := strings.ToLower(read(t, filepath.Join(filepath.Dir(page), link[1])))
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(target, ""), " ", "-")
			if link[2] != "" && !strings.Contains(anchors, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s has no heading %q", page, link[1], link[2])
			}
		}
	}
}
