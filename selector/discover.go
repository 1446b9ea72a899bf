package selector

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/series"
)

// Checkpoint is one saved model: a file, a folder, or several files with one prefix.
type Checkpoint struct {
	// Path is the file, the folder, or the main one of several files.
	Path  string
	Files []string

	name   name
	folder bool
	// history is the log stored inside it, if any.
	history    *series.Run
	resumeTwin bool
	family     *family
}

// folder is a node of the dropped tree.
type folder struct {
	path    string
	files   []string
	folders map[string]*folder
	// hasLog and hasWeights cover everything below it.
	hasLog, hasWeights bool
	// lowerCase caches the paths that a lower-case name or pattern stands for.
	lowerCase map[string][]string
}

type tree map[string]*folder

func (t tree) at(dir string) *folder {
	if t[dir] == nil {
		t[dir] = &folder{path: dir, folders: map[string]*folder{}}
		if dir != "." {
			t.at(path.Dir(dir)).folders[path.Base(dir)] = t[dir]
		}
	}
	return t[dir]
}

func (t tree) markUpward(dir string, flag func(*folder) *bool) {
	for ; !*flag(t.at(dir)); dir = path.Dir(dir) {
		*flag(t.at(dir)) = true
	}
}

func buildTree(paths []string, runs []*series.Run) tree {
	t := tree{}
	t.at(".")
	for _, file := range paths {
		dir, base := path.Dir(file), path.Base(file)
		node := t.at(dir)
		node.files = append(node.files, base)
		if !node.hasWeights && (HoldsWeights(base) || baseMatches(folderMarkers, base)) {
			t.markUpward(dir, func(f *folder) *bool { return &f.hasWeights })
		}
	}
	for _, run := range runs {
		if run.Format != series.Snapshot && run.Format != series.Table {
			t.markUpward(run.Dir, func(f *folder) *bool { return &f.hasLog })
		}
	}
	return t
}

// checkpoints returns every checkpoint at or below f.
func (f *folder) checkpoints(names nameParser, found []*Checkpoint) []*Checkpoint {
	found = append(found, f.fileCheckpoints(names)...)
	siblings, parsed := map[string]int{}, map[string]name{}
	for base, child := range f.folders {
		if child.hasWeights {
			parsed[base] = names.parse(base, "/")
			siblings[parsed[base].skeleton]++
		}
	}
	for _, base := range slices.Sorted(maps.Keys(parsed)) {
		child := f.folders[base]
		if strings.Contains(base, "checkpoint-tmp") || strings.HasPrefix(base, "tmp-checkpoint") {
			continue
		}
		if n := parsed[base]; child.isCheckpoint(&n, siblings[n.skeleton] > 1) {
			found = append(found, &Checkpoint{Path: child.path, Files: child.allFiles(nil), name: n, folder: true})
		} else {
			found = child.checkpoints(names, found)
		}
	}
	return found
}

func (f *folder) allFiles(files []string) []string {
	for _, base := range f.files {
		files = append(files, path.Join(f.path, base))
	}
	for _, base := range slices.Sorted(maps.Keys(f.folders)) {
		files = f.folders[base].allFiles(files)
	}
	return files
}

// isCheckpoint tells a folder that is one saved model from one that holds several, or a whole experiment.
func (f *folder) isCheckpoint(n *name, hasSiblings bool) bool {
	marked := slices.ContainsFunc(f.files, func(base string) bool { return baseMatches(folderMarkers, base) })
	named := len(n.numbers) > 0 && isResumeState(n, true) || slices.ContainsFunc(n.numbers, func(num number) bool {
		if num.kind == stepKind || num.kind == epochKind {
			// An experiment is often named after its seed, s42, or its length, epochs50.
			return len(num.word) != 1 && num.word != "epochs" || len(n.numbers) == 1 && num.start == 1
		}
		return num.kind == unlabelled && (saveWords[num.word] || num.word == "" && len(n.numbers) == 1 || hasSiblings && !num.glued && num.end == len(n.stem))
	})
	// A folder with a model's config beside its weights is one model, whatever it is called.
	packaged := slices.ContainsFunc(f.files, func(base string) bool { return strings.HasSuffix(base, "config.json") }) &&
		slices.ContainsFunc(f.files, func(base string) bool { return baseMatches(packagedWeights, base) })
	if f.hasLog && (!named || !f.hasState()) {
		return false
	}
	return marked || (named || packaged) && !f.holdsCounted(n)
}

