package discover

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// Folds holds the words, other than "fold" and its like, by which a folder names the data that each training is
// judged on: subject3, holdout_NYU. They have other uses too, and so count only where trainings differ by them.
type Folds map[string]bool

// heldOut is such a word, and what follows it.
type heldOut struct{ word, which string }

var (
	// holdOutWords are followed by a number or a name.
	holdOutWords = metric.SetOf("holdout heldout leaveout leftout")
	// namingWords start the name of a folder that goes on with a name, as in site_NYU.
	namingWords = metric.SetOf("site hospital subject patient participant domain target")
	// looseWords need more trainings to show that they are folds, since people name attempts with them too.
	looseWords = metric.SetOf("session domain target")
)

// heldOutIn returns what the segments of a path may say is held out.
func heldOutIn(name string) (found []heldOut) {
	for segment := range strings.SplitSeq(name, "/") {
		words := Words(segment)
		for i, word := range words[:max(len(words)-1, 0)] {
			rest := words[i+1:]
			if word == "out" && i > 0 {
				word = words[i-1] + word
			}
			// As in subject_S01.
			number := rest[0]
			if len(rest) > 1 && len(number) == 1 && !isDigits(number) {
				number = rest[1]
			}
			switch unit := metric.DataUnit(word); {
			case unit != "" && isDigits(number):
				found = append(found, heldOut{unit, number})
			case holdOutWords[word], namingWords[word] && i == 0 && !strings.ContainsAny(segment, "0123456789"):
				found = append(found, heldOut{word, strings.Join(rest, " ")})
			}
		}
	}
	return found
}

// heldOutUse is how a folder uses one such word.
type heldOutUse struct {
	values map[string]bool
	// latestStart and earliestEnd are steps of the logs that it names.
	latestStart, earliestEnd int64
}

// namesFolds is false for the sessions of one training, which go on where the one before ended.
func (u *heldOutUse) namesFolds(word string) bool {
	return u.latestStart <= u.earliestEnd/2+1 && (len(u.values) > 2 || len(u.values) > 1 && !looseWords[word])
}

// findFolds goes by the names of the logs, of the checkpoints' folders, and of the files whose number is a fold's.
func findFolds(runs []*series.Run, checkpoints []*Checkpoint) Folds {
	uses := map[string]*heldOutUse{}
	note := func(name string, logged []*series.Series) {
		for _, h := range heldOutIn(name) {
			if uses[h.word] == nil {
				uses[h.word] = &heldOutUse{values: map[string]bool{}, earliestEnd: math.MaxInt64}
			}
			use := uses[h.word]
			use.values[h.which] = true
			if start, end := stepSpan(logged); start < end {
				use.latestStart, use.earliestEnd = max(use.latestStart, start), min(use.earliestEnd, end)
			}
		}
	}
	for _, run := range runs {
		note(stemOfRun(run), run.Series)
	}
	for i, c := range checkpoints {
		if dir := dirOf(c.Path); i == 0 || dir != dirOf(checkpoints[i-1].Path) {
			note(dir, nil)
		}
		if slices.ContainsFunc(c.Name.Numbers, func(num Number) bool { return personWords[num.Word] }) {
			note(c.Name.Stem, nil)
		}
	}
	folds := Folds{}
	for word, use := range uses {
		if use.namesFolds(word) {
			folds[word] = true
		}
	}
	return folds
}

func stemOfRun(run *series.Run) string {
	return path.Join(run.Dir, strings.TrimSuffix(run.File, path.Ext(run.File)))
}

func stepSpan(logged []*series.Series) (start, end int64) {
	start = math.MaxInt64
	for _, s := range logged {
		start, end = min(start, s.Raw.First().Step), max(end, s.Raw.Last().Step)
	}
	return start, end
}

// In returns the fold that a path names, such as "fold 2" or "subject 3 fold 2", or "".
func (f Folds) In(name string) string {
	var parts []string
	if len(f) > 0 {
		for _, h := range heldOutIn(name) {
			if part := h.word + " " + h.which; f[h.word] && !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return strings.TrimSpace(strings.Join(append(parts, FoldIn(name)), " "))
}
