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
		return "fold " + strconv.Itoa(number)
	}
	return ""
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
