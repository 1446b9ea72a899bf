package series

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// Link finds runs that repeat another, such as a CSV beside event files, and points them and their
// repeated series at the original. Where the copy goes on longer, the original's curve gains its tail.
func Link(runs []*Run) {
	if !slices.ContainsFunc(runs, func(r *Run) bool { return r.Format != runs[0].Format || r.Format.Traits().InCheckpoint }) {
		return
	}
	var ordered []*indexedRun
	meanings := metric.Meanings{}
	for _, run := range runs {
		if len(run.Series) > 0 {
			ordered = append(ordered, index(run, meanings))
		}
	}
	slices.SortStableFunc(ordered, func(a, b *indexedRun) int {
		return cmp.Or(cmp.Compare(b.traits.Precision, a.traits.Precision), cmp.Compare(b.points, a.points))
	})
	var originals []*indexedRun
	for _, run := range ordered {
		at, _ := slices.BinarySearchFunc(originals, run.Dir, func(other *indexedRun, dir string) int { return strings.Compare(other.Dir, dir) })
		matches := bestMatches(run, around(originals, at))
		for _, match := range matches {
			run.repeat(match)
		}
		// A history that is longer than its event file is still the best source for shorter histories.
		if len(matches) == 0 || run.traits.InCheckpoint && !matches[0].traits.InCheckpoint {
			originals = slices.Insert(originals, at, run)
		}
	}
}

// around returns the runs next to a folder in the tree. Copies lie near each other, and comparing all pairs would be quadratic.
func around(runs []*indexedRun, at int) []*indexedRun {
	const all, reach = 128, 12
	if len(runs) <= all {
		return runs
	}
	return runs[max(0, at-reach):min(len(runs), at+reach)]
}

type quantity struct {
	name         string
	heldOut, ema bool
}

type indexedRun struct {
	*Run
	traits Traits
	points int
	all    map[quantity]*Series
	// telling are those that can tell two trainings apart, which a learning rate cannot.
	telling []quantity
}

func index(run *Run, meanings metric.Meanings) *indexedRun {
	indexed := &indexedRun{Run: run, traits: run.Format.Traits(), all: map[quantity]*Series{}}
	folder := metric.SplitOf(metric.Words(path.Base(run.Dir)))
	for _, s := range run.Series {
		meaning := meanings.Of(s.Tag)
		if meaning.Split == metric.Unstated && indexed.traits.SplitFolders {
			meaning.Split = folder
		}
		key := quantity{meaning.Quantity, meaning.Split.HeldOut(), meaning.EMA}
		if other := indexed.all[key]; other != nil && other.Raw.Len() >= s.Raw.Len() {
			continue
		}
		if !meaning.Decoy && indexed.all[key] == nil {
			indexed.telling = append(indexed.telling, key)
		}
		indexed.all[key] = s
		indexed.points += s.Raw.Len()
	}
	return indexed
}

// bestMatches returns the run that agrees most with run, and those that hold the rest of its
// series, as Keras's train and validation folders do for one CSV.
func bestMatches(run *indexedRun, originals []*indexedRun) []*indexedRun {
	type match struct {
		run      *indexedRun
		evidence int
	}
	var found []match
	for _, other := range originals {
		if !run.traits.InCheckpoint && (other.Format == run.Format || siblings(run.Dir, other.Dir)) {
			continue
		}
		if evidence := run.agreement(other); evidence > 1 || evidence == 1 && run.traits.InCheckpoint {
			found = append(found, match{other, evidence})
		}
	}
	slices.SortStableFunc(found, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.evidence, a.evidence),
			cmp.Compare(SharedDepth(run.Dir, b.run.Dir), SharedDepth(run.Dir, a.run.Dir)))
	})
	var matches []*indexedRun
	for _, m := range found {
		if len(matches) == 0 || path.Dir(m.run.Dir) == path.Dir(matches[0].Dir) && !sharesTelling(m.run, matches[0]) {
			matches = append(matches, m.run)
		}
	}
	return matches
}

func sharesTelling(a, b *indexedRun) bool {
	return slices.ContainsFunc(a.telling, func(key quantity) bool { return b.all[key] != nil })
}

// siblings reports whether two folders differ only in a number. Equal values there are a rerun with the same seed.
func siblings(a, b string) bool {
	const digits = "0123456789"
	return a != b && strings.TrimRight(a, digits) == strings.TrimRight(b, digits)
}

