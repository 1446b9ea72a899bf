package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Checkpoint is one saved model: a file, a folder, or several files with one prefix.
type Checkpoint struct {
	// Path is the file, the folder, or the main one of several files.
	Path  string
	Files []string
	// Weights are those of Files that hold tensors, the model's first.
	Weights []string
	Name    Name
	Folder  bool
	Defect  Defect
}

// finder walks the tree.
type finder struct {
	names nameParser
	// runs holds the keys of the names of logs and their folders.
	runs  map[string]bool
	sweep sweep
	// folds holds the numbers of the folds that logs are of.
	folds map[int]bool
}

// checkpoints returns every checkpoint at or below f.
func (w finder) checkpoints(f *folder, found []*Checkpoint) []*Checkpoint {
	found = w.fileCheckpoints(f, found)
	siblings, parsed := map[string]int{}, map[string]Name{}
	for base, child := range f.folders {
		if child.hasWeights {
			parsed[base] = w.names.parse(base, "/")
			siblings[parsed[base].Skeleton]++
		}
	}
	namesRuns := len(parsed) > 1 && !w.inRun(f.path) && !slices.ContainsFunc(slices.Collect(maps.Keys(parsed)), func(base string) bool { return !w.runs[Key(base)] })
	for _, base := range slices.Sorted(maps.Keys(parsed)) {
		child, n := f.folders[base], parsed[base]
		if !child.isCheckpoint(&n, siblings[n.Skeleton] > 1, namesRuns) {
			found = w.checkpoints(child, found)
			continue
		}
		c := &Checkpoint{Path: child.path, Name: n, Folder: true}
		child.collect(c)
		found = append(found, c.finished(f))
	}
	return found
}

// inRun reports whether a folder lies in one that is named as a log is.
func (w finder) inRun(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(segment string) bool { return w.runs[Key(segment)] && strings.ContainsAny(segment, "0123456789") })
}

func (f *folder) collect(c *Checkpoint) {
	for _, base := range f.files {
		if c.Files = append(c.Files, f.pathOf(base)); f.weights[base] {
			c.Weights = append(c.Weights, f.pathOf(base))
		}
	}
	for _, base := range slices.Sorted(maps.Keys(f.folders)) {
		f.folders[base].collect(c)
	}
}

// isCheckpoint tells a folder that is one saved model from one that holds several, or a whole experiment.
func (f *folder) isCheckpoint(n *Name, hasSiblings, namesRun bool) bool {
	holds := func(patterns []string) bool {
		return slices.ContainsFunc(f.files, func(base string) bool { return trainer.BaseMatches(patterns, base) })
	}
	labelled := slices.ContainsFunc(n.Numbers, func(num Number) bool {
		if num.Kind == StepKind || num.Kind == EpochKind {
			// An experiment is often named after its seed, s42, or its length, epochs50.
			return len(num.Word) != 1 && num.Word != "epochs" || len(n.Numbers) == 1 && num.Start == 1
		}
		return num.Kind == unlabelled && saveWords[num.Word]
	})
	if f.hasTracker && (!labelled || !slices.Contains(f.files, "trainer_state.json")) {
		return false
	}
	numbered := !f.hasLog && slices.ContainsFunc(n.Numbers, func(num Number) bool {
		return num.Kind == unlabelled && (num.Word == "" && len(n.Numbers) == 1 || hasSiblings && !num.Glued && num.End == len(n.Stem))
	}) && !f.holdsNicknamed()
	state := slices.ContainsFunc(matchConventions(n, nil), func(m Match) bool { return m.Convention.State })
	// A folder with a model's config beside its weights is one model, whatever it is called.
	packaged := holds([]string{"*config.json"}) && holds(packagedWeights)
	return holds(folderMarkers) || state || (!namesRun && (labelled && (!f.hasLog || !f.holdsNicknamed()) || numbered) || packaged) && !f.holdsCounted(n)
}

var packagedWeights = []string{"model*.safetensors", "pytorch_model*.bin", "adapter_model.*", "diffusion_pytorch_model*", "tf_model.h5", "flax_model.msgpack"}

// part matches names whose numbers count shards, processes or layers.
var part = lazy.Regexp(`(?i)-of-|rank|shard|(^|[^a-z])layer|process|expert|consolidated|distcp$|states?[_.]|^(pytorch_)?model_\d\.(bin|safetensors)$|^(optimizer|scheduler|sampler|custom_checkpoint|text_encoder|tokenizer)|^\d_[A-Z]|_fsdp_`)

// IsPart reports whether a file is one process's share of a model or an optimizer.
func IsPart(file string) bool { return strings.Contains(path.Base(file), "rank") }

func (f *folder) holdsNicknamed() bool {
	for base := range f.weights {
		if nicknameOf(Words(base)) == Best {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(f.folders)), (*folder).holdsNicknamed)
}

