package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/weights"
)

// withoutOwnTwins returns the paths but for the models that Podium wrote beside a file of the same stem.
// The selector would take the two for one checkpoint, before it has looked into either.
func (v *view) withoutOwnTwins() []string {
	var twins []string
	for _, name := range v.paths {
		stem, ok := strings.CutSuffix(name, ".safetensors")
		if !ok {
			continue
		}
		i, _ := slices.BinarySearch(v.paths, stem+".")
		for ; i < len(v.paths) && strings.HasPrefix(v.paths[i], stem+"."); i++ {
			if other := v.paths[i]; other != name && v.files[other].weighty && path.Dir(other) == path.Dir(name) {
				twins = append(twins, name)
			}
		}
	}
	own := map[string]bool{}
	for i, seen := range v.inspect(twins) {
		own[twins[i]] = seen.Content == weights.Handover
	}
	return slices.DeleteFunc(slices.Clone(v.paths), func(name string) bool { return own[name] })
}
