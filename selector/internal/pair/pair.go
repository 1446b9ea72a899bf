// Package pair lists the logs that each family of checkpoints could belong to, by shared names and nearness in the
// tree. It only narrows the field: package tie decides, on stronger evidence.
package pair

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/series"
)

// Offer is logs of one kind that names and folders cannot tell apart.
type Offer struct {
	// Logs may be shared with other offers.
	Logs []*training.Training
	// Named says that they share a name with the family. Loose says that each side has a name, and they differ.
	Named, Loose bool
	// Contested says that other families with like names were offered the same.
	Contested bool
	depth     int
}

// Offers is what was found for one family.
type Offers struct {
	All []Offer
	// Marks tell the family's folder or name from others that would take the same log. They are sorted.
	Marks []string
	// Wanted is the name of the log folder that its trainer would have made, where there is none.
	Wanted string
}

// kind sets apart logs that may be records of one training side by side.
type kind struct {
	format series.Format
	oneOff bool
}

// shelf is the logs of one kind at or below one folder.
type shelf struct {
	depth int
	logs  []*training.Training
	// labels are those of the logs' paths below the folder. byToken and byTime hold indexes into logs.
	labels  []label
	byToken map[string][]int
	byTime  []int
	// trainers wrote some of the logs.
	trainers map[*trainer.Trainer]bool
	// free are the logs that no other family has a better claim to.
	free     []int
	freeLogs []*training.Training
}

type pairer struct {
	root      string
	below     map[kind]map[string][]*training.Training
	shelves   map[kind]map[string]*shelf
	labeller  labeller
	claims    map[*training.Training]claim
	foldShift int
}

// claim is how strongly some family holds a log.
type claim struct {
	depth int
	named bool
	// dir is the folder of one that does.
	dir string
	// shared weighs the most that one's name has in common with the log's.
	shared int
}

// search is one family's look at one shelf.
type search struct {
	*shelf
	family *discover.Family
	// own is the label of its folder and its name; folder is that of its folder alone.
	own, folder label
	named       []int
}

// All makes the offers for each family. root is the name of the dropped folder.
func All(families []*discover.Family, trainings []*training.Training, root string) []Offers {
	p := &pairer{root: root, below: map[kind]map[string][]*training.Training{}, shelves: map[kind]map[string]*shelf{}, labeller: labeller{}, claims: map[*training.Training]claim{}}
	p.foldShift = foldShift(families, trainings)
	byKind := map[kind][]*training.Training{}
	for _, t := range trainings {
		if best := t.Judges()[0]; !best.Decoy {
			k := kind{t.Runs[0].Format, best.IsFact() && !t.Runs[0].Format.Traits().Tracker}
			byKind[k] = append(byKind[k], t)
		}
	}
	kinds := slices.SortedStableFunc(maps.Keys(byKind), func(a, b kind) int {
		return cmp.Or(b.format.Traits().Precision-a.format.Traits().Precision, len(byKind[a])-len(byKind[b]), training.FalseFirst(a.oneOff, b.oneOff))
	})
	searches := make([][]search, len(families))
	for _, k := range kinds {
		p.below[k], p.shelves[k] = training.ByFolder(byKind[k]), map[string]*shelf{}
		for i, f := range families {
			if !k.oneOff || !f.Counts() {
				searches[i] = append(searches[i], p.search(f, k))
			}
		}
	}
	// Clear cases go first, so that the rest cannot take their logs.
	for _, all := range searches {
		for _, s := range all {
			p.stake(s)
		}
	}
	offers := make([]Offers, len(families))
	for i, f := range families {
		offers[i] = p.offers(f, searches[i])
	}
	markContested(families, offers)
	return offers
}

func segmentsBelow(name string, depth int) []string {
	if name == "." {
		return nil
	}
	segments := strings.Split(name, "/")
	return segments[min(depth, len(segments)):]
}

func (p *pairer) search(f *discover.Family, k kind) search {
	folder := f.Dir
	for len(p.below[k][folder]) == 0 && folder != path.Dir(folder) {
		folder = path.Dir(folder)
	}
	if p.shelves[k][folder] == nil {
		p.shelves[k][folder] = p.newShelf(folder, p.below[k][folder])
	}
	s := search{shelf: p.shelves[k][folder], family: f}
	segments := segmentsBelow(discover.ShiftFold(f.Dir, p.foldShift), s.depth)
	s.folder, s.own = p.labeller.of(segments...), p.labeller.of(append(segments, discover.ShiftFold(f.Label, p.foldShift))...)
	if row, model := f.NamedRun(); row != nil && s.trainers[row] {
		s.named = s.byToken["!"+strings.ToLower(model)]
	} else if s.named = s.sharingAName(); s.named == nil {
		s.named = s.startedThen()
	}
	return s
}

