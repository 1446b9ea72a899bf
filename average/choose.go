// Package average chooses checkpoints of a ranking, and writes their mean or the model of one of them.
package average

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/engine"
	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/selector"
)

// Stretch says which checkpoints are averaged.
type Stretch string

// The stretches.
const (
	// Chosen is the ranking's own choice: its top, or what the user ticked.
	Chosen Stretch = ""
	// Last is the latest checkpoints of the best one's training, scored or not.
	Last Stretch = "last"
	// UpToBest is the best checkpoint and those saved just before it.
	UpToBest Stretch = "upToBest"
)

// Selection is checkpoints of one training. The first gives all that is not averaged.
type Selection struct {
	Entries []*selector.Entry

	result *engine.Result
	notes  []string
}

// Choose returns the checkpoints to average, or why there are none. It reads no file. The count is not used for Chosen.
func Choose(r *engine.Result, stretch Stretch, count int) (*Selection, error) {
	s := &Selection{result: r, Entries: usable(r.Chosen())}
	if stretch != Chosen {
		var err error
		if s.Entries, err = latest(r, stretch == UpToBest, count); err != nil {
			return nil, err
		}
		if len(s.Entries) < count {
			s.notes = append(s.notes, fmt.Sprintf("Only %d of the %d checkpoints asked for exist.", len(s.Entries), count))
		}
	} else if err := s.keepOneModel(); err != nil {
		return nil, err
	}
	if len(s.Entries) == 0 && r.Problem != "" {
		return nil, refusef("%s", r.Problem)
	}
	if len(s.Entries) < 2 {
		return nil, refusef("Averaging needs at least two checkpoints, and %d can be chosen here. %s", len(s.Entries), r.Problem)
	}
	return s, s.checkFormats()
}

// First returns the first chosen checkpoint alone. Writing it converts it.
func First(r *engine.Result) (*Selection, error) {
	chosen := usable(r.Chosen())
	if len(chosen) == 0 {
		return nil, refusef("No checkpoint is chosen. %s", r.Problem)
	}
	s := &Selection{result: r, Entries: chosen[:1]}
	return s, s.checkFormats()
}

func usable(entries []*selector.Entry) []*selector.Entry {
	return slices.DeleteFunc(entries, func(e *selector.Entry) bool { return e.Checkpoint == nil || e.Broken })
}

func pointers(entries []selector.Entry) []*selector.Entry {
	all := make([]*selector.Entry, len(entries))
	for i := range entries {
		all[i] = &entries[i]
	}
	return usable(all)
}

// keepOneModel keeps the leading group where one training saved several models, such as one and its moving average.
func (s *Selection) keepOneModel() error {
	var kept, left []*selector.Entry
	for _, e := range s.Entries {
		switch first := s.Entries[0]; {
		case ofOneTraining(first, e):
			kept = append(kept, e)
		case e.Group != first.Group && e.Training != nil && e.Training == first.Training && sameSeed(first, e):
			left = append(left, e)
		default:
			return refuseMixing(first, e)
		}
	}
	if s.Entries = kept; len(left) > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Only the group of %s was averaged, not that of %s.", kept[0].Checkpoint.Path, left[0].Checkpoint.Path))
	}
	return nil
}

var seed = lazy.Regexp(`(?i)seed[-_= ]?\d+`)

// ofOneTraining also heeds seeds in the paths, since several may share a log.
func ofOneTraining(a, b *selector.Entry) bool {
	return a == b || a.Group == b.Group && selector.SameTraining(a, b) && sameSeed(a, b)
}

func sameSeed(a, b *selector.Entry) bool {
	return slices.Equal(seed().FindAllString(a.Checkpoint.Path, -1), seed().FindAllString(b.Checkpoint.Path, -1))
}

// latest returns the last checkpoints of the best one's training, or those that end at it, the latest first.
func latest(r *engine.Result, upToBest bool, count int) ([]*selector.Entry, error) {
	scored, unscored := pointers(r.Entries), pointers(r.Unscored)
	if len(scored) == 0 && (upToBest || len(unscored) == 0) {
		return nil, refusef("No checkpoint is ranked. %s", r.Problem)
	}
	best := slices.Concat(scored, unscored)[0]
	saved := slices.DeleteFunc(scored, func(e *selector.Entry) bool { return !ofOneTraining(best, e) })
	// Those without a score belong to it if they are named alike, in the same folder.
	patterns := map[string]bool{patternOf(best): true}
	for _, e := range saved {
		patterns[patternOf(e)] = true
	}
	for _, e := range unscored {
		if patterns[patternOf(e)] {
			saved = append(saved, e)
		} else if len(r.Entries) == 0 && e.Checkpoint.Numbered() {
			return nil, refuseMixing(best, e)
		}
	}
	if err := sortByAge(saved); err != nil {
		return nil, err
	}
	if upToBest {
		saved = saved[slices.Index(saved, best):]
	}
	return saved[:max(0, min(count, len(saved)))], nil
}

var number = lazy.Regexp(`\d+(\.\d+)?`)

// patternOf returns a checkpoint's path without the numbers in its own name, but for a seed.
func patternOf(e *selector.Entry) string {
	dir, name := path.Split(e.Checkpoint.Path)
	return dir + seed().FindString(name) + number().ReplaceAllString(name, "#")
}

// sortByAge puts the latest first, by their steps or else by their names.
func sortByAge(entries []*selector.Entry) error {
	if !slices.ContainsFunc(entries, func(e *selector.Entry) bool { return e.Step == nil }) {
		slices.SortStableFunc(entries, func(a, b *selector.Entry) int { return cmp.Compare(*b.Step, *a.Step) })
		return nil
	}
	for _, e := range entries {
		// A name that leads with a score does not sort by age.
		first := number().FindString(path.Base(e.Checkpoint.Path))
		if patternOf(e) != patternOf(entries[0]) || strings.Contains(first, ".") {
			return refusef("The order in which %s and the other checkpoints were saved is not known. Average the best ones instead.", e.Checkpoint.Path)
		}
	}
	slices.SortStableFunc(entries, func(a, b *selector.Entry) int { return selector.NaturalCompare(b.Checkpoint.Path, a.Checkpoint.Path) })
	return nil
}
