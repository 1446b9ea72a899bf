package selector

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podium-ml/podium/series"
)

// assignment is the answer to "which log is this family's?".
type assignment struct {
	// training is nil where no log fits; problem then says why.
	training *Training
	problem  string
	// doubt says why the choice is a guess, or is "".
	doubt string
	// rivals are the logs that the evidence could not tell apart.
	rivals []*Training
}

// label is the part of a path, or a name, that could identify an experiment.
type label struct {
	words []string
	key   string
	// pattern is key with its numbers blanked.
	pattern string
	when    time.Time
}

func labelOf(text string) (label, bool) {
	l := label{words: distinctWords(text)}
	l.key = strings.Join(l.words, " ")
	for _, word := range l.words {
		if digitAt(word, 0) {
			word = "#"
		}
		l.pattern += word + " "
	}
	if digits := strings.Join(strings.FieldsFunc(timestamp.FindString(text), func(r rune) bool { return r < '0' || r > '9' }), ""); len(digits) >= 12 {
		field := func(at int) int {
			value, _ := strconv.Atoi((digits + "00")[at : at+2])
			return value
		}
		l.when = time.Date(2000+field(2), time.Month(field(4)), field(6), field(8), field(10), field(12), 0, time.UTC)
	}
	return l, l.key != ""
}

// assigner finds each family's log by the folder tree and by shared names.
type assigner struct {
	// below lists the trainings with a log at or below each folder.
	below map[string][]*Training
	// named lists the trainings with a label in their path.
	named  map[string][]*Training
	labels map[string][]label
	// byModel lists the trainings of trainers that name the log's folder after the model, by that name.
	byModel map[string][]*Training
	// root is the name of the dropped folder, which paths leave out.
	root string
	// claims records how strongly some family holds a training.
	claims map[*Training]claim
	merged map[string]*Training
}

type claim struct {
	depth int
	named bool
}

func newAssigner(trainings []*Training, root string) *assigner {
	a := &assigner{
		below: map[string][]*Training{}, named: map[string][]*Training{}, labels: map[string][]label{},
		claims: map[*Training]claim{}, merged: map[string]*Training{}, root: root, byModel: map[string][]*Training{},
	}
	addOnce := func(index map[string][]*Training, key string, t *Training) {
		if held := index[key]; len(held) == 0 || held[len(held)-1] != t {
			index[key] = append(held, t)
		}
	}
	for _, t := range trainings {
		if !slices.ContainsFunc(t.Sources, func(s *Source) bool { return !s.Decoy }) {
			continue
		}
		for _, run := range t.Runs {
			for dir := run.Dir; ; dir = path.Dir(dir) {
				if addOnce(a.below, dir, t); dir == "." {
					break
				}
			}
		}
		if t.trainer != nil && t.trainer.NamedRun {
			addOnce(a.byModel, strings.ToLower(t.folderName(root)), t)
		}
		for _, l := range a.labelsBelow(path.Join(root, t.Name), ".") {
			addOnce(a.named, l.key, t)
		}
	}
	return a
}

// labelsBelow returns the labels of the segments of name that lie below folder.
func (a *assigner) labelsBelow(name, folder string) []label {
	var found []label
	segments := strings.Split(name, "/")
	for _, segment := range segments[min(len(segments), series.SharedDepth(name, folder)):] {
		if _, known := a.labels[segment]; !known {
			a.labels[segment] = nil
			if l, ok := labelOf(segment); ok {
				a.labels[segment] = []label{l}
			}
		}
		found = append(found, a.labels[segment]...)
	}
	return found
}

// neighbourhood is the logs nearest to a family.
type neighbourhood struct {
	folder     string
	depth      int
	candidates []*Training
	// own are the family's labels below folder; the last is its name's, if hasName.
	own     []label
	hasName bool
}

func (a *assigner) around(f *family) neighbourhood {
	n := neighbourhood{folder: f.dir}
	for len(a.below[n.folder]) == 0 && n.folder != "." {
		n.folder = path.Dir(n.folder)
	}
	n.depth, n.candidates = series.SharedDepth(n.folder, n.folder), a.below[n.folder]
	n.own = a.labelsBelow(f.dir, n.folder)
	if l, ok := labelOf(f.nameWithout()); ok {
		n.own, n.hasName = append(n.own, l), true
	}
	return n
}