func (p *pairer) newShelf(folder string, logs []*training.Training) *shelf {
	s := &shelf{depth: series.SharedDepth(folder, folder), logs: logs, byToken: map[string][]int{}, trainers: map[*trainer.Trainer]bool{}}
	for i, t := range logs {
		s.trainers[t.Trainer] = true
		segments := segmentsBelow(t.Name, s.depth)
		if last, file := len(segments)-1, t.Runs[0].File; last >= 0 && segments[last] == file {
			segments[last] = strings.TrimSuffix(file, path.Ext(file))
			if len(logs) == 1 && jobName().MatchString(file) {
				segments[last] = ""
			}
		}
		for _, mention := range t.Runs[0].Mentions {
			// A tracker keeps a model in a folder that is named by an id.
			segments = append(segments, id().FindAllString(mention.Name, -1)...)
		}
		for _, run := range t.Runs[1:] {
			if run.Original != nil && !run.Format.Traits().InCheckpoint {
				// Of a log's copies, only one may bear the run's name.
				segments = append(segments, strings.TrimSuffix(run.File, path.Ext(run.File)))
			}
		}
		l := p.labeller.of(append(segments, t.Runs[0].Title)...)
		for _, token := range append(slices.Clip(l.tokens), "!"+strings.ToLower(t.FolderName(p.root))) {
			s.byToken[token] = append(s.byToken[token], i)
		}
		if s.labels = append(s.labels, l); l.when != 0 {
			s.byTime = append(s.byTime, i)
		}
	}
	slices.SortStableFunc(s.byTime, func(a, b int) int { return cmp.Compare(s.labels[a].when, s.labels[b].when) })
	return s
}

// These bound the logs that one family is compared with, so that a sweep costs no more than its size.
const fewLogs, manyLogs = 16, 128

// sharingAName returns the logs that share most with the family, of what tells logs apart.
func (s search) sharingAName() []int {
	var pool, rarest []int
	for _, token := range s.own.tokens {
		holders := s.byToken[token]
		if len(holders) == 0 || weightOf(token) == numberWeight || len(holders) == len(s.logs) && len(s.logs) > 1 && weightOf(token) < segmentWeight {
			continue
		}
		if len(holders) <= fewLogs {
			pool = append(pool, holders...)
		} else if rarest == nil || len(holders) < len(rarest) {
			rarest = holders
		}
	}
	if pool == nil && len(rarest) <= 2*manyLogs {
		pool = slices.Clone(rarest)
	}
	slices.Sort(pool)
	var best []int
	most := 0
	for _, i := range slices.Compact(pool) {
		shared := s.own.shared(s.labels[i])
		if s.own.conflicts(s.labels[i]) || shared < most {
			continue
		}
		if shared > most {
			best, most = nil, shared
		}
		best = append(best, i)
	}
	if timed := s.startedThen(); len(best) > 1 && len(timed) == 1 && slices.Contains(best, timed[0]) {
		return timed
	}
	return best
}

// startedThen returns the log whose name has the time in the family's, give or take the set-up between the two.
func (s search) startedThen() []int {
	const sameStart, slowStart = 120, 3600
	if s.own.when == 0 || len(s.byTime) == 0 {
		return nil
	}
	distance := func(at int) float64 {
		if at < 0 || at >= len(s.byTime) {
			return math.Inf(1)
		}
		return math.Abs(s.labels[s.byTime[at]].when - s.own.when)
	}
	at, _ := slices.BinarySearchFunc(s.byTime, s.own.when, func(i int, when float64) int { return cmp.Compare(s.labels[i].when, when) })
	if distance(at-1) < distance(at) {
		at--
	}
	nearest, next := distance(at), min(distance(at-1), distance(at+1))
	if nearest <= sameStart && 2*nearest < next || nearest <= slowStart && 4*nearest < next && len(s.byTime) > 1 {
		return []int{s.byTime[at]}
	}
	return nil
}

func (p *pairer) stake(s search) {
	held := s.named
	if held == nil && len(s.logs) <= fewLogs && !s.differs() {
		for i := range s.logs {
			held = append(held, i)
		}
	}
	for _, i := range held {
		if t := s.logs[i]; s.family.Role == discover.Competing && !s.own.conflicts(s.labels[i]) {
			p.claims[t] = claim{max(p.claims[t].depth, s.depth), p.claims[t].named || s.named != nil, s.family.Dir, max(p.claims[t].shared, s.own.shared(s.labels[i]))}
		}
	}
}

// differs reports whether the family's folder and the logs have names, which are then not the same.
func (s search) differs() bool {
	return (len(s.folder.tokens) > 0 || s.own.when != 0) && len(s.labels) > 0 && len(s.labels[0].tokens) > 0
}

