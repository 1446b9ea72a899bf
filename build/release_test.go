package main

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/testkit"
)

func TestTagsBecomePythonVersions(t *testing.T) {
	for tag, want := range map[string]string{
		"v1.20.3": "1.20.3", "v1.0.0-rc.2": "1.0.0rc2", "v1.0.0-alpha.1": "1.0.0a1", "v1.0.0-beta.10": "1.0.0b10", "dev": "0.0.0.dev0",
		"1.0.0": "", "v1.0": "", "v1.0.0-nightly": "",
	} {
		if got, err := pythonVersion(tag); got != want || (err != nil) != (want == "") {
			t.Errorf("%s is %q, %v; want %q", tag, got, err, want)
		}
	}
}

// The wheel of this machine is also installed and run, by testWheel.
func TestEachWheelIsAsPyPIWantsIt(t *testing.T) {
	t.Chdir("..")
	for _, p := range platforms {
		name, content, err := wheelOf(&binary{p, "v1.2.3", []byte("program"), []byte("notices")})
		testkit.Must(t, err)
		tags := strings.Split(p.wheelTags, ".")
		if name != "podium_ml-1.2.3-py3-none-"+p.wheelTags+".whl" || !slices.IsSorted(tags) {
			t.Errorf("the wheel is named %s", name)
		}
		packed, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		testkit.Must(t, err)
		texts := map[string]string{}
		for _, file := range packed.File {
			const hasDataDescriptor = 1 << 3
			if file.Flags&hasDataDescriptor != 0 || strings.Contains(file.Name, "/scripts/") != (file.Mode() == executable) {
				t.Errorf("%s: %s has flags %b and mode %v", name, file.Name, file.Flags, file.Mode())
			}
			reader, err := file.Open()
			testkit.Must(t, err)
			text, err := io.ReadAll(reader)
			testkit.Must(t, err)
			texts[file.Name] = string(text)
		}
		const info = "podium_ml-1.2.3.dist-info/"
		if texts["podium_ml-1.2.3.data/scripts/"+p.fileName()] != "program" || strings.Count(texts[info+"WHEEL"], "Tag: ") != len(tags) {
			t.Errorf("%s lacks its program or its tags", name)
		}
		for line := range strings.Lines(texts[info+"RECORD"]) {
			recorded, _, _ := strings.Cut(line, ",")
			delete(texts, recorded)
		}
		if len(texts) > 0 {
			t.Errorf("%s: RECORD omits %d files", name, len(texts))
		}
	}
}

func TestRenameLeavesAWholeModule(t *testing.T) {
	t.Chdir("..")
	original, err := askGo(nil, "list", "-m")
	testkit.Must(t, err)
	copied := t.TempDir()
	testkit.Must(t, walkSources(func(name string, content []byte) error { return writeFile(filepath.Join(copied, name), content) }))
	t.Chdir(copied)

	// The first name begins as a dependency's does.
	for repository, page := range map[string]string{"spf13/c": "spf13.github.io/c/", "A-Lab/a-lab.github.io": "a-lab.github.io/"} {
		testkit.Must(t, rename(repository))
		_, err = askGo(nil, "list", "-deps", "-test", "./...")
		testkit.Must(t, err)
		readme, err := os.ReadFile("README.md")
		testkit.Must(t, err)
		for _, want := range []string{"<https://" + page + ">", "go install github.com/" + repository + "/cmd/podium@latest", "pip install podium-ml"} {
			if bytes.Count(readme, []byte(want)) != 1 {
				t.Errorf("the README does not say %q once", want)
			}
		}
	}
	testkit.Must(t, walkSources(func(name string, content []byte) error {
		if bytes.Contains(content, []byte(original)) && !bytes.Contains(content, []byte{0}) {
			t.Errorf("%s still names %s", name, original)
		}
		return nil
	}))
	for _, wrong := range []string{"", "podium", "https://github.com/a/b", "a/b.git", "a/$1"} {
		if rename(wrong) == nil {
			t.Errorf("%q was taken for a name", wrong)
		}
	}
}