// assign gives every family its log. Clear cases go first, so that the rest cannot take their logs.
func (a *assigner) assign(families []*family) {
	near := make([]neighbourhood, len(families))
	named := make([]bool, len(families))
	for i, f := range families {
		near[i] = a.around(f)
		if sharing := a.sharingAName(f, near[i]); len(sharing) > 0 {
			near[i].candidates, named[i] = sharing, true
		}
		if f.role == weightsRole && (named[i] || len(near[i].candidates) == 1) {
			for _, t := range near[i].candidates {
				a.claims[t] = claim{max(a.claims[t].depth, near[i].depth), a.claims[t].named || named[i]}
			}
		}
	}
	competing := map[string]int{}
	for i, f := range families {
		if !named[i] {
			near[i].candidates = a.plausible(f, near[i])
		}
		near[i].candidates = narrowByContent(f, near[i].candidates)
		competing[competitionKey(f, near[i])]++
	}
	for i, f := range families {
		f.assignment = a.decide(f, near[i], named[i], competing[competitionKey(f, near[i])] > 1)
		f.adopt()
	}
}

func competitionKey(f *family, n neighbourhood) string {
	if len(n.candidates) < 2 {
		return ""
	}
	return fmt.Sprint(f.role, f.first().skeleton, n.candidates[0].Name, len(n.candidates))
}

// sharingAName returns the nearby trainings that share the most labels with a family.
func (a *assigner) sharingAName(f *family, n neighbourhood) []*Training {
	if trainer, model := f.namedRun(); trainer != nil && slices.ContainsFunc(n.candidates, trainer.wrote) {
		return slices.DeleteFunc(slices.Clone(a.byModel[strings.ToLower(model)]), func(t *Training) bool { return !slices.Contains(n.candidates, t) })
	}
	var best []*Training
	for _, l := range n.own {
		sharing := a.named[l.key]
		if len(sharing) > len(n.candidates) {
			sharing = n.candidates
		}
		sharing = slices.DeleteFunc(slices.Clone(sharing), func(t *Training) bool {
			return !slices.ContainsFunc(t.Runs, func(r *series.Run) bool { return series.Within(r.Dir, n.folder) }) ||
				!slices.ContainsFunc(a.labelsBelow(path.Join(a.root, t.Name), "."), func(other label) bool { return other.key == l.key }) ||
				best != nil && !slices.Contains(best, t) || conflict(n.own, a.labelsBelow(t.Name, n.folder))
		})
		if len(sharing) > 0 {
			best = sharing
		}
	}
	return best
}

// conflict reports whether two paths differ in a number that names a run, as version_2 and version_3 do.
func conflict(own, theirs []label) bool {
	const sameStart = 2 * time.Minute
	for _, mine := range own {
		if slices.ContainsFunc(theirs, func(other label) bool { return other.key == mine.key }) {
			continue
		}
		for _, other := range theirs {
			if !mine.when.IsZero() && !other.when.IsZero() {
				if mine.when.Sub(other.when).Abs() > sameStart {
					return true
				}
			} else if mine.pattern == other.pattern && !slices.ContainsFunc(own, func(l label) bool { return l.key == other.key }) {
				return true
			}
		}
	}
	return false
}

// plausible drops the logs that belong to something else, and keeps those whose names are most like the family's.
func (a *assigner) plausible(f *family, n neighbourhood) []*Training {
	var best []*Training
	bestScore := 0
	for _, t := range n.candidates {
		theirs := a.labelsBelow(t.Name, n.folder)
		held, claimed := a.claims[t]
		shared := sharedWords(n.own, theirs)
		beside := n.folder == f.dir && len(theirs) == 0
		taken := claimed && f.role == weightsRole && !beside && (held.depth > n.depth && len(n.own) > 0 || held.named && n.hasName)
		if taken || conflict(n.own, theirs) {
			continue
		}
		score := 2 * shared
		if !claimed || held.depth <= n.depth && !held.named {
			score++
		}
		if best == nil || score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, t)
		}
	}
	return best
}

func sharedWords(own, theirs []label) int {
	shared := 0
	for _, mine := range own {
		for _, word := range mine.words {
			if slices.ContainsFunc(theirs, func(other label) bool { return slices.Contains(other.words, word) }) {
				shared++
			}
		}
	}
	return shared
}

