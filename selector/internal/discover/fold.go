package discover

import (
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/metric"
)

const foldNames = "fold folds cv kfold split"

var (
	foldWords  = metric.SetOf(foldNames)
	foldNumber = lazy.Regexp(`(?i)((?:` + strings.ReplaceAll(foldNames, " ", "|") + `)[_ =-]?)(\d+)`)
)

// FoldNumberIn returns the number of the last fold that a path names.
func FoldNumberIn(text string) (int, bool) {
	words := Words(text)
	for i := len(words) - 2; i >= 0; i-- {
		if !foldWords[words[i]] {
			continue
		}
		if number, err := strconv.Atoi(words[i+1]); err == nil {
			return number, true
		}
	}
	return 0, false
}

// FoldIn returns the fold that a path names, such as "fold 2", or "".
func FoldIn(text string) string {
	if number, found := FoldNumberIn(text); found {
		return foldName(number)
	}
	return ""
}

func foldName(number int) string { return "fold " + strconv.Itoa(number) }

// byFold parts a family into its folds where a bare number counts just as many as were logged, as in model_0.bin.
func (f *Family) byFold(logged int) []*Family {
	// Two files may as well be two saves.
	const fewest = 3
	if logged < fewest || len(f.Members) != logged || f.Fold != "" || f.Counter < 0 || f.Main() != f.Counter {
		return []*Family{f}
	}
	numberOf := func(c *Checkpoint) int { return int(c.Name.Numbers[f.Counter].Whole) }
	if first := numberOf(f.Members[0]); first > 1 || numberOf(f.Members[logged-1]) != first+logged-1 {
		return []*Family{f}
	}
	uncounted := f.Slots
	uncounted.Counter = -1
	folds := make([]*Family, logged)
	for i, c := range f.Members {
		fold := newFamily([]*Checkpoint{c}, f.Dir, uncounted, nil)
		fold.Fold = foldName(numberOf(c))
		fold.Label = strings.TrimSpace(fold.Label + " " + fold.Fold)
		folds[i] = fold
	}
	return folds
}

// ShiftFold renumbers the fold in a name.
func ShiftFold(name string, shift int) string {
	if shift == 0 || FoldIn(name) == "" {
		return name
	}
	return foldNumber().ReplaceAllStringFunc(name, func(fold string) string {
		found := foldNumber().FindStringSubmatch(fold)
		number, _ := strconv.Atoi(found[2])
		return found[1] + strconv.Itoa(number+shift)
	})
}
