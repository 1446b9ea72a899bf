package join

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
	"github.com/podium-ml/podium/weights"
)

// partWords name the parts of one model that people save in files of their own.
var partWords = metric.SetOf(`encoder decoder enc dec generator gen g netg actor critic policy value head backbone classifier ema high low noise
	unet vae text lora adapter embeds learned student teacher online target`)

// contested keeps one log from scoring the files of several trainings.
func contested(all []*Family) []*Family {
	takers := map[*training.Training][]int{}
	for i, f := range all {
		if f.Role == discover.Competing && f.owner == nil {
			for _, d := range f.Decisions {
				takers[d.Training] = append(takers[d.Training], i)
			}
		}
	}
	next := slices.Clone(all)
	for t, indexes := range takers {
		if len(indexes) < 2 {
			continue
		}
		c := newContest(all, indexes, t)
		for _, i := range indexes {
			next[i] = c.settle(all[i], next[i])
		}
	}
	return next
}

// contest is the families that take one log.
type contest struct {
	log *training.Training
	// alike holds the families by their pattern of names, and inFolder the numbered ones by their folder.
	alike, inFolder map[string]*peers
	// named says that a numbered family is plainly one of checkpoints.
	named bool
	// staged holds the decisions that put a family on one stage of the log.
	staged map[*Family]*tie.Decision
}

// peers are families that one training would have saved under one name.
type peers struct {
	families []*Family
	marks    map[string]bool
	proven   bool
	digests  map[weights.Digest]bool
	// overlap says that two of them have the same number, unlike the legs of a resumed training.
	overlap bool
	numbers map[int64]bool
}

func newContest(all []*Family, indexes []int, t *training.Training) *contest {
	c := &contest{log: t, alike: map[string]*peers{}, inFolder: map[string]*peers{}, staged: map[*Family]*tie.Decision{}}
	for _, i := range indexes {
		f := all[i]
		peersOf(c.alike, f.First().Skeleton).add(f, strings.Join(f.Offers.Marks, " "), f.on(t).SinglesOut())
		c.named = c.named || f.Counts() && !f.isDubious()
	}
	// lone holds the unnumbered files of one folder and nickname.
	lone := map[string]*peers{}
	for _, i := range indexes {
		switch f := all[i]; {
		case !f.Counts():
			peersOf(lone, fmt.Sprint(f.Nickname, f.Dir)).add(f, wholeModel(f), false)
		case f.Nickname == discover.NoNickname && (!c.named || !f.isDubious()):
			peersOf(c.inFolder, f.Dir).add(f, wholeModel(f), false)
		}
	}
	for _, kind := range []map[string]*peers{lone, c.inFolder, c.alike} {
		for _, p := range kind {
			if p.areRivals() {
				maps.Copy(c.staged, byStage(p.families, t))
			}
		}
	}
	return c
}

func peersOf(all map[string]*peers, key string) *peers {
	if all[key] == nil {
		all[key] = &peers{marks: map[string]bool{}, digests: map[weights.Digest]bool{}, numbers: map[int64]bool{}}
	}
	return all[key]
}

// areRivals reports whether differently named families claim one step. The peers may be nil.
func (p *peers) areRivals() bool { return p != nil && len(p.marks) > 1 && p.overlap }

// isDubious reports whether only a bare number suggests that a family is one of checkpoints.
func (f *Family) isDubious() bool {
	return f.Counter >= 0 && (f.IsPlain() || len(f.Members) == 1) && f.Accounts[0].Content != weights.Model && wholeModel(f) != "" && f.Nickname == discover.NoNickname && len(f.Values) == 0 && f.Trainer == nil
}

func (p *peers) add(f *Family, mark string, proven bool) {
	p.families, p.marks[mark], p.proven = append(p.families, f), true, p.proven || proven
	for _, a := range f.Accounts {
		number := f.Numbers(a.Checkpoint)["step"]
		p.overlap = p.overlap || p.numbers[number]
		p.digests[a.Digest] = p.digests[a.Digest] || proven && a.Digest != 0
	}
	for _, c := range f.Members {
		p.numbers[f.Numbers(c)["step"]] = true
	}
}

// wholeModel names a family's model without the words for its parts, or the rate of a moving average.
func wholeModel(f *Family) string {
	return strings.Join(slices.DeleteFunc(discover.DistinctWords(f.Model), func(word string) bool {
		return partWords[word] || strings.HasPrefix(word, "0.9") && f.IsEMA()
	}), " ")
}

// settle returns what is left of a family, now, given how it stood before any contest.
func (c *contest) settle(before, now *Family) *Family {
	d, p := before.on(c.log), c.alike[before.First().Skeleton]
	rivalled := p.areRivals()
	switch {
	case d.SinglesOut(), d.Proven() && !rivalled:
		return now
	case c.staged[before] != nil:
		return now.replacing(d, c.staged[before])
	case p.digests[before.Accounts[0].Digest]:
		return now
	case rivalled && p.proven, c.named && before.isDubious():
		return now.without(c.log, Taken)
	case rivalled && slices.ContainsFunc(d.Best.Axis.Curve.Branches, func(b series.Branch) bool { return b.Training > 0 }):
		return now.without(c.log, NoClue)
	case rivalled, before.Counts() && c.inFolder[before.Dir].areRivals():
		return now.replacing(d, d.Doubted(tie.SharedLog))
	}
	return now
}

func (f *Family) replacing(old, d *tie.Decision) *Family {
	next := *f
	next.Decisions = slices.Clone(f.Decisions)
	next.Decisions[slices.Index(f.Decisions, old)] = d
	return &next
}

func (f *Family) without(t *training.Training, lack Lack) *Family {
	next := *f
	if next.Decisions = slices.DeleteFunc(slices.Clone(f.Decisions), func(d *tie.Decision) bool { return d.Training == t }); len(next.Decisions) == 0 {
		next.Lack, next.Log = lack, t
	}
	return &next
}
