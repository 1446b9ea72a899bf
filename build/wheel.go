package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// distribution is the package's name as file names spell it.
const distribution = "podium_ml"

const wheelMetadata = `Metadata-Version: 2.4
Name: podium-ml
Version: %s
Summary: Rank a training's checkpoints by its logs, and hand over the best
Project-URL: Source, https://%s
License-Expression: MIT
License-File: LICENSE
License-File: NOTICES.txt
Classifier: Topic :: Scientific/Engineering :: Artificial Intelligence
Classifier: Typing :: Typed
Requires-Python: >=3.9
Description-Content-Type: text/markdown

%s`

// entryPoints adds a command of the package's own name, which is the one that uvx and pipx look for.
const entryPoints = "[console_scripts]\npodium-ml = podium._command:main\n"

// wheelOf packs a binary with the Python module, in Python's binary distribution format.
func wheelOf(b *binary) (name string, content []byte, err error) {
	version, versionErr := pythonVersion(b.version)
	metadata, metadataErr := describeWheel(version)
	licence, licenceErr := os.ReadFile("LICENSE")
	members, moduleErr := membersOf(os.DirFS("python"), "podium/*.py", "podium/py.typed")
	if err := errors.Join(versionErr, metadataErr, licenceErr, moduleErr); err != nil {
		return "", nil, err
	}
	tags := []byte("Wheel-Version: 1.0\nGenerator: podium-build\nRoot-Is-Purelib: false\n")
	for tag := range strings.SplitSeq(b.wheelTags, ".") {
		tags = fmt.Appendf(tags, "Tag: py3-none-%s\n", tag)
	}
	stem := distribution + "-" + version
	info := stem + ".dist-info/"
	members = append(members,
		member{stem + ".data/scripts/" + b.fileName(), b.program, executable},
		member{info + "METADATA", metadata, readable},
		member{info + "WHEEL", tags, readable},
		member{info + "entry_points.txt", []byte(entryPoints), readable},
		member{info + "licenses/LICENSE", licence, readable},
		member{info + "licenses/NOTICES.txt", b.notices, readable},
	)
	content, err = zipOf(append(members, recordOf(members, info+"RECORD")))
	return stem + "-py3-none-" + b.wheelTags + ".whl", content, err
}

var releaseTag = regexp.MustCompile(`^v(\d+\.\d+\.\d+)(?:-(?:(a)lpha|(b)eta|(rc))\.(\d+))?$`)

// pythonVersion spells a release's tag as Python's installers want it.
func pythonVersion(tag string) (string, error) {
	if tag == untagged {
		return "0.0.0.dev0", nil
	}
	if !releaseTag.MatchString(tag) {
		return "", fmt.Errorf("a release is tagged like v1.2.3 or v1.2.3-rc.1, not %q", tag)
	}
	return releaseTag.ReplaceAllString(tag, "$1$2$3$4$5"), nil
}

var relativeLink = regexp.MustCompile(`\]\(([^):#][^):]*)\)`)

// describeWheel gives the package the manual of its module as a description, with links that work outside the repository.
func describeWheel(version string) ([]byte, error) {
	module, moduleErr := askGo(nil, "list", "-m")
	manual, err := os.ReadFile("docs/python.md")
	manual = relativeLink.ReplaceAll(manual, []byte("](https://"+module+"/blob/HEAD/docs/$1)"))
	return fmt.Appendf(nil, wheelMetadata, version, module, manual), cmp.Or(moduleErr, err)
}

func recordOf(members []member, name string) member {
	var lines []byte
	for _, m := range members {
		sum := sha256.Sum256(m.content)
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(m.content))
	}
	return member{name, fmt.Appendf(lines, "%s,,\n", name), readable}
}
