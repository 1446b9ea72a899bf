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
	// Pattern is their folder and their name, with {step} and {n} for the numbers.
	Pattern string
}

var sampleWords = metric.SetOf(`sample samples sampled preview previews generated generation generations gen fake fakes recon recons
	reconstruction reconstructions vis viz visual visuals visualization visualizations`)

// SampleSets groups media files. It leaves out those that no word shows to be a training's samples.
func SampleSets(paths []string) []SampleSet {
	names, siblings := nameParser{}, map[string][]*Checkpoint{}
	var keys []string
	for _, file := range paths {
		base := path.Base(file)
		c := &Checkpoint{Path: file, Files: []string{file}, Name: names.parse(strings.TrimSuffix(base, path.Ext(base)), path.Ext(base))}
		key := path.Join(path.Dir(file), c.Name.Skeleton)
		if siblings[key] == nil {
			keys = append(keys, key)
		}
		siblings[key] = append(siblings[key], c)
	}
	var sets []SampleSet
	for _, key := range keys {
		all := siblings[key]
		slots := readSlots(all, nil, false)
		labelled := slots.Step >= 0 || slots.Epoch >= 0
		if !labelled && (slots.Counter < 0 || !sampleWords.AnyExact(Words(path.Base(path.Dir(key))+"/"+all[0].Name.Stem))) {
			continue
		}
		if !labelled {
			slots.Counter = widest(all, slots.Counter)
		}
		slots.identity, slots.Values = nil, nil
		f := newFamily(all, path.Dir(key), slots, nil)
		sets = append(sets, SampleSet{f.With(oneEachStep(f)), path.Join(f.Dir, f.pattern())})
	}
	return sets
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
		parts[i] += map[bool]string{true: "{step}", false: "{n}"}[i == f.Main()]
	}
	return strings.Join(parts, "")
}