// holdsCounted reports whether something inside f has a step or epoch of its own, or is the best of several.
func (f *folder) holdsCounted(outer *Name) bool {
	skeletons, nicknames := map[string]int{}, map[Nickname]bool{}
	counted := func(base string) bool {
		stem, extension, _ := splitExtension(base)
		if shard := tensorFlowPart().FindStringSubmatch(base); shard != nil {
			// Its first shard stands for a TensorFlow checkpoint, under the name that they share.
			if !strings.HasPrefix(shard[2], ".data-00000-") {
				return false
			}
			base, stem, extension = shard[1], shard[1], ".index"
		}
		if nicknames[nicknameOf(Words(stem))] = true; nicknames[Best] && nicknames[Last] {
			return true
		}
		if !strings.ContainsAny(stem, "0123456789") || part().MatchString(base) {
			return false
		}
		n := ParseName(stem, extension)
		skeletons[n.Skeleton]++
		return skeletons[n.Skeleton] > 1 || slices.ContainsFunc(n.Numbers, func(num Number) bool {
			return (num.Kind == StepKind || num.Kind == EpochKind || saveWords[num.Word]) &&
				!slices.ContainsFunc(outer.Numbers, func(own Number) bool { return own.Whole == num.Whole })
		})
	}
	if slices.ContainsFunc(f.files, func(base string) bool { return f.weights[base] && counted(base) }) {
		return true
	}
	for base, child := range f.folders {
		marked := slices.ContainsFunc(child.files, func(base string) bool { return trainer.BaseMatches(folderMarkers, base) })
		if child.hasWeights && (counted(base) || !marked && child.holdsCounted(outer)) {
			return true
		}
	}
	return false
}

// shardSuffix ends the stem of one of the files that a model is spread over.
var shardSuffix = lazy.Regexp(`-\d{5}-of-\d+$|-rank\d+$`)

// stemmed is a file's name, and what it shares with the other files of its checkpoint.
type stemmed struct {
	base, stem, extension string
	preference            int
	isWeights             bool
}

// fileCheckpoints groups the files directly in f by stem.
func (w finder) fileCheckpoints(f *folder, found []*Checkpoint) []*Checkpoint {
	if len(f.weights) == 0 {
		return found
	}
	files := make([]stemmed, len(f.files))
	for i, base := range f.files {
		file := &files[i]
		file.base, file.isWeights = base, f.weights[base]
		file.stem, file.extension, file.preference = f.stemOf(base)
	}
	slices.SortFunc(files, func(a, b stemmed) int {
		return cmp.Or(strings.Compare(a.stem, b.stem), strings.Compare(a.base, b.base))
	})
	for len(files) > 0 {
		count := 1
		for count < len(files) && files[count].stem == files[0].stem {
			count++
		}
		if c := w.ofParts(f, files[:count]); c != nil {
			found = append(found, c)
		}
		files = files[count:]
	}
	return found
}

// ofParts makes a checkpoint of files with one stem. It is nil if none holds weights.
func (w finder) ofParts(f *folder, parts []stemmed) *Checkpoint {
	var main stemmed
	for _, part := range parts {
		if part.isWeights && (!main.isWeights || part.preference < main.preference) {
			main = part
		}
	}
	if !main.isWeights {
		return nil
	}
	if strings.HasPrefix(main.extension, ".data-") && slices.ContainsFunc(parts, func(part stemmed) bool { return part.base == main.stem+".index" }) {
		main.base, main.extension = main.stem+".index", ".index"
	}
	c := &Checkpoint{Path: f.pathOf(main.base), Name: w.names.parse(main.stem, main.extension)}
	for _, part := range parts {
		file, extension := c.Path, path.Ext(part.base)
		if part.base != main.base {
			file = f.pathOf(part.base)
		}
		// Only a numbered stem is specific enough to claim any file. A voice's search index is named as its model is.
		if len(c.Name.Numbers) > 0 || part.isWeights || partExtensions[extension] && (extension != ".index" || main.extension != ".pth") {
			c.Files = append(c.Files, file)
		}
		if part.isWeights && file == c.Path {
			c.Weights = slices.Insert(c.Weights, 0, file)
		} else if part.isWeights {
			c.Weights = append(c.Weights, file)
		}
	}
	return c.finished(f)
}

// stemOf returns what a file's name shares with the other files of its checkpoint.
func (f *folder) stemOf(base string) (stem, extension string, preference int) {
	switch stem, extension, preference = splitExtension(base); {
	case extension != "":
	case !f.weights[base]:
		// As in model.json, model.onnx.data and model.safetensors.index.json.
		stem = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base, path.Ext(base)), ".index"), "_data")
		if inner, extension, _ := splitExtension(stem); extension != "" && f.weights[stem] || stem+path.Ext(base) != base {
			stem = inner
		} else if strings.HasSuffix(base, ".onnx_data") {
			stem = strings.TrimSuffix(base, ".onnx_data")
		}
	case tensorFlowPart().MatchString(base):
		shard := tensorFlowPart().FindStringSubmatch(base)
		stem, extension = shard[1], shard[2]
	case !strings.ContainsAny(path.Ext(base), "0123456789"):
		stem, extension = strings.TrimSuffix(base, path.Ext(base)), path.Ext(base)
	}
	if strings.Contains(stem, "-of-") || strings.Contains(stem, "-rank") {
		stem = shardSuffix().ReplaceAllString(stem, "")
	}
	return stem, extension, preference
}
