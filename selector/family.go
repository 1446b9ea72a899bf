package selector

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// role is what a family's checkpoints are for.
type role int

const (
	// weightsRole competes for a rank.
	weightsRole role = iota
	aliasRole
	stateRole
)

// family is the checkpoints in one folder that one training saved under one pattern.
type family struct {
	members []*Checkpoint
	dir     string
	slots
	role role
	// model is the name that is left without counters, values and settings.
	model string
	// nicknamed says that the names have a word such as "best".
	nicknamed bool
	// fold names the cross-validation fold, if there is one.
	fold string
	// versions holds the highest -v suffix of each name that has one.
	versions map[string]int
	// conventions are those whose template fits; convention is the one that the log bears out.
	conventions []matchedConvention
	convention  *Convention
	trainer     *Trainer
	assignment
	// settled is its rule, once that is sure.
	settled *fit
}

// slots says which numbers of a family's names do what. Each is an index into name.numbers, or -1.
type slots struct {
	step, epoch int
	// counter is a number that counts something which the name does not state.
	counter int
	values  []int
	// identity numbers tell trainings or models apart.
	identity []int
	// unclear says that another number could be the counter just as well.
	unclear bool
}

type matchedConvention struct {
	trainer    *Trainer
	convention *Convention
	pins       pins
}

func (s *slots) counts() bool { return s.step >= 0 || s.epoch >= 0 || s.counter >= 0 }

// main returns the most exact counter.
func (s *slots) main() int {
	for _, slot := range []int{s.step, s.epoch} {
		if slot >= 0 {
			return slot
		}
	}
	return s.counter
}

// placeholderSteps stand in RVC's names for "the newest".
var placeholderSteps = []int64{2333333, 233333333333}

// isPlaceholder reports whether a name's number is not a step: it stands for the newest save, or for the start.
func isPlaceholder(n *name) bool {
	return n.stem == "G_0" || slices.ContainsFunc(n.numbers, func(num number) bool { return slices.Contains(placeholderSteps, num.whole) })
}

func roleOf(c *Checkpoint) role {
	switch words := nameWords(c.name.stem); {
	case isResumeState(&c.name, c.folder):
		return stateRole
	case isPlaceholder(&c.name), slices.Contains(words, "last") && (words[0] != "last" || len(words) > 1 && words[1] == "v"):
		return aliasRole
	}
	return weightsRole
}

// findFamilies groups checkpoints. logNames holds the names of the logs, in which no number counts steps.
func findFamilies(checkpoints []*Checkpoint, logNames map[string]bool) []*family {
	type key struct {
		dir, skeleton string
		placeholder   bool
	}
	siblings := map[key][]*Checkpoint{}
	var keys []key
	for _, c := range checkpoints {
		k := key{path.Dir(c.Path), c.name.skeleton, isPlaceholder(&c.name)}
		if siblings[k] == nil {
			keys = append(keys, k)
		}
		siblings[k] = append(siblings[k], c)
	}
	matched := map[string][]matchedConvention{}
	var families []*family
	for _, k := range keys {
		first := siblings[k][0]
		if _, known := matched[first.name.full]; !known {
			matched[first.name.full] = matchConventions(&first.name)
		}
		conventions := slices.DeleteFunc(slices.Clone(matched[first.name.full]), func(m matchedConvention) bool {
			marker := []string{m.convention.Marker}
			return marker[0] != "" && !slices.ContainsFunc(first.Files, func(file string) bool { return baseMatches(marker, file) })
		})
		found := readSlots(siblings[k], conventions, logNames)
		for _, members := range splitByIdentity(siblings[k], found.identity) {
			f := &family{members: members, dir: k.dir, slots: found, role: roleOf(first), conventions: conventions, versions: map[string]int{}}
			f.describe()
			families = append(families, f)
		}
	}
	return families
}

func matchConventions(n *name) []matchedConvention {
	var found []matchedConvention
	if len(n.numbers) == 0 {
		return nil
	}
	for t := range trainers {
		for c := range trainers[t].Names {
			convention := &trainers[t].Names[c]
			if pins, ok := tableTemplates()[convention.Template].match(n); ok {
				found = append(found, matchedConvention{&trainers[t], convention, pins})
			}
		}
	}
	return found
}

