package join

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/training"
	"github.com/podium-ml/podium/weights"
)

// company is the families of one training or, with no log, of one folder.
type company struct {
	// main is the largest numbered family that is not a moving average, or nil.
	main *Family
	// nameless is an unnumbered file that names no model, such as weights.h5, or nil.
	nameless *Family
	// models are the names of the numbered families; picks those of the files called best or last, by their keys.
	models map[string]bool
	picks  map[string]string
	// folds are those that its files name.
	folds []string
	// byLayout holds the name of the first unnumbered file with each layout of tensors.
	byLayout map[weights.Digest]string
}

// grouped says which model each family competes as. A file such as best.pt is of the model that its training saved.
func grouped(all []*Family, folds discover.Folds) []*Family {
	companies := map[companyKey]*company{}
	for _, f := range all {
		for _, key := range f.companyKeys() {
			if companies[key] == nil {
				companies[key] = &company{models: map[string]bool{}, picks: map[string]string{}, byLayout: map[weights.Digest]string{}}
			}
			companies[key].add(f)
		}
	}
	next := make([]*Family, len(all))
	for i, f := range all {
		next[i] = new(*f)
		c := companies[f.companyKeys()[0]]
		fold := f.Fold
		if len(f.Decisions) > 0 {
			fold = cmp.Or(fold, folds.In(f.Decisions[0].Training.Name))
		}
		if fold == "" && len(f.Decisions) > 0 && len(c.folds) == 1 {
			// One training is of one fold, even where only some of its files say so.
			fold = c.folds[0]
		}
		model := c.modelOf(f)
		if beside := companies[companyKey{dir: f.Dir}].main; beside != nil && f.isNetworkOf(beside) {
			model = beside.Model
		} else if usual := cmp.Or(c.main, c.nameless); usual != nil && f.isSizedAs(usual) {
			model = c.modelOf(usual)
		}
		if fold != "" && discover.Key(model) == fold {
			model = ""
		}
		next[i].Group, next[i].Escorted = strings.TrimSpace(model+" "+fold), len(c.models) > 0
		if next[i].Stray = c.isStray(f); c.isData(f) && !f.Counts() {
			next[i].Role = discover.Foreign
		}
	}
	return next
}

func (c *company) modelOf(f *Family) string {
	if c.main == nil {
		if first, alike := c.byLayout[f.Accounts[0].Layout]; alike && f.isComparable() {
			return first
		}
		return cmp.Or(c.picks[discover.Key(f.Model)], f.Model)
	}
	nameless := f.Model == "" && (!f.Counts() || c.main.Dir != f.Dir)
	// A numbered family is a model of its own, unless it is the main one's best, as net-best is beside net-regular.
	own := c.models[f.Model] && (f.Nickname == discover.NoNickname || c.main.Nickname != discover.NoNickname || !isWithin(f.Model, c.main.Model))
	if nameless || f.fillsGapsOf(c.main) || !own && !f.IsEMA() && !c.isStray(f) {
		return c.main.Model
	}
	return f.Model
}

// isNetworkOf reports whether a family has the tensors of another, and no name of its own but that of a stage.
func (f *Family) isNetworkOf(other *Family) bool {
	layout := f.Accounts[len(f.Accounts)-1].Layout
	if layout == 0 || layout != other.Accounts[len(other.Accounts)-1].Layout || f.IsEMA() {
		return false
	}
	staged := func(f *Family) bool { return len(f.Decisions) > 0 && f.Decisions[0].Stage > 0 }
	return staged(f) && staged(other) && f.Decisions[0].Training == other.Decisions[0].Training ||
		f.Model == "" && !f.Counts() || discover.WithoutStage(f.Model) == discover.WithoutStage(other.Model)
}

// isSizedAs reports whether an unnumbered file, which is proven to be from a log, is as large as a save of that
// training. In a format that hides the tensors, nothing else shows that it is the same model.
func (f *Family) isSizedAs(other *Family) bool {
	// The text that is stored with the weights varies a little.
	const slack = 0.01
	own, theirs := f.Accounts[0], other.Accounts[len(other.Accounts)-1]
	return !f.Counts() && len(f.Decisions) > 0 && f.Decisions[0].Proven() && own.Layout == 0 && wholeModel(f) == discover.Key(f.Model) &&
		math.Abs(float64(own.Size-theirs.Size)) < slack*float64(own.Size)
}

