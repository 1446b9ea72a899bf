package prune

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector"
)

// varying matches what differs between the names that a trainer writes into each checkpoint: hashes and numbers.
var varying = lazy.Regexp(`[0-9a-f][0-9a-f-]{15,}|-?\d+(\.\d+)?`)

// innerName returns a file's name within its checkpoint's folder, or else beside the checkpoint.
func innerName(checkpoint, file string) string {
	if inner, inside := strings.CutPrefix(file, checkpoint+"/"); inside {
		return inner
	}
	return path.Base(file)
}

func kindOfFile(checkpoint, file string) string {
	return varying().ReplaceAllLiteralString(innerName(checkpoint, file), "#")
}

// keepExtras keeps a checkpoint into which someone has put a file, such as a note or an exported model. The trainer's
// own are those that most of a line hold, its newest too, and resume state, which may be saved less often.
func (p *planner) keepExtras() {
	for _, line := range p.lines {
		holders := map[string]int{}
		for _, e := range line {
			for kind := range kindsIn(e) {
				holders[kind]++
			}
		}
		newest := kindsIn(line[len(line)-1])
		for _, e := range line {
			files := e.Checkpoint.WeightsOnly()
			extra := slices.IndexFunc(files, func(name string) bool {
				kind := kindOfFile(e.Checkpoint.Path, name)
				return !newest[kind] || 2*holders[kind] <= len(line)
			})
			if extra >= 0 && p.reasons[e] == "" {
				p.reasons[e], p.extras[e] = Extra, innerName(e.Checkpoint.Path, files[extra])
			}
		}
	}
}

func kindsIn(e *selector.Entry) map[string]bool {
	kinds := map[string]bool{}
	for _, name := range e.Checkpoint.Files {
		kinds[kindOfFile(e.Checkpoint.Path, name)] = true
	}
	return kinds
}

// OtherNames returns the names of the files that go, but for the checkpoints' own. A # stands for a number or a hash.
func (p *Plan) OtherNames() []string {
	names := map[string]bool{}
	for _, c := range p.Delete {
		for _, file := range c.Files {
			if file.Path != c.Path {
				names[kindOfFile(c.Path, file.Path)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}