// readSlots works out what each number does, from its label and from how it varies among siblings.
func readSlots(siblings []*Checkpoint, conventions []matchedConvention, logNames map[string]bool) slots {
	first := &siblings[0].name
	distinct := make([]int, len(first.numbers))
	for i := range distinct {
		distinct[i] = countDistinct(siblings, i)
	}
	s := chooseCounters(first, distinct, conventions)
	if s.counter >= 0 && logNames[strings.Join(distinctWords(first.stem), " ")] && !isDigits(first.stem) {
		s.counter = -1
	}
	modelEnd := 0
	if i := slices.IndexFunc(conventions, func(m matchedConvention) bool {
		return m.pins.modelEnd > 0 && (m.trainer.NamedRun || m.convention.Distinct)
	}); i >= 0 && s.counts() {
		modelEnd = min(conventions[i].pins.modelEnd, first.numbers[s.main()].start)
	}
	counterRepeats := !s.counts() || distinct[s.main()] < len(siblings)
	for i, num := range first.numbers {
		switch {
		case i == s.step || i == s.epoch || i == s.counter:
		case num.kind == valueKind && (!counterRepeats || !s.counts() || !num.isSetting()):
			s.values = append(s.values, i)
		case num.end <= modelEnd, num.kind == foldKind, num.kind == identityKind, num.word == "s" && s.step < 0:
			s.identity = append(s.identity, i)
		case num.kind == stepKind, num.kind == epochKind, followsCounter(num, &s, first):
		case num.kind == timeKind:
			// A time that siblings share is their training's; one of their own is only when they were saved.
			if distinct[i] < len(siblings) && (distinct[i] == 1 || counterRepeats) {
				s.identity = append(s.identity, i)
			}
		case distinct[i] == 1 && (num.word != "" || i < s.main() || !s.counts()), distinct[i] > 1 && counterRepeats,
			num.kind == settingKind && num.word != "lr", num.kind == unlabelled && num.glued && !saveWords[num.word] && i < s.main():
			s.identity = append(s.identity, i)
		}
	}
	return s
}

// followsCounter reports whether a number is a position within the epoch, such as a batch.
func followsCounter(num number, s *slots, n *name) bool {
	return s.counts() && num.start > n.numbers[s.main()].start && num.word == "batch"
}

func chooseCounters(n *name, distinct []int, conventions []matchedConvention) slots {
	s := slots{step: -1, epoch: -1, counter: -1}
	for i, num := range n.numbers {
		// Of two with one label, the one that varies wins, and then the one on the right.
		later := func(held int) bool { return held < 0 || distinct[i] > 1 || distinct[held] == 1 }
		switch {
		case num.kind == stepKind && later(s.step):
			s.step = i
		case num.kind == epochKind && later(s.epoch):
			s.epoch = i
		case num.kind == unlabelled && (s.counter < 0 || distinct[i] >= distinct[s.counter]) && num.metricLabel() == "":
			s.counter = i
		}
	}
	// There cannot be fewer steps than epochs, so in m_s42_e3 the s is a seed.
	if s.step >= 0 && s.epoch >= 0 && distinct[s.step] < distinct[s.epoch] && n.numbers[s.step].word == "s" {
		s.step = -1
	}
	if s.step >= 0 && s.epoch >= 0 && s.counter > max(s.step, s.epoch) && n.numbers[s.step].whole < n.numbers[s.epoch].whole {
		s.step, s.epoch = -1, -1
	}
	for _, m := range conventions {
		if p := m.pins; !p.loose && (s.step >= 0 || n.numbers[max(p.step, 0)].kind != stepKind) && p.step >= 0 && p.epoch >= 0 && n.numbers[p.step].kind != valueKind {
			return slots{step: p.step, epoch: p.epoch, counter: -1}
		}
	}
	if s.counter < 0 {
		return s
	}
	num := n.numbers[s.counter]
	partOfName := num.glued && !saveWords[num.word] || s.counter+1 == len(n.numbers) && hasLetterAt(n.stem, num.end)
	switch labelled := max(s.step, s.epoch); {
	case labelled >= 0 && (distinct[s.main()] > 1 || distinct[s.counter] == 1 || partOfName || s.counter < labelled),
		labelled < 0 && distinct[s.counter] == 1 && partOfName:
		s.unclear = labelled >= 0 && s.counter > labelled && !partOfName && distinct[s.main()] == 1 && len(n.numbers[labelled].word) == 1
		s.counter = -1
	case labelled >= 0:
		// As in ep100_7.pt: the labelled number is a setting, since it never changes.
		s.step, s.epoch = -1, -1
	}
	return s
}

func hasLetterAt(text string, i int) bool {
	_, attached := firstWord(text[i:])
	return attached
}

