package album

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/parser/tfevents"
)

// otherFiles are what TensorBoard's plugins keep beside the event files, by the end of the name.
var otherFiles = map[string]string{
	"projector_config.pbtxt": "embeddings", ".xplane.pb": "a profile", ".pt.trace.json": "a profile", ".trace.json.gz": "a profile",
}

// Unshown names, in one sentence, the kinds of data that are logged and that no tab shows. It is "" if there are none.
func Unshown(w *engine.Workspace) string {
	// examples holds a tag of each kind.
	examples := map[string]string{}
	for _, run := range w.Logs() {
		for _, track := range run.Tracks {
			if !tfevents.Readable(track.Kind) {
				examples[track.Kind] = cmp.Or(examples[track.Kind], track.Tag)
			}
		}
	}
	for name := range w.Paths() {
		for end, kind := range otherFiles {
			if strings.HasSuffix(name, end) {
				examples[kind] = ""
			}
		}
	}
	if len(examples) == 0 {
		return ""
	}
	kinds := slices.Sorted(maps.Keys(examples))
	for i, kind := range kinds {
		if tag := examples[kind]; tag != "" {
			kinds[i] += " (" + tag + ")"
		}
	}
	return "Logged, but not shown: " + strings.Join(kinds, ", ") + "."
}
