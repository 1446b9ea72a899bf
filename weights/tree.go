package weights

import (
	"fmt"
	"strings"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/weights/torch"
)

// A tree is the plain data of a pickle, or of JSON or YAML: a float64, a string, a bool, a []float64 for a list of
// numbers alone, a []any or a dict. Anything else, such as a model or a value past a limit, is nil.
type dict = map[string]any

const (
	// maxDepth is deeper than people nest their scores and settings.
	maxDepth = 7
	// maxValues bounds the work on a pickle that holds its values many times over.
	maxValues = 1 << 20
	// maxKey is longer than the keys of Lightning's callbacks, which spell out their settings, and than paths.
	maxKey = 512
	// maxKeys is more than anyone has scores. A larger dictionary is a vocabulary or the like.
	maxKeys = 10_000
	// maxArrays and maxArray bound the work on arrays, whose bytes a pickle may hold many times over.
	maxArrays, maxArray = 1000, 1 << 17
	// embeddedCost is how many values a tensor counts for where it is a pickle within the pickle.
	embeddedCost = 16
)

// resumeWords name what is kept in order to resume. Its counters and numbers are not the checkpoint's.
var resumeWords = metric.SetOf(`optimizer optimizers optimiser optimisers optim scheduler schedulers sched scaler amp
	rng random loops sampler dataloader loader hub`)

type pickleReader struct {
	// file holds the tensors. It is nil for a plain pickle.
	file           *torch.File
	values, arrays int
}

func treeOfPickle(root pickle.Value, file *torch.File) any {
	if _, class := root.Class(); len(class) > maxKey || settingWords.AnyExact(metric.Words(class)) {
		return nil
	}
	r := pickleReader{file: file}
	if tree := r.tree(root, 0); r.values <= maxValues {
		return tree
	}
	return nil
}

func (r *pickleReader) tree(v pickle.Value, depth int) any {
	if r.values += 1 + v.Len() + v.State().Len(); r.values > maxValues || depth > maxDepth {
		return nil
	}
	if number, ok := r.number(v); ok {
		return number
	}
	switch v.Kind() {
	case pickle.Bool:
		return v.IsTrue()
	case pickle.Text:
		if text, _ := v.Text(); len(text) <= maxKey {
			return text
		}
	case pickle.List:
		return r.list(v, depth)
	case pickle.Dict:
		return r.dict(v, depth)
	case pickle.Object:
		return r.object(v, depth)
	}
	return nil
}

func (r *pickleReader) object(v pickle.Value, depth int) any {
	if v.State().Kind() == pickle.Dict && !torch.IsModule(v) {
		return r.dict(v.State(), depth)
	}
	if r.file != nil && v.IsTensor() || r.arrays == maxArrays {
		return nil
	}
	r.arrays++
	if numbers, ok := v.Array(maxArray); ok {
		r.values += len(numbers)
		return numbers
	}
	return nil
}

func (r *pickleReader) number(v pickle.Value) (float64, bool) {
	if !v.IsTensor() {
		return v.Number()
	}
	if r.file == nil {
		r.values += embeddedCost
		return v.Number()
	}
	if t, ok := v.Tensor(); ok {
		return r.file.Number(t)
	}
	return 0, false
}

func (r *pickleReader) list(v pickle.Value, depth int) any {
	numbers := make([]float64, 0, v.Len())
	for _, item := range v.Items() {
		number, ok := r.number(item)
		if !ok || r.values > maxValues {
			break
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == v.Len() {
		return numbers
	}
	items := make([]any, v.Len())
	for i, item := range v.Items() {
		items[i] = r.tree(item, depth+1)
	}
	return items
}

func (r *pickleReader) dict(v pickle.Value, depth int) any {
	if v.Len() > maxKeys || torch.IsResumeState(v) {
		return nil
	}
	tree, isModel := dict{}, torch.IsStateDict(v)
	for key, item := range v.Fields() {
		if isModel && item.IsTensor() || len(key) > maxKey || item.Kind() > pickle.Bytes && isResumeKey(key) {
			continue
		}
		if value := r.tree(item, depth+1); value != nil {
			tree[key] = value
		}
	}
	return tree
}

func isResumeKey(key string) bool {
	// The key of a Lightning callback goes on to spell out its settings, and that of a checkpoint is a path.
	return !strings.ContainsAny(key, `{/\`) && resumeWords.AnyExact(metric.Words(key))
}

func treeOfJSON(v pyjson.Value) any { return jsonTree(v, 0) }

func jsonTree(v pyjson.Value, depth int) any {
	if number, ok := v.Number(); ok {
		return number
	}
	if text, ok := v.Text(); ok {
		return text
	}
	switch {
	case v == "true" || v == "false":
		return v == "true"
	case depth > maxDepth:
	case v.IsObject():
		tree := dict{}
		for key, member := range v.Members() {
			tree[key] = jsonTree(member, depth+1)
		}
		return tree
	case v.IsArray():
		var items []any
		for _, member := range v.Members() {
			items = append(items, jsonTree(member, depth+1))
		}
		return items
	}
	return nil
}

// treeOfYAML takes what the YAML library decodes into an empty interface.
func treeOfYAML(v any, depth int) any {
	if depth > maxDepth {
		return nil
	}
	tree := dict{}
	switch v := v.(type) {
	case int:
		return float64(v)
	case int64:
		return float64(v)
	case float64, string, bool:
		return v
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = treeOfYAML(item, depth+1)
		}
		return items
	case map[string]any:
		for key, item := range v {
			tree[key] = treeOfYAML(item, depth+1)
		}
	case map[any]any:
		for key, item := range v {
			tree[fmt.Sprint(key)] = treeOfYAML(item, depth+1)
		}
	}
	return tree
}

// at returns what lies under keys in a tree, or the zero value if that is absent or of another type.
func at[T any](tree any, keys ...string) T {
	for _, key := range keys {
		fields, _ := tree.(dict)
		tree = fields[key]
	}
	value, _ := tree.(T)
	return value
}

// has reports whether a dictionary holds all of the keys.
func has(tree dict, keys ...string) bool {
	for _, key := range keys {
		if _, found := tree[key]; !found {
			return false
		}
	}
	return true
}
