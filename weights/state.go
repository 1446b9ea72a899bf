package weights

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/podium-ml/podium/internal/pyjson"
)

const (
	// maxStateFile is the largest JSON file or plain pickle that is read for its facts.
	maxStateFile = 1 << 20
	// maxYAML is lower, because YAML is slow to read and only small states are kept in it.
	maxYAML = 64 << 10
	// maxIndex is enough for an index of 100,000 tensors.
	maxIndex = 16 << 20
)

// stateFile reads the text that a trainer keeps beside a checkpoint.
func (in *inspection) stateFile() Facts {
	name := strings.ToLower(in.name)
	switch extension := path.Ext(name); {
	case strings.HasSuffix(name, ".index.json"):
		return Facts{Needs: shards(in.json(maxIndex))}
	case extension == ".json":
		return factsOf(in.name, treeOfJSON(in.json(maxStateFile)))
	case extension == ".yaml" || extension == ".yml":
		var document any
		if data, ok := in.whole(maxYAML); ok && yaml.Unmarshal(data, &document) == nil {
			return factsOf(in.name, treeOfYAML(document, 0))
		}
	}
	return Facts{}
}

// json returns nothing for a text that is cut off, since its last number may be.
func (in *inspection) json(limit int64) pyjson.Value {
	data, _ := in.whole(limit)
	if value := pyjson.Parse(string(bytes.TrimPrefix(data, []byte("\ufeff")))); value.Whole() {
		return value
	}
	return ""
}

func shards(index pyjson.Value) []string {
	files := map[string]bool{}
	for _, value := range index.Field("weight_map").Members() {
		if file, _ := value.Text(); file != "" && !files[file] {
			files[strings.Clone(file)] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}
