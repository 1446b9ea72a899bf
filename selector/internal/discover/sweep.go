package discover

import (
	"slices"
	"strconv"

	"github.com/podium-ml/podium/series"
)

// setting is a number in a log's name, or in a column of it. A whole one is known by the word before it too, since it may recur by chance.
type setting struct {
	word  string
	value float64
}

// sweep is the settings that tell trainings apart.
type sweep map[setting]bool

func (s sweep) add(run *series.Run) {
	previous := ""
	for _, word := range Words(run.Name()) {
		if value, err := strconv.ParseFloat(word, 64); err == nil && isDigits(word) {
			s[setting{previous, value}] = true
		} else if err == nil {
			s[setting{"", value}] = true
		}
		previous = word
	}
	for _, column := range run.Series {
		for _, value := range column.Settings() {
			s[setting{"", value}] = true
		}
	}
}

// relabel marks as settings the numbers that look like a score or a counter, but vary as the names of the logs do:
// the decimal of mixup_0.2_9.pt beside mixup_0.2.csv. Where each file is named as a log is, so are the bare numbers of
// gnn_0304_1130.pt and the digits of lr0p25. It reports whether it found one.
func (s sweep) relabel(siblings []*Checkpoint, slots Slots, namesRuns bool) (found bool) {
	for slot, num := range siblings[0].Name.Numbers {
		word, named := "", false
		switch {
		case namesRuns && num.Kind == unlabelled && slot > 0 && len(num.Label) == 1:
			named = true
		case num.Kind == ValueKind && num.MetricLabel() == "":
		case slot == slots.Main() && num.Word != "" && !isGenericWord(num.Word) && (num.Kind == unlabelled || num.Kind == StepKind):
			word = num.Word
		default:
			continue
		}
		unknown := func(c *Checkpoint) bool { return !named && !s[setting{word, c.Name.Numbers[slot].Value}] }
		if slices.ContainsFunc(siblings, unknown) || countDistinct(siblings, slot) < 2 {
			continue
		}
		for _, c := range siblings {
			// Files of one name share their numbers.
			c.Name.Numbers = slices.Clone(c.Name.Numbers)
			if c.Name.Numbers[slot].Kind = settingKind; named && c.Name.Numbers[slot-1].Kind == unlabelled && !c.Name.Numbers[slot-1].Glued {
				c.Name.Numbers[slot-1].Kind = settingKind
			}
		}
		found = true
	}
	return found
}