// fillsGapsOf reports whether two numbered families are saves of one model under two names: some have a score at
// the end, or a second callback adds a word. Two models would have other weights under the same number.
func (f *Family) fillsGapsOf(other *Family) bool {
	if !f.Counts() || f.Dir != other.Dir || f.IsEMA() {
		return false
	}
	ours, theirs := f.First(), other.First()
	own, others := ours.Numbers[f.Main()], theirs.Numbers[other.Main()]
	scored := len(f.Values)+len(other.Values) > 0 && ours.Stem[:own.Start] == theirs.Stem[:others.Start] && (own.End == len(ours.Stem) || others.End == len(theirs.Stem))
	layout := f.Accounts[len(f.Accounts)-1].Layout
	alike := layout != 0 && layout == other.Accounts[len(other.Accounts)-1].Layout && (isWithin(f.Model, other.Model) || isWithin(other.Model, f.Model))
	if !scored && !alike {
		return false
	}
	taken := map[int64]*inside.Account{}
	for _, a := range other.Accounts {
		taken[a.Name.Numbers[other.Main()].Whole] = a
	}
	return !slices.ContainsFunc(f.Accounts, func(a *inside.Account) bool {
		there := taken[a.Name.Numbers[f.Main()].Whole]
		return there != nil && (a.Digest == 0 || a.Digest != there.Digest)
	})
}

// isWithin reports whether one name has no word that the other lacks.
func isWithin(name, other string) bool {
	words := discover.Words(other)
	return !slices.ContainsFunc(discover.Words(name), func(word string) bool { return !slices.Contains(words, word) })
}

// isComparable reports whether an unnumbered file's layout says which model it is. Where the format hides the
// layout, only a proven place on a log does.
func (f *Family) isComparable() bool {
	return !f.Counts() && !f.IsEMA() && (f.Accounts[0].Layout != 0 || f.holdsModel() && len(f.Decisions) > 0 && f.Decisions[0].Proven())
}

func (f *Family) holdsModel() bool { return f.Accounts[len(f.Accounts)-1].Content == weights.Model }

// isData reports whether files that may be results hold no model, unlike the numbered ones beside them.
func (c *company) isData(f *Family) bool {
	return f.Role == discover.Competing && f.MayBeData() && f.Accounts[0].Looked && !f.holdsModel() && c.main != nil && c.main.holdsModel() && (f.Counts() || f.Nickname == discover.NoNickname)
}

// isStray reports whether files are not of the model that was trained, by their contents or else their name.
func (c *company) isStray(f *Family) bool {
	if c.isData(f) {
		return true
	}
	if f.Counts() {
		// Any file may have a number in its name: it takes contents, or a sure place, to make it a model.
		lone := len(f.Members) == 1 && c.main != nil && len(c.main.Members) > 1 && f.Model != "" && f.Model != c.main.Model && !f.IsEMA()
		return lone && f.Accounts[0].Looked && f.Accounts[0].Content == weights.Unknown && len(f.Decisions) > 0 && len(f.Decisions[0].Rivals) > 0
	}
	if f.Model == "" || c.models[f.Model] || f.Members[0].Folder {
		return false
	}
	if own := f.Accounts[0].Layout; c.main != nil && own != 0 && c.main.Accounts[len(c.main.Accounts)-1].Layout != 0 {
		return own != c.main.Accounts[len(c.main.Accounts)-1].Layout
	}
	_, picked := c.picks[discover.Key(f.Model)]
	return f.Nickname == discover.NoNickname && !picked && len(c.models)+len(c.picks) > 0
}

// companyKey is a log or a folder.
type companyKey struct {
	log *training.Training
	dir string
}

// companyKeys returns what a family may have in common with others, the most telling first.
func (f *Family) companyKeys() []companyKey {
	if len(f.Decisions) > 0 {
		return []companyKey{{log: f.Decisions[0].Training}, {dir: f.Dir}}
	}
	return []companyKey{{dir: f.Dir}}
}

func (c *company) add(f *Family) {
	if f.Fold != "" && !slices.Contains(c.folds, f.Fold) {
		c.folds = append(c.folds, f.Fold)
	}
	switch {
	case f.Role != discover.Competing:
	case f.Counts():
		c.models[f.Model] = true
		outranks := func(other *Family) bool {
			if f.holdsModel() != other.holdsModel() && (f.MayBeData() || other.MayBeData()) {
				return f.holdsModel()
			}
			return f.Nickname == discover.NoNickname && other.Nickname != discover.NoNickname || f.Nickname == other.Nickname && len(f.Members) > len(other.Members)
		}
		if !f.IsEMA() && (c.main == nil || outranks(c.main)) {
			c.main = f
		}
	default:
		if f.Nickname != discover.NoNickname {
			c.picks[discover.Key(f.Model)] = f.Model
		}
		if f.Model == "" {
			c.nameless = f
		}
		layout := f.Accounts[0].Layout
		if _, known := c.byLayout[layout]; !known && f.isComparable() {
			c.byLayout[layout] = f.Model
		}
	}
}