func (p *pairer) offers(f *discover.Family, searches []search) Offers {
	var found Offers
	row, model := f.NamedRun()
	for _, s := range searches {
		offer := Offer{Named: s.named != nil, depth: s.depth}
		switch {
		case offer.Named:
			offer.Logs = p.withLaterLegs(s.pick(p.withoutBetterNamed(s)), s)
		case row != nil && s.trainers[row]:
			// A log with no folder name of its own may still be the model's.
			if found.Wanted = model; len(s.logs) == 1 && len(s.labels[0].tokens) == 0 {
				offer.Logs, offer.Loose = s.logs, true
			}
		default:
			offer.Logs, offer.Loose = p.unclaimed(s), s.differs()
		}
		if len(offer.Logs) > 0 {
			if found.All = append(found.All, offer); len(found.All) == 1 {
				found.Marks = slices.DeleteFunc(slices.Clone(s.own.tokens), func(token string) bool { return offer.Named && s.labels[s.named[0]].has(token) })
			}
		}
	}
	// Where one log is clearly the family's, a farther one must be as clearly nobody else's.
	nearest, named := -1, false
	for _, offer := range found.All {
		if !offer.Loose && !offer.Logs[0].Judges()[0].IsFact() {
			nearest, named = max(nearest, offer.depth), named || offer.Named
		}
	}
	found.All = slices.DeleteFunc(found.All, func(offer Offer) bool {
		_, claimed := p.claims[offer.Logs[0]]
		further := offer.depth < nearest || named
		return further && !offer.Named && (offer.Loose || len(offer.Logs) > 1 || claimed && p.claims[offer.Logs[0]].depth > offer.depth)
	})
	return found
}

// withoutBetterNamed leaves out the logs that share more with another family, unless that is all of them.
func (p *pairer) withoutBetterNamed(s search) []int {
	if len(s.named) > 1 {
		if own := slices.DeleteFunc(slices.Clone(s.named), func(i int) bool { return p.claims[s.logs[i]].shared > s.own.shared(s.labels[i]) }); len(own) > 0 {
			return own
		}
	}
	return s.named
}

// withLaterLegs adds the logs in which a training went on under a new name: beside its own, and nobody else's.
func (p *pairer) withLaterLegs(logs []*training.Training, s search) []*training.Training {
	if len(s.logs) > manyLogs || !s.family.Counts() {
		return logs
	}
	for _, t := range s.logs {
		last := logs[len(logs)-1]
		if _, claimed := p.claims[t]; !claimed && !slices.Contains(logs, t) && path.Dir(t.Name) == path.Dir(last.Name) && t.Continues(last) {
			logs = append(logs, t)
		}
	}
	return logs
}

func (s *shelf) pick(indexes []int) []*training.Training {
	logs := make([]*training.Training, len(indexes))
	for i, index := range indexes {
		logs[i] = s.logs[index]
	}
	return logs
}

// unclaimed returns the logs that do not belong to something else.
func (p *pairer) unclaimed(s search) []*training.Training {
	if s.free == nil {
		s.free = []int{}
		for i, t := range s.logs {
			if held := p.claims[t]; held.depth <= s.depth && !held.named {
				s.free = append(s.free, i)
			}
		}
		s.freeLogs = s.pick(s.free)
	}
	switch {
	case len(s.free) > manyLogs:
		return s.freeLogs
	case len(s.free) == 0 && len(s.own.tokens) == 0, len(s.logs) == 1 && p.claims[s.logs[0]].dir == s.family.Dir && !s.own.conflicts(s.labels[0]):
		// A file with no name of its own may be a copy from any of them, and one beside the holder another part of its model.
		return s.logs
	}
	fitting := slices.DeleteFunc(slices.Clone(s.free), func(i int) bool { return s.own.conflicts(s.labels[i]) })
	if len(fitting) == len(s.free) {
		return s.freeLogs
	}
	return s.pick(fitting)
}

func markContested(families []*discover.Family, offers []Offers) {
	type key struct {
		skeleton string
		first    *training.Training
		count    int
	}
	keyOf := func(i int, offer Offer) key { return key{families[i].First().Skeleton, offer.Logs[0], len(offer.Logs)} }
	takers, all := map[key]int{}, map[key]int{}
	for i := range families {
		for _, offer := range offers[i].All {
			takers[keyOf(i, offer)]++
			all[key{"", offer.Logs[0], len(offer.Logs)}]++
		}
	}
	for i := range families {
		for j, offer := range offers[i].All {
			offers[i].All[j].Contested = len(offer.Logs) > 1 && (takers[keyOf(i, offer)] > 1 || all[key{"", offer.Logs[0], len(offer.Logs)}] > fewLogs)
		}
	}
}