// narrowByContent prefers logs with the tags of a trainer that names files so, and then logs with the names' values.
func narrowByContent(f *family, candidates []*Training) []*Training {
	if len(candidates) < 2 {
		return candidates
	}
	for _, m := range f.conventions {
		if fitting := slices.DeleteFunc(slices.Clone(candidates), func(t *Training) bool { return !m.trainer.wrote(t) }); len(fitting) > 0 && !m.convention.Distinct {
			candidates = fitting
			break
		}
	}
	if len(f.values) == 0 {
		return narrowByFit(f, candidates)
	}
	counts := make([]int, len(candidates))
	for i, t := range candidates {
		if found, ok := newFitter(f, t, Override{}).byValues(); ok {
			counts[i] = found.agreeing
		}
	}
	most := slices.Max(counts)
	var best []*Training
	for i, t := range candidates {
		// A log that explains only some names may still be an earlier leg of the same training.
		if counts[i] == most || counts[i] > 0 && most < min(len(f.members), sampleSize) {
			best = append(best, t)
		}
	}
	return best
}

// narrowByFit drops logs on whose steps the names do not fall, if there are others on which they do.
func narrowByFit(f *family, candidates []*Training) []*Training {
	const most = 32
	if len(candidates) > most || f.role != weightsRole {
		return candidates
	}
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(t *Training) bool {
		fitter := newFitter(f, t, Override{})
		found := fitter.bestOf(t.anchors(nil, ""))
		if found == nil || found.doubt != "" && (found.tie.Via == Count || found.tie.Scale != 0) {
			return true
		}
		result := fitter.try(found.tie, found.axis)
		return result.exact == 0 && (result.inside == 0 || found.axis.source.Split.HeldOut())
	})
	if len(fitting) == 0 {
		return candidates
	}
	return fitting
}

func (a *assigner) decide(f *family, n neighbourhood, named, contested bool) assignment {
	switch {
	case len(a.below) == 0:
		return assignment{problem: "there is no log with scalars, and its name holds no value"}
	case len(n.candidates) == 0:
		return assignment{problem: "no log was found for it; the nearby ones belong to other runs"}
	}
	trainer, model := f.namedRun()
	needsName := trainer != nil && trainer.wrote(n.candidates[0]) && !named
	theirs := a.labelsBelow(n.candidates[0].Name, n.folder)
	switch {
	case needsName && (len(theirs) > 0 || len(n.candidates) > 1):
		return assignment{problem: fmt.Sprintf("no log folder is named %s", model)}
	case len(n.candidates) > 1:
		return a.among(n.candidates, contested)
	}
	found := assignment{training: n.candidates[0]}
	inOtherFolder := len(n.own) > 1 || len(n.own) == 1 && !n.hasName
	if needsName || !named && inOtherFolder && len(theirs) > 0 && sharedWords(n.own, theirs) == 0 {
		found.doubt = fmt.Sprintf("%s is the nearest log, but shares no name with them", found.training.Name)
	}
	return found
}

// among handles several logs that fit equally: one training restarted in new folders, or several that wrote to one place.
func (a *assigner) among(candidates []*Training, contested bool) assignment {
	ordered := slices.Clone(candidates)
	slices.SortStableFunc(ordered, func(a, b *Training) int { return cmp.Compare(a.start, b.start) })
	var key strings.Builder
	for _, t := range ordered {
		key.WriteString(t.Name + "\x00")
	}
	if a.merged[key.String()] == nil {
		a.merged[key.String()] = merge(ordered)
	}
	found := assignment{training: a.merged[key.String()]}
	if !startsAgain(found.training) {
		return found
	}
	found.rivals = ordered
	names := fmt.Sprintf("%d logs (%s, %s)", len(ordered), ordered[len(ordered)-2].Name, ordered[len(ordered)-1].Name)
	if len(ordered) > 2 {
		names = strings.Replace(names, "(", "(…, ", 1)
	}
	if contested || ordered[0].start == 0 {
		found.training, found.problem = nil, names+" fit it equally; keep one run to choose"
	} else {
		found.doubt = names + " fit equally, and the latest to reach each step was used"
	}
	return found
}

// startsAgain reports whether a later log of a merged training goes back to the beginning.
func startsAgain(t *Training) bool {
	return slices.ContainsFunc(t.Sources, func(s *Source) bool {
		if s.Decoy {
			return false
		}
		for i := 1; i < len(s.Series); i++ {
			if s.Series[i].Raw.First().Step <= s.Series[i-1].Raw.First().Step {
				return true
			}
		}
		return false
	})
}