var packagedWeights = []string{"model*.safetensors", "pytorch_model*.bin", "adapter_model.*", "diffusion_pytorch_model*", "tf_model.h5", "flax_model.msgpack"}

func (f *folder) hasState() bool { return slices.Contains(f.files, "trainer_state.json") }

// part matches names whose numbers count shards, processes or layers.
var part = regexp.MustCompile(`(?i)-of-|rank|shard|layer|process|expert|consolidated|distcp$|states?[_.]|^(pytorch_)?model_\d\.(bin|safetensors)$|^(optimizer|scheduler|sampler|custom_checkpoint|text_encoder|tokenizer)|^\d_[A-Z]`)

// holdsCounted reports whether something inside f has a step or epoch of its own, or is the best of several.
func (f *folder) holdsCounted(outer *name) bool {
	skeletons := map[string]int{}
	counted := func(base string) bool {
		stem, extension, _ := splitExtension(base)
		if stem == "best" && slices.Contains(f.files, "last"+extension) {
			return true
		}
		if !strings.ContainsAny(stem, "0123456789") || part.MatchString(base) {
			return false
		}
		n := parseName(stem, extension)
		skeletons[n.skeleton]++
		return skeletons[n.skeleton] > 1 || slices.ContainsFunc(n.numbers, func(num number) bool {
			return (num.kind == stepKind || num.kind == epochKind || saveWords[num.word]) &&
				!slices.ContainsFunc(outer.numbers, func(own number) bool { return own.whole == num.whole })
		})
	}
	if slices.ContainsFunc(f.files, func(base string) bool { return HoldsWeights(base) && counted(base) }) {
		return true
	}
	for base, child := range f.folders {
		if child.hasWeights && !slices.Contains(child.files, "manifest.ocdbt") && (counted(base) || child.holdsCounted(outer)) {
			return true
		}
	}
	return false
}

// fileCheckpoints groups the files directly in f by stem.
func (f *folder) fileCheckpoints(names nameParser) []*Checkpoint {
	type main struct {
		base, extension string
		preference      int
	}
	mains := map[string]main{}
	parts := map[string][]string{}
	for _, base := range f.files {
		stem, extension, preference := splitExtension(base)
		isWeights := HoldsWeights(base)
		if extension == "" && isWeights {
			if shard := tensorFlowPart.FindStringSubmatch(base); shard != nil {
				stem, extension = shard[1], shard[2]
			}
		} else if extension == "" {
			stem = strings.TrimSuffix(base, path.Ext(base))
		}
		if shard := strings.LastIndex(stem, "-of-"); shard > 6 && isDigits(stem[shard-5:shard]) {
			stem = stem[:shard-6]
		}
		parts[stem] = append(parts[stem], base)
		if held, ok := mains[stem]; isWeights && (!ok || preference < held.preference) {
			mains[stem] = main{base, extension, preference}
		}
	}
	var found []*Checkpoint
	for _, stem := range slices.Sorted(maps.Keys(mains)) {
		m := mains[stem]
		if slices.Contains(parts[stem], stem+".index") && strings.HasPrefix(m.extension, ".data-") {
			m.base, m.extension = stem+".index", ".index"
		}
		c := &Checkpoint{Path: path.Join(f.path, m.base), name: names.parse(stem, m.extension)}
		// Only a numbered stem is specific enough to claim other files, such as a .json beside the weights.
		for _, base := range slices.Concat(parts[stem], shardIndex(parts, stem, m.extension)) {
			if len(c.name.numbers) > 0 || HoldsWeights(base) || strings.Contains(base, ".index") && m.extension != ".pth" || strings.HasSuffix(base, ".meta") {
				c.Files = append(c.Files, path.Join(f.path, base))
			}
		}
		found = append(found, c)
	}
	return found
}

// shardIndex returns the file, such as model.safetensors.index.json, that lists a sharded model's parts.
func shardIndex(parts map[string][]string, stem, extension string) []string {
	return parts[stem+extension+".index"]
}
