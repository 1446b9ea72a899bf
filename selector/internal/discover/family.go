// Package discover finds checkpoints among paths, takes their names apart, and groups them into families.
package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Family is the checkpoints in one folder that one training saved under one pattern.
type Family struct {
	// Members are in the order of their counter.
	Members []*Checkpoint
	Dir     string
	Slots
	Role Role
	// Label is the name without counters and values; Model has no settings or nicknames either.
	Label, Model string
	Nickname     Nickname
	// Fold names the cross-validation fold, if there is one.
	Fold string
	// Versions holds the highest -v suffix of each name that has one.
	Versions map[string]int
	// Matches are the conventions whose template fits.
	Matches []Match
}

func newFamily(members []*Checkpoint, dir string, slots Slots, matches []Match) *Family {
	f := &Family{Members: members, Dir: dir, Slots: slots, Matches: matches, Versions: map[string]int{}}
	for _, c := range members {
		if c.Name.Version > f.Versions[c.Name.Full] {
			f.Versions[c.Name.Full] = c.Name.Version
		}
	}
	if slot := f.Main(); slot >= 0 {
		slices.SortStableFunc(members, func(a, b *Checkpoint) int { return cmp.Compare(a.Name.Numbers[slot].Whole, b.Name.Numbers[slot].Whole) })
	}
	f.Nickname = nicknameOf(Words(f.First().Stem))
	if f.Nickname == NoNickname && !f.Counts() && Key(path.Base(dir)) == "" {
		f.Nickname = nicknameOf(Words(path.Base(dir)))
	}
	f.Label, f.Model = f.nameWithout(), f.nameWithout(settingKind, foldKind, timeKind, StepKind)
	f.Model = strings.Join(slices.DeleteFunc(strings.Split(f.Model, "_"), func(part string) bool { return legWords[strings.ToLower(part)] }), "_")
	if f.Nickname != NoNickname {
		f.Label, f.Model = withoutMetric(f.Label), withoutMetric(f.Model)
	}
	if _, model := f.NamedRun(); model != "" {
		f.Model = model
	}
	return f
}

// With returns the family with only some of its members.
func (f *Family) With(members []*Checkpoint) *Family {
	narrowed := *f
	narrowed.Members = members
	return &narrowed
}

// Uncounted returns the family with all numbers taken for part of its name.
func (f *Family) Uncounted() *Family {
	uncounted := newFamily(f.Members, f.Dir, f.uncounted(f.First()), nil)
	uncounted.Role, uncounted.Fold = f.Role, f.Fold
	return uncounted
}

// First returns the name of the first member.
func (f *Family) First() *Name { return &f.Members[0].Name }

// Numbers returns a member's counter by the fields of a template that it may fill.
func (f *Family) Numbers(c *Checkpoint) map[string]int64 {
	if !f.Counts() {
		return nil
	}
	counter := c.Name.Numbers[f.Main()].Whole
	return map[string]int64{"step": counter, "epoch": counter}
}

// ID names the family in a correction.
func (f *Family) ID() string { return path.Join(f.Dir, f.Label+":"+f.First().Skeleton) }

// IsEMA reports whether its files hold a moving average of the weights.
func (f *Family) IsEMA() bool { return slices.Contains(Words(f.Label), "ema") }

// IsFinal reports whether it is called the outcome of its training, which may be other weights than the newest.
func (f *Family) IsFinal() bool {
	return f.Nickname == Last && slices.Contains(Words(f.First().Stem), "final")
}

// MayBeData reports whether its extension is one that results have too, and no word says that it is a model.
func (f *Family) MayBeData() bool {
	n := f.First()
	return dataExtensions[strings.ToLower(n.Full[len(n.Stem):])] && !saveWords.AnyExact(Words(n.Stem))
}

// IsPlain reports whether nothing in its names or its folder's says that it holds checkpoints.
func (f *Family) IsPlain() bool {
	return f.Step < 0 && f.Epoch < 0 && f.Nickname == NoNickname && !saveWords.AnyExact(Words(path.Base(f.Dir)+"/"+f.First().Full))
}

// NamedRun returns the trainer that would have named a log folder after the family's model, and that name.
func (f *Family) NamedRun() (*trainer.Trainer, string) {
	for _, m := range f.Matches {
		if m.Trainer.NamedRun && m.pins.modelEnd > 0 {
			return m.Trainer, f.First().Stem[:m.pins.modelEnd]
		}
	}
	return nil, ""
}

// nameWithout returns the family's name less its counters and values, and less identity numbers of the given kinds.
func (f *Family) nameWithout(kinds ...Kind) string {
	n := f.First()
	var kept strings.Builder
	done := 0
	for i, num := range n.Numbers {
		label := n.Stem[done:num.Start]
		done = num.End
		switch {
		case slices.Contains(f.identity, i) && !slices.Contains(kinds, num.Kind):
			kept.WriteString(label + n.Text(i))
		case num.MetricLabel() != "" && num.suffix == "":
			field, _, _ := strings.Cut(num.MetricLabel(), "_")
			kept.WriteString(label[:max(0, strings.LastIndex(label, field))] + "_")
		case kindOfWord(num.Word) != unlabelled, i == f.Step && len(num.Word) <= 2:
			kept.WriteString(label[:max(0, strings.LastIndex(strings.ToLower(label), num.Word))] + "_")
		default:
			kept.WriteString(label + "_")
			if word, attached := firstWord(n.Stem[done:]); attached && len(word) == 1 && (i+1 == len(n.Numbers) || n.Numbers[i+1].Start > done) {
				done++ // The e of 200e.
			}
		}
	}
	kept.WriteString(n.Stem[min(done, len(n.Stem)):])
	parts := strings.FieldsFunc(kept.String(), func(r rune) bool { return strings.ContainsRune("_=", r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(DistinctWords(part)) == 0 })
	return strings.Trim(strings.Join(parts, "_"), "-._ +")
}

// namePart is a part of a name between separators. Those inside a number, as in lr0.01 and lr1e-3, part nothing.
var namePart = lazy.Regexp(`(?:\d(?:\.|[eE]-)\d|[^-_. ])+`)

// withoutMetric takes out of a nicknamed file's name what it is the best by.
func withoutMetric(name string) string {
	parts := namePart().FindAllString(name, -1)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return metric.Describe(part).Mode != "" || Key(part) == "" }), "_")
}

// newFold makes a family of the members that have one fold's number in a slot.
func newFold(members []*Checkpoint, dir string, slots Slots, matches []Match, slot int) *Family {
	if slots.identity = slices.DeleteFunc(slices.Clone(slots.identity), func(i int) bool { return i == slot }); slots.Main() == slot {
		slots.Step, slots.Counter, matches = -1, -1, nil
	}
	fold := newFamily(members, dir, slots, matches)
	fold.Fold = foldName(int(fold.First().Numbers[slot].Whole))
	fold.Label = strings.TrimSpace(fold.Label + " " + fold.Fold)
	return fold
}