// SharedDepth returns how many leading folders two paths have in common.
func SharedDepth(a, b string) int {
	depth := 0
	for a != "" && b != "" && a != "." {
		var headA, headB string
		headA, a, _ = strings.Cut(a, "/")
		headB, b, _ = strings.Cut(b, "/")
		if headA != headB {
			break
		}
		depth++
	}
	return depth
}

// agreement counts distinct sampled values that both runs logged, or is 0 if they differ anywhere.
func (r *indexedRun) agreement(other *indexedRun) int {
	total := 0
	for _, key := range r.telling {
		if theirs := other.all[key]; theirs != nil {
			equal, differs := compare(r.all[key], theirs)
			if differs {
				return 0
			}
			total += equal
		}
	}
	if total == 0 {
		return r.agreementUnderOtherNames(other)
	}
	return total
}

// agreementUnderOtherNames finds a curve that both runs logged, as "Validation loss" and Net/Loss/valid.
func (r *indexedRun) agreementUnderOtherNames(other *indexedRun) int {
	// With no name to go by, it takes more equal values. Only so many tags are tried, since each pair is.
	const fewest, mostTags = 5, 12
	for _, own := range r.telling[:min(len(r.telling), mostTags)] {
		for _, key := range other.telling[:min(len(other.telling), mostTags)] {
			if mine, theirs := r.all[own], other.all[key]; mine.Raw.Len() == theirs.Raw.Len() && RoundsTo(theirs.Raw.Last().Value, mine.Raw.Last().Value) {
				if equal, _ := compare(mine, theirs); equal >= fewest {
					return equal
				}
			}
		}
	}
	return 0
}

func compare(lesser, precise *Series) (equal int, differs bool) {
	const samples = 16
	line, curve := lesser.Curve().Line(), precise.Curve()
	previous := 0.0
	count := min(samples, line.Len())
	for i := range count {
		point := line.At((line.Len() - 1) * (i + 1) / count)
		logged, agrees := curve.agreesWith(point)
		if logged && !agrees {
			return 0, true
		}
		if agrees && point.Value != previous && Finite(point.Value) {
			equal++
		}
		previous = point.Value
	}
	return equal, false
}

func (c *Curve) agreesWith(point Point) (logged, agrees bool) {
	for _, b := range c.Branches {
		for i, end := b.Own.Before(point.Step), b.Own.Through(point.Step); i < end; i++ {
			logged = true
			if RoundsTo(b.Own.At(i).Value, point.Value) {
				return true, true
			}
		}
	}
	return logged, false
}

// RoundsTo reports whether precise may have been written as rounded, with at least two decimals.
func RoundsTo(precise, rounded float64) bool {
	gap := math.Abs(precise - rounded)
	if gap <= 1e-6*math.Abs(precise) || !Finite(precise) && !Finite(rounded) {
		return true
	}
	if gap > 0.0051 {
		return false
	}
	return gap <= 1.02*Rounding(rounded)
}

// Rounding returns half a unit of a value's last decimal: how far off it may be, if it was printed.
func Rounding(value float64) float64 {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	return 0.5 * math.Pow10(-len(decimals))
}

func (r *indexedRun) repeat(original *indexedRun) {
	if r.Original == nil {
		r.Original = original.Run
	}
	for key, mine := range r.all {
		theirs := original.all[key]
		if theirs == nil || mine.Original != nil {
			continue
		}
		// An earlier training in the copy may have got further than its last.
		covered := mine.Curve().LastStep() <= max(mine.Curve().Line().Last().Step, theirs.Curve().LastStep())
		if _, differs := compare(mine, theirs); covered && !differs && theirs.absorb(mine.Curve().Line()) {
			mine.Original = theirs
		}
	}
}

// absorb extends a series with what a copy logged before or after it, and reports whether it now covers the copy.
func (s *Series) absorb(copied Points) bool {
	for s.Original != nil {
		s = s.Original
	}
	curve := s.Curve()
	line := curve.Line()
	head := copied.Slice(0, copied.Before(line.First().Step))
	tail := copied.Slice(copied.Through(curve.LastStep()), copied.Len())
	if head.Len()+tail.Len() == 0 {
		return true
	}
	if len(curve.Branches) > 1 {
		return false
	}
	s.curve = resolve(Concat(head, line, tail), nil, nil)
	return true
}

// Within reports whether a path is the folder or lies below it.
func Within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}
