package discover

import (
	"cmp"
	"slices"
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

// foldSlot returns the bare number that counts just as many folds as were logged, as the first does in model_0.bin and
// in model_0_12.bin, or -1.
func foldSlot(siblings []*Checkpoint, slots Slots, logged int) int {
	// Two files may as well be two saves.
	const fewest = 3
	if logged < fewest || FoldIn(siblings[0].Path) != "" {
		return -1
	}
	for slot, num := range siblings[0].Name.Numbers {
		// The s of s_0 may stand for a split as well as for a step.
		counter := slot == slots.Main() && (slot == slots.Counter || num.Word == "s") && len(siblings) == logged
		if !counter && (num.Kind != unlabelled || !slices.Contains(slots.identity, slot)) || countDistinct(siblings, slot) != logged {
			continue
		}
		byNumber := func(a, b *Checkpoint) int { return cmp.Compare(a.Name.Numbers[slot].Whole, b.Name.Numbers[slot].Whole) }
		if first := slices.MinFunc(siblings, byNumber).Name.Numbers[slot].Whole; first <= 1 && slices.MaxFunc(siblings, byNumber).Name.Numbers[slot].Whole == first+int64(logged)-1 {
			return slot
		}
	}
	return -1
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