func countDistinct(siblings []*Checkpoint, slot int) int {
	seen := map[string]bool{}
	for _, c := range siblings {
		seen[c.name.text(slot)] = true
	}
	return len(seen)
}

func splitByIdentity(siblings []*Checkpoint, identity []int) [][]*Checkpoint {
	groups := map[string][]*Checkpoint{}
	for _, c := range siblings {
		var key strings.Builder
		for _, slot := range identity {
			key.WriteString(c.name.text(slot) + "/")
		}
		groups[key.String()] = append(groups[key.String()], c)
	}
	var found [][]*Checkpoint
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		found = append(found, groups[key])
	}
	return found
}

func (f *family) first() *name { return &f.members[0].name }

func (f *family) describe() {
	for _, c := range f.members {
		if c.family = f; c.name.version > f.versions[c.name.full] {
			f.versions[c.name.full] = c.name.version
		}
	}
	if slot := f.main(); slot >= 0 {
		slices.SortStableFunc(f.members, func(a, b *Checkpoint) int {
			return cmp.Compare(a.name.numbers[slot].whole, b.name.numbers[slot].whole)
		})
	}
	f.model = f.nameWithout(settingKind, foldKind, timeKind, stepKind)
	if _, model := f.namedRun(); model != "" {
		f.model = model
	}
	f.fold = foldIn(f.dir + "/" + f.first().stem)
	f.nicknamed = aliasWords.AnyExact(nameWords(f.first().stem))
	if f.role == weightsRole && !f.counts() && len(f.values) == 0 && f.nicknamed {
		f.role = aliasRole
	}
}

// namedRun returns the trainer that would have named a log folder after the family's model, and that name.
func (f *family) namedRun() (*Trainer, string) {
	for _, m := range f.conventions {
		if m.trainer.NamedRun && m.pins.modelEnd > 0 {
			return m.trainer, f.first().stem[:m.pins.modelEnd]
		}
	}
	return nil, ""
}

// nameWithout returns the family's name less its counters and values, and less identity numbers of the given kinds.
func (f *family) nameWithout(kinds ...kind) string {
	n := f.first()
	var kept strings.Builder
	done := 0
	for i, num := range n.numbers {
		label := n.stem[done:num.start]
		done = num.end
		switch {
		case slices.Contains(f.identity, i) && !slices.Contains(kinds, num.kind):
			kept.WriteString(label + n.text(i))
		case num.metricLabel() != "":
			kept.WriteString(label[:max(0, strings.LastIndex(label, firstField(num.metricLabel())))] + "_")
		case kindOfWord(num.word) != unlabelled:
			kept.WriteString(label[:max(0, strings.LastIndex(strings.ToLower(label), num.word))] + "_")
		default:
			kept.WriteString(label + "_")
			if word, attached := firstWord(n.stem[done:]); attached && len(word) == 1 {
				done++ // The e of 200e.
			}
		}
	}
	kept.WriteString(n.stem[min(done, len(n.stem)):])
	parts := strings.FieldsFunc(kept.String(), func(r rune) bool { return strings.ContainsRune("_=", r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(distinctWords(part)) == 0 })
	return strings.Trim(strings.Join(parts, "_"), "-._ ")
}

func firstField(label string) string {
	field, _, _ := strings.Cut(label, "_")
	return field
}

// foldIn returns the fold that a path names, such as "fold 2", or "".
func foldIn(text string) string {
	words := nameWords(text)
	for i := len(words) - 1; i >= 0; i-- {
		if foldWords[words[i]] && i+1 < len(words) && isDigits(words[i+1]) {
			return "fold " + words[i+1]
		}
	}
	return ""
}

// adopt settles which trainer wrote the family, now that its log is known.
func (f *family) adopt() {
	for _, m := range f.conventions {
		if !m.convention.Distinct && !m.trainer.wrote(f.training) {
			continue
		}
		f.trainer, f.convention = m.trainer, m.convention
		f.pin(m.pins)
		if m.convention.State && f.role == weightsRole {
			f.role = stateRole
		}
		for _, c := range f.members {
			c.resumeTwin = slices.ContainsFunc(m.convention.Ties, func(t Tie) bool { return t.Via == NextLogged })
		}
		return
	}
}

// pin takes a template's word for which number is which.
func (s *slots) pin(p pins) {
	if p.value >= 0 {
		s.values = []int{p.value}
	}
	if !p.loose && max(p.step, p.epoch) >= 0 {
		s.step, s.epoch, s.counter = p.step, p.epoch, -1
	}
}
