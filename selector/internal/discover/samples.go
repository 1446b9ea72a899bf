package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// SampleSet is media files with like names. Each member of its family holds the files of one step.
type SampleSet struct {
	*Family
	// Pattern is their path below the family's folder, with {step} and {n} for the numbers.
	Pattern string
}

var sampleWords = metric.SetOf(`sample samples sampled preview previews generated generation generations gen fake fakes recon recons
	reconstruction reconstructions vis viz visual visuals visualization visualizations`)

// SampleSets groups media files. It leaves out those that no word shows to be a training's samples.
func SampleSets(paths []string) []SampleSet {
	type key struct{ dir, skeleton string }
	names, homes, siblings := nameParser{}, map[string]string{}, map[key][]*Checkpoint{}
	var keys []key
	for _, file := range paths {
		dir, _ := path.Split(file)
		if _, known := homes[dir]; !known {
			homes[dir] = aboveStepFolder(dir)
		}
		stem := strings.TrimSuffix(file[len(homes[dir]):], path.Ext(file))
		c := &Checkpoint{Path: file, Files: []string{file}, Name: names.parse(stem, path.Ext(file))}
		k := key{path.Clean(homes[dir]), c.Name.Skeleton}
		if siblings[k] == nil {
			keys = append(keys, k)
		}
		siblings[k] = append(siblings[k], c)
	}
	var sets []SampleSet
	for _, k := range keys {
		if slots := sampleSlots(k.dir, siblings[k]); slots.Counts() {
			f := newFamily(siblings[k], k.dir, slots, nil)
			sets = append(sets, SampleSet{f.With(oneEachStep(f)), f.pattern()})
		}
	}
	return sets
}

// aboveStepFolder cuts a path before the outermost folder that stands for one step, which then counts as part of a file's name.
func aboveStepFolder(dir string) string {
	start, parent := 0, ""
	for folder := range strings.SplitSeq(dir, "/") {
		if isStepFolder(folder, parent) {
			return dir[:start]
		}
		start, parent = start+len(folder)+1, folder
	}
	return dir
}

// isStepFolder takes step_100, checkpoint-100 and samples/100, but no name that says more, as an experiment's does.
func isStepFolder(folder, parent string) bool {
	n := ParseName(folder, "")
	if len(n.Numbers) == 0 || slices.ContainsFunc(DistinctWords(folder), func(word string) bool { return !isDigits(word) && !sampleWords[word] }) {
		return false
	}
	switch first := n.Numbers[0]; first.Kind {
	case StepKind, EpochKind:
		// An experiment is often named after its length.
		return first.Word != "epochs"
	case unlabelled:
		return first.Word == "checkpoint" || first.Word == "ckpt" || sampleWords.AnyExact(Words(parent+"/"+folder))
	default:
		return false
	}
}

// sampleSlots says which number of some like names is the step. None is, if they are no samples.
func sampleSlots(dir string, all []*Checkpoint) Slots {
	read, first := readSlots(all, nil, false), &all[0].Name
	slots := Slots{Step: read.Step, Epoch: read.Epoch, Counter: -1}
	switch {
	case slots.Counts():
	case strings.Contains(first.Stem, "/"):
		slots = folderSlots(first.Numbers[0].Kind)
	case read.Counter >= 0 && sampleWords.AnyExact(Words(path.Base(dir)+"/"+first.Stem)):
		slots.Counter = widest(all, read.Counter)
	}
	return slots
}

// folderSlots takes the first number, which is that of a step's folder.
func folderSlots(kind Kind) Slots {
	slots := Slots{Step: -1, Epoch: -1, Counter: -1}
	switch kind {
	case StepKind:
		slots.Step = 0
	case EpochKind:
		slots.Epoch = 0
	default:
		slots.Counter = 0
	}
	return slots
}

// widest returns the bare number that reaches furthest. The others count the prompts or the items of a batch.
func widest(all []*Checkpoint, slot int) int {
	highest := int64(-1)
	for _, c := range all {
		for i, n := range c.Name.Numbers {
			if n.Kind == unlabelled && n.Whole > highest && n.Whole != all[0].Name.Numbers[i].Whole {
				slot, highest = i, n.Whole
			}
		}
	}
	return slot
}

func oneEachStep(f *Family) []*Checkpoint {
	var members []*Checkpoint
	for _, c := range f.Members {
		if last := len(members) - 1; last >= 0 && members[last].Name.Numbers[f.Main()].Whole == c.Name.Numbers[f.Main()].Whole {
			members[last].Files = append(members[last].Files, c.Path)
		} else {
			members = append(members, c)
		}
	}
	return slices.Clip(members)
}

func (f *Family) pattern() string {
	parts := strings.Split(f.First().Skeleton, "#")
	for i := range parts[1:] {
		if i == f.Main() {
			parts[i] += "{step}"
		} else {
			parts[i] += "{n}"
		}
	}
	return strings.Join(parts, "")
}
